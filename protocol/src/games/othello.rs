//! Othello. A move is a [`Point`], with row 1 at the top; the server plays a forced `pass` itself.

use bon::Builder;
use serde::{Deserialize, Serialize};

use super::Point;

/// An othello position.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct OthelloView {
    /// Eight rows from the top: `x` black (seat 0), `o` white, `.` empty.
    pub board: Vec<String>,
    /// Discs on the board, by seat.
    pub discs: [u32; 2],
    /// The discs that were flipped by the last disc placed.
    pub flipped: Vec<Point>,
    /// The last named opening that the game has passed through, as a word such as `tiger`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening_name: Option<String>,
}
