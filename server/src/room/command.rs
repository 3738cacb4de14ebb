//! What a player can ask of a room, and where each request is decided.

use std::time::Instant;

use parlor_protocol::{Error, ErrorCode, Level, OfferKind, PlayerId};
use serde::{Deserialize, Serialize};

use super::{Room, event::Event};
use crate::text::text;

/// A request that may change the game.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Command {
    Join(Joining),
    /// With the games in which the asker is playing rated just now.
    Start {
        level: Option<Level>,
        seat: Option<usize>,
        rated_games: Vec<String>,
    },
    Leave,
    Move {
        ply: usize,
        rev: Option<u64>,
        typed: String,
    },
    Resign,
    Claim,
    Offer(OfferKind),
    Decline(OfferKind),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Joining {
    pub seat: Option<usize>,
    pub nonce: Option<String>,
    pub engine: bool,
    pub has_account: bool,
}

/// The events that a request leads to, which may be none, or why it is refused.
pub(super) type Decision = Result<Vec<Event>, Error>;

impl Room {
    pub(super) fn decide(&self, now: Instant, player: &PlayerId, command: &Command) -> Decision {
        let seat = || self.seat_of(player).ok_or_else(|| command.lacks_a_seat());
        match command {
            Command::Join(joining) => self.join(player, joining),
            Command::Start { level, seat, rated_games } => {
                self.seat_bots(player, *level, *seat, rated_games)
            }
            Command::Leave => Ok(self.leave(player)),
            Command::Move { ply, rev, typed } => self.play(now, seat()?, *ply, *rev, typed),
            Command::Resign => self.resign(now, seat()?),
            Command::Claim => self.claim(now, seat()?),
            Command::Offer(kind) => self.offer(now, seat()?, *kind),
            Command::Decline(kind) => self.decline(seat()?, *kind),
        }
    }
}

impl Command {
    /// The refusal for somebody who is not playing. `not_seated` is a move's alone.
    pub(super) fn lacks_a_seat(&self) -> Error {
        let code = match self {
            Self::Move { .. } => ErrorCode::NotSeated,
            _ => ErrorCode::NotAllowed,
        };
        code.because(text!("room.not_seated", "You are not playing in this room."))
    }
}
