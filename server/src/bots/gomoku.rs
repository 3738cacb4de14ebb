//! Bots for gomoku.

use parlor_protocol::{Move, View, games::Point};
use rand::{rngs::StdRng, seq::IteratorRandom};

use super::Sight;
use crate::games::gomoku::{Board, Variant};

/// Completes its own five, blocks the opponent's, and otherwise plays next to a stone.
/// Swap2's choices it makes at random.
pub(crate) fn easy(sight: &Sight, rng: &mut StdRng) -> Option<Move> {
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
