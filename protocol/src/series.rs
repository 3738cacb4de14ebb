//! Several games in a row between the same players.

use bon::Builder;
use serde::{Deserialize, Serialize};

use crate::RoomCode;

/// A series, as it stands in one of its rooms. Everybody moves on one seat after each game, and
/// all that is here is by the seats of this room.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Series {
    /// The room of its first game, which tells one series from another.
    pub first: RoomCode,
    /// Which game this is, from 1.
    pub number: usize,
    /// The most games that it will have.
    pub games: usize,
    /// Each seat's points, this game included once it is over.
    pub scores: Vec<f64>,
    /// Each seat's rank in the series, once no game follows this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ranks: Option<Vec<usize>>,
    /// Its games that have a result, in order. Listings and history leave them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub played: Vec<SeriesGame>,
}

/// One finished game of a series.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SeriesGame {
    /// Its code.
    pub room: RoomCode,
    /// What it gave each player.
    pub points: Vec<f64>,
}
