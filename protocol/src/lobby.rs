//! A server's rooms and games, and the state of a quick-match search.

use std::collections::BTreeMap;

use bon::Builder;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Level, OwnTournament, RoomCode, Rules, Seat, Series, Status, TimeControl, TournamentGame,
    TournamentListing,
};

/// The public rooms that are waiting or playing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Lobby {
    /// How many players are connected.
    pub online: usize,
    /// At most 100: the standing tables, then rooms that wait, then games from the liveliest down.
    pub rooms: Vec<Listing>,
    /// The game most worth watching, if any is under way.
    pub liveliest: Option<RoomCode>,
    /// How many look for each kind of quick match, where anybody does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub seeking: Vec<SeekCount>,
    /// At most 20 of the listed tournaments that are not over, the largest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub tournaments: Vec<TournamentListing>,
}

/// How many players look for one kind of quick match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SeekCount {
    /// The game's name.
    pub game: String,
    /// The rules, defaults included.
    pub rules: Rules,
    /// The time control.
    pub clock: TimeControl,
    /// People only, since nobody who asks for a person is given a program.
    pub waiting: usize,
}

/// The unfinished rooms where one player sits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Mine {
    /// At most 100: games of days where it is the player's turn, the most urgent first, then other
    /// rooms, the latest first, then the other games of days.
    pub rooms: Vec<Listing>,
    /// At most 20 of the tournaments that the player directs or has entered: those that are not over,
    /// then the latest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub tournaments: Vec<OwnTournament>,
}

/// A room, seen from the lobby.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Listing {
    /// The room's code.
    pub room: RoomCode,
    /// The game's name.
    pub game: String,
    /// The rules, defaults included.
    pub rules: Rules,
    /// Whether the game has begun.
    pub status: Status,
    /// Who sits where; `null` for an empty seat.
    pub seats: Vec<Option<Seat>>,
    /// How many are watching.
    pub spectators: usize,
    /// The time control, if there is one.
    pub clock: Option<TimeControl>,
    /// The result changes ratings.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub rated: bool,
    /// The standing table's name, if the room is at one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// The series that the game belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<Box<Series>>,
    /// The tournament that the game belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<Box<TournamentGame>>,
    /// So many days a move, in place of a clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub days: Option<u32>,
    /// In a game of days, the seat to move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<usize>,
    /// In a game of days, when the seat to move loses, in milliseconds since 1970.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline_ms: Option<u64>,
    /// Until when a room that waits keeps its seats for people who are not there, in milliseconds
    /// since 1970. Its invitations lapse then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_ms: Option<u64>,
}

/// The games that a server plays, for a client to build its menus from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Games {
    /// In the order to show them.
    pub games: Vec<GameInfo>,
    /// The clocks that `seek` takes, the shortest first.
    #[serde(default)]
    #[builder(default)]
    pub quick_clocks: Vec<TimeControl>,
}

/// One game and the ways to play it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GameInfo {
    /// The name that `create` takes.
    pub game: String,
    /// How many play.
    pub seats: usize,
    /// Two seats and nothing hidden: such a game has draws, takebacks and starting `moves`.
    pub board_game: bool,
    /// `create` takes a `setup` for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub setup: bool,
    /// The keys that `rules` may hold.
    pub rules: Vec<RuleInfo>,
    /// The bots' levels, weakest first.
    pub levels: Vec<Level>,
    /// The level that `start` uses when it names none.
    pub default_level: Level,
}

/// One key of a game's `rules`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RuleInfo {
    /// The key.
    pub name: String,
    /// The values that it takes.
    pub choices: Vec<Value>,
    /// Its value when left out.
    pub default: Value,
    /// The values that other keys must have before this one may be changed from its default.
    #[serde(default, skip_serializing_if = "Rules::is_empty")]
    #[builder(default)]
    pub requires: Rules,
    /// By choice, the values that other keys must have for that choice alone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[builder(default)]
    pub choice_requires: BTreeMap<String, Rules>,
}

/// The state of a quick-match search.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Search {
    /// The game's name.
    pub game: String,
    /// The wait has been long, so the client should offer bots. The search continues.
    pub offer_bots: bool,
    /// The player did not join an earlier match, and is paired with nobody for this long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delay_ms: Option<u64>,
    /// Once a match is found, the room where a seat is reserved for the player to `join`.
    pub room: Option<RoomCode>,
}
