//! Bots for othello.

mod bitboards;
mod casual;
mod last_moves;
mod level_openings;
mod midgame;
mod network;
mod node;
mod patterns;
mod prob_cut;
mod search;
mod solver;
#[cfg(test)]
mod tests;
mod trainer;

use std::cmp::Reverse;

use parlor_protocol::{Move, Rules, View, games::Point};
use rand::{RngExt, seq::IteratorRandom};

pub(crate) use self::level_openings::level_openings;
#[cfg(test)]
pub(super) use self::{network::WEIGHTS, trainer::OthelloTrainer};
use self::{
    network::{BUILT_IN, DISC},
    node::Node,
    search::{Depths, EXACT, Search},
};
use super::{
    Engine, Evaluation, Line, Observation, Query, Score, SearchContext,
    root::{Root, RootMove},
    search_limit::SearchLimit,
    training,
    transposition::TranspositionTable,
};
use crate::games::{
    Colour, SeatId,
    othello::{Board, bits},
};

pub(crate) const ENGINE: Engine =
    Engine { analyse, opening, train: training::start::<trainer::OthelloTrainer> };

const OPENING_MOVES: usize = 8;
/// With more empty squares than this, the expert adds noise to its scores, to vary its openings.
const NOISE_ABOVE_EMPTIES: i32 = 52;
const HARD_NOISE: i32 = 8 * DISC;

/// Takes the move that flips the most discs, the first in reading order on a tie.
pub(crate) fn easy(observation: &Observation, _: &mut SearchContext) -> Option<Move> {
    let node = node_of(observation)?;
    let flip_count = |&square: &u8| (node.flips(square).count_ones(), Reverse(square));
    bits::squares(node.moves()).max_by_key(flip_count).map(to_move)
}

pub(crate) fn normal(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    casual::choose(node_of(observation)?, &mut context.rng).map(to_move)
}

/// Uses the full evaluation, but with noise, searches only two plies, and solves only the last ten
/// squares.
pub(crate) fn hard(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    let (node, depths) = (node_of(observation)?, Depths { depth: 2, solve_empties: 10 });
    let most = if node.empties() > depths.solve_empties { HARD_NOISE } else { DISC };
    let best = search_to(node, depths, || context.rng.random_range(0..=most))?;
    Some(to_move(best.point))
}

pub(crate) fn expert(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    let node = node_of(observation)?;
    let noise = if node.empties() > NOISE_ABOVE_EMPTIES { DISC } else { 0 };
    Some(search(node, Query::BEST_MOVE, noise, context, &mut drop)?.into_best()?.first)
}

fn analyse(
    observation: &Observation,
    query: Query,
    context: &mut SearchContext,
    report: &mut dyn FnMut(Evaluation),
) -> Option<Evaluation> {
    search(node_of(observation)?, query, 0, context, report)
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
            let best = search_to(node, Depths { depth, solve_empties: 0 }, || 0);
            best.is_some_and(|best| best.score.abs() < discs * DISC)
        };
        [(1, 3), (6, 2)].into_iter().all(is_balanced).then_some(moves)
    };
    (0..1000).find_map(|_| attempt()).unwrap_or_default()
}

fn search(
    node: Node,
    query: Query,
    noise: i32,
    context: &mut SearchContext,
    report: &mut dyn FnMut(Evaluation),
) -> Option<Evaluation> {
    let bonus = || context.rng.random_range(0..=noise);
    let mut root = Root::new(bits::squares(node.moves()), query.lines, bonus)?;
    let (limit, instructions) = (SearchLimit::of(context), context.instructions);
    let mut search = Search { limit, instructions, ..Search::new(&BUILT_IN, context.tables.get()) };
    let evaluation = |search: &mut Search, root: &Root, depth: i32| {
        let lines = root.lines().iter().map(|&mv| line(search, node, mv, query)).collect();
        Evaluation { lines, depth: depth as u8, nodes: search.limit.visited() }
    };
    let depths = Depths::up_to(query.max_depth.into());
    let depth = search.run(node, &mut root, depths, &mut |search, root, depth| {
        report(evaluation(search, root, depth));
        !(query.is_for_play && root.is_forced())
    });
    Some(evaluation(&mut search, &root, depth))
}

fn line(search: &mut Search, node: Node, mv: RootMove, query: Query) -> Line {
    let (is_exact, discs) = (mv.depth == EXACT, mv.score as f32 / DISC as f32);
    let rest = match query.is_for_play {
        true => Vec::new(),
        false => search.best_play(node.after(mv.point), is_exact.then_some(-mv.score)),
    };
    // A lead of so many discs wins three games in four. It takes less as the board fills.
    let odds = 3_f32.powf(discs / (1.5 + node.empties() as f32 / 10.0));
    Line {
        first: to_move(mv.point),
        rest: rest.into_iter().map(|square| square.map_or(Move::new("pass"), to_move)).collect(),
        chances: odds / (1.0 + odds),
        score: if is_exact { Score::ExactDiscs(mv.score / DISC) } else { Score::Discs(discs) },
    }
}

/// With no deadline and a table of its own, so that the result is the same on every machine.
fn search_to(node: Node, depths: Depths, noise: impl FnMut() -> i32) -> Option<RootMove> {
    let mut root = Root::new(bits::squares(node.moves()), 1, noise)?;
    let mut table = TranspositionTable::small();
    Search::new(&BUILT_IN, &mut table).run(node, &mut root, depths, &mut |_, _, _| true);
    Some(root.best())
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
