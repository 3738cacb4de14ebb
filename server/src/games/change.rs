//! What a move changes in a board game, for an update to carry in place of the whole.

use std::iter;

use parlor_protocol::games::Point;

use super::Colour;

pub(crate) struct BoardChange<Fields> {
    pub colour: Colour,
    /// The cells of the view's `board` that now have that colour, numbered in reading order.
    pub cells: Vec<u8>,
    /// The view's other fields that may differ.
    pub fields: Fields,
}

/// Points of a board of up to 16×16, in order of row and then column.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PointSet([u64; 4]);

/// A stretch of the way from one [`PointSet`] to another.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Keep(u32),
    Drop,
    Add(Point),
}

impl PointSet {
    /// A bit a column.
    pub fn from_rows(rows: impl Iterator<Item = u16>) -> Self {
        let mut words = [0; 4];
        for (row, columns) in (0..16).zip(rows) {
            words[row / 4] |= u64::from(columns) << (16 * (row % 4));
        }
        Self(words)
    }

    pub fn remove(&mut self, Point { column, row }: Point) {
        self.0[usize::from(row / 4) % 4] &= !(1 << (16 * (row % 4) + column % 16));
    }

    /// The edits that make this set of `earlier`, in order. The time goes by the points that differ.
    pub fn edits_from(self, earlier: Self, mut edit: impl FnMut(Edit)) {
        let mut kept = 0;
        for (word, (now, before)) in (0..).zip(iter::zip(self.0, earlier.0)) {
            let (mut differing, mut shared) = (now ^ before, now & before);
            while differing != 0 {
                let bit = differing.trailing_zeros() as u8;
                let below = (1 << bit) - 1;
                kept += (shared & below).count_ones();
                if kept > 0 {
                    edit(Edit::Keep(kept));
                }
                let point = Point { column: bit % 16, row: 4 * word + bit / 16 };
                edit(if now >> bit & 1 == 1 { Edit::Add(point) } else { Edit::Drop });
                (kept, shared, differing) = (0, shared & !below, differing & (differing - 1));
            }
            kept += shared.count_ones();
        }
        if kept > 0 {
            edit(Edit::Keep(kept));
        }
    }
}
