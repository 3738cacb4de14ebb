//! Lines of play from the usual start with no pass, written as in `f5d6c3`.

use std::array;

use super::{Board, Square, board::SIDE};
use crate::games::{Colour, grid};

/// The line under each of the four turns and mirrors that leave the start as it is.
pub(super) fn images(line: &str) -> [Vec<Square>; 4] {
    let points = || (0..line.len() / 2).filter_map(|at| line.get(2 * at..2 * at + 2)?.parse().ok());
    array::from_fn(|image| points().map(|it| Square::at(grid::images(it, SIDE)[image])).collect())
}

pub(super) fn board_after(line: &[Square]) -> Board {
    let mut board = Board::START;
    for (&square, mover) in line.iter().zip([Colour::Black, Colour::White].into_iter().cycle()) {
        board.place(mover, square);
    }
    board
}

#[cfg(test)]
pub(super) fn is_legal(line: &[Square]) -> bool {
    (0..line.len()).all(|at| {
        board_after(&line[..at]).moves([Colour::Black, Colour::White][at % 2]).contains(line[at])
    })
}
