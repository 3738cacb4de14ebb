//! Bots for othello.

mod casual;
mod node;
mod patterns;
mod search;
mod solver;
#[cfg(test)]
mod tests;
mod trainer;

use std::cmp::Reverse;

use parlor_protocol::{Move, Rules, View, games::Point};
use rand::{RngExt, seq::IteratorRandom};

use self::{
    node::Node,
    patterns::DISC,
    search::{BestMove, Depths, Search},
};
use super::{
    Engine, Evaluation, Observation, SearchContext, search_limit::SearchLimit, training,
    transposition::TranspositionTable,
};
use crate::games::{
    Colour, SeatId,
    othello::{Board, bits},
};

pub(crate) const ENGINE: Engine = Engine {
    analyse,
    opening,
    train: || training::generations(trainer::OthelloTrainer::default()),
};

const OPENING_MOVES: usize = 8;
/// With more empty squares than this, the expert adds noise to its scores, to vary its openings.
const NOISE_ABOVE_EMPTIES: i32 = 48;

/// Takes the move that flips the most discs, the first in reading order on a tie.
pub(crate) fn easy(observation: &Observation, _: &mut SearchContext) -> Option<Move> {
    let node = node_of(observation)?;
    let flip_count = |&square: &u8| (node.flips(square).count_ones(), Reverse(square));
    bits::squares(node.moves()).max_by_key(flip_count).map(to_move)
}

pub(crate) fn normal(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    casual::choose(node_of(observation)?, &mut context.rng).map(to_move)
}

/// Uses the full evaluation, but searches only two plies, and solves only the last ten squares.
pub(crate) fn hard(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    let noise = || context.rng.random_range(0..=2 * DISC);
    let choice = search_to(node_of(observation)?, Depths { depth: 2, solve_empties: 10 }, noise);
    choice.map(|choice| to_move(choice.square))
}

pub(crate) fn expert(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    if let [only] = &observation.legal[..] {
        return Some(only.clone());
    }
    let node = node_of(observation)?;
    let noise = if node.empties() > NOISE_ABOVE_EMPTIES { DISC } else { 0 };
    search(node, noise, context).map(|choice| to_move(choice.square))
}

fn analyse(observation: &Observation, context: &mut SearchContext) -> Option<Evaluation> {
    let node = node_of(observation)?;
    let choice = search(node, 0, context)?;
    // A lead of so many discs wins three games in four. It takes less as the board fills.
    let scale = 1.5 + node.empties() as f32 / 10.0;
    let odds = 3_f32.powf(choice.score as f32 / DISC as f32 / scale);
    Some(Evaluation { best: to_move(choice.square), score: odds / (1.0 + odds) })
}

/// Random moves that happen to leave neither side two discs ahead.
fn opening(_: &Rules, context: &mut SearchContext) -> Vec<Move> {
    let mut attempt = || {
        let (mut node, mut moves) = (Node::START, Vec::new());
        for _ in 0..OPENING_MOVES {
            let square = bits::squares(node.moves()).choose(&mut context.rng)?;
            moves.push(to_move(square));
            node = node.after(square);
        }
        let is_balanced = |(depth, discs): (i32, i32)| {
            let choice = search_to(node, Depths { depth, solve_empties: 0 }, || 0);
            choice.is_some_and(|choice| choice.score.abs() < discs * DISC)
        };
        [(1, 4), (6, 2)].into_iter().all(is_balanced).then_some(moves)
    };
    (0..1000).find_map(|_| attempt()).unwrap_or_default()
}

fn search(node: Node, noise: i32, context: &mut SearchContext) -> Option<BestMove> {
    let limit = SearchLimit::UNLIMITED.until(context.deadline);
    let mut search = Search { limit, ..Search::unlimited(context.tables.get()) };
    search.choose(node, Depths::within(limit), || context.rng.random_range(0..=noise))
}

/// With no deadline and a table of its own, so that the result is the same on every machine.
fn search_to(node: Node, depths: Depths, noise: impl FnMut() -> i32) -> Option<BestMove> {
    Search::unlimited(&mut TranspositionTable::small()).choose(node, depths, noise)
}

fn node_of(observation: &Observation) -> Option<Node> {
    let View::Othello(view) = &observation.view else { return None };
    let board = Board::from_rows(&view.board);
    let own = if observation.seat == SeatId::FIRST { Colour::Black } else { Colour::White };
    Some(Node { own: board.discs(own).bits(), other: board.discs(!own).bits() })
}

fn to_move(square: u8) -> Move {
    Move::new(Point { column: square % 8, row: square / 8 })
}
