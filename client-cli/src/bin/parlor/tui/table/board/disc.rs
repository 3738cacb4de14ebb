//! Round shapes, built from the block characters that come nearest to them.

use ratatui::layout::{Rect, Size};

use crate::tui::{Colour, Theme, table::Canvas};

/// Each block, with the columns and rows that it covers of a character's 8 by 8.
const BLOCKS: [(&str, [u8; 2], [u8; 2]); 19] = [
    (" ", [0, 0], [0, 0]),
    ("▁", [0, 8], [7, 8]),
    ("▂", [0, 8], [6, 8]),
    ("▃", [0, 8], [5, 8]),
    ("▄", [0, 8], [4, 8]),
    ("▅", [0, 8], [3, 8]),
    ("▆", [0, 8], [2, 8]),
    ("▇", [0, 8], [1, 8]),
    ("▏", [0, 1], [0, 8]),
    ("▎", [0, 2], [0, 8]),
    ("▍", [0, 3], [0, 8]),
    ("▌", [0, 4], [0, 8]),
    ("▋", [0, 5], [0, 8]),
    ("▊", [0, 6], [0, 8]),
    ("▉", [0, 7], [0, 8]),
    ("▘", [0, 4], [0, 4]),
    ("▝", [4, 8], [0, 4]),
    ("▖", [0, 4], [4, 8]),
    ("▗", [4, 8], [4, 8]),
];

struct Part {
    across: u16,
    down: u16,
    block: &'static str,
    /// The block is drawn in the background's colour, and the rest of the character in the disc's.
    is_inverted: bool,
}

pub(super) struct Disc(Vec<Part>);

impl Disc {
    /// A disc in the middle of a cell of that size, as wide as that share of the cell's height.
    pub(super) fn new(cell: Size, share: f32) -> Self {
        let (width, height) = (f32::from(cell.width), f32::from(cell.height));
        let parts = Rect::from(((0, 0).into(), cell)).positions().filter_map(|at| {
            let wanted = dots(|x, y| {
                let right = f32::from(at.x) + (f32::from(x) + 0.5) / 8.0 - width / 2.0;
                let down = f32::from(at.y) + (f32::from(y) + 0.5) / 8.0 - height / 2.0;
                // A character is about twice as tall as it is wide.
                right.hypot(2.0 * down) <= share * height
            });
            let (block, is_inverted) = nearest_block(wanted);
            let part = Part { across: at.x, down: at.y, block, is_inverted };
            (block != " " || is_inverted).then_some(part)
        });
        Self(parts.collect())
    }

    /// A small mark in the middle of a cell of that size.
    pub(super) fn dot(cell: Size) -> Self {
        // The nearest blocks to a disc of a character or less are bars or blanks.
        let symbols: &[_] = match cell.height {
            ..=2 => &[(1, 0, "▗"), (2, 0, "▖"), (1, 1, "▝"), (2, 1, "▘")],
            3 => &[(3, 1, "●")],
            _ => return Self::new(cell, 0.28),
        };
        let part = |&(across, down, block)| Part { across, down, block, is_inverted: false };
        Self(symbols.iter().map(part).collect())
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        theme: &Theme,
        cell: Rect,
        fg: Colour,
        bg: Colour,
    ) {
        for part in &self.0 {
            let (fg, bg) = if part.is_inverted { (bg, fg) } else { (fg, bg) };
            let style = theme.fg_bg(fg, bg).not_underlined();
            canvas.write(cell.x + part.across, cell.y + part.down, part.block, style);
        }
    }
}

fn nearest_block(wanted: u64) -> (&'static str, bool) {
    let candidates = BLOCKS.iter().flat_map(|&(block, [left, right], [top, bottom])| {
        let covered = dots(|x, y| (left..right).contains(&x) && (top..bottom).contains(&y));
        [(covered, (block, false)), (!covered, (block, true))]
    });
    let nearest = candidates.min_by_key(|(covered, _)| (covered ^ wanted).count_ones());
    nearest.map_or((" ", false), |(_, block)| block)
}

/// A bit for each of a character's 8 by 8 dots.
fn dots(is_set: impl Fn(u8, u8) -> bool) -> u64 {
    (0..64).filter(|dot| is_set(dot % 8, dot / 8)).map(|dot| 1 << dot).sum()
}
