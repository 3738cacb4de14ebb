//! How the table's part of the screen is divided. Drawing and the mouse both go by it.

use parlor_protocol::View;
use ratatui::layout::{
    Constraint::{Fill, Length, Max},
    Flex, Layout, Margin, Rect,
};

use super::{Table, cells, seats, status};
use crate::{
    text::series,
    tui::{Theme, layout},
};

/// Under a stacked game, for the latest chat and for a long sentence to grow over.
const MIN_LOG_HEIGHT: u16 = 2;
/// For two moves a line.
const STACKED_MOVES_WIDTH: u16 = 17;

pub(super) struct Panes {
    pub game: Rect,
    pub seats: Rect,
    pub moves: Rect,
    pub log: Rect,
    pub status: Rect,
    pub keys: Rect,
    /// In a narrow window the seats are above the game, and the rest under it.
    pub is_stacked: bool,
}

impl Panes {
    pub(super) fn new(table: &Table, area: Rect, theme: &Theme) -> Self {
        let [main, status, keys] = area.layout(&Layout::vertical([Fill(1), Length(1), Length(1)]));
        if layout::is_narrow(area) {
            let [seats, game, moves, log] = stack(table, main, theme);
            return Self { game, seats, moves, log, status, keys, is_stacked: true };
        }
        // However wide the window, the panes stay beside the game.
        let (side_width, game_width) = match table.state.view {
            View::Sevens(_) => (area.width.saturating_sub(55).min(area.width / 4 + 5), 120),
            _ => (area.width / 8 + 24, main.height.saturating_mul(5) / 2 + 4),
        };
        let side_width = side_width.max(seats::min_width(table)).min(44);
        let game_width = game_width.min(area.width.saturating_sub(side_width));
        let columns =
            Layout::horizontal([Length(game_width), Length(side_width)]).flex(Flex::Center);
        let [game, side] = main.layout(&columns);

        let seat_lines = table.state.seats.len() * (1 + table.game().score_lines(0).len());
        let moves_height = match series::games(table.shown()).len() {
            0 => Fill(2),
            games => Length(cells(games + 2).min(side.height / 3)),
        };
        let panes = Layout::vertical([Max(cells(seat_lines + 2)), moves_height, Fill(3)]);
        let [seats, moves, log] = side.layout(&panes);
        let under_both = |row: Rect| Rect { x: game.x, width: game.width + side.width, ..row };
        Self {
            game,
            seats,
            moves,
            log,
            status: under_both(status),
            keys: under_both(keys),
            is_stacked: false,
        }
    }
}

/// The seats, the game, the moves and the log. The moves give way if the game leaves few rows.
fn stack(table: &Table, area: Rect, theme: &Theme) -> [Rect; 4] {
    let rows = [Length(seats::brief_height(table)), Fill(1), Length(MIN_LOG_HEIGHT)];
    let [seats, most, _] = area.layout(&Layout::vertical(rows));
    let scene = table.scene(most, theme);
    // A long sentence grows over the log, and must not reach the buttons that it speaks of.
    let overflow = status::height(table, scene, area.width).saturating_sub(1);
    let room = area.height.saturating_sub(seats.height + overflow);
    let height = table.game().height(scene).min(room);
    let rows = [Length(seats.height), Length(height), Fill(1)];
    let [_, game, below] = area.layout(&Layout::vertical(rows));
    let moves_width = if layout::has_border(below) { STACKED_MOVES_WIDTH } else { 0 };
    let [moves, log] = below.layout(&Layout::horizontal([Length(moves_width), Fill(1)]));
    [seats, game, moves, log]
}

/// The area within a pane's border.
pub(super) fn inside(pane: Rect) -> Rect {
    if layout::has_border(pane) { pane.inner(Margin::new(1, 1)) } else { pane }
}
