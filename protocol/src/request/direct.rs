//! A director's orders. Entrants are named as in the standings, and rounds and boards count from 1.

use bon::Builder;
use serde::{Deserialize, Serialize};

use super::AutoSetting;
use crate::Level;

/// The fields of `direct`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Direct {
    /// The tournament's code.
    pub tournament: String,
    /// The `action`, and its fields.
    #[serde(flatten)]
    pub order: Order,
}

/// Something that a director can do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "action", rename_all = "snake_case")]
#[cfg_attr(not(feature = "exhaustive-requests"), non_exhaustive)]
pub enum Order {
    /// Adds an entrant who plays on a real board.
    Add(Named),
    /// Adds many such entrants, all or none.
    AddList(AddList),
    /// Adds one of the server's bots.
    AddBot(AddBot),
    /// Withdraws an entrant.
    Remove(Named),
    /// Undoes a withdrawal.
    Readmit(Named),
    /// Corrects an entrant's name, in this tournament alone.
    Rename(RenameEntrant),
    /// Sets an entrant's federation id and country, or with neither clears them.
    Federation(SetFederation),
    /// Leaves an entrant out of one round of a Swiss.
    RoundOff(RoundOff),
    /// Pairs the next round, or pairs it again if it has not started.
    Pair(Pair),
    /// Has two entrants change places in the round that is paired.
    Swap(Swap),
    /// Starts the round that is paired. Under `auto` it pairs one if need be.
    Start,
    /// Enters or corrects a result. A game that is still going on in its room is ended.
    Result(EnterResult),
    /// Removes a result that a director entered for a real board in the latest round.
    ClearResult(AtBoard),
    /// Takes back the latest round, if it has no result.
    TakeBack,
    /// Changes how many rounds a Swiss has.
    Rounds(SetRounds),
    /// Turns `auto` on or off, or changes its times.
    Auto(SetAuto),
    /// Names another director: an account, or a guest who is online.
    AddDirector(Named),
    /// Undoes that.
    RemoveDirector(Named),
    /// Ends the tournament early.
    Finish,
}

/// The fields of an order that only names somebody.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Named {
    /// Their name.
    pub name: String,
}

/// The fields of `add_list`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct AddList {
    /// Names as they come from a spreadsheet or a message.
    pub text: String,
}

/// The fields of `add_bot`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct AddBot {
    /// Without one, the game's default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
}

/// The fields of the order `rename`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct RenameEntrant {
    /// The name that they have.
    pub name: String,
    /// The name that they are to have.
    pub to: String,
}

/// The fields of `federation`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct SetFederation {
    /// The entrant.
    pub name: String,
    /// Their number with the federation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub federation_id: Option<u32>,
    /// Three letters, such as `JPN`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub country: Option<String>,
}

/// The fields of `round_off`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct RoundOff {
    /// The entrant.
    pub name: String,
    /// One that has not started. Without it, the next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<usize>,
    /// It scores half a win, and not nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub half: bool,
    /// They play that round after all.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub cancel: bool,
}

/// The fields of `pair`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Pair {
    /// A pairing made by hand: lists of names in seat order, where one name alone is a bye.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub boards: Option<Vec<Vec<String>>>,
}

/// The fields of `swap`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Swap {
    /// One of them may be an entrant who is on no board.
    pub names: [String; 2],
}

/// The fields of `result`. It needs `discs` or `ranks`, unless `absent` leaves nothing to play for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct EnterResult {
    /// The round.
    pub round: usize,
    /// The board.
    pub board: usize,
    /// By seat, as counted. The server gives any empty squares to the winner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub discs: Option<Vec<u32>>,
    /// By seat, 1 for the best. Ties share a rank and skip the next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ranks: Option<Vec<usize>>,
    /// The seats, from 0, that forfeit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub absent: Vec<usize>,
}

/// The fields of an order that only names a board.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct AtBoard {
    /// The round.
    pub round: usize,
    /// The board.
    pub board: usize,
}

/// The fields of `rounds`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct SetRounds {
    /// No fewer than have been paired.
    pub rounds: usize,
}

/// The fields of the order `auto`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct SetAuto {
    /// As in `create_tournament`.
    pub auto: AutoSetting,
}
