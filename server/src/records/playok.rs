//! Gomoku in PGN, as PlayOK writes it. The two seats take strict turns, so `--` fills the turn of one
//! that swap2 leaves out, and the tags `Black` and `White` name the seats.

use parlor_protocol::Text;

use super::{
    GOMOKU,
    moves::{Moves, PASS},
    parsed::{self, ParsedRecord, is_swap2_choice},
};

const GOMOKU_TYPE: &str = "61";
/// Where the choice stands among the moves, once the second seat has added two stones.
const AFTER_FIVE_STONES: usize = 5;

/// From a `GameType` such as `61,15`, which is a number for the game and then the board's size.
pub(super) fn game(kind: &str) -> Result<Option<&'static str>, Text> {
    let mut fields = kind.split(',').map(str::trim);
    match (fields.next(), fields.next()) {
        (Some(GOMOKU_TYPE), Some("15") | None) => Ok(Some(GOMOKU)),
        (Some(GOMOKU_TYPE), Some(size)) => Err(parsed::other_size(size, 15)),
        _ => Ok(None),
    }
}

pub(super) fn read_gomoku(written: &Moves, is_playok: bool) -> ParsedRecord {
    let is_choice =
        |at: Option<usize>| at.and_then(|at| written.get(at)).is_some_and(|mv| is_swap2_choice(mv));
    let mut moves = Moves::default();
    for (at, mv) in written.iter().enumerate() {
        if mv == PASS && (is_choice(at.checked_sub(1)) || is_choice(Some(at + 1))) {
            continue;
        }
        moves.push(mv);
        moves.time_last(written.time_of(at));
    }
    if moves.iter().position(|mv| is_swap2_choice(mv)) == Some(AFTER_FIVE_STONES) {
        moves = moves[..3]
            .iter()
            .map(String::as_str)
            .chain(["two"])
            .chain(moves[3..].iter().map(String::as_str))
            .collect();
    }
    moves.is_truncated |= written.is_truncated;
    let record = ParsedRecord::of(GOMOKU, moves);
    // Only exactly five win there.
    if is_playok {
        ParsedRecord { by_seat: true, ..record.likely_under("standard") }
    } else {
        record
    }
}
