//! The discs, and the squares that they lie on.

use parlor_protocol::games::Point;

use super::bits;
use crate::games::grid::{self, Colour};

pub(super) const SIDE: u8 = 8;

/// One of the 64 squares, ordered as they are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Square(u8);

impl Square {
    /// The square at that point, if it is on the board.
    pub fn new(point: Point) -> Option<Self> {
        (point.column < SIDE && point.row < SIDE).then(|| Self::at(point))
    }

    /// The square at a point that is known to be on the board.
    pub(super) fn at(point: Point) -> Self {
        Self(point.row * SIDE + point.column)
    }

    pub fn point(self) -> Point {
        Point { column: self.0 % SIDE, row: self.0 / SIDE }
    }

    fn bit(self) -> u64 {
        1 << self.0
    }
}

/// A set of squares.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Squares(u64);

impl Squares {
    pub fn bits(self) -> u64 {
        self.0
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, square: Square) -> bool {
        self.0 & square.bit() != 0
    }

    /// In reading order.
    pub fn iter(self) -> impl Iterator<Item = Square> {
        bits::squares(self.0).map(Square)
    }
}

/// Where the discs lie.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    /// By colour.
    discs: [u64; 2],
}

impl Board {
    /// Black on e4 and d5, white on d4 and e5.
    pub const START: Self = Self { discs: [1 << 28 | 1 << 35, 1 << 27 | 1 << 36] };

    /// The board that a view's rows show.
    pub fn from_rows(rows: &[String]) -> Self {
        let mut discs = [0; 2];
        for (point, colour) in grid::pieces(rows.iter(), SIDE) {
            discs[colour as usize] |= Square::at(point).bit();
        }
        Self { discs }
    }

    /// From what is on each square, in reading order.
    pub fn from_squares(squares: impl IntoIterator<Item = Option<Colour>>) -> Self {
        let mut discs = [0; 2];
        for (index, disc) in (0..SIDE * SIDE).zip(squares) {
            disc.inspect(|&colour| discs[colour as usize] |= Square(index).bit());
        }
        Self { discs }
    }

    /// The rows of a view, from the top.
    pub fn rows(self) -> Vec<String> {
        let symbol = |column, row| grid::symbol(self.get(Square::at(Point { column, row })));
        (0..SIDE).map(|row| (0..SIDE).map(|column| symbol(column, row)).collect()).collect()
    }

    pub fn get(self, square: Square) -> Option<Colour> {
        [Colour::Black, Colour::White].into_iter().find(|&c| self.discs(c).contains(square))
    }

    pub fn discs(self, colour: Colour) -> Squares {
        Squares(self.discs[colour as usize])
    }

    pub fn disc_count(self) -> u32 {
        (self.discs[0] | self.discs[1]).count_ones()
    }

    /// The empty squares where `mover` would flip something.
    pub fn moves(self, mover: Colour) -> Squares {
        Squares(bits::moves(self.discs(mover).0, self.discs(!mover).0))
    }

    /// The discs that `mover` would turn over from `square`.
    pub fn flips(self, mover: Colour, square: Square) -> Squares {
        Squares(bits::flips(self.discs(mover).0, self.discs(!mover).0, square.0))
    }

    /// Puts a disc down, and gives those that it turned over.
    pub fn place(&mut self, mover: Colour, square: Square) -> Squares {
        let flips = self.flips(mover, square);
        let gained = flips.0 | square.bit();
        self.discs[mover as usize] |= gained;
        self.discs[!mover as usize] &= !gained;
        flips
    }
}
