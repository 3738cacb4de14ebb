//! Bots for othello.

mod casual;
mod node;
mod patterns;
mod pupil;
mod search;
mod solver;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use parlor_protocol::{Move, Rules, View, games::Point};
use rand::{RngExt, seq::IteratorRandom};

use self::{
    node::Node,
    patterns::{DISC, Weights},
    search::{Choice, Reach, Search},
};
use super::{
    Appraisal, Engine, Observation, SearchContext, search_limit::SearchLimit, training,
    transposition::TranspositionTable,
};
use crate::games::{
    Colour, SeatId,
    othello::{Board, bits},
};

pub(crate) const ENGINE: Engine =
    Engine { appraise, opening, train: || training::rounds(pupil::Patterns::default()) };

const OPENING_MOVES: usize = 8;
/// While so many squares are empty, the expert gives up a little for the sake of variety.
const VARIES_ABOVE: i32 = 48;

/// Takes the move that flips the most discs, the first in reading order on a tie.
pub(crate) fn easy(observation: &Observation, _: &mut SearchContext) -> Option<Move> {
    let node = node_of(observation)?;
    let greed = |&square: &u8| (node.flips(square).count_ones(), Reverse(square));
    bits::squares(node.moves()).max_by_key(greed).map(written)
}

pub(crate) fn normal(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    casual::choose(node_of(observation)?, &mut context.rng).map(written)
}

/// Judges well, but looks only two moves ahead, and counts out only the last ten.
pub(crate) fn hard(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    let whim = || context.rng.random_range(0..=2 * DISC);
    let choice = glance(&mut TranspositionTable::small()).choose(
        node_of(observation)?,
        Reach { depth: 2, solves: 10 },
        whim,
    );
    choice.map(|choice| written(choice.square))
}

pub(crate) fn expert(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    if let [only] = &observation.legal[..] {
        return Some(only.clone());
    }
    let node = node_of(observation)?;
    let whim = if node.empties() > VARIES_ABOVE { DISC } else { 0 };
    think(node, whim, context).map(|choice| written(choice.square))
}

fn appraise(observation: &Observation, context: &mut SearchContext) -> Option<Appraisal> {
    let node = node_of(observation)?;
    let choice = think(node, 0, context)?;
    // A lead of so many discs wins three games in four. It takes less as the board fills.
    let telling = 1.5 + node.empties() as f32 / 10.0;
    let odds = 3_f32.powf(choice.score as f32 / DISC as f32 / telling);
    Some(Appraisal { best: written(choice.square), score: odds / (1.0 + odds) })
}

/// Random moves that happen to leave neither side two discs ahead.
fn opening(_: &Rules, context: &mut SearchContext) -> Vec<Move> {
    let mut attempt = || {
        let (mut node, mut moves) = (Node::START, Vec::new());
        for _ in 0..OPENING_MOVES {
            let square = bits::squares(node.moves()).choose(&mut context.rng)?;
            moves.push(written(square));
            node = node.after(square);
        }
        let is_level = |(depth, discs): (i32, i32)| {
            let choice = glance(&mut TranspositionTable::small()).choose(
                node,
                Reach { depth, solves: 0 },
                || 0,
            );
            choice.is_some_and(|choice| choice.score.abs() < discs * DISC)
        };
        [(1, 4), (6, 2)].into_iter().all(is_level).then_some(moves)
    };
    (0..1000).find_map(|_| attempt()).unwrap_or_default()
}

fn think(node: Node, whim: i32, context: &mut SearchContext) -> Option<Choice> {
    let effort = SearchLimit::UNLIMITED.until(context.deadline);
    let mut search = Search { weights: Weights::built_in(), memo: context.tables.get(), effort };
    search.choose(node, Reach::within(effort), || context.rng.random_range(0..=whim))
}

/// For a search that is too shallow to need a deadline.
fn glance(memo: &mut TranspositionTable) -> Search<'_> {
    Search { weights: Weights::built_in(), memo, effort: SearchLimit::UNLIMITED }
}

fn node_of(observation: &Observation) -> Option<Node> {
    let View::Othello(view) = &observation.view else { return None };
    let board = Board::from_rows(&view.board);
    let own = if observation.seat == SeatId::FIRST { Colour::Black } else { Colour::White };
    Some(Node { own: board.discs(own).bits(), other: board.discs(!own).bits() })
}

fn written(square: u8) -> Move {
    Move::new(Point { column: square % 8, row: square / 8 })
}
