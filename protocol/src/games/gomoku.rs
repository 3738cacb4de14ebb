//! Gomoku. A move is a [`Point`], with row 1 at the bottom. The opening rules add `black`, `white`,
//! `two`, `ten`, a number as in `n:3`, `offer:i9`, `keep:i9` and `pass`.

use bon::Builder;
use serde::{Deserialize, Serialize};

use super::Point;

/// A gomoku position.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GomokuView {
    /// Fifteen rows from the top: `x` black, `o` white, `.` empty.
    pub board: Vec<String>,
    /// The seat that has black; `null` until the opening's last choice.
    pub black: Option<usize>,
    /// The colour of the stone to be placed now; `null` at any other step of an opening, and
    /// once the board has decided the game.
    #[serde(default)]
    pub next: Option<Stone>,
    /// In renju, the points where black may not play, when black is to move.
    pub forbidden: Vec<Point>,
    /// The winning stones.
    pub line: Vec<Point>,
    /// What Soosyrv-8 or Taraguchi-10 asks for now, until the opening is done.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<OpeningStep>,
    /// The fifth stones that black has offered, in order, until white keeps one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub offered: Vec<Point>,
    /// In renju, what the first three stones are called, as a word such as `kagetsu`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening_name: Option<String>,
}

/// One step of Soosyrv-8 or Taraguchi-10.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct OpeningStep {
    /// What the seat to move must do.
    pub action: OpeningAction,
    /// The seat that has black for now.
    pub black: usize,
    /// The side of the central square that the stone must lie in, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub square: Option<u8>,
    /// How many fifth stones black offers in all, once that has been said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offers: Option<u8>,
}

/// What a step of an opening asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OpeningAction {
    /// A stone of the colour that the view has as `next`.
    Place,
    /// `black` or `white`, or `ten` where that is legal.
    Choose,
    /// How many fifth stones black is to offer, from `n:1` to `n:8`.
    Declare,
    /// One more fifth stone, as in `offer:i9`.
    Offer,
    /// One of the offered stones, as in `keep:i9`.
    Keep,
    /// An action from a later server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

/// A stone's colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Stone {
    /// Shown as `x`.
    Black,
    /// Shown as `o`.
    White,
}
