//! A tournament: its pairings, its standings and its log.

use std::fmt;

use bon::Builder;
use serde::{Deserialize, Serialize};

use crate::{Level, Person, PlayerId, RoomCode, Rules, Status, Text, TimeControl};

/// All there is to know about a tournament. A slow reader is sent only the newest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Tournament {
    /// What lists show of it too.
    #[serde(flatten)]
    pub listing: TournamentListing,
    /// How many events it has journalled. It never falls.
    pub rev: u64,
    /// Those who may send `direct`, beginning with whoever created it.
    pub directors: Vec<Person>,
    /// In a round robin, how often everybody meets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycles: Option<usize>,
    /// Set if the rounds are paired and started without a director.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auto: Option<Auto>,
    /// How long a player has to join their game.
    pub join_within_ms: u64,
    /// The discs that a game's two players share, where results are given in discs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub discs: Option<u32>,
    /// The boards of each round that has been paired. Only the first `round` have started.
    pub rounds: Vec<Vec<TournamentBoard>>,
    /// Every entrant, from the top.
    pub standings: Vec<Standing>,
    /// What each standing's `tiebreak` is.
    pub tiebreak: Tiebreak,
    /// What a director should know before starting the round that is paired.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub warnings: Vec<Text>,
    /// The latest 20 lines of the log, oldest first.
    pub log: Vec<LogEntry>,
    /// What `/api/tournaments/CODE?format=` takes.
    pub formats: Vec<String>,
}

/// A tournament as a list shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TournamentListing {
    /// Its code.
    pub tournament: RoomCode,
    /// What its director has called it.
    pub name: String,
    /// The game's name.
    pub game: String,
    /// The rules, defaults included.
    pub rules: Rules,
    /// The time control, if there is one.
    pub clock: Option<TimeControl>,
    /// How it is paired.
    pub format: TournamentFormat,
    /// Games between accounts change their ratings.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub rated: bool,
    /// It is left out of the lobby, and so are its rooms.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub private: bool,
    /// It is `waiting` until its first round starts.
    pub status: Status,
    /// How many rounds have started.
    pub round: usize,
    /// How many rounds are planned.
    pub round_count: usize,
    /// How many entrants are in the standings.
    pub entrants: usize,
    /// Under `auto`, when the next round starts, in milliseconds since 1970.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_round_ms: Option<u64>,
    /// When its first round started, in milliseconds since 1970.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started_ms: Option<u64>,
}

/// A tournament that one player directs or has entered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct OwnTournament {
    /// The tournament.
    #[serde(flatten)]
    pub listing: TournamentListing,
    /// The player is one of its directors.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub directs: bool,
    /// The player is in its standings.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub entered: bool,
    /// Where the player finished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
}

// `rules` holds JSON values, none of which can be a NaN.
impl Eq for OwnTournament {}

/// How a tournament is paired.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TournamentFormat {
    /// Entrants meet those who have about as many points.
    Swiss,
    /// Everybody meets everybody.
    RoundRobin,
    /// A format from a later server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

impl fmt::Display for TournamentFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// When rounds start by themselves.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Auto {
    /// No round starts before this, in milliseconds since 1970. Without it, the first waits for
    /// the director's `start`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_ms: Option<u64>,
    /// From a round's last result to the next round, by default 30 seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pause_ms: Option<u64>,
}

/// One game of a round, or a bye.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TournamentBoard {
    /// In seat order. One name alone is a bye. A name that is in no standings is a bot that fills a table.
    pub names: Vec<String>,
    /// Where it is played, once the round has started, unless that is on a real board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomCode>,
    /// By seat, once it has a result. Empty if nobody came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ranks: Option<Vec<usize>>,
    /// By seat, with the empty squares given to the winner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub discs: Option<Vec<u32>>,
    /// The seats that forfeited.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub absent: Vec<usize>,
    /// Only for directors, while the game lasts: by seat, the `key` with which `join` takes the seat
    /// of an entrant on a real board.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub keys: Vec<Option<String>>,
}

/// One entrant's line in the standings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Standing {
    /// From 1. Entrants who are level share one.
    pub rank: usize,
    /// No other entrant has it.
    pub name: String,
    /// The sum of `scores`.
    pub points: f64,
    /// Decides between equal points.
    pub tiebreak: f64,
    /// Decides between equal tiebreaks, where results are given in discs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub discs: Option<u32>,
    /// The points from each round that has started; `null` for a game with no result.
    pub scores: Vec<Option<f64>>,
    /// The id of an entrant who plays online. One with neither this nor `bot` is on a real board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// The level of one of the server's bots.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<Level>,
    /// A program chooses this player's moves.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub engine: bool,
    /// They are paired no more.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub withdrawn: bool,
    /// The rounds, from 1, that they have been given off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub rounds_off: Vec<usize>,
    /// Their number with the federation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub federation_id: Option<u32>,
    /// Their country, in three capitals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub country: Option<String>,
}

/// What decides between entrants with equal points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tiebreak {
    /// One's own discs, and the opponents' points.
    Brightwell,
    /// The opponents' points.
    Buchholz,
    /// The points of those beaten, and half of those drawn with.
    SonnebornBerger,
    /// A tiebreak from a later server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

impl fmt::Display for Tiebreak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Something that was done in a tournament.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LogEntry {
    /// From 1.
    pub number: usize,
    /// When, in milliseconds since 1970.
    pub at_ms: u64,
    /// The director who ordered it, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// What was done.
    #[serde(flatten)]
    pub text: Text,
}

/// A page of a tournament's log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TournamentLog {
    /// The tournament's code.
    pub tournament: RoomCode,
    /// Up to 200, oldest first.
    pub entries: Vec<LogEntry>,
}

/// Which game of a tournament a room holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TournamentGame {
    /// The tournament's code.
    pub tournament: RoomCode,
    /// The tournament's name.
    pub name: String,
    /// From 1.
    pub round: usize,
    /// From 1.
    pub board: usize,
    /// How long after the room opens a player who has not joined forfeits.
    pub join_within_ms: u64,
}
