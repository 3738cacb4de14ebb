//! Players that are not people. They see what a person in their seat would, and never the game.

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

/// What a board game's engine can do besides play.
#[derive(Debug)]
pub(crate) struct Engine {
    /// Judges a position by the desk's deadline; `None` only for another game's view.
    pub analyse: fn(&Observation, &mut SearchContext) -> Option<Evaluation>,
    /// Makes up a roughly balanced start for a match. It depends on the desk's `rng` alone.
    pub opening: fn(&Rules, &mut SearchContext) -> Vec<Move>,
    /// Learns the engine's weights afresh.
    pub train: fn() -> Box<dyn Iterator<Item = Generation>>,
}

/// How a position stands for the seat to move.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Evaluation {
    pub best: Move,
    /// The result to expect, from 0 for a sure loss to 1 for a sure win.
    pub score: f32,
}
