//! The table on the screen.

use std::time::Instant;

use ratatui::{Frame, layout::Rect};

use super::{Canvas, Focus, Panes, Scene, Table, moves, panes, seats, status};
use crate::{
    text::t,
    tui::{Theme, layout::draw_tail},
};

impl Table {
    pub(crate) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme, now: Instant) {
        let panes = Panes::new(self, area.intersection(frame.area()));
        self.draw_game(frame, &panes, theme, now);

        let mut block = theme.block(&self.log.title());
        if self.focus == Focus::Chat {
            block = block.border_style(theme.accent());
        }
        let log = self.log.lines(theme, panes::inside(panes.log).width);
        draw_tail(frame, panes.log, block, log, self.log_scroll);

        status::draw(self, self.scene(&panes, theme), frame, panes.status);
        frame.render_widget(status::key_bar(self, theme, panes.keys.width), panes.keys);
    }

    /// The position, the players and the moves.
    pub(super) fn draw_game(&self, frame: &mut Frame, panes: &Panes, theme: &Theme, now: Instant) {
        let scene = self.scene(panes, theme);
        self.game().draw(scene, &mut Canvas::new(frame.buffer_mut(), panes.game));
        seats::draw(self, frame, panes.seats, theme, now);

        let moves = moves::lines(&self.state, theme, panes::inside(panes.moves).width);
        draw_tail(frame, panes.moves, theme.block(&t!("table.moves")), moves, self.moves_scroll);
    }

    pub(super) fn scene<'a>(&'a self, panes: &Panes, theme: &'a Theme) -> Scene<'a> {
        Scene { state: &self.state, theme, area: panes.game, cursor: self.cursor }
    }
}
