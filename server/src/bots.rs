//! Players that are not people. They see what a person in their seat would, and never the game.

pub(crate) mod gomoku;
pub(crate) mod othello;
pub(crate) mod paper;
mod pool;
pub(crate) mod sevens;

use parlor_protocol::{Move, Rules, View};
use rand::rngs::StdRng;

pub(crate) use self::pool::Pool;

/// What a bot knows when it is to move.
#[derive(Debug)]
pub(crate) struct Sight {
    pub rules: Rules,
    pub view: View,
    /// Never empty.
    pub legal: Vec<Move>,
}

/// Picks one of the legal moves; `None` only for another game's view.
pub(crate) type Bot = fn(&Sight, &mut StdRng) -> Option<Move>;
