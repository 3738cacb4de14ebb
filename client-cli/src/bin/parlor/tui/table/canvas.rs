//! A part of the screen, outside which nothing is drawn.

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
    style::Style,
};

pub(super) struct Canvas<'a> {
    buffer: &'a mut Buffer,
    area: Rect,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(buffer: &'a mut Buffer, area: Rect) -> Self {
        Self { area: area.intersection(buffer.area), buffer }
    }

    /// Writes over what is there, keeping whatever colours the style does not name.
    pub(super) fn write(&mut self, x: u16, y: u16, text: &str, style: Style) {
        if self.area.contains(Position { x, y }) {
            self.buffer.set_stringn(x, y, text, usize::from(self.area.right() - x), style);
        }
    }

    pub(super) fn fill(&mut self, area: Rect, style: Style) {
        for position in area.intersection(self.area).positions() {
            self.buffer[position].reset();
            self.buffer[position].set_style(style);
        }
    }

    pub(super) fn tint(&mut self, area: Rect, style: Style) {
        self.buffer.set_style(area.intersection(self.area), style);
    }
}

/// A rectangle of that size in the middle of `area`, or from its corner if it is too large.
pub(super) fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let x = area.x + area.width.saturating_sub(width) / 2;
    Rect::new(x, area.y + area.height.saturating_sub(height) / 2, width, height)
}

/// A count as a number of columns or rows.
pub(super) fn cells(count: usize) -> u16 {
    u16::try_from(count).unwrap_or(u16::MAX)
}
