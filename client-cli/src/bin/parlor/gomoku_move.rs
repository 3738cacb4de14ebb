//! Gomoku's moves as the server writes them, and what they name on the board.

use parlor_protocol::games::Point;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum GomokuMove {
    Stone(Point),
    Black,
    White,
    /// In swap2, adds two stones in place of choosing.
    Two,
    /// In Taraguchi-10, offers ten fifth stones in place of choosing.
    Ten,
    /// How many fifth stones black is to offer.
    Declare(u8),
    Offer(Point),
    Keep(Point),
    Pass,
}

impl GomokuMove {
    pub(crate) fn read(text: &str) -> Option<Self> {
        Some(match (text, text.split_once(':')) {
            (_, Some(("n", number))) => Self::Declare(number.parse().ok()?),
            (_, Some(("offer", point))) => Self::Offer(point.parse().ok()?),
            (_, Some(("keep", point))) => Self::Keep(point.parse().ok()?),
            ("black", _) => Self::Black,
            ("white", _) => Self::White,
            ("two", _) => Self::Two,
            ("ten", _) => Self::Ten,
            ("pass", _) => Self::Pass,
            _ => Self::Stone(text.parse().ok()?),
        })
    }
}

/// Where the move puts a stone or disc. An offer puts none.
pub(crate) fn placed_at(text: &str) -> Option<Point> {
    match GomokuMove::read(text)? {
        GomokuMove::Stone(point) | GomokuMove::Keep(point) => Some(point),
        _ => None,
    }
}

/// The point that the move names, also if it only offers it.
pub(crate) fn point_in(text: &str) -> Option<Point> {
    match GomokuMove::read(text)? {
        GomokuMove::Offer(point) => Some(point),
        _ => placed_at(text),
    }
}
