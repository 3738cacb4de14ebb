//! Runs a program that speaks Gomocup, GTP or NBoard, and gets its moves.

mod error;
mod gomocup;
mod gtp;
mod headless;
mod lines;
mod nboard;
mod process;
pub(crate) mod seat;
mod turn;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Result, anyhow, ensure};
use parlor_protocol::{Move, State};

pub(crate) use self::{
    error::EngineError,
    headless::{next_state, next_tournament, retry, state_when},
};
use self::{
    error::EngineResult,
    gomocup::Gomocup,
    gtp::Gtp,
    process::{Process, Program},
    turn::Turn,
};
use crate::{
    profile::login::MAX_BASE_NAME_CHARS,
    text::{parse, t},
};

// The flags for an engine of any protocol.
#[derive(Clone, clap::Args)]
pub(crate) struct EngineOptions {
    #[arg(long, value_name = "TIME", value_parser = parse::duration, help = t!("usage.move_time"))]
    pub(crate) move_time: Option<Duration>,

    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u8).range(1..=60))]
    #[arg(help = t!("usage.depth"))]
    pub(crate) depth: u8,

    #[arg(long, value_name = "TIME", value_parser = parse::duration, help = t!("usage.hang_after"))]
    pub(crate) hang_after: Option<Duration>,

    #[arg(long, value_name = "FILE", help = t!("usage.transcript"))]
    pub(crate) transcript: Option<PathBuf>,

    #[arg(long = "dir", value_name = "FOLDER", help = t!("usage.dir"))]
    folders: Vec<PathBuf>,
}

impl EngineOptions {
    /// There must be no folder, one for all of the engines, or one for each.
    pub(crate) fn check_folders(&self, engines: usize) -> Result<()> {
        let given = self.folders.len();
        ensure!(
            given <= 1 || given == engines,
            t!("engine.folders", given = given, engines = engines)
        );
        self.folders.iter().try_for_each(|folder| {
            ensure!(folder.is_dir(), t!("engine.no_folder", folder = folder.display()));
            Ok(())
        })
    }

    /// How to run the engine that has so many before it.
    pub(crate) fn program(&self, command: &[String], earlier: usize) -> Program {
        let folder = self.folders.get(earlier).or(self.folders.first()).cloned();
        Program { command: command.to_vec(), folder }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Protocol {
    Gomocup,
    Gtp,
    Nboard,
}

/// A program that can play. Dropping it ends the program and whatever that has started.
///
/// A signal runs no destructors, so its owner must run under [`crate::shell::signals::until_signal`].
pub(crate) struct Engine {
    protocol: Protocol,
    program: Program,
    options: EngineOptions,
    name: String,
    /// `None` after an error, until the next move is wanted.
    running: Option<(Process, Adapter)>,
}

/// The protocol's state: what the program has been sent so far.
enum Adapter {
    Gomocup(Gomocup),
    Gtp(Gtp),
    Nboard,
}

enum Reply {
    Move(Move),
    Resign,
}

impl Engine {
    /// Starts the program and shakes hands. An error says why it cannot play.
    pub(crate) async fn start(
        protocol: Protocol,
        program: Program,
        options: &EngineOptions,
    ) -> Result<Self> {
        let path = Path::new(program.command.first().map_or("", String::as_str));
        let file = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let options = options.clone();
        let mut engine = Self { protocol, program, options, name: String::new(), running: None };
        let (running, name) = engine.launch().await.map_err(|error| {
            let protocol = protocol.title();
            anyhow!(t!("engine.no_start", engine = file, protocol = protocol, fault = error))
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
    pub(crate) async fn shut_down(mut self) {
        if let Some((process, _)) = self.running.take() {
            process.quit(self.protocol.quit_command()).await;
        }
    }

    async fn launch(&self) -> EngineResult<((Process, Adapter), Option<String>)> {
        let transcript = self.options.transcript.as_deref();
        let mut process = Process::spawn(&self.program, self.protocol.line_end(), transcript)?;
        process.reply_timeout = turn::reply_timeout(&self.options, Duration::ZERO);
        let (adapter, name) = match self.protocol {
            Protocol::Gomocup => {
                (Adapter::Gomocup(Gomocup::default()), gomocup::handshake(&mut process).await?)
            }
            Protocol::Gtp => (Adapter::Gtp(Gtp::default()), gtp::handshake(&mut process).await?),
            Protocol::Nboard => {
                (Adapter::Nboard, nboard::handshake(&mut process, self.options.depth).await?)
            }
        };
        Ok(((process, adapter), name))
    }

    /// What the engine does in `state`. A move is one of `legal`.
    async fn choose(&mut self, state: &Arc<State>) -> EngineResult<Reply> {
        // Moved out, so that an error or a cancelled wait drops it and ends the program.
        let (mut process, mut adapter) = match self.running.take() {
            Some(running) => running,
            None => self.launch().await?.0,
        };
        let turn = Turn::of(state, &self.options);
        process.reply_timeout = turn::reply_timeout(&self.options, turn.budget);
        let reply = match &mut adapter {
            Adapter::Gomocup(adapter) => adapter.choose(&mut process, &turn).await?,
            Adapter::Gtp(adapter) => adapter.choose(&mut process, &turn).await?,
            Adapter::Nboard => nboard::choose(&mut process, &turn).await?,
        };
        self.running = Some((process, adapter));
        Ok(reply)
    }
}

impl Reply {
    /// The move `parsed` from the engine's `reply`, if it is legal.
    fn if_legal(parsed: Option<impl ToString>, reply: &str, state: &State) -> EngineResult<Self> {
        let parsed = parsed.map(|parsed| parsed.to_string());
        let legal = state.legal.iter().find(|legal| Some(&***legal) == parsed.as_deref());
        legal.cloned().map(Self::Move).ok_or_else(|| {
            EngineError::Illegal(match parsed {
                Some(parsed) if !parsed.eq_ignore_ascii_case(reply) => {
                    format!("{reply} ({parsed})")
                }
                _ => reply.to_owned(),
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

    /// The same for a room, whose position the protocol may have no way to set up.
    pub(crate) fn check_room(self, state: &State) -> Result<()> {
        self.check_game(&state.game)?;
        ensure!(
            self == Self::Nboard || state.setup.is_none(),
            t!("engine.no_setup", protocol = self.title())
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

    fn quit_command(self) -> &'static str {
        if self == Self::Gomocup { "END" } else { "quit" }
    }
}

/// The engine's name, cut to fit a seat.
fn seat_name(reply: &str) -> Option<String> {
    let words = reply.split_whitespace().collect::<Vec<_>>().join(" ");
    let name: String = words.chars().take(MAX_BASE_NAME_CHARS).collect();
    name.contains(char::is_alphanumeric).then(|| name.trim_end().to_owned())
}
