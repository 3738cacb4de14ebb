//! The French Othello Federation's `.wtb` files: a heading of 16 bytes, then 68 bytes a game.

use std::slice::Chunks;

use parlor_protocol::{Text, games::Point};

use super::{
    OTHELLO,
    parsed::{self, ParsedRecord},
    reader::Reader,
};
use crate::text::text;

const HEADER: usize = 16;
/// The tournament, the two players, and two scores.
const BEFORE_MOVES: usize = 8;

/// It begins with the century, year, month and day that it was made, which no text does.
pub(super) fn detect(bytes: &[u8]) -> bool {
    matches!(bytes, [19..=21, 0..=99, 1..=12, 1..=31, ..]) && bytes.len() >= HEADER
}

/// A file of games gives their year, where a list has none.
fn is_list_of_names(bytes: &[u8]) -> bool {
    matches!(bytes.get(4..12), Some([0, 0, _, _, _, _, 0, 0]))
}

pub(super) struct Games {
    bytes: Vec<u8>,
    side: usize,
}

impl Games {
    pub fn new(bytes: Vec<u8>) -> Result<Self, Text> {
        // The heading counts a file's games in one field, and its names or puzzles in another.
        if bytes.get(8..10) != Some(&[0, 0]) || is_list_of_names(&bytes) {
            return Err(text!(
                "record.wthor_names",
                "It is one of WTHOR's lists of players (.JOU) or tournaments (.TRN), and holds no games. Those are in the .wtb files."
            ));
        }
        Ok(Self { side: if bytes.get(12) == Some(&10) { 10 } else { 8 }, bytes })
    }

    fn game_length(&self) -> usize {
        BEFORE_MOVES + self.side * self.side - 4
    }

    fn records(&self) -> Chunks<'_, u8> {
        self.bytes.get(HEADER..).unwrap_or_default().chunks(self.game_length())
    }
}

impl Reader for Games {
    /// The file's length says it all.
    fn scan(&mut self) -> bool {
        false
    }

    fn games(&self) -> usize {
        self.records().len()
    }

    fn read(&self, index: usize) -> Result<ParsedRecord, Text> {
        let game = self.records().nth(index).unwrap_or_default();
        if self.side != 8 {
            return Err(parsed::other_size("10", 8));
        } else if game.len() < self.game_length() {
            return Err(parsed::unreadable());
        }
        // A square is ten times its row plus its column, both from 1.
        let point = |square: &u8| {
            let (column, row) = ((square % 10).checked_sub(1), (square / 10).checked_sub(1));
            column
                .zip(row)
                .map_or(square.to_string(), |(column, row)| Point { column, row }.to_string())
        };
        let moves = game[BEFORE_MOVES..].iter().take_while(|&&square| square != 0).map(point);
        // The names are in another file, under these numbers.
        let names =
            [2, 4].map(|at| format!("WTHOR {}", u16::from_le_bytes([game[at], game[at + 1]])));
        Ok(ParsedRecord { names: names.into(), ..ParsedRecord::of(OTHELLO, moves.collect()) })
    }
}
