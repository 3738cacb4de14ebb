//! Othello positions in chess's notation, as Edax writes them in PGN: row 8 first, and `p` for black.

use std::iter;

use parlor_protocol::Text;

use super::parsed::unreadable;
use crate::games::{
    Colour,
    othello::{Board, SetPosition},
};

pub(super) fn write(SetPosition { board, mover }: SetPosition) -> String {
    let row = |symbols: &String| {
        let row = symbols.replace('x', "p").replace('o', "P");
        (1..=8).rev().fold(row, |row, run| row.replace(&".".repeat(run), &run.to_string()))
    };
    let rows = Vec::from_iter(board.rows().iter().rev().map(row)).join("/");
    format!("{rows} {} - - 0 1", if mover == Colour::Black { 'b' } else { 'w' })
}

pub(super) fn read(fen: &str) -> Result<SetPosition, Text> {
    let mut fields = fen.split_whitespace();
    let rows: Vec<_> = fields.next().unwrap_or_default().rsplit('/').map(read_row).collect();
    let rows = rows.into_iter().collect::<Option<Vec<_>>>().filter(|rows| rows.len() == 8);
    let mover = match fields.next() {
        Some("b") | None => Colour::Black,
        Some("w") => Colour::White,
        Some(_) => return Err(unreadable()),
    };
    Ok(SetPosition { board: Board::from_squares(rows.ok_or_else(unreadable)?.concat()), mover })
}

fn read_row(row: &str) -> Option<Vec<Option<Colour>>> {
    let mut squares = Vec::new();
    for sign in row.chars().take(9) {
        match sign {
            'p' => squares.push(Some(Colour::Black)),
            'P' => squares.push(Some(Colour::White)),
            _ => squares.extend(iter::repeat_n(None, sign.to_digit(9)? as usize)),
        }
    }
    (squares.len() == 8).then_some(squares)
}
