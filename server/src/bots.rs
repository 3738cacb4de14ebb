//! Computer players. A bot gets the view that a person in its seat would, never the full state.

mod context;
pub(crate) mod gomoku;
pub(crate) mod othello;
pub(crate) mod paper;
mod search_limit;
pub(crate) mod sevens;
mod symmetry;
mod time_budget;
mod training;
mod transposition;

use parlor_protocol::{Move, Rules, State, View};

pub(crate) use self::{
    context::{SearchContext, SearchTables},
    symmetry::position_key,
    time_budget::TimeBudget,
    training::Generation,
};
use crate::games::SeatId;

/// What a bot knows when it is to move.
#[derive(Debug)]
pub(crate) struct Observation {
    pub rules: Rules,
    pub seat: SeatId,
    /// The game so far.
    pub moves: Vec<Move>,
    /// The seat that made each of those moves.
    pub movers: Vec<SeatId>,
    pub view: View,
    /// Never empty.
    pub legal: Vec<Move>,
}

impl Observation {
    /// `None` for a spectator's state.
    pub fn of(State { rules, seats, you, moves, movers, view, legal, .. }: State) -> Option<Self> {
        let seat = |number| SeatId::new(number, seats.len());
        let movers = movers.into_iter().map(seat).collect::<Option<_>>()?;
        Some(Self { rules, seat: seat(you?)?, moves, movers, view, legal })
    }
}

/// Picks one of the legal moves; `None` only for another game's view.
pub(crate) type Bot = fn(&Observation, &mut SearchContext) -> Option<Move>;

/// A board game's engine, beyond playing moves: analysis, openings and training.
#[derive(Debug)]
pub(crate) struct Engine {
    /// Evaluates a position by the context's deadline; `None` only for another game's view.
    pub analyse: fn(&Observation, &mut SearchContext) -> Option<Evaluation>,
    /// Generates a roughly balanced opening for a match. It depends only on the context's `rng`.
    pub opening: fn(&Rules, &mut SearchContext) -> Vec<Move>,
    /// Trains the engine's weights from scratch.
    pub train: fn() -> Box<dyn Iterator<Item = Generation>>,
}

/// An engine's verdict on a position, for the seat to move.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Evaluation {
    pub best: Move,
    /// The result to expect, from 0 for a sure loss to 1 for a sure win.
    pub score: f32,
}
