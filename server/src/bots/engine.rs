//! What a board game's engine offers, beyond playing moves.

use parlor_protocol::{Move, Rules};

use super::{
    Observation, SearchContext,
    training::{Start, Training, TrainingError},
};

#[derive(Debug)]
pub(crate) struct Engine {
    pub analyse: Analyse,
    /// Generates a roughly balanced opening for a match. It depends only on the context's `rng`.
    pub opening: fn(&Rules, &mut SearchContext) -> Vec<Move>,
    pub train: fn(Start) -> Result<Box<dyn Training>, TrainingError>,
}

/// Searches until the query is answered, the context's deadline passes or it is stopped. Each depth
/// that is completed is reported on the way. `None` only for another game's view.
pub(crate) type Analyse =
    fn(&Observation, Query, &mut SearchContext, &mut dyn FnMut(Evaluation)) -> Option<Evaluation>;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Query {
    /// How many of the best moves get a score.
    pub lines: usize,
    pub max_depth: u8,
    /// Only the move matters, so the search may end early once it has settled on one.
    pub is_for_play: bool,
}

impl Query {
    pub const BEST_LINE: Self = Self { lines: 1, max_depth: 60, is_for_play: false };
    pub const BEST_MOVE: Self = Self { is_for_play: true, ..Self::BEST_LINE };
}

/// An engine's verdict on a position, for the seat to move.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Evaluation {
    /// The best first.
    pub lines: Vec<Line>,
    pub depth: u8,
    pub nodes: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Line {
    pub first: Move,
    /// The best play after that, as far as the search knows it.
    pub rest: Vec<Move>,
    /// The result to expect, from 0 for a sure loss to 1 for a sure win.
    pub chances: f32,
    pub score: Score,
}

/// What is known of a line besides its chances.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Score {
    Unproven,
    /// The final lead to expect.
    Discs(f32),
    ExactDiscs(i32),
    /// By force, within so many more stones of both colours.
    WinsIn(u8),
    LosesIn(u8),
}

impl Evaluation {
    pub fn into_best(self) -> Option<Line> {
        self.lines.into_iter().next()
    }
}
