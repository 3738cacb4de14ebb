//! Bots for gomoku.

use parlor_protocol::{Move, Rules, View, games::Point};
use rand::seq::IteratorRandom;

use super::{Analyst, Desk, Sight};
use crate::games::gomoku::{Board, Variant};

pub(crate) const ANALYST: Analyst = Analyst { appraise: |_, _| None, opening };

/// Four random stones in the middle of the board.
fn opening(rules: &Rules, desk: &mut Desk) -> Vec<Move> {
    if rules.get("opening").is_some_and(|opening| opening == "swap2") {
        return Vec::new();
    }
    let middle = (4..11).flat_map(|row| (4..11).map(move |column| Point { column, row }));
    middle.sample(&mut desk.rng, 4).into_iter().map(Move::new).collect()
}

/// Completes its own five, blocks the opponent's, and otherwise plays next to a stone.
/// Swap2's choices it makes at random.
pub(crate) fn easy(sight: &Sight, Desk { rng, .. }: &mut Desk) -> Option<Move> {
    let View::Gomoku(view) = &sight.view else { return None };
    let board = Board::from_rows(&view.board);
    let legal: Vec<Point> = sight.legal.iter().filter_map(|mv| mv.parse().ok()).collect();
    if legal.is_empty() {
        return sight.legal.iter().choose(rng).cloned();
    }
    let variant = Variant::of(&sight.rules);
    let mut any = |wanted: &dyn Fn(Point) -> bool| {
        legal.iter().copied().filter(|&point| wanted(point)).choose(rng)
    };
    let wins = |colour, point| !board.winning_stones(variant, colour, point).is_empty();
    let own = board.mover();
    any(&|point| wins(own, point))
        .or_else(|| any(&|point| wins(!own, point)))
        .or_else(|| any(&|point| board.touches_stone(point)))
        .or_else(|| any(&|point| point == Board::CENTRE))
        .or_else(|| any(&|_| true))
        .map(Move::new)
}
