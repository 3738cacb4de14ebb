//! Laying out stones so that neither colour has the better of it.

use rand::{
    Rng, RngExt,
    seq::{IndexedRandom, IteratorRandom},
};

use super::{cells::Cell, field::Field, search::Search};
use crate::bots::{search_limit::SearchLimit, transposition::TranspositionTable};

/// How far from the board's centre, and then from each other's, the first stones fall.
const DRIFT: u8 = 4;
const SPREAD: u8 = 2;

/// Adds stones at random, with the last one the fairest of so many `tries`. Returns how far from
/// level the game then is.
pub(super) fn lay_out(
    field: &mut Field,
    stones: usize,
    tries: usize,
    effort: SearchLimit,
    rng: &mut impl Rng,
) -> i32 {
    let mut anywhere = || Cell::CENTRE.point().row - DRIFT + rng.random_range(0..=2 * DRIFT);
    let middle = field.stones().first().copied().unwrap_or(Cell(16 * anywhere() + anywhere()));
    let open = |field: &Field, spread| -> Vec<Cell> {
        let is_open = |&cell: &Cell| field.is_empty_at(cell) && field.allows(field.mover(), cell);
        Cell::all().filter(|cell| cell.distance(middle) <= spread).filter(is_open).collect()
    };
    for _ in 1..stones {
        open(field, SPREAD).choose(rng).inspect(|&&cell| field.place(cell));
    }
    let cells = open(field, SPREAD + 1).into_iter().sample(rng, tries).into_iter();
    let each = || effort.part(1.0 / tries as f64);
    let tilts = cells.map(|cell| (field.trying(cell, |field| tilt(field, each())), cell));
    let Some((tilt, cell)) = tilts.min() else { return i32::MAX };
    field.place(cell);
    tilt
}

pub(super) fn tilt(field: &mut Field, effort: SearchLimit) -> i32 {
    let choice = Search::new(field, &mut TranspositionTable::small(), effort).choose(30, || 0);
    choice.map_or(i32::MAX, |choice| choice.score.abs())
}
