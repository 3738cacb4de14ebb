//! A tournament as a file.

mod elo;
mod sheets;

use std::collections::HashMap;

use parlor_protocol::{Error, Replay, RoomCode, games::plain};

use super::{Tournament, bad_message};
use crate::{
    records::{self, Format},
    text::{excerpt, listed, text},
};

const STANDINGS: &str = "csv";
const CROSSTABLE: &str = "crosstable";
const FEDERATION: &str = "elo";

pub(crate) enum File {
    Whole { name: String, media_type: &'static str, text: String },
    Games(Games),
}

/// All of the games that were played in rooms, to be read and written one at a time.
pub(crate) struct Games {
    pub name: String,
    pub format: &'static Format,
    /// By round and board.
    pub rooms: Vec<RoomCode>,
    /// What the tournament calls each room's players.
    names: HashMap<RoomCode, Vec<String>>,
}

impl Games {
    /// Empty for a game with no moves.
    pub fn write(&self, mut replay: Replay) -> String {
        let names = self.names.get(&replay.end.room).into_iter().flatten();
        replay
            .end
            .seats
            .iter_mut()
            .flatten()
            .zip(names)
            .for_each(|(seat, name)| seat.name.clone_from(name));
        if replay.end.ply == 0 { String::new() } else { self.format.write_among_many(&replay) }
    }
}

impl Tournament {
    pub(super) fn file_formats(&self) -> impl Iterator<Item = &'static str> {
        let own = [STANDINGS, CROSSTABLE].into_iter().chain(self.all_discs().map(|_| FEDERATION));
        own.chain(self.record_formats().map(|format| format.name))
    }

    fn record_formats(&self) -> impl Iterator<Item = &'static Format> {
        records::formats(self.game.meta.name, &self.settings.rules)
            .filter(|format| format.holds_many_games())
    }

    pub fn file(&self, typed: &str) -> Result<File, Error> {
        let (asked, code) = (plain(typed), self.code);
        let sheet = |kind, text| File::Whole {
            name: format!("{code}-{kind}.csv"),
            media_type: "text/csv; charset=utf-8",
            text,
        };
        match asked.trim_start_matches('.') {
            STANDINGS => Ok(sheet("standings", sheets::standings(&self.view()))),
            CROSSTABLE => Ok(sheet("crosstable", sheets::crosstable(&self.view()))),
            FEDERATION if self.all_discs().is_some() => Ok(File::Whole {
                name: format!("{code}.ELO"),
                media_type: "text/plain; charset=utf-8",
                text: self.federation_results().map_err(bad_message)?,
            }),
            other => match self.record_formats().find(|format| format.name == other) {
                Some(format) => Ok(File::Games(self.games(format))),
                None => Err(bad_message(text!(
                    "tournament.no_such_format",
                    "This tournament cannot be written as \"{format}\". Choose from: {choices}.",
                    format = excerpt(typed),
                    choices = listed(self.file_formats()),
                ))),
            },
        }
    }

    fn games(&self, format: &'static Format) -> Games {
        let (names, live) = (self.entrant_names(), self.live_rooms());
        let boards = self.rounds.iter().flat_map(|round| &round.boards);
        let rooms =
            boards.filter_map(|board| Some((board.room.filter(|it| !live.contains(it))?, board)));
        Games {
            name: format!("{}.{}", self.code, format.name),
            format,
            rooms: rooms.clone().map(|(room, _)| room).collect(),
            names: rooms.map(|(room, board)| (room, names.at(board))).collect(),
        }
    }
}
