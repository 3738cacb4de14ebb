//! The line through a point as one number, its key, to which each stone on the line adds.
//!
//! Each side of the point is a number in bijective base three, nearest point first: 1 for an empty
//! point, 2 for black and 3 for white, with no digits past the edge of the board.

use std::{array, iter, sync::OnceLock};

use arrayvec::ArrayVec;

use super::{
    cells::Cell,
    shapes::{self, BLOCKED, OWN, REACH, Shape, Threat},
};
use crate::games::{Colour, gomoku::Variant};

/// The values of a side of up to five points, and of up to four.
const SIDES: usize = 364;
const NEAR_SIDES: usize = 121;
/// The network tells lines apart by four points to either side, in either direction.
pub(super) const PATTERNS: usize = NEAR_SIDES * (NEAR_SIDES + 1) / 2;
pub(super) const MAX_CROSSINGS: usize = 8 * REACH;
pub(super) const COLOURS: [Colour; 2] = [Colour::Black, Colour::White];

/// What the search most often needs of a line: its pattern in the low 16 bits, and then a byte for the
/// tally of each colour's shape.
#[derive(Clone, Copy, Default)]
pub(super) struct Line(u32);

/// A line that a stone lies on.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// The line's middle.
    pub cell: Cell,
    axis: u8,
    /// What a black stone adds to its key. A white one adds twice that.
    pub place_value: u16,
}

pub(super) struct Lines {
    pub by_key: Vec<Line>,
    /// By key and colour.
    pub shapes: Vec<[Shape; 2]>,
    /// By cell and axis.
    pub empty_board: [[u32; 4]; 256],
    /// By cell.
    pub crossings: Vec<ArrayVec<Crossing, MAX_CROSSINGS>>,
}

impl Line {
    #[inline]
    pub fn pattern(self) -> usize {
        usize::from(self.0 as u16)
    }

    #[inline]
    pub fn threatens_like(self, other: Self) -> bool {
        self.0 ^ other.0 <= u16::MAX.into()
    }

    #[inline]
    pub fn makes_four(self, colour: Colour) -> bool {
        self.0.to_le_bytes()[2 + colour as usize] >= Shape::Four.tally()
    }

    /// By colour, what a stone on all four would threaten.
    #[inline]
    pub fn threats([a, b, c, d]: [Self; 4]) -> [Threat; 2] {
        let [_, _, black, white] = (a.0 + b.0 + c.0 + d.0).to_le_bytes();
        [Threat::of(black), Threat::of(white)]
    }
}

impl Crossing {
    #[inline]
    pub fn axis(self) -> usize {
        usize::from(self.axis % 4)
    }
}

impl Lines {
    pub fn of(variant: Variant) -> &'static Self {
        static ALL: [OnceLock<Lines>; 3] = [const { OnceLock::new() }; 3];
        ALL[variant as usize].get_or_init(|| Self::new(variant))
    }

    fn new(variant: Variant) -> Self {
        // Where an overline wins, nothing five points away matters.
        let reach = if variant == Variant::Freestyle { REACH - 1 } else { REACH };
        let mut empty_board = [[0; 4]; 256];
        let mut crossings = vec![ArrayVec::new(); 256];
        for (cell, axis) in Cell::all().flat_map(|cell| (0..4).map(move |axis| (cell, axis))) {
            for steps in steps(reach) {
                let Some(stone) = cell.along(axis, steps) else { continue };
                let place_value = place_value(steps);
                empty_board[cell.index()][axis] += u32::from(place_value);
                crossings[stone.index()].push(Crossing { cell, axis: axis as u8, place_value });
            }
        }
        let (by_key, shapes) = classify(variant);
        Self { by_key, shapes, empty_board, crossings }
    }
}

/// From `-reach` to `reach`, without 0.
pub(super) fn steps(reach: usize) -> impl Iterator<Item = isize> {
    (-(reach as isize)..0).chain(1..reach as isize + 1)
}

/// Of the point that many steps from a line's middle.
pub(super) fn place_value(steps: isize) -> u16 {
    3_u16.pow(steps.unsigned_abs() as u32 - 1) * if steps < 0 { SIDES as u16 } else { 1 }
}

/// For each pattern: its shapes under freestyle, and the pattern with the colours swapped.
pub(super) fn patterns() -> impl Iterator<Item = ([Shape; 2], usize)> {
    let swapped: [usize; NEAR_SIDES] =
        array::from_fn(|side| side_of(points(side).map(|point| point.map(|colour| !colour))));
    let shapes = &Lines::of(Variant::Freestyle).shapes;
    (0..NEAR_SIDES).flat_map(move |a| {
        (0..=a).map(move |b| (shapes[a * SIDES + b], pattern(swapped[a], swapped[b])))
    })
}

fn classify(variant: Variant) -> (Vec<Line>, Vec<[Shape; 2]>) {
    let near: [usize; SIDES] = array::from_fn(|side| side_of(points(side).take(REACH - 1)));
    let [black, white] = COLOURS.map(|colour| {
        let [before, after] = [-1, 1].map(|way| shape_keys(colour, way));
        let table = shapes::table(variant, colour);
        move |a: usize, b: usize| table[before[a] + after[b]]
    });
    let line = |key: usize| {
        let (a, b) = (key / SIDES, key % SIDES);
        let (black, white) = (black(a, b), white(a, b));
        let tallies = u32::from(black.tally()) << 16 | u32::from(white.tally()) << 24;
        (Line(pattern(near[a], near[b]) as u32 | tallies), [black, white])
    };
    (0..SIDES * SIDES).map(line).unzip()
}

/// By side, its part of the key to a colour's shapes.
fn shape_keys(colour: Colour, way: isize) -> [usize; SIDES] {
    let digit =
        |point: Option<Colour>| point.map_or(0, |it| if it == colour { OWN } else { BLOCKED });
    array::from_fn(|side| {
        let digits = points(side).map(digit).chain(iter::repeat(BLOCKED));
        digits.zip(1..=REACH as isize).map(|(digit, step)| digit * shapes::power(way * step)).sum()
    })
}

fn pattern(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
}

fn points(mut side: usize) -> impl Iterator<Item = Option<Colour>> {
    iter::from_fn(move || {
        let rest = side.checked_sub(1)?;
        side = rest / 3;
        Some([None, Some(Colour::Black), Some(Colour::White)][rest % 3])
    })
}

fn side_of(points: impl Iterator<Item = Option<Colour>>) -> usize {
    let digit = |point: Option<Colour>| point.map_or(1, |colour| 2 + colour as usize);
    points.zip(0..).map(|(point, place)| digit(point) * 3_usize.pow(place)).sum()
}
