//! Who sits at the table, how they stand, and their clocks.

use std::time::Instant;

use parlor_protocol::State;
use ratatui::{
    Frame,
    layout::Rect,
    style::Style,
    text::{Line, Span},
    widgets::Paragraph,
};
use unicode_width::UnicodeWidthStr;

use super::{Table, board::stone_symbol, cells, palette, panes};
use crate::{
    room_state,
    text::{describe, fit, t},
    tui::Theme,
};

const LOW_TIME_MS: u64 = 20_000;

pub(super) fn draw(table: &Table, frame: &mut Frame, area: Rect, theme: &Theme, now: Instant) {
    let state = &table.state;
    let mut block = theme.block(&t!("table.players"));
    if state.spectators > 0 {
        let watchers = format!(" {} ", t!("table.watchers", count = state.spectators));
        block = block.title_bottom(Line::raw(watchers).right_aligned());
    }
    let width = usize::from(panes::inside(area).width);
    let lines = (0..state.seats.len().min(area.height.into())).flat_map(|seat| {
        let prefix = prefix(state, seat, theme);
        let indent = Line::raw(" ".repeat(prefix.width()));
        let name = name(state, seat, theme);
        let mut lines = vec![justify(prefix, name, note(table, seat, theme).into(), width)];
        let mut clock = clock(table, seat, theme, now);
        for score in table.game().score_lines(seat) {
            let clock = clock.take().unwrap_or_default();
            lines.push(justify(indent.clone(), score.into(), clock.into(), width));
        }
        lines
    });
    frame.render_widget(Paragraph::new(lines.collect::<Vec<_>>()).block(block), area);
}

/// With no border, and a line for each seat. Further scores go under it, two to a line.
pub(super) fn draw_brief(
    table: &Table,
    frame: &mut Frame,
    area: Rect,
    theme: &Theme,
    now: Instant,
) {
    let (state, width) = (&table.state, usize::from(area.width));
    let lines = (0..state.seats.len().min(area.height.into())).flat_map(|seat| {
        let mut scores = table.game().score_lines(seat).into_iter();
        let score = Span::raw(format!(" {} ", scores.next().unwrap_or_default()));
        let end =
            [note(table, seat, theme), score].into_iter().chain(clock(table, seat, theme, now));
        let first =
            justify(prefix(state, seat, theme), name(state, seat, theme), end.collect(), width);
        let rest: Vec<_> = scores.collect();
        let rest = rest.chunks(2).map(|pair| Line::raw(format!(" {}", pair.join("   "))));
        [first].into_iter().chain(rest).collect::<Vec<_>>()
    });
    frame.render_widget(Paragraph::new(lines.collect::<Vec<_>>()), area);
}

/// For the first seat's score beside a full clock, within the border.
pub(super) fn min_width(table: &Table) -> u16 {
    let Some(clock) = &table.state.clock else { return 0 };
    let score = table.game().score_lines(0).first().map_or(0, |score| score.width());
    cells(score + describe::time_left(clock.initial_ms).len() + 5)
}

pub(super) fn brief_height(table: &Table) -> u16 {
    cells(table.state.seats.len() * (1 + table.game().score_lines(0).len() / 2))
}

/// The middle is cut to leave room for the end, which stands at the right.
fn justify<'a>(prefix: Line<'a>, middle: Span<'a>, end: Line<'a>, width: usize) -> Line<'a> {
    let room = width.saturating_sub(prefix.width() + end.width());
    (prefix + Span::styled(fit(&middle.content, room), middle.style))
        .into_iter()
        .chain(end)
        .collect()
}

fn name(state: &State, seat: usize, theme: &Theme) -> Span<'static> {
    let style = if state.turn == Some(seat) { theme.good() } else { Style::new().bold() };
    Span::styled(describe::name(state, seat), style)
}

/// A pointer at the seat to move, and the seat's stone.
fn prefix(state: &State, seat: usize, theme: &Theme) -> Line<'static> {
    let pointer = if state.turn == Some(seat) { theme.symbol("▸", ">") } else { " " };
    let prefix = Line::from(Span::styled(pointer, theme.good()));
    let Some(black) = room_state::black_seat(state) else { return prefix };
    // On its own background, or one stone would vanish into the terminal's.
    let fg = if black == seat { palette::BLACK } else { palette::WHITE };
    let bg = if state.game == "othello" { palette::FELT } else { palette::WOOD };
    let stone = format!(" {} ", stone_symbol(theme, black == seat));
    prefix + Span::styled(stone, theme.fg_bg(fg, bg)) + Span::raw(" ")
}

/// The seat's most important note, such as its rank or "away".
fn note(table: &Table, index: usize, theme: &Theme) -> Span<'static> {
    let state = &table.state;
    let Some(seat) = room_state::seat(state, index) else { return Span::default() };
    let ranks = state.result.as_ref().map_or(&[][..], |outcome| &outcome.ranks);
    let (text, style) = match ranks.get(index) {
        Some(1) if ranks.iter().any(|&rank| rank > 1) => (t!("table.winner"), theme.good()),
        Some(rank) if ranks.len() > 2 => (t!("table.rank", rank = rank), Style::new()),
        _ => {
            match (describe::presence(state, seat), table.game().badge(index), describe::kind(seat))
            {
                (Some(_), ..) if seat.stand_in && !seat.resigned => {
                    (t!("table.stand_in"), theme.warning())
                }
                (Some(presence), ..) => (presence, theme.warning()),
                (_, Some(badge), _) => (badge, theme.accent()),
                (.., Some(kind)) => (kind, theme.dim()),
                _ if state.you == Some(index) && !table.is_hot_seat => {
                    (t!("seat.you"), theme.dim())
                }
                _ => (String::new(), Style::new()),
            }
        }
    };
    Span::styled(fit(&format!(" {text}"), text.width() + 2), style)
}

fn clock(table: &Table, seat: usize, theme: &Theme, now: Instant) -> Option<Span<'static>> {
    let left = table.clocks.left_ms(&table.state, seat, now)?;
    let style = match table.state.turn == Some(seat) && table.clocks.is_online() {
        true if left < LOW_TIME_MS => theme.warning().reversed(),
        true => theme.selected(),
        false => theme.dim(),
    };
    Some(Span::styled(format!(" {} ", describe::time_left(left)), style))
}
