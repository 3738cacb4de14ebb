//! The moves that renju forbids to black.

use parlor_protocol::{Text, games::Point};

use super::board::{AXES, Axis, Board, along};
use crate::{games::Colour, text::text};

/// How many further stones the test of one point may try. Threes can hang on one another in long
/// chains, and a position built for it must not stall the server. Past this, a three counts.
const MOST_TRIALS: u32 = 1000;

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
        // Every foul has at least two other black stones within two steps.
        if board.count_around(Colour::Black, point, 2) < 2 {
            return None;
        }
        match judge(board, point, &mut { MOST_TRIALS }) {
            Verdict::Foul(foul) => Some(foul),
            Verdict::Five | Verdict::Plain => None,
        }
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

#[derive(PartialEq, Eq)]
enum Verdict {
    Five,
    Foul(Foul),
    Plain,
}

fn judge(board: &Board, point: Point, trials: &mut u32) -> Verdict {
    let lines = AXES.map(|axis| Line::through(board, point, axis));
    if lines.iter().any(|line| line.run() == 5) {
        Verdict::Five
    } else if lines.iter().any(|line| line.run() > 5) {
        Verdict::Foul(Foul::Overline)
    } else if lines.iter().map(|line| line.fours()).sum::<usize>() >= 2 {
        Verdict::Foul(Foul::DoubleFour)
    } else if has_two_threes(board, point, lines, trials) {
        Verdict::Foul(Foul::DoubleThree)
    } else {
        Verdict::Plain
    }
}

/// A three counts only if a stone that is neither a five nor a foul makes it a straight four.
fn has_two_threes(board: &Board, point: Point, lines: [Line; 4], trials: &mut u32) -> bool {
    if lines.iter().filter(|line| line.steps_to_straight_four().next().is_some()).count() < 2 {
        return false;
    }
    let mut board = board.clone();
    board.place(Colour::Black, point);
    let mut is_plain = |extension| {
        let Some(left) = trials.checked_sub(1) else { return true };
        *trials = left;
        judge(&board, extension, trials) == Verdict::Plain
    };
    let mut threes = lines.into_iter().zip(AXES).filter(|&(line, axis)| {
        line.steps_to_straight_four()
            .filter_map(|steps| along(point, axis, steps))
            .any(&mut is_plain)
    });
    threes.nth(1).is_some()
}

/// One line through a new black stone, a bit a point, with that stone in the middle.
#[derive(Clone, Copy)]
struct Line {
    black: u16,
    empty: u16,
}

impl Line {
    /// Steps to each side: a five ends within four, and the fifth tells it from an overline.
    const REACH: i8 = 5;

    fn through(board: &Board, point: Point, axis: Axis) -> Self {
        let mut line = Self { black: 0, empty: 0 };
        for steps in -Self::REACH..=Self::REACH {
            match along(point, axis, steps).map(|near| board.get(near)) {
                Some(Some(Colour::Black)) => line.black |= Self::bit(steps),
                Some(None) => line.empty |= Self::bit(steps),
                Some(Some(Colour::White)) | None => {}
            }
        }
        line.with(0)
    }

    /// Leaves room for one step past the reach, where a run that fills a side ends.
    fn bit(steps: i8) -> u16 {
        1 << (steps + Self::REACH + 1)
    }

    fn with(self, steps: i8) -> Self {
        Self { black: self.black | Self::bit(steps), empty: self.empty & !Self::bit(steps) }
    }

    /// The steps to the first point on each side that is not black.
    fn ends(self) -> [i8; 2] {
        [-1, 1].map(|way| {
            let mut steps = way;
            while self.black & Self::bit(steps) != 0 {
                steps += way;
            }
            steps
        })
    }

    /// The length of the unbroken run through the middle.
    fn run(self) -> i8 {
        let [back, forth] = self.ends();
        forth - back - 1
    }

    fn open_ends(self) -> impl Iterator<Item = i8> {
        self.ends().into_iter().filter(move |&steps| self.empty & Self::bit(steps) != 0)
    }

    fn ways_to_five(self) -> usize {
        self.open_ends().filter(|&steps| self.with(steps).run() == 5).count()
    }

    fn is_straight_four(self) -> bool {
        self.run() == 4 && self.ways_to_five() == 2
    }

    /// A straight four is one four with two ways to five; `x.xxx.x` is two fours.
    fn fours(self) -> usize {
        if self.is_straight_four() { 1 } else { self.ways_to_five() }
    }

    fn steps_to_straight_four(self) -> impl Iterator<Item = i8> {
        self.open_ends().filter(move |&steps| self.with(steps).is_straight_four())
    }
}
