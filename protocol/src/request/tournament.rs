//! Creating, entering and following a tournament.

use bon::Builder;
use serde::{Deserialize, Serialize};

use crate::{Auto, Rules, TimeControl, TournamentFormat};

/// The fields of `create_tournament`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct CreateTournament {
    /// Up to 80 characters.
    pub name: String,
    /// The game's name.
    pub game: String,
    /// A round robin is only for board games.
    pub format: TournamentFormat,
    /// For a Swiss, from 1 to 30.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounds: Option<usize>,
    /// For a round robin, how often everybody meets: from 1, the default, to 4.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycles: Option<usize>,
    /// The rules that differ from the defaults.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
    /// The time control.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    /// Games between accounts change their ratings. It needs a clock, and no guest may enter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rated: Option<bool>,
    /// Keeps it and its rooms out of the lobby.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub private: Option<bool>,
    /// Has the rounds paired and started without a director.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auto: Option<AutoSetting>,
    /// How long a player has to join their game: from a second to an hour, by default two minutes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub join_within_ms: Option<u64>,
}

/// Whether rounds start by themselves, and when.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected true, false, or an object with `start_ms` and `pause_ms`")]
pub enum AutoSetting {
    /// Off, or on with the default times.
    Switch(bool),
    /// On, with these times.
    Times(Auto),
}

/// The fields of a request that names only a tournament.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct InTournament {
    /// Its code.
    pub tournament: String,
}

/// The fields of `join_tournament`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct JoinTournament {
    /// Its code.
    pub tournament: String,
    /// A program chooses this entrant's moves.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub engine: bool,
}

/// The fields of `tournament_log`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct AskTournamentLog {
    /// Its code.
    pub tournament: String,
    /// Only lines with a lower `number`. Without it, the latest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<usize>,
}
