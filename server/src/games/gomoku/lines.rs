//! The board as bit lines, and a table of what a black stone makes on one. Renju's fouls use it.

use std::sync::LazyLock;

use parlor_protocol::games::Point;

use super::board::{AXES, Board, SIDE};
use crate::games::Colour;

/// Steps to each side: a five ends within four, and the fifth tells it from an overline.
const REACH: i8 = 5;
/// The points within reach, the middle included.
const WINDOW: usize = 2 * REACH as usize + 1;
const DIAGONALS: usize = 2 * SIDE as usize - 1;

/// By axis and line, a bit a point.
type Bits = [[u16; DIAGONALS]; AXES.len()];

const EVERY_POINT: Bits = {
    let (mut bits, mut index) = ([[0; DIAGONALS]; AXES.len()], 0);
    while index < SIDE * SIDE {
        flip(&mut bits, Point { column: index % SIDE, row: index / SIDE });
        index += 1;
    }
    bits
};

/// A window's bits as the digits of a number in base 3, without the middle one.
static TERNARY: [u16; 1 << WINDOW] = {
    let (mut numbers, mut bits) = ([0; 1 << WINDOW], 1_usize);
    while bits < numbers.len() {
        let (lowest, middle) = (bits.trailing_zeros(), REACH as u32);
        let digit = if lowest == middle { 0 } else { 3_u16.pow(lowest - (lowest > middle) as u32) };
        numbers[bits] = numbers[bits & (bits - 1)] + digit;
        bits += 1;
    }
    numbers
};

/// By [`shape_index`].
static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    let mut shapes = vec![Shape::default(); 3_usize.pow(WINDOW as u32 - 1)];
    let around = (1 << WINDOW) - 1 - (1 << REACH);
    for black in subsets(around) {
        for empty in subsets(around & !black) {
            let line = Line { black: black << 1, empty: empty << 1 };
            shapes[shape_index(black, empty)] = line.with(0).shape();
        }
    }
    shapes
});

/// What a new black stone makes along one axis.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    /// The length of the unbroken run through the stone.
    pub run: u8,
    pub fours: u8,
    /// The steps to each point that would make a straight four, the backward one first; 0 for none.
    pub extensions: [i8; 2],
}

impl Shape {
    /// Whether it is a true three depends on the rest of the board.
    pub fn looks_like_three(self) -> bool {
        self.extensions != [0; 2]
    }
}

/// Every row, column and diagonal of a board.
pub(super) struct Lines {
    black: Bits,
    /// Black or empty.
    usable: Bits,
    shapes: &'static [Shape],
}

impl Lines {
    pub fn of(board: &Board) -> Self {
        let mut lines = Self { black: Bits::default(), usable: EVERY_POINT, shapes: &SHAPES };
        board.stones(Colour::Black).for_each(|point| flip(&mut lines.black, point));
        board.stones(Colour::White).for_each(|point| flip(&mut lines.usable, point));
        lines
    }

    /// Puts a black stone on an empty point, or takes it away again.
    pub fn flip_black(&mut self, point: Point) {
        flip(&mut self.black, point);
    }

    /// What a black stone on this point would make along each of [`AXES`].
    #[inline]
    pub fn shapes(&self, point: Point) -> [Shape; AXES.len()] {
        let places = places(point);
        std::array::from_fn(|axis| {
            let (line, bit) = places[axis];
            let window = |bits: u16| (u32::from(bits) << REACH >> bit) as u16 & ((1 << WINDOW) - 1);
            let (black, usable) = (window(self.black[axis][line]), window(self.usable[axis][line]));
            self.shapes[shape_index(black, usable & !black)]
        })
    }
}

/// The point's line and bit on each of [`AXES`]. A step along the axis is a step to the next bit.
const fn places(Point { column, row }: Point) -> [(usize, u8); AXES.len()] {
    let (x, y) = (column as usize, row as usize);
    [(y, column), (x, row), (x + SIDE as usize - 1 - y, column), (x + y, column)]
}

const fn flip(bits: &mut Bits, point: Point) {
    let (places, mut axis) = (places(point), 0);
    while axis < places.len() {
        let (line, bit) = places[axis];
        bits[axis][line] ^= 1 << bit;
        axis += 1;
    }
}

fn shape_index(black: u16, empty: u16) -> usize {
    usize::from(2 * TERNARY[usize::from(black)] + TERNARY[usize::from(empty)])
}

fn subsets(bits: u16) -> impl Iterator<Item = u16> {
    std::iter::successors(Some(bits), move |subset| Some(subset.checked_sub(1)? & bits))
}

/// One line through a new black stone, a bit a point, with that stone in the middle.
#[derive(Clone, Copy)]
struct Line {
    black: u16,
    empty: u16,
}

impl Line {
    fn shape(self) -> Shape {
        let mut extensions = [0; 2];
        self.steps_to_straight_four().for_each(|steps| extensions[usize::from(steps > 0)] = steps);
        Shape { run: self.run().unsigned_abs(), fours: self.fours() as u8, extensions }
    }

    /// Leaves room for one step past the reach, where a run that fills a side ends.
    fn bit(steps: i8) -> u16 {
        1 << (steps + REACH + 1)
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
