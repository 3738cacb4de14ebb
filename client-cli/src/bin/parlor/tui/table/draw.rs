//! The table on the screen.

use std::time::Instant;

use ratatui::{
    Frame,
    layout::Rect,
    text::Line,
    widgets::{Block, Paragraph},
};

use super::{
    Focus, Table,
    canvas::Canvas,
    game::Scene,
    moves,
    panes::{
        Panes, {self},
    },
    seats, status,
};
use crate::{text::locale::t, tui::theme::Theme};

impl Table {
    pub(crate) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme, now: Instant) {
        let panes = Panes::new(self, area.intersection(frame.area()));
        self.draw_game(frame, &panes, theme, now);

        let mut block = theme.block(&self.log.title());
        if self.focus == Focus::Chat {
            block = block.border_style(theme.accent());
        }
        let log = self.log.lines(theme, panes::inside(panes.log).width);
        draw_pane(frame, panes.log, block, log, self.log_scroll);

        status::draw(self, self.scene(&panes, theme), frame, panes.status);
        frame.render_widget(status::key_bar(self, theme, panes.keys.width), panes.keys);
    }

    /// The position, the players and the moves.
    pub(super) fn draw_game(&self, frame: &mut Frame, panes: &Panes, theme: &Theme, now: Instant) {
        let scene = self.scene(panes, theme);
        self.game().draw(scene, &mut Canvas::new(frame.buffer_mut(), panes.game));
        seats::draw(self, frame, panes.seats, theme, now);

        let moves = moves::lines(&self.state, theme, panes::inside(panes.moves).width);
        draw_pane(frame, panes.moves, theme.block(&t!("table.moves")), moves, self.moves_scroll);
    }

    pub(super) fn scene<'a>(&'a self, panes: &Panes, theme: &'a Theme) -> Scene<'a> {
        Scene { state: &self.state, theme, area: panes.game, cursor: self.cursor }
    }
}

/// Shows the newest lines, or those that lie `scroll` before them.
fn draw_pane(frame: &mut Frame, area: Rect, mut block: Block, mut lines: Vec<Line>, scroll: usize) {
    let hidden = lines.len().saturating_sub(panes::inside(area).height.into());
    let below = scroll.min(hidden);
    if below > 0 {
        block = block.title_bottom(Line::raw(t!("table.more", count = below)).right_aligned());
    }
    frame.render_widget(Paragraph::new(lines.split_off(hidden - below)).block(block), area);
}
