//! Accounts' ratings, and the search for an opponent.

use std::collections::BTreeMap;

use bon::Builder;
use serde::{Deserialize, Serialize};

use crate::{PlayerId, RoomCode};

/// An account, as the asker may see it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Profile {
    /// Its public id.
    pub player: PlayerId,
    /// Its name.
    pub name: String,
    /// A program plays under it.
    pub bot: bool,
    /// By game, for those that it has played rated.
    pub ratings: BTreeMap<String, Rating>,
}

/// How well an account plays one game.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Rating {
    /// Everybody starts at 1500.
    pub rating: i32,
    /// How many rated games it rests on.
    pub games: u32,
    /// Too few of them for it to mean much.
    pub provisional: bool,
    /// In a profile, up to 200 of the latest, oldest first. Others are not shown private games.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub changes: Vec<RatingChange>,
}

/// What one game did to a rating.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RatingChange {
    /// The game's code.
    pub room: RoomCode,
    /// When it ended, in milliseconds since 1970.
    pub finished_ms: u64,
    /// The rating afterwards.
    pub rating: i32,
    /// How far it moved.
    pub change: i32,
}

/// The best accounts at one game.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Leaders {
    /// The game's name.
    pub game: String,
    /// At most 50, from the top, with provisional ratings after the others.
    pub players: Vec<Leader>,
}

/// A line of a leaderboard.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Leader {
    /// The account's id.
    pub player: PlayerId,
    /// The account's name.
    pub name: String,
    /// A program plays under it.
    pub bot: bool,
    /// Its rating at that game.
    #[serde(flatten)]
    pub rating: Rating,
}

/// How the search for a game stands.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Search {
    /// The game's name.
    pub game: String,
    /// It has gone on long enough that the player should be offered bots. It goes on all the same.
    pub offer_bots: bool,
    /// The player did not join an earlier match, and is paired with nobody for this long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delay_ms: Option<u64>,
    /// Once it has ended, the room where a seat is kept for the player to `join`.
    pub room: Option<RoomCode>,
}
