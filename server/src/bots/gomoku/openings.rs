//! Generating balanced openings.

use rand::{
    Rng, RngExt,
    seq::{IndexedRandom, IteratorRandom},
};

use super::{board::SearchBoard, cells::Cell, network::Network, search::search_alone};
use crate::bots::search_limit::SearchLimit;

/// How far the opening's middle may lie from the board's centre, and its stones from that middle.
const MAX_CENTRE_OFFSET: u8 = 4;
const SPREAD: u8 = 2;

/// Adds random stones, of which the last is the most balanced of `tries` candidates. Returns the
/// imbalance that is left.
pub(super) fn place_balanced(
    board: &mut SearchBoard,
    network: &Network,
    stones: usize,
    tries: u32,
    limit: &SearchLimit,
    rng: &mut impl Rng,
) -> i32 {
    let mut anywhere = || {
        Cell::CENTRE.point().row - MAX_CENTRE_OFFSET + rng.random_range(0..=2 * MAX_CENTRE_OFFSET)
    };
    let middle = board.stones().first().copied().unwrap_or(Cell(16 * anywhere() + anywhere()));
    let open = |board: &SearchBoard, spread| -> Vec<Cell> {
        let is_open = |&cell: &Cell| board.is_empty_at(cell) && board.allows(board.mover(), cell);
        Cell::all().filter(|cell| cell.distance(middle) <= spread).filter(is_open).collect()
    };
    for _ in 1..stones {
        open(board, SPREAD).choose(rng).inspect(|&&cell| board.place(cell));
    }
    let cells = open(board, SPREAD + 1).into_iter().sample(rng, tries as usize).into_iter();
    let imbalances = cells.map(|cell| {
        (board.with_stone(cell, |board| imbalance(board, network, limit.divided(tries))), cell)
    });
    let Some((imbalance, cell)) = imbalances.min() else { return i32::MAX };
    board.place(cell);
    imbalance
}

pub(super) fn imbalance(board: &mut SearchBoard, network: &Network, limit: SearchLimit) -> i32 {
    let best = search_alone(board, network, limit, super::MAX_DEPTH, || 0);
    best.map_or(i32::MAX, |best| best.score.abs())
}
