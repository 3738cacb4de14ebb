//! Gomoku. A move is a [`Point`], with row 1 at the bottom, or one of swap2's choices: `black`,
//! `white` or `two`.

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
    /// The seat that has black; `null` until a swap2 opening settles it.
    pub black: Option<usize>,
    /// The colour of the stone to be placed now; `null` at a swap2 choice and once the board
    /// has decided the game.
    #[serde(default)]
    pub next: Option<Stone>,
    /// In renju, the points where black may not play, when black is to move.
    pub forbidden: Vec<Point>,
    /// The winning stones.
    pub line: Vec<Point>,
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
