//! The names of renju's 26 openings.

use parlor_protocol::games::Point;

use super::{Board, board::SIDE};
use crate::games::{Colour, grid};

/// The second and third stones, after h8: the 13 direct openings, and then the 13 indirect.
const OPENINGS: [(&str, &str, &str); 26] = [
    ("kansei", "h9", "h10"),
    ("keigetsu", "h9", "i10"),
    ("sosei", "h9", "j10"),
    ("kagetsu", "h9", "i9"),
    ("zangetsu", "h9", "j9"),
    ("ugetsu", "h9", "i8"),
    ("kinsei", "h9", "j8"),
    ("shogetsu", "h9", "h7"),
    ("kyugetsu", "h9", "i7"),
    ("shingetsu", "h9", "j7"),
    ("zuisei", "h9", "h6"),
    ("sangetsu", "h9", "i6"),
    ("yusei", "h9", "j6"),
    ("chosei", "i9", "j10"),
    ("kyogetsu", "i9", "j9"),
    ("kosei", "i9", "j8"),
    ("suigetsu", "i9", "j7"),
    ("ryusei", "i9", "j6"),
    ("ungetsu", "i9", "i8"),
    ("hogetsu", "i9", "i7"),
    ("rangetsu", "i9", "i6"),
    ("gingetsu", "i9", "h7"),
    ("myojo", "i9", "h6"),
    ("shagetsu", "i9", "g7"),
    ("meigetsu", "i9", "g6"),
    ("suisei", "i9", "f6"),
];

/// What a board with three stones is called, in any turn or mirror image.
pub(super) fn opening_name(board: &Board) -> Option<&'static str> {
    let images = |point: &str| point.parse().ok().map(|point| grid::images(point, SIDE));
    let is_played = |(second, third): (Point, Point)| {
        [Board::CENTRE, second, third].map(|point| board.get(point))
            == [Colour::Black, Colour::White, Colour::Black].map(Some)
    };
    OPENINGS.iter().find_map(|&(name, second, third)| {
        images(second)?.into_iter().zip(images(third)?).any(is_played).then_some(name)
    })
}
