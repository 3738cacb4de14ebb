//! Paper chase. A move is an [`Action`]; cells are [`Point`]s, with row 1 at the top.

use std::{fmt, str::FromStr};

use bon::Builder;
use serde::{Deserialize, Serialize};

use super::{Point, Unreadable, plain};
use crate::Text;

/// One level of Paper chase. The player and the spectators see the same.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PaperView {
    /// Rows from the top: `@` the player, `*` a paper, `#` a box, `=` a box that has been looked
    /// in, `.` floor.
    pub grid: Vec<String>,
    /// In the order that they drift.
    pub papers: Vec<Paper>,
    /// From 1.
    pub level: usize,
    /// How many levels there are.
    pub levels: usize,
    /// The turn being played, from 1 on each level.
    pub turn: u32,
    /// The last turn that a level allows.
    pub turns: u32,
    /// Action points left.
    pub points: u32,
    /// The outcome of the last action.
    pub message: Option<Text>,
    /// The goal, once the lucky box has revealed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<Point>,
    /// The stays made on the goal, once it is revealed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stays: Option<u32>,
}

/// A drifting paper.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Paper {
    /// Where it is.
    pub at: Point,
    /// Where it drifts next, if nothing is in the way.
    pub heading: Direction,
}

/// A compass direction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Direction {
    /// Up.
    #[serde(rename = "n")]
    North,
    /// Right.
    #[serde(rename = "e")]
    East,
    /// Down.
    #[serde(rename = "s")]
    South,
    /// Left.
    #[serde(rename = "w")]
    West,
}

impl Direction {
    /// All four, clockwise.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The next point that way, unless it would be above row 1 or left of column `a`.
    pub fn step_from(self, Point { column, row }: Point) -> Option<Point> {
        let (right, down) = [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize];
        Some(Point {
            column: column.checked_add_signed(right)?,
            row: row.checked_add_signed(down)?,
        })
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Direction {
    type Err = Unreadable;

    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        match plain(typed).as_str() {
            "n" | "north" | "up" | "↑" => Ok(Self::North),
            "e" | "east" | "right" | "→" => Ok(Self::East),
            "s" | "south" | "down" | "↓" => Ok(Self::South),
            "w" | "west" | "left" | "←" => Ok(Self::West),
            _ => Err(Unreadable),
        }
    }
}

/// One turn: `move:n`, `look:e`, `strike:s` or `stay`.
///
/// ```
/// # use parlor_protocol::games::paper::{Action, Direction};
/// assert_eq!("Look left".parse(), Ok(Action::Look(Direction::West)));
/// assert_eq!(Action::Look(Direction::West).to_string(), "look:w");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    /// Steps to the next cell.
    Move(Direction),
    /// Looks in the box there.
    Look(Direction),
    /// Strikes at the next cell.
    Strike(Direction),
    /// Stands still.
    Stay,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(direction) => write!(f, "move:{direction}"),
            Self::Look(direction) => write!(f, "look:{direction}"),
            Self::Strike(direction) => write!(f, "strike:{direction}"),
            Self::Stay => f.write_str("stay"),
        }
    }
}

impl FromStr for Action {
    type Err = Unreadable;

    /// A space may replace the colon, and a direction alone means a move.
    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        let text = plain(typed);
        match text
            .split_once([':', ' '])
            .map(|(verb, direction)| (verb, direction.trim_start_matches([':', ' '])))
        {
            Some(("move" | "go", direction)) => direction.parse().map(Self::Move),
            Some(("look", direction)) => direction.parse().map(Self::Look),
            Some(("strike" | "hit", direction)) => direction.parse().map(Self::Strike),
            None if text == "stay" => Ok(Self::Stay),
            _ => text.parse().map(Self::Move),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn actions_are_read_as_people_type_them() {
        for (typed, written) in [
            ("move:n", "move:n"),
            ("Move North", "move:n"),
            ("ｍｏｖｅ：ｅ", "move:e"),
            ("look : s", "look:s"),
            ("hit ←", "strike:w"),
            ("down", "move:s"),
            (" STAY\r", "stay"),
        ] {
            assert_eq!(typed.parse::<Action>().unwrap().to_string(), written);
        }
        for typed in ["", "move", "move:", "move:ne", "stay:n", "n e", "look:n:e"] {
            assert_eq!(typed.parse::<Action>(), Err(Unreadable), "{typed}");
        }
    }
}
