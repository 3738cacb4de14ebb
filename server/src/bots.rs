//! Computer players. A bot gets the view that a person in its seat would, never the full state.

mod context;
mod engine;
pub(crate) mod gomoku;
mod instruction_set;
mod network;
pub(crate) mod othello;
pub(crate) mod paper;
mod root;
mod search_limit;
pub(crate) mod sevens;
mod symmetry;
mod time_budget;
mod training;
mod transposition;

use parlor_protocol::{Move, Rules, State, View};

pub(crate) use self::{
    context::{SearchContext, SearchTables},
    engine::{Analyse, Engine, Evaluation, Line, Query, Score},
    instruction_set::InstructionSet,
    symmetry::position_key,
    time_budget::TimeBudget,
    training::Start,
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
