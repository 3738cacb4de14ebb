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
use super::{Analyst, Appraisal, Desk, Sight, effort::Effort, memo::Memo, training};
use crate::games::gomoku::{Board, Variant};

pub(crate) const ANALYST: Analyst =
    Analyst { appraise, opening, train: || training::rounds(pupil::Crossings::default()) };

const DEEPEST: i32 = 50;
/// With fewer stones on the board, the expert gives up a little for the sake of variety.
const VARIES_BELOW: usize = 6;
/// An opening counts as level within this score, which is a chance of 55%.
const LEVEL: i32 = 40;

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

pub(crate) fn normal(sight: &Sight, desk: &mut Desk) -> Option<Move> {
    play(sight, desk, Effort::nodes(50), |field, desk| casual::choose(field, &mut desk.rng))
}

/// Sees any win by fours and the short ones by threes, but plans only two moves ahead.
pub(crate) fn hard(sight: &Sight, desk: &mut Desk) -> Option<Move> {
    let effort = Effort::nodes(20_000).until(desk.deadline);
    play(sight, desk, effort, |field, desk| {
        let whim = || desk.rng.random_range(0..=60);
        Search::new(field, &mut Memo::small(), effort).choose(2, whim).map(|choice| choice.cell)
    })
}

pub(crate) fn expert(sight: &Sight, desk: &mut Desk) -> Option<Move> {
    play(sight, desk, Effort::UNLIMITED.until(desk.deadline), |field, desk| {
        if let threats::Urgency::Block(cell) = field.urgency() {
            return Some(cell);
        }
        let whim = if field.stones().len() < VARIES_BELOW { 30 } else { 0 };
        think(field, whim, desk).map(|choice| choice.cell)
    })
}

/// Takes care of swap2, with that much effort, and leaves the rest of the game to `choose`.
fn play(
    sight: &Sight,
    desk: &mut Desk,
    effort: Effort,
    choose: impl FnOnce(&mut Field, &mut Desk) -> Option<Cell>,
) -> Option<Move> {
    let mut field = field_of(sight)?;
    let cell = match stage(sight) {
        Stage::Choosing => {
            let choice = Search::new(&mut field, desk.tables.get(), effort).choose(DEEPEST, || 0);
            return Some(colour_for(choice?.score));
        }
        Stage::LayingOut => {
            // Only the last stone of a layout, which is black's, decides how fair it is.
            let tries = if matches!(field.stones().len(), 2 | 4) { 16 } else { 1 };
            let effort = if tries > 1 { effort } else { Effort::nodes(0) };
            openings::lay_out(&mut field, 1, tries, effort, &mut desk.rng);
            field.stones().last().copied()
        }
        Stage::Playing => choose(&mut field, desk),
    };
    legal_or_any(sight, cell)
}

fn appraise(sight: &Sight, desk: &mut Desk) -> Option<Appraisal> {
    let choice = think(&mut field_of(sight)?, 0, desk);
    let score = choice.map_or(0, |choice| choice.score);
    Some(match stage(sight) {
        Stage::Choosing => {
            Appraisal { best: colour_for(score), score: winning_chance(score.abs()) }
        }
        // The other side will choose, so a level layout is all there is to aim for.
        Stage::LayingOut => Appraisal { best: hard(sight, desk)?, score: 0.5 },
        Stage::Playing => Appraisal {
            best: legal_or_any(sight, choice.map(|choice| choice.cell))?,
            score: winning_chance(score),
        },
    })
}

/// Four to seven stones, of which the last levels the game.
fn opening(rules: &Rules, desk: &mut Desk) -> Vec<Move> {
    if rules.get("opening").is_some_and(|opening| opening == "swap2") {
        return Vec::new();
    }
    let attempt = |number| {
        let mut field = Field::new(&BUILT_IN, Variant::of(rules), []);
        let stones = desk.rng.random_range(4..=7);
        let is_level = openings::lay_out(&mut field, stones, 8, Effort::nodes(1600), &mut desk.rng)
            < LEVEL
            && openings::tilt(&mut field, Effort::nodes(8000)) < LEVEL + number;
        is_level.then(|| field.stones().iter().map(|stone| Move::new(stone.point())).collect())
    };
    (0..200).find_map(attempt).unwrap_or_default()
}

fn think(field: &mut Field, whim: i32, desk: &mut Desk) -> Option<Choice> {
    let mut search = Search::new(field, desk.tables.get(), Effort::UNLIMITED.until(desk.deadline));
    search.choose(DEEPEST, || desk.rng.random_range(0..=whim))
}

enum Stage {
    LayingOut,
    Choosing,
    Playing,
}

fn stage(sight: &Sight) -> Stage {
    match &sight.view {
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
fn legal_or_any(sight: &Sight, cell: Option<Cell>) -> Option<Move> {
    let chosen = cell.map(|cell| Move::new(cell.point())).filter(|mv| sight.legal.contains(mv));
    chosen.or_else(|| sight.legal.first().cloned())
}

fn field_of(sight: &Sight) -> Option<Field<'static>> {
    let View::Gomoku(_) = sight.view else { return None };
    let stones = sight.moves.iter().filter_map(|mv| mv.parse().ok()).map(Cell::of);
    Some(Field::new(&BUILT_IN, Variant::of(&sight.rules), stones))
}

fn winning_chance(score: i32) -> f32 {
    1.0 / (1.0 + (-score as f32 / SCALE).exp())
}
