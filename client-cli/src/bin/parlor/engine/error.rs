//! The failures for which an engine forfeits a game.

use std::{fmt, time::Duration};

use crate::text::t;

/// Displays as the rest of a sentence that begins with the engine's name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum EngineError {
    /// It could not be run, or it ended: how, with its last line on stderr.
    Crashed(String),
    /// It gave no answer for this long.
    Hung(Duration),
    /// It answered with this, which is no legal move.
    Illegal(String),
    /// It would not carry out a command.
    Refused { command: String, answer: String },
}

impl EngineError {
    /// For the JSON results.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Crashed(_) => "crash",
            Self::Hung(_) => "hang",
            Self::Illegal(_) => "illegal_move",
            Self::Refused { .. } => "refusal",
        }
    }
}

impl fmt::Display for EngineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Crashed(how) => how.clone(),
            Self::Hung(time) => t!("engine.fault.hung", seconds = time.as_millis() as f64 / 1000.0),
            Self::Illegal(answer) => t!("engine.fault.illegal", answer = answer),
            Self::Refused { command, answer } => {
                t!("engine.fault.refused", command = command, answer = answer)
            }
        })
    }
}

pub(super) type EngineResult<T> = Result<T, EngineError>;
