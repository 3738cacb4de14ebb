//! Time controls and clocks.

use std::{fmt, str::FromStr};

use bon::Builder;
use serde::{Deserialize, Serialize};

use crate::games::{Unreadable, plain};

/// A Fischer time control, written as minutes, then the seconds added after each move.
///
/// ```
/// # use parlor_protocol::TimeControl;
/// let blitz: TimeControl = "5+3".parse()?;
/// assert_eq!((blitz.initial_ms, blitz.increment_ms), (300_000, 3_000));
/// assert_eq!("30s".parse::<TimeControl>()?.to_string(), "0.5+0");
/// # Ok::<(), parlor_protocol::games::Unreadable>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TimeControl {
    /// Each seat's time at the start.
    pub initial_ms: u64,
    /// Added after each move.
    #[serde(default)]
    #[builder(default)]
    pub increment_ms: u64,
}

impl FromStr for TimeControl {
    type Err = Unreadable;

    /// The increment may be left out, and either part may name its unit: `s`, `m` or `h`.
    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        let text = plain(typed);
        let (initial, increment) = text.split_once(['+', '|']).unwrap_or((&text, "0"));
        Ok(Self {
            initial_ms: parse_millis(initial, 60e3)?,
            increment_ms: parse_millis(increment, 1e3)?,
        })
    }
}

fn parse_millis(part: &str, default_unit: f64) -> Result<u64, Unreadable> {
    let part = part.trim();
    let unit = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number: f64 = part[..part.len() - unit.len()].parse().map_err(|_| Unreadable)?;
    let unit = match unit.trim() {
        "" => default_unit,
        "s" | "sec" => 1e3,
        "m" | "min" => 60e3,
        "h" => 3600e3,
        _ => return Err(Unreadable),
    };
    Ok((number * unit).round() as u64)
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let increment = self.increment_ms as f64 / 1e3;
        // Only quarters of a minute are easy to read as decimals.
        if self.initial_ms.is_multiple_of(15_000) {
            write!(f, "{}+{increment}", self.initial_ms as f64 / 60e3)
        } else {
            write!(f, "{}s+{increment}", self.initial_ms as f64 / 1e3)
        }
    }
}

/// The clocks at the moment that a state was sent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Clock {
    /// Each seat's time at the start.
    pub initial_ms: u64,
    /// Added after each move.
    pub increment_ms: u64,
    /// Time left, by seat.
    pub left_ms: Vec<u64>,
    /// Whether the clock of the seat to move is counting down.
    #[serde(default)]
    pub running: bool,
}

impl Clock {
    /// The time control that these clocks follow.
    pub fn control(&self) -> TimeControl {
        TimeControl { initial_ms: self.initial_ms, increment_ms: self.increment_ms }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_as_people_type_them() {
        for (typed, written) in [
            ("5+3", "5+3"),
            (" ５＋３ ", "5+3"),
            ("5 | 3", "5+3"),
            ("10", "10+0"),
            ("5min+0.5s", "5+0.5"),
            ("20s+1", "20s+1"),
        ] {
            assert_eq!(typed.parse::<TimeControl>().unwrap().to_string(), written);
        }
        for typed in ["", "+3", "5+", "-5+3", "5+3+1", "inf", "1e3", "5x"] {
            assert_eq!(typed.parse::<TimeControl>(), Err(Unreadable), "{typed}");
        }
    }
}
