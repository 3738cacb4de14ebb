//! Bots for gomoku.

mod board;
mod casual;
mod cells;
mod openings;
mod search;
mod shapes;
#[cfg(test)]
mod tests;
mod threats;
mod trainer;
mod weights;

use parlor_protocol::{Move, Rules, View, games::Point};
use rand::{RngExt, seq::IteratorRandom};

use self::{
    board::SearchBoard,
    cells::Cell,
    search::{BestMove, Search},
    weights::{BUILT_IN, SCALE},
};
use super::{
    Engine, Evaluation, Observation, SearchContext, search_limit::SearchLimit, training,
    transposition::TranspositionTable,
};
use crate::games::gomoku::{Board, Variant};

pub(crate) const ENGINE: Engine =
    Engine { analyse, opening, train: || training::generations(trainer::GomokuTrainer::default()) };

const MAX_DEPTH: i32 = 50;
/// With fewer stones on the board, the expert adds noise to its scores, to vary its openings.
const NOISE_BELOW_STONES: usize = 6;
/// An opening counts as balanced within this score, which is a 55% chance to win.
const BALANCED: i32 = 40;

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

/// Sees any win by fours and the short ones by threes, but plans only two moves ahead.
pub(crate) fn hard(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    let limit = SearchLimit::nodes(20_000).until(context.deadline);
    play(observation, context, limit, |board, context| {
        let noise = || context.rng.random_range(0..=60);
        Search::new(board, &mut TranspositionTable::small(), limit)
            .choose(2, noise)
            .map(|choice| choice.cell)
    })
}

pub(crate) fn expert(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    play(observation, context, SearchLimit::UNLIMITED.until(context.deadline), |board, context| {
        if let threats::Tactic::Block(cell) = board.tactic() {
            return Some(cell);
        }
        let noise = if board.stones().len() < NOISE_BELOW_STONES { 30 } else { 0 };
        search(board, noise, context).map(|choice| choice.cell)
    })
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
            let choice =
                Search::new(&mut board, context.tables.get(), limit).choose(MAX_DEPTH, || 0);
            return Some(colour_for(choice?.score));
        }
        Stage::Placing => {
            // Only the last stone placed, which is black's, decides how balanced the opening is.
            let tries = if matches!(board.stones().len(), 2 | 4) { 16 } else { 1 };
            let limit = if tries > 1 { limit } else { SearchLimit::nodes(0) };
            openings::place_balanced(&mut board, 1, tries, limit, &mut context.rng);
            board.stones().last().copied()
        }
        Stage::Playing => choose(&mut board, context),
    };
    legal_or_any(observation, cell)
}

fn analyse(observation: &Observation, context: &mut SearchContext) -> Option<Evaluation> {
    let choice = search(&mut board_of(observation)?, 0, context);
    let score = choice.map_or(0, |choice| choice.score);
    Some(match stage(observation) {
        Stage::Choosing => {
            Evaluation { best: colour_for(score), score: winning_chance(score.abs()) }
        }
        // The other side will choose colours, so the best to aim for is a balanced position.
        Stage::Placing => Evaluation { best: hard(observation, context)?, score: 0.5 },
        Stage::Playing => Evaluation {
            best: legal_or_any(observation, choice.map(|choice| choice.cell))?,
            score: winning_chance(score),
        },
    })
}

/// Four to seven stones, the last of them chosen to balance the game.
fn opening(rules: &Rules, context: &mut SearchContext) -> Vec<Move> {
    if rules.get("opening").is_some_and(|opening| opening == "swap2") {
        return Vec::new();
    }
    let attempt = |number| {
        let mut board = SearchBoard::new(&BUILT_IN, Variant::of(rules), []);
        let stones = context.rng.random_range(4..=7);
        let (quick, rng) = (SearchLimit::nodes(1600), &mut context.rng);
        let is_balanced = openings::place_balanced(&mut board, stones, 8, quick, rng) < BALANCED
            && openings::imbalance(&mut board, SearchLimit::nodes(8000)) < BALANCED + number;
        is_balanced.then(|| board.stones().iter().map(|stone| Move::new(stone.point())).collect())
    };
    (0..200).find_map(attempt).unwrap_or_default()
}

fn search(board: &mut SearchBoard, noise: i32, context: &mut SearchContext) -> Option<BestMove> {
    let limit = SearchLimit::UNLIMITED.until(context.deadline);
    let mut search = Search::new(board, context.tables.get(), limit);
    search.choose(MAX_DEPTH, || context.rng.random_range(0..=noise))
}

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

/// The colour to take at a swap2 choice. `score` is white's, who is to move.
fn colour_for(score: i32) -> Move {
    Move::new(if score >= 0 { "white" } else { "black" })
}

/// The engine looks only near the stones, where late in renju every point may be a foul.
fn legal_or_any(observation: &Observation, cell: Option<Cell>) -> Option<Move> {
    let chosen =
        cell.map(|cell| Move::new(cell.point())).filter(|mv| observation.legal.contains(mv));
    chosen.or_else(|| observation.legal.first().cloned())
}

fn board_of(observation: &Observation) -> Option<SearchBoard<'static>> {
    let View::Gomoku(_) = observation.view else { return None };
    let stones = observation.moves.iter().filter_map(|mv| mv.parse().ok()).map(Cell::of);
    Some(SearchBoard::new(&BUILT_IN, Variant::of(&observation.rules), stones))
}

fn winning_chance(score: i32) -> f32 {
    1.0 / (1.0 + (-score as f32 / SCALE).exp())
}
