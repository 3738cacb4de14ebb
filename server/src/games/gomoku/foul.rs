//! The moves that renju forbids to black.

use parlor_protocol::{Text, games::Point};

use super::{
    board::{AXES, Board, SIDE, along},
    lines::{Lines, Shape},
};
use crate::{games::Colour, text::text};

/// How many further stones the test of one point may try. Whether a three is real can depend on a
/// long chain of others, and a crafted position must not stall the server. Past this, a three
/// counts.
const MAX_TRIALS: u32 = 1000;

/// Why black may not play a point. Where several apply, the first is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Foul {
    Overline,
    DoubleFour,
    DoubleThree,
}

impl Foul {
    /// The foul that a black stone on this empty point would be.
    pub fn at(board: &Board, point: Point) -> Option<Self> {
        if is_isolated(board, point) {
            return None;
        }
        classify(&mut Lines::of(board), point, &mut { MAX_TRIALS }).foul()
    }

    pub(super) fn refusal(self, point: Point) -> Text {
        match self {
            Self::Overline => text!(
                "gomoku.overline",
                "{point} is forbidden to black: it makes an overline, six or more in a row.",
                point = point,
            ),
            Self::DoubleFour => text!(
                "gomoku.double_four",
                "{point} is forbidden to black: it makes a double four.",
                point = point,
            ),
            Self::DoubleThree => text!(
                "gomoku.double_three",
                "{point} is forbidden to black: it makes a double three.",
                point = point,
            ),
        }
    }
}

/// Every foul of one position.
pub(super) struct Fouls {
    /// By row and column.
    by_point: [[Option<Foul>; SIDE as usize]; SIDE as usize],
    /// The further stones that were tried to find them.
    pub trials: u32,
}

impl Fouls {
    pub fn find(board: &Board) -> Self {
        let mut fouls = Self { by_point: Default::default(), trials: 0 };
        let mut lines = Lines::of(board);
        board.empty_points().for_each(|point| {
            let mut left = MAX_TRIALS;
            fouls.by_point[usize::from(point.row)][usize::from(point.column)] =
                classify(&mut lines, point, &mut left).foul();
            fouls.trials += MAX_TRIALS - left;
        });
        fouls
    }

    pub fn at(&self, point: Point) -> Option<Foul> {
        self.by_point[usize::from(point.row)][usize::from(point.column)]
    }
}

/// Whether some empty point can be seen to be no foul without trying any further stone.
pub(super) fn has_safe_point(board: &Board) -> bool {
    let mut lines = None;
    board.empty_points().any(|point| {
        is_isolated(board, point)
            || classify(lines.get_or_insert_with(|| Lines::of(board)), point, &mut 0)
                .foul()
                .is_none()
    })
}

/// Every foul has at least two other black stones within two steps.
fn is_isolated(board: &Board, point: Point) -> bool {
    board.count_around(Colour::Black, point, 2) < 2
}

#[derive(PartialEq, Eq)]
enum Verdict {
    Five,
    Foul(Foul),
    Legal,
}

impl Verdict {
    fn foul(self) -> Option<Foul> {
        match self {
            Self::Foul(foul) => Some(foul),
            Self::Five | Self::Legal => None,
        }
    }
}

/// Leaves `lines` as they were.
fn classify(lines: &mut Lines, point: Point, trials: &mut u32) -> Verdict {
    let shapes = lines.shapes(point);
    if shapes.iter().any(|shape| shape.run == 5) {
        Verdict::Five
    } else if shapes.iter().any(|shape| shape.run > 5) {
        Verdict::Foul(Foul::Overline)
    } else if shapes.iter().map(|shape| shape.fours).sum::<u8>() >= 2 {
        Verdict::Foul(Foul::DoubleFour)
    } else if has_two_threes(lines, point, shapes, trials) {
        Verdict::Foul(Foul::DoubleThree)
    } else {
        Verdict::Legal
    }
}

/// A three counts only if a stone that is neither a five nor a foul makes it a straight four.
fn has_two_threes(lines: &mut Lines, point: Point, shapes: [Shape; 4], trials: &mut u32) -> bool {
    if shapes.iter().filter(|shape| shape.looks_like_three()).count() < 2 {
        return false;
    }
    lines.flip_black(point);
    let mut is_legal = |extension| {
        let Some(left) = trials.checked_sub(1) else { return true };
        *trials = left;
        classify(lines, extension, trials) == Verdict::Legal
    };
    let mut threes = shapes.into_iter().zip(AXES).filter(|&(shape, axis)| {
        let extensions = shape.extensions.into_iter().filter(|&steps| steps != 0);
        extensions.filter_map(|steps| along(point, axis, steps)).any(&mut is_legal)
    });
    let has_two = threes.nth(1).is_some();
    lines.flip_black(point);
    has_two
}
