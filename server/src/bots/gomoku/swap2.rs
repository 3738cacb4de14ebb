//! Playing swap2's steps.

use parlor_protocol::games::gomoku::GomokuView;
use rand::rngs::StdRng;

use super::{
    BALANCED, MAX_DEPTH, OpeningMove, board::SearchBoard, network::Network, openings,
    search::search_alone,
};
use crate::{
    bots::search_limit::SearchLimit,
    games::gomoku::{Choice, Move},
};

/// Not all need be legal.
pub(super) fn moves(
    view: &GomokuView,
    board: &mut SearchBoard,
    limit: &SearchLimit,
    rng: &mut StdRng,
) -> Vec<OpeningMove> {
    let network = Network::built_in(board.variant());
    if view.next.is_some() {
        // The other side will choose colours, so the aim is balance. Only the last stone decides that.
        let is_last = matches!(board.stones().len(), 2 | 4);
        let (tries, limit) = if is_last { (24, limit) } else { (1, &SearchLimit::nodes(0)) };
        openings::place_balanced(board, network, 1, tries, limit, rng);
        let stone = board.stones().last().map(|cell| Move::Place(cell.point()));
        return Vec::from_iter(stone.map(|stone| OpeningMove::scoring(stone, 0)));
    }
    let best = search_alone(board, network, limit.clone(), MAX_DEPTH, || 0);
    choices(best.map_or(0, |best| best.score))
}

pub(super) fn choices(for_white: i32) -> Vec<OpeningMove> {
    vec![
        OpeningMove::scoring(Move::Choose(Choice::White), for_white),
        OpeningMove::scoring(Move::Choose(Choice::Black), -for_white),
        // Where neither colour is clearly better, the other side has laid out a position that it
        // knows. Two more stones make a level one that it does not.
        OpeningMove { mv: Move::Choose(Choice::Two), score: 0, preference: BALANCED },
    ]
}
