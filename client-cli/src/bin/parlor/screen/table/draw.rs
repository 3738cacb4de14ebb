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
    plan::{self, Plan},
    seats, status,
};
use crate::{locale::t, screen::theme::Theme};

impl Table {
    pub(crate) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme, now: Instant) {
        let plan = Plan::new(self, area.intersection(frame.area()));
        self.draw_game(frame, &plan, theme, now);

        let mut block = theme.block(&self.log.title());
        if self.focus == Focus::Chat {
            block = block.border_style(theme.accent());
        }
        let log = self.log.lines(theme, plan::inside(plan.log).width);
        draw_pane(frame, plan.log, block, log, self.log_scroll);

        status::draw(self, self.scene(&plan, theme), frame, plan.status);
        frame.render_widget(status::key_bar(self, theme, plan.keys.width), plan.keys);
    }

    /// The position, the players and the moves.
    pub(super) fn draw_game(&self, frame: &mut Frame, plan: &Plan, theme: &Theme, now: Instant) {
        let scene = self.scene(plan, theme);
        self.game().draw(scene, &mut Canvas::new(frame.buffer_mut(), plan.stage));
        seats::draw(self, frame, plan.seats, theme, now);

        let moves = moves::lines(&self.state, theme, plan::inside(plan.moves).width);
        draw_pane(frame, plan.moves, theme.block(&t!("table.moves")), moves, self.moves_scroll);
    }

    pub(super) fn scene<'a>(&'a self, plan: &Plan, theme: &'a Theme) -> Scene<'a> {
        Scene { state: &self.state, theme, area: plan.stage, cursor: self.cursor }
    }
}

/// Shows the newest lines, or those that lie `scroll` before them.
fn draw_pane(frame: &mut Frame, area: Rect, mut block: Block, mut lines: Vec<Line>, scroll: usize) {
    let hidden = lines.len().saturating_sub(plan::inside(area).height.into());
    let below = scroll.min(hidden);
    if below > 0 {
        block = block.title_bottom(Line::raw(t!("table.more", count = below)).right_aligned());
    }
    frame.render_widget(Paragraph::new(lines.split_off(hidden - below)).block(block), area);
}
