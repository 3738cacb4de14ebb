//! Bots for othello.

use std::cmp::Reverse;

use parlor_protocol::{Move, Rules, View, games::othello::OthelloView};
use rand::seq::IteratorRandom;

use super::{Analyst, Desk, Sight};
use crate::games::{
    Colour,
    othello::{Board, Square},
};

pub(crate) const ANALYST: Analyst = Analyst { appraise: |_, _| None, opening };

/// Eight random moves.
fn opening(_: &Rules, desk: &mut Desk) -> Vec<Move> {
    let mut board = Board::START;
    let play = |mover| {
        let square = board.moves(mover).iter().choose(&mut desk.rng)?;
        board.place(mover, square);
        Some(Move::new(square.point()))
    };
    [Colour::Black, Colour::White].repeat(4).into_iter().map_while(play).collect()
}

/// Takes the move that flips the most discs, the first in reading order on a tie.
pub(crate) fn easy(sight: &Sight, _: &mut Desk) -> Option<Move> {
    let View::Othello(view) = &sight.view else { return None };
    let board = Board::from_rows(&view.board);
    let own = mover(board, view);
    let greed = |mv: &&Move| {
        let square = Square::new(mv.parse().ok()?)?;
        Some((board.flips(own, square).len(), Reverse(square)))
    };
    sight.legal.iter().max_by_key(greed).cloned()
}

/// The colour to place a disc: not the one that flipped last, unless the other has no move.
fn mover(board: Board, view: &OthelloView) -> Colour {
    match view.flipped.first().and_then(|&point| board.get(Square::new(point)?)) {
        Some(last) if board.moves(!last).is_empty() => last,
        Some(last) => !last,
        None => Colour::Black,
    }
}
