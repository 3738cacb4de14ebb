//! The shape that every screen but the table has: panels, a row for notices, and a key bar.

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Margin, Rect},
    text::Line,
    widgets::{Block, Paragraph},
};

use super::Theme;
use crate::text::t;

/// Wider panels only push their columns apart.
const MAX_WIDTH: u16 = 110;

/// The panels' area, the notice row and the key bar.
pub(super) fn page(area: Rect) -> [Rect; 3] {
    let column = area.centered_horizontally(Constraint::Max(MAX_WIDTH));
    Layout::vertical([Constraint::Fill(1), Constraint::Length(1), Constraint::Length(1)])
        .areas(column)
}

/// Where a panel's lines go.
pub(super) fn inside(panel: Rect) -> Rect {
    panel.inner(Margin::new(2, 1))
}

pub(super) fn draw_panel(
    frame: &mut Frame,
    area: Rect,
    theme: &Theme,
    title: &str,
    lines: Vec<Line>,
) {
    frame.render_widget(theme.block(title), area);
    frame.render_widget(Paragraph::new(lines), inside(area));
}

pub(super) fn draw_keys(frame: &mut Frame, area: Rect, theme: &Theme, keys: &[(String, String)]) {
    let [_, _, bar] = page(area);
    frame.render_widget(theme.key_bar(keys, bar.width), bar);
}

pub(super) fn key(name: &str, label: String) -> (String, String) {
    (name.to_owned(), label)
}

pub(super) fn wrap(text: &str, width: u16) -> Vec<String> {
    textwrap::wrap(text, usize::from(width.max(1))).into_iter().map(Into::into).collect()
}

/// The paragraphs, wrapped, with a blank line between them.
pub(super) fn prose(paragraphs: &[String], width: u16) -> Vec<Line<'static>> {
    let spaced = paragraphs.iter().flat_map(|text| [vec![String::new()], wrap(text, width)]);
    spaced.flatten().skip(1).map(Line::from).collect()
}

/// Shows the newest lines, or those that lie `scroll` before them.
pub(super) fn draw_tail(
    frame: &mut Frame,
    area: Rect,
    mut block: Block,
    mut lines: Vec<Line>,
    scroll: usize,
) {
    let hidden = lines.len().saturating_sub(block.inner(area).height.into());
    let below = scroll.min(hidden);
    if below > 0 {
        block = block.title_bottom(Line::raw(t!("table.more", count = below)).right_aligned());
    }
    frame.render_widget(Paragraph::new(lines.split_off(hidden - below)).block(block), area);
}
