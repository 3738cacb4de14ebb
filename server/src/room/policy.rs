//! Why a room was opened, and what it allows. Both are in its first event, and so a stored format.

use parlor_protocol::RoomCode;
use serde::{Deserialize, Serialize};

/// What opened a room, where that was not a player.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Parent {
    QuickMatch,
    StandingTable,
    RematchOf(RoomCode),
    /// The series' game before this one.
    SeriesAfter(RoomCode),
    Tournament {
        code: RoomCode,
        round: u16,
        board: u16,
    },
}

impl Parent {
    /// Whether only one room can have this parent, which then identifies a room that is already
    /// open.
    pub fn has_one_child(self) -> bool {
        matches!(self, Self::RematchOf(_) | Self::SeriesAfter(_) | Self::Tournament { .. })
    }
}

/// The room asks this, and never why it was opened or whether it is rated.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Policy {
    /// No guest or bot may sit.
    pub accounts_only: bool,
    pub takebacks: bool,
    pub hints: bool,
    pub rematches: bool,
    /// The players are sent spectators' chat during the game.
    pub spectator_chat: bool,
    /// A game with moves never expires, even if it was abandoned or only bots played it.
    pub always_kept: bool,
    pub no_show: NoShowRule,
}

/// What follows when somebody keeps a room from starting.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NoShowRule {
    FreeSeat,
    Abandon,
    /// The same, but only once they would count as away.
    AbandonOnceAway,
    /// They lose, once the time to join is up.
    Forfeit,
}

impl Policy {
    /// Also that of a room from format 1, which stored none.
    pub fn usual(is_rated: bool) -> Self {
        Self {
            accounts_only: is_rated,
            takebacks: !is_rated,
            hints: !is_rated,
            rematches: true,
            spectator_chat: !is_rated,
            always_kept: false,
            no_show: NoShowRule::FreeSeat,
        }
    }
}
