//! How the table's part of the screen is divided. Drawing and the mouse both go by it.

use parlor_protocol::View;
use ratatui::layout::{
    Constraint::{Fill, Length, Max},
    Flex, Layout, Margin, Rect,
};

use super::{Table, cells};

pub(super) struct Panes {
    pub game: Rect,
    pub seats: Rect,
    pub moves: Rect,
    pub log: Rect,
    pub status: Rect,
    pub keys: Rect,
}

impl Panes {
    pub(super) fn new(table: &Table, area: Rect) -> Self {
        let [main, status, keys] = area.layout(&Layout::vertical([Fill(1), Length(1), Length(1)]));
        // In a wide window the panes stay beside the game.
        let (side_width, game_width) = match table.state.view {
            View::Sevens(_) => (area.width.saturating_sub(55).min(area.width / 4 + 5), 120),
            _ => (area.width / 8 + 24, main.height.saturating_mul(5) / 2 + 4),
        };
        let side_width = side_width.min(44);
        let game_width = game_width.min(area.width.saturating_sub(side_width));
        let columns =
            Layout::horizontal([Length(game_width), Length(side_width)]).flex(Flex::Center);
        let [game, side] = main.layout(&columns);

        let seat_lines = table.state.seats.len() * (1 + table.game().score_lines(0).len());
        let panes = Layout::vertical([Max(cells(seat_lines + 2)), Fill(2), Fill(3)]);
        let [seats, moves, log] = side.layout(&panes);
        let under_both = |row: Rect| Rect { x: game.x, width: game.width + side.width, ..row };
        Self { game, seats, moves, log, status: under_both(status), keys: under_both(keys) }
    }
}

/// The area within a pane's border.
pub(super) fn inside(pane: Rect) -> Rect {
    pane.inner(Margin::new(1, 1))
}
