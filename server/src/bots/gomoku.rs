//! Bots for gomoku.

mod alpha_beta;
mod board;
mod casual;
mod cells;
mod lines;
mod network;
mod openings;
mod search;
mod self_play;
mod shapes;
#[cfg(test)]
mod tests;
mod threats;
mod trainer;

use parlor_protocol::{Move, Rules, View, games::Point};
use rand::{RngExt, seq::IteratorRandom};

use self::{
    board::SearchBoard,
    cells::Cell,
    network::{Network, SCALE},
    search::{FORCED_WIN, Search, WIN, is_proven, search_alone},
};
#[cfg(test)]
pub(super) use self::{network::WEIGHTS, trainer::GomokuTrainer};
use super::{
    Engine, Evaluation, Line, Observation, Query, Score, SearchContext,
    root::{Root, RootMove},
    search_limit::SearchLimit,
    training,
};
use crate::games::gomoku::{Board, Variant};

pub(crate) const ENGINE: Engine =
    Engine { analyse, opening, train: training::start::<trainer::GomokuTrainer> };

const MAX_DEPTH: i32 = 60;
/// The first win that is found is often not the quickest, so an analysis goes this much deeper.
const DEPTHS_ONCE_PROVEN: i32 = 4;
/// With fewer stones on the board, the expert adds noise to its scores, to vary its openings.
const NOISE_BELOW_STONES: usize = 4;
const HARD_DEPTH: i32 = 2;
const HARD_NOISE: i32 = 2 * SCALE;
/// A position counts as balanced within this score, which is a 55% chance to win.
const BALANCED: i32 = SCALE / 5;

/// Completes its own five, blocks the opponent's, and otherwise plays next to a stone.
/// It makes swap2's choices at random.
pub(crate) fn easy(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    let View::Gomoku(view) = &observation.view else { return None };
    let board = Board::from_rows(&view.board);
    let legal: Vec<Point> = observation.legal.iter().filter_map(|mv| mv.parse().ok()).collect();
    if legal.is_empty() {
        return observation.legal.iter().choose(&mut context.rng).cloned();
    }
    let variant = Variant::of(&observation.rules);
    let mut any = |wanted: &dyn Fn(Point) -> bool| {
        legal.iter().copied().filter(|&point| wanted(point)).choose(&mut context.rng)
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

pub(crate) fn normal(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    play(observation, context, SearchLimit::nodes(50), |board, context| {
        casual::choose(board, &mut context.rng)
    })
}

/// Sees any win by fours, but plans only two moves ahead, and judges with noise.
pub(crate) fn hard(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    let limit = SearchLimit::nodes(2000);
    play(observation, context, limit.clone(), |board, context| {
        let network = Network::built_in(board.variant());
        let noise = || context.rng.random_range(0..=HARD_NOISE);
        Some(Cell(search_alone(board, network, limit, HARD_DEPTH, noise)?.point))
    })
}

pub(crate) fn expert(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    let noise = if observation.moves.len() < NOISE_BELOW_STONES { SCALE / 6 } else { 0 };
    Some(evaluate(observation, Query::BEST_MOVE, noise, context, &mut drop)?.into_best()?.first)
}

/// Plays swap2's placements and choices within `limit`, and leaves every other move to `choose`.
fn play(
    observation: &Observation,
    context: &mut SearchContext,
    limit: SearchLimit,
    choose: impl FnOnce(&mut SearchBoard, &mut SearchContext) -> Option<Cell>,
) -> Option<Move> {
    let mut board = board_of(observation)?;
    let cell = match stage(observation) {
        Stage::Choosing => {
            let network = Network::built_in(board.variant());
            let best = search_alone(&mut board, network, limit, MAX_DEPTH, || 0);
            return Some(choices(observation, best?.score).swap_remove(0).first);
        }
        Stage::Placing => place(&mut board, &limit, context),
        Stage::Playing => choose(&mut board, context),
    };
    legal_or_any(observation, cell)
}

fn analyse(
    observation: &Observation,
    query: Query,
    context: &mut SearchContext,
    report: &mut dyn FnMut(Evaluation),
) -> Option<Evaluation> {
    evaluate(observation, query, 0, context, report)
}

fn evaluate(
    observation: &Observation,
    query: Query,
    noise: i32,
    context: &mut SearchContext,
    report: &mut dyn FnMut(Evaluation),
) -> Option<Evaluation> {
    let (mut board, stage, limit) =
        (board_of(observation)?, stage(observation), SearchLimit::of(context));
    let unsearched = |cell| {
        let first = legal_or_any(observation, cell)?;
        let line = Line { first, rest: Vec::new(), chances: 0.5, score: Score::Unproven };
        Some(Evaluation { lines: vec![line], depth: 0, nodes: 0 })
    };
    if stage == Stage::Placing {
        return unsearched(place(&mut board, &limit, context));
    }
    let network = Network::built_in(board.variant());
    let mut search = Search::new(&mut board, network, context.tables.get(), limit);
    search.instructions = context.instructions;
    let lines = if stage == Stage::Choosing { 1 } else { query.lines };
    let Some(mut root) = search.root(lines, || context.rng.random_range(0..=noise)) else {
        return unsearched(None);
    };
    let evaluation = |search: &mut Search, root: &Root, depth: i32| {
        let mut lines = match stage {
            Stage::Choosing => choices(observation, root.best().score),
            _ => root.lines().iter().map(|&mv| line(search, mv, query)).collect(),
        };
        lines.truncate(query.lines.max(1));
        Evaluation { lines, depth: depth as u8, nodes: search.limit.visited() }
    };
    let mut left_once_proven = if query.is_for_play { 0 } else { DEPTHS_ONCE_PROVEN };
    let depth = search.run(&mut root, query.max_depth.into(), &mut |search, root, depth| {
        report(evaluation(search, root, depth));
        left_once_proven -= i32::from(is_proven(root));
        let is_decided =
            query.is_for_play && stage == Stage::Playing && root.is_decided(&search.limit);
        left_once_proven >= 0 && !is_decided
    });
    Some(evaluation(&mut search, &root, depth))
}

fn line(search: &mut Search, mv: RootMove, query: Query) -> Line {
    let to_move = |cell: Cell| Move::new(cell.point());
    let rest = if query.is_for_play { Vec::new() } else { search.best_play(Cell(mv.point)) };
    let stones = (WIN - mv.score.abs() - search.board.stones().len() as i32) as u8;
    Line {
        first: to_move(Cell(mv.point)),
        rest: rest.into_iter().map(to_move).collect(),
        chances: winning_chance(mv.score),
        score: match mv.score {
            score if score > FORCED_WIN => Score::WinsIn(stones),
            score if score < -FORCED_WIN => Score::LosesIn(stones),
            _ => Score::Unproven,
        },
    }
}

/// Four to seven stones, the last of them chosen to balance the game.
fn opening(rules: &Rules, context: &mut SearchContext) -> Vec<Move> {
    if rules.get("opening").is_some_and(|opening| opening == "swap2") {
        return Vec::new();
    }
    let (variant, quick) = (Variant::of(rules), SearchLimit::nodes(120));
    let network = Network::built_in(variant);
    let attempt = |number| {
        let mut board = SearchBoard::new(variant, []);
        let stones = context.rng.random_range(4..=7);
        let is_balanced =
            openings::place_balanced(&mut board, network, stones, 12, &quick, &mut context.rng)
                < BALANCED
                && openings::imbalance(&mut board, network, SearchLimit::nodes(1500))
                    < BALANCED + 2 * number;
        is_balanced.then(|| board.stones().iter().map(|stone| Move::new(stone.point())).collect())
    };
    (0..200).find_map(attempt).unwrap_or_default()
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Placing,
    Choosing,
    Playing,
}

fn stage(observation: &Observation) -> Stage {
    match &observation.view {
        View::Gomoku(view) if view.next.is_none() => Stage::Choosing,
        View::Gomoku(view) if view.black.is_none() => Stage::Placing,
        _ => Stage::Playing,
    }
}

/// One of swap2's stones. The other side will choose colours, so the aim is a balanced position.
fn place(
    board: &mut SearchBoard,
    limit: &SearchLimit,
    context: &mut SearchContext,
) -> Option<Cell> {
    // Only the last stone placed, which is black's, decides how balanced it is.
    let is_last = matches!(board.stones().len(), 2 | 4);
    let (tries, limit) = if is_last { (24, limit) } else { (1, &SearchLimit::nodes(0)) };
    let network = Network::built_in(board.variant());
    openings::place_balanced(board, network, 1, tries, limit, &mut context.rng);
    board.stones().last().copied()
}

/// Swap2's choices, the best first. `score` is white's, who is to move.
fn choices(observation: &Observation, score: i32) -> Vec<Line> {
    // Where neither colour is clearly better, the other side has laid out a position that it knows.
    // Two more stones make a level one that it does not.
    let mut scores = [("white", score, score), ("black", -score, -score), ("two", BALANCED, 0)];
    scores.sort_by_key(|&(_, preference, _)| -preference);
    let line = |(word, _, score)| Line {
        first: Move::new(word),
        rest: Vec::new(),
        chances: winning_chance(score),
        score: Score::Unproven,
    };
    scores.into_iter().map(line).filter(|line| observation.legal.contains(&line.first)).collect()
}

/// The engine looks only near the stones, where late in renju every point may be a foul.
fn legal_or_any(observation: &Observation, cell: Option<Cell>) -> Option<Move> {
    let chosen =
        cell.map(|cell| Move::new(cell.point())).filter(|mv| observation.legal.contains(mv));
    chosen.or_else(|| observation.legal.first().cloned())
}

fn board_of(observation: &Observation) -> Option<SearchBoard> {
    let View::Gomoku(_) = observation.view else { return None };
    let stones = observation.moves.iter().filter_map(|mv| mv.parse().ok()).map(Cell::of);
    Some(SearchBoard::new(Variant::of(&observation.rules), stones))
}

fn winning_chance(score: i32) -> f32 {
    1.0 / (1.0 + (-score as f32 / SCALE as f32).exp())
}
