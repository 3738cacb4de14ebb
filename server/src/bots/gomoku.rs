//! Bots for gomoku.

mod casual;
mod cells;
mod field;
mod openings;
mod pupil;
mod search;
mod shapes;
#[cfg(test)]
mod tests;
mod threats;
mod weights;

use parlor_protocol::{Move, Rules, View, games::Point};
use rand::{RngExt, seq::IteratorRandom};

use self::{
    cells::Cell,
    field::Field,
    search::{Choice, Search},
    weights::{BUILT_IN, SCALE},
};
use super::{
    Appraisal, Engine, Observation, SearchContext, search_limit::SearchLimit, training,
    transposition::TranspositionTable,
};
use crate::games::gomoku::{Board, Variant};

pub(crate) const ENGINE: Engine =
    Engine { appraise, opening, train: || training::rounds(pupil::Crossings::default()) };

const DEEPEST: i32 = 50;
/// With fewer stones on the board, the expert gives up a little for the sake of variety.
const VARIES_BELOW: usize = 6;
/// An opening counts as level within this score, which is a chance of 55%.
const LEVEL: i32 = 40;

/// Completes its own five, blocks the opponent's, and otherwise plays next to a stone.
/// Swap2's choices it makes at random.
pub(crate) fn easy(
    observation: &Observation,
    SearchContext { rng, .. }: &mut SearchContext,
) -> Option<Move> {
    let View::Gomoku(view) = &observation.view else { return None };
    let board = Board::from_rows(&view.board);
    let legal: Vec<Point> = observation.legal.iter().filter_map(|mv| mv.parse().ok()).collect();
    if legal.is_empty() {
        return observation.legal.iter().choose(rng).cloned();
    }
    let variant = Variant::of(&observation.rules);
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

pub(crate) fn normal(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    play(observation, context, SearchLimit::nodes(50), |field, context| {
        casual::choose(field, &mut context.rng)
    })
}

/// Sees any win by fours and the short ones by threes, but plans only two moves ahead.
pub(crate) fn hard(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    let effort = SearchLimit::nodes(20_000).until(context.deadline);
    play(observation, context, effort, |field, context| {
        let whim = || context.rng.random_range(0..=60);
        Search::new(field, &mut TranspositionTable::small(), effort)
            .choose(2, whim)
            .map(|choice| choice.cell)
    })
}

pub(crate) fn expert(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    play(observation, context, SearchLimit::UNLIMITED.until(context.deadline), |field, context| {
        if let threats::Urgency::Block(cell) = field.urgency() {
            return Some(cell);
        }
        let whim = if field.stones().len() < VARIES_BELOW { 30 } else { 0 };
        think(field, whim, context).map(|choice| choice.cell)
    })
}

/// Takes care of swap2, with that much effort, and leaves the rest of the game to `choose`.
fn play(
    observation: &Observation,
    context: &mut SearchContext,
    effort: SearchLimit,
    choose: impl FnOnce(&mut Field, &mut SearchContext) -> Option<Cell>,
) -> Option<Move> {
    let mut field = field_of(observation)?;
    let cell = match stage(observation) {
        Stage::Choosing => {
            let choice =
                Search::new(&mut field, context.tables.get(), effort).choose(DEEPEST, || 0);
            return Some(colour_for(choice?.score));
        }
        Stage::LayingOut => {
            // Only the last stone of a layout, which is black's, decides how fair it is.
            let tries = if matches!(field.stones().len(), 2 | 4) { 16 } else { 1 };
            let effort = if tries > 1 { effort } else { SearchLimit::nodes(0) };
            openings::lay_out(&mut field, 1, tries, effort, &mut context.rng);
            field.stones().last().copied()
        }
        Stage::Playing => choose(&mut field, context),
    };
    legal_or_any(observation, cell)
}

fn appraise(observation: &Observation, context: &mut SearchContext) -> Option<Appraisal> {
    let choice = think(&mut field_of(observation)?, 0, context);
    let score = choice.map_or(0, |choice| choice.score);
    Some(match stage(observation) {
        Stage::Choosing => {
            Appraisal { best: colour_for(score), score: winning_chance(score.abs()) }
        }
        // The other side will choose, so a level layout is all there is to aim for.
        Stage::LayingOut => Appraisal { best: hard(observation, context)?, score: 0.5 },
        Stage::Playing => Appraisal {
            best: legal_or_any(observation, choice.map(|choice| choice.cell))?,
            score: winning_chance(score),
        },
    })
}

/// Four to seven stones, of which the last levels the game.
fn opening(rules: &Rules, context: &mut SearchContext) -> Vec<Move> {
    if rules.get("opening").is_some_and(|opening| opening == "swap2") {
        return Vec::new();
    }
    let attempt = |number| {
        let mut field = Field::new(&BUILT_IN, Variant::of(rules), []);
        let stones = context.rng.random_range(4..=7);
        let is_level =
            openings::lay_out(&mut field, stones, 8, SearchLimit::nodes(1600), &mut context.rng)
                < LEVEL
                && openings::tilt(&mut field, SearchLimit::nodes(8000)) < LEVEL + number;
        is_level.then(|| field.stones().iter().map(|stone| Move::new(stone.point())).collect())
    };
    (0..200).find_map(attempt).unwrap_or_default()
}

fn think(field: &mut Field, whim: i32, context: &mut SearchContext) -> Option<Choice> {
    let mut search =
        Search::new(field, context.tables.get(), SearchLimit::UNLIMITED.until(context.deadline));
    search.choose(DEEPEST, || context.rng.random_range(0..=whim))
}

enum Stage {
    LayingOut,
    Choosing,
    Playing,
}

fn stage(observation: &Observation) -> Stage {
    match &observation.view {
        View::Gomoku(view) if view.next.is_none() => Stage::Choosing,
        View::Gomoku(view) if view.black.is_none() => Stage::LayingOut,
        _ => Stage::Playing,
    }
}

/// At a choice, white is to move, and has this score.
fn colour_for(score: i32) -> Move {
    Move::new(if score >= 0 { "white" } else { "black" })
}

/// The engine looks only near the stones, where late in renju every point may be a foul.
fn legal_or_any(observation: &Observation, cell: Option<Cell>) -> Option<Move> {
    let chosen =
        cell.map(|cell| Move::new(cell.point())).filter(|mv| observation.legal.contains(mv));
    chosen.or_else(|| observation.legal.first().cloned())
}

fn field_of(observation: &Observation) -> Option<Field<'static>> {
    let View::Gomoku(_) = observation.view else { return None };
    let stones = observation.moves.iter().filter_map(|mv| mv.parse().ok()).map(Cell::of);
    Some(Field::new(&BUILT_IN, Variant::of(&observation.rules), stones))
}

fn winning_chance(score: i32) -> f32 {
    1.0 / (1.0 + (-score as f32 / SCALE).exp())
}
