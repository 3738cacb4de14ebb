//! The stones, and the lines that they make.

use std::iter;

use parlor_protocol::games::Point;

use crate::games::grid::{self, Colour};

pub(super) const SIDE: u8 = 15;

/// A step along each of the four kinds of line, in columns and rows.
const AXES: [(i8, i8); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// Where the stones lie. Every point given to it must be on the board.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Board {
    /// By colour and row, a bit a column.
    stones: [[u16; SIDE as usize]; 2],
}

impl Board {
    pub const CENTRE: Point = Point { column: SIDE / 2, row: SIDE / 2 };

    /// The board that a view's rows show.
    pub fn from_rows(rows: &[String]) -> Self {
        let mut board = Self::default();
        grid::pieces(rows.iter().rev(), SIDE)
            .for_each(|(point, colour)| board.place(colour, point));
        board
    }

    /// The rows of a view, from the top.
    pub fn rows(&self) -> Vec<String> {
        let sign = |column, row| grid::sign(self.get(Point { column, row }));
        (0..SIDE).rev().map(|row| (0..SIDE).map(|column| sign(column, row)).collect()).collect()
    }

    pub fn get(&self, point: Point) -> Option<Colour> {
        [Colour::Black, Colour::White].into_iter().find(|&colour| self.has(colour, point))
    }

    pub fn place(&mut self, colour: Colour, point: Point) {
        let (row, bit) = (usize::from(point.row), 1 << point.column);
        self.stones[colour as usize][row] |= bit;
        self.stones[!colour as usize][row] &= !bit;
    }

    /// Black places the first stone and the colours alternate, whoever holds them.
    pub fn mover(&self) -> Colour {
        if self.count().is_multiple_of(2) { Colour::Black } else { Colour::White }
    }

    pub fn is_full(&self) -> bool {
        self.count() == u32::from(SIDE * SIDE)
    }

    /// The empty points, row by row from a1.
    pub fn empty_points(&self) -> impl Iterator<Item = Point> {
        let points = (0..SIDE).flat_map(|row| (0..SIDE).map(move |column| Point { column, row }));
        points.filter(|&point| self.get(point).is_none())
    }

    /// Whether a stone lies on one of the eight points around.
    pub fn touches_stone(&self, point: Point) -> bool {
        let steps = AXES.into_iter().flat_map(|(across, up)| [(across, up), (-across, -up)]);
        steps.filter_map(|step| next(point, step)).any(|near| self.get(near).is_some())
    }

    /// The stones of every line of five or more that a stone on `point` would be part of, sorted.
    pub fn winning_stones(&self, colour: Colour, point: Point) -> Vec<Point> {
        let lines = AXES.into_iter().map(|axis| self.line(colour, point, axis));
        let mut stones: Vec<_> = lines.filter(|line| line.clone().count() >= 5).flatten().collect();
        stones.sort_unstable();
        stones.dedup();
        stones
    }

    /// `point` and the stones of that colour that are joined to it along one axis.
    fn line(
        &self,
        colour: Colour,
        point: Point,
        (across, up): (i8, i8),
    ) -> impl Iterator<Item = Point> + Clone {
        let ray = move |step| {
            iter::successors(next(point, step), move |&near| next(near, step))
                .take_while(move |&near| self.has(colour, near))
        };
        iter::once(point).chain(ray((across, up))).chain(ray((-across, -up)))
    }

    fn has(&self, colour: Colour, point: Point) -> bool {
        self.stones[colour as usize][usize::from(point.row)] >> point.column & 1 == 1
    }

    fn count(&self) -> u32 {
        self.stones.as_flattened().iter().map(|row| row.count_ones()).sum()
    }
}

/// The point one step away, unless that is over the edge.
fn next(point: Point, (across, up): (i8, i8)) -> Option<Point> {
    let moved = |from: u8, by| from.checked_add_signed(by).filter(|&to| to < SIDE);
    Some(Point { column: moved(point.column, across)?, row: moved(point.row, up)? })
}
