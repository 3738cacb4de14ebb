//! The commands that set programs playing: `engine` and `match`.

use std::{path::PathBuf, time::Duration};

use clap::{ValueEnum, value_parser};
use parlor_protocol::{Level, TimeControl, games::plain};

use super::{
    RuleFlags,
    values::{self, RoomName, SeatChoice},
};
use crate::locale::t;

#[derive(clap::Args)]
pub(crate) struct Bridge {
    #[arg(value_parser = values::room, help = t!("usage.room"))]
    pub(crate) room: RoomName,

    #[arg(long, ignore_case = true, help = t!("usage.protocol"))]
    pub(crate) protocol: Protocol,

    #[arg(long, value_parser = values::seat, help = t!("usage.seat"))]
    pub(crate) seat: Option<SeatChoice>,

    #[arg(long, help = t!("usage.stay"))]
    pub(crate) stay: bool,

    #[command(flatten)]
    pub(crate) handling: Handling,

    #[arg(last = true, required = true, help = t!("usage.command"))]
    pub(crate) command: Vec<String>,
}

#[derive(clap::Args)]
pub(crate) struct Match {
    #[arg(help = t!("usage.game"))]
    pub(crate) game: String,

    #[arg(value_name = "PLAYER", required = true, value_parser = entrant, help = t!("usage.players"))]
    pub(crate) entrants: Vec<Entrant>,

    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    #[arg(help = t!("usage.games"))]
    pub(crate) games: Option<u32>,

    #[arg(long, value_name = "FILE", help = t!("usage.openings"))]
    pub(crate) book: Option<PathBuf>,

    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "book")]
    #[arg(help = t!("usage.seed"))]
    pub(crate) seed: u32,

    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=32))]
    #[arg(help = t!("usage.jobs"))]
    pub(crate) jobs: u8,

    #[arg(long, value_name = "FILE", help = t!("usage.results"))]
    pub(crate) results: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) rules: RuleFlags,

    #[arg(long, value_name = "MIN+SEC", value_parser = values::clock, help = t!("usage.clock"))]
    pub(crate) clock: Option<TimeControl>,

    #[command(flatten)]
    pub(crate) handling: Handling,
}

// How an engine is treated, whatever it speaks.
#[derive(Clone, clap::Args)]
pub(crate) struct Handling {
    #[arg(long, value_name = "TIME", value_parser = values::duration, help = t!("usage.move_time"))]
    pub(crate) move_time: Option<Duration>,

    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u8).range(1..=60))]
    #[arg(help = t!("usage.depth"))]
    pub(crate) depth: u8,

    #[arg(long, value_name = "TIME", value_parser = values::duration, help = t!("usage.hang_after"))]
    pub(crate) hang_after: Option<Duration>,

    #[arg(long, value_name = "FILE", help = t!("usage.transcript"))]
    pub(crate) transcript: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Protocol {
    Gomocup,
    Gtp,
    Nboard,
}

/// One side of a match.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Entrant {
    Bot(Level),
    Engine(Protocol, Vec<String>),
}

/// A level, or `PROTOCOL:COMMAND` with the command quoted as in a shell.
fn entrant(typed: &str) -> Result<Entrant, String> {
    let Some((protocol, command)) = typed.split_once(':') else {
        return values::level(typed).map(Entrant::Bot).map_err(|_| t!("value.player"));
    };
    let protocol = Protocol::from_str(&plain(protocol), true).map_err(|_| t!("value.player"))?;
    // On Windows a backslash parts folders.
    let command = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
    let words = shell_words::split(&command).ok().filter(|words| !words.is_empty());
    words.map(|words| Entrant::Engine(protocol, words)).ok_or_else(|| t!("value.command"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_is_a_level_or_a_protocol_and_a_command() {
        assert_eq!(entrant(" Hard"), Ok(Entrant::Bot(Level::Hard)));
        let words = ["my engines/rhino", "-l", "a:b"].map(String::from).to_vec();
        assert_eq!(
            entrant("GTP: 'my engines/rhino' -l a:b"),
            Ok(Entrant::Engine(Protocol::Gtp, words))
        );
        for typed in ["gtp-rhino", "uci:stockfish", "gtp:", "gtp:'open"] {
            assert!(entrant(typed).is_err(), "{typed}");
        }
    }
}
