//! The French Othello Federation's `.wtb` files: a heading of 16 bytes, then 68 bytes a game.

use parlor_protocol::{Text, games::Point};

use super::{
    OTHELLO,
    sheet::{self, Sheet},
};

const HEADING: usize = 16;
/// The tournament, the two players, and two scores.
const BEFORE_MOVES: usize = 8;

/// It begins with the century, year, month and day that it was made, which no text does.
pub(super) fn is_one(bytes: &[u8]) -> bool {
    matches!(bytes, [19..=21, 0..=99, 1..=12, 1..=31, ..]) && bytes.len() >= HEADING
}

pub(super) fn read(bytes: &[u8]) -> impl Iterator<Item = Result<Sheet, Text>> {
    let side = if bytes.get(12) == Some(&10) { 10 } else { 8 };
    let length = BEFORE_MOVES + side * side - 4;
    bytes.get(HEADING..).unwrap_or_default().chunks(length).map(move |game| {
        if side != 8 {
            return Err(sheet::other_size("10", 8));
        } else if game.len() < length {
            return Err(sheet::unreadable());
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
        Ok(Sheet { names: names.into(), ..Sheet::of(OTHELLO, moves.collect()) })
    })
}
