//! How an engine loses a game without being outplayed.

use std::{fmt, time::Duration};

use crate::text::locale::t;

/// Shown as what the engine did, in words that follow its name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum EngineError {
    /// It could not be run, or it ended: how, with its last words.
    Crashed(String),
    /// It gave no answer for this long.
    Hung(Duration),
    /// It answered with this, which is no legal move.
    Illegal(String),
    /// It would not carry out a command.
    Refused { command: String, answer: String },
}

impl EngineError {
    /// A word for programs to read.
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
            Self::Hung(time) => t!("fault.hung", seconds = time.as_millis() as f64 / 1000.0),
            Self::Illegal(answer) => t!("fault.illegal", answer = answer),
            Self::Refused { command, answer } => {
                t!("fault.refused", command = command, answer = answer)
            }
        })
    }
}
