//! Profiles, ratings and leaderboards.

use std::collections::BTreeMap;

use bon::Builder;
use serde::{Deserialize, Serialize};

use crate::{OwnTournament, PlayerId, RoomCode};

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
    /// By game, for each game in which it has a rating.
    pub ratings: BTreeMap<String, Rating>,
    /// The latest 20 finished tournaments that it played in. Others are not shown private ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub tournaments: Vec<OwnTournament>,
}

/// How well an account plays one game.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Rating {
    /// Everybody starts at 1500.
    pub rating: i32,
    /// How many rated games it is based on.
    pub games: u32,
    /// It is based on too few games to be reliable.
    pub provisional: bool,
    /// In a profile, up to 200 of the latest, oldest first. Others are not shown private games.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub changes: Vec<RatingChange>,
}

/// One game's change to a rating.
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
