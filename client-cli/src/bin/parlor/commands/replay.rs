//! `parlor replay`: steps through a finished game, a file's, or a pasted one.

use std::path::Path;

use parlor_protocol::RoomCode;
use url::Url;

use crate::{
    session::{Source, Start},
    text::{RoomName, parse, t},
};

/// Their links hold the moves, and are only ever read as text.
const SITES: [&str; 3] = ["gomocalc.com", "playok.com", "renjuportal.com"];
const OTHELLO_SQUARES: usize = 64;

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_name = "CODE|FILE|MOVES", value_parser = source, help = t!("usage.source"))]
    pub(super) source: Source,
    #[arg(long, help = t!("usage.file_game"))]
    game: Option<String>,
}

impl Flags {
    pub(super) fn start(&self) -> Start {
        Start::Replay(self.source.clone(), self.game.clone())
    }
}

/// What is clearly nothing else counts as a path, so that a mistyped path is reported as one.
fn source(typed: &str) -> Result<Source, String> {
    let is_code = |room: &RoomName| room.server.is_some() || room.name.parse::<RoomCode>().is_ok();
    // Moves may also spell a code, which has no spaces and is taken first.
    let is_spaced = typed.trim().contains(char::is_whitespace);
    Ok(match parse::room(typed).ok().filter(is_code) {
        _ if Path::new(typed).exists() => Source::File(typed.into()),
        _ if is_site_link(typed) || is_spaced && is_moves(typed) => Source::Pasted(typed.into()),
        Some(room) => Source::Room(room),
        None if is_moves(typed) || is_board(typed) || typed.trim().contains('\n') => {
            Source::Pasted(typed.into())
        }
        None => Source::File(typed.into()),
    })
}

fn is_site_link(typed: &str) -> bool {
    let rest = typed.trim().split_once("://").map_or(typed.trim(), |(_, rest)| rest);
    let Ok(url) = Url::parse(&format!("https://{rest}")) else { return false };
    let host = format!(".{}", url.host_str().unwrap_or_default());
    SITES.iter().any(|site| host.ends_with(&format!(".{site}")))
}

/// Two points or more, with only numbers, passes and punctuation between them.
fn is_moves(typed: &str) -> bool {
    let text = typed.to_ascii_lowercase().replace("pass", " ");
    let is_point = |&(at, letter): &(usize, &str)| {
        letter <= "o" && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    };
    let letters: Vec<_> = text.match_indices(char::is_alphabetic).collect();
    letters.len() >= 2 && letters.iter().all(is_point) && !text.contains(['/', '\\', '_'])
}

fn is_board(typed: &str) -> bool {
    typed.matches(['X', 'x', 'O', 'o', '*', '-', '.']).count() >= OTHELLO_SQUARES
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_clearly_a_record_is_taken_as_pasted() {
        let board = format!("{0}OX------XO{0} X", "-".repeat(27));
        for (typed, kind) in [
            ("K7Q2M9XD", "room"),
            ("f5d6c3d3", "room"),
            ("https://club.example/r/K7Q2M9XD", "room"),
            ("https://notplayok.com/r/K7Q2M9XD", "room"),
            ("https://www.playok.com/r/K7Q2M9XD", "pasted"),
            ("gomocalc.com/#/h8i9", "pasted"),
            ("f5 d6 c3 d3", "pasted"),
            ("1. H8 2. i9", "pasted"),
            ("f5d6c3", "pasted"),
            (&board, "pasted"),
            ("a1.sgf", "file"),
            ("a1/b2", "file"),
            ("棋譜1", "file"),
        ] {
            let found = match source(typed).unwrap() {
                Source::Room(_) => "room",
                Source::File(_) => "file",
                Source::Pasted(_) => "pasted",
            };
            assert_eq!(found, kind, "{typed}");
        }
    }
}
