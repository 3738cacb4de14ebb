//! Runs a program that speaks Gomocup, GTP or NBoard, and gets its moves.

pub(crate) mod bridge;
mod fault;
mod gomocup;
mod gtp;
mod lines;
mod nboard;
mod process;
pub(crate) mod seat;
mod timing;

use std::{path::Path, time::Duration};

use anyhow::{Result, anyhow, ensure};
use parlor_protocol::{Move, State};

pub(crate) use self::fault::Fault;
use self::{gomocup::Gomocup, gtp::Gtp, process::Process, timing::Timing};
use crate::{
    args::programs::{Handling, Protocol},
    link::NAME_STEM,
    locale::t,
};

/// A program that can play. Dropping it ends the program and whatever that has started.
///
/// Signals drop nothing, so whoever owns one runs under [`crate::signals::unless_stopped`].
pub(crate) struct Engine {
    protocol: Protocol,
    command: Vec<String>,
    handling: Handling,
    name: String,
    /// `None` after a fault, until the next move is wanted.
    running: Option<(Process, Dialect)>,
}

/// What the program has been told so far, in its own terms.
enum Dialect {
    Gomocup(Gomocup),
    Gtp(Gtp),
    Nboard,
}

enum Reply {
    Move(Move),
    Resign,
}

impl Engine {
    /// Runs the program and greets it. An error says why it is no engine.
    pub(crate) async fn start(
        protocol: Protocol,
        command: &[String],
        handling: &Handling,
    ) -> Result<Self> {
        let program = Path::new(command.first().map_or("", String::as_str));
        let file = program.file_name().unwrap_or(program.as_os_str()).to_string_lossy();
        let (command, handling) = (command.to_vec(), handling.clone());
        let mut engine = Self { protocol, command, handling, name: String::new(), running: None };
        let (running, name) = engine.launch().await.map_err(|fault| {
            anyhow!(t!(
                "engine.no_start",
                engine = file,
                protocol = protocol.title(),
                fault = fault
            ))
        })?;
        let names = name.as_deref().into_iter().chain([&*file]);
        engine.name = names.filter_map(seat_name).next().unwrap_or_else(|| "Engine".into());
        engine.running = Some(running);
        Ok(engine)
    }

    /// What the program calls itself, or else its file. It fits a seat, with room for a suffix.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Gives the program a moment to end by itself.
    pub(crate) async fn dismiss(mut self) {
        if let Some((process, _)) = self.running.take() {
            process.end_with(self.protocol.farewell()).await;
        }
    }

    async fn launch(&self) -> Result<((Process, Dialect), Option<String>), Fault> {
        let transcript = self.handling.transcript.as_deref();
        let mut process = Process::spawn(&self.command, self.protocol.line_end(), transcript)?;
        process.patience = timing::patience(&self.handling, Duration::ZERO);
        let (dialect, name) = match self.protocol {
            Protocol::Gomocup => {
                (Dialect::Gomocup(Gomocup::default()), gomocup::greet(&mut process).await?)
            }
            Protocol::Gtp => (Dialect::Gtp(Gtp::default()), gtp::greet(&mut process).await?),
            Protocol::Nboard => {
                (Dialect::Nboard, nboard::greet(&mut process, self.handling.depth).await?)
            }
        };
        Ok(((process, dialect), name))
    }

    /// What the engine does in `state`. A move is one of `legal`.
    async fn choose(&mut self, state: &State) -> Result<Reply, Fault> {
        // Taken out, so that a fault, or a wait that is given up, ends the program.
        let (mut process, mut dialect) = match self.running.take() {
            Some(running) => running,
            None => self.launch().await?.0,
        };
        let timing = Timing::of(state, &self.handling);
        process.patience = timing::patience(&self.handling, timing.budget);
        let reply = match &mut dialect {
            Dialect::Gomocup(told) => told.choose(&mut process, state, &timing).await?,
            Dialect::Gtp(told) => told.choose(&mut process, state, &timing).await?,
            Dialect::Nboard => nboard::choose(&mut process, state, &timing).await?,
        };
        self.running = Some((process, dialect));
        Ok(reply)
    }
}

impl Reply {
    /// The move that was `meant` by what the engine `said`, if it is legal.
    fn judged(meant: Option<impl ToString>, said: &str, state: &State) -> Result<Self, Fault> {
        let meant = meant.map(|meant| meant.to_string());
        let legal = state.legal.iter().find(|legal| Some(&***legal) == meant.as_deref());
        legal.cloned().map(Self::Move).ok_or_else(|| {
            Fault::Illegal(match meant {
                Some(meant) if !meant.eq_ignore_ascii_case(said) => format!("{said} ({meant})"),
                _ => said.to_owned(),
            })
        })
    }
}

impl Protocol {
    /// Refuses a game that the protocol cannot describe.
    pub(crate) fn check_game(self, game: &str) -> Result<()> {
        let own = if self == Self::Gomocup { "gomoku" } else { "othello" };
        ensure!(
            game == own,
            t!("engine.other_game", protocol = self.title(), own = own, game = game)
        );
        Ok(())
    }

    fn title(self) -> &'static str {
        match self {
            Self::Gomocup => "Gomocup",
            Self::Gtp => "GTP",
            Self::Nboard => "NBoard",
        }
    }

    fn line_end(self) -> &'static str {
        if self == Self::Gomocup { "\r\n" } else { "\n" }
    }

    fn farewell(self) -> &'static str {
        if self == Self::Gomocup { "END" } else { "quit" }
    }
}

/// As much of `said` as a seat can show.
fn seat_name(said: &str) -> Option<String> {
    let words = said.split_whitespace().collect::<Vec<_>>().join(" ");
    let name: String = words.chars().take(NAME_STEM).collect();
    name.contains(char::is_alphanumeric).then(|| name.trim_end().to_owned())
}
