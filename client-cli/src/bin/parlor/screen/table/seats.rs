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

use super::{Table, board::stone_sign, palette, plan};
use crate::{
    locale::t,
    screen::theme::{Theme, fit},
    wording,
};

const SHORT_OF_TIME_MS: u64 = 20_000;

pub(super) fn draw(table: &Table, frame: &mut Frame, area: Rect, theme: &Theme, now: Instant) {
    let state = &table.state;
    let mut block = theme.block(&t!("table.players"));
    if state.spectators > 0 {
        let watchers = format!(" {} ", t!("table.watchers", count = state.spectators));
        block = block.title_bottom(Line::raw(watchers).right_aligned());
    }
    let width = usize::from(plan::inside(area).width);
    let lines = (0..state.seats.len().min(area.height.into())).flat_map(|seat| {
        let lead = lead(state, seat, theme);
        let indent = Line::raw(" ".repeat(lead.width()));
        let style = if state.turn == Some(seat) { theme.good() } else { Style::new().bold() };
        let name = Span::styled(wording::name(state, seat), style);
        let mut lines = vec![spread(lead, name, note(table, seat, theme), width)];
        let mut clock = clock(table, seat, theme, now);
        for standing in table.game().standing(seat) {
            lines.push(spread(
                indent.clone(),
                standing.into(),
                clock.take().unwrap_or_default(),
                width,
            ));
        }
        lines
    });
    frame.render_widget(Paragraph::new(lines.collect::<Vec<_>>()).block(block), area);
}

/// The middle is cut to leave room for the end, which stands at the right.
fn spread<'a>(lead: Line<'a>, middle: Span<'a>, end: Span<'a>, width: usize) -> Line<'a> {
    let room = width.saturating_sub(lead.width() + end.width());
    lead + Span::styled(fit(&middle.content, room), middle.style) + end
}

/// A pointer at the seat to move, and the seat's stone.
fn lead(state: &State, seat: usize, theme: &Theme) -> Line<'static> {
    let pointer = if state.turn == Some(seat) { theme.sign("▸", ">") } else { " " };
    let lead = Line::from(Span::styled(pointer, theme.good()));
    let Some(black) = wording::black_seat(state) else { return lead };
    // On a ground of its own, or one stone would vanish into the terminal's.
    let ink = if black == seat { palette::BLACK } else { palette::WHITE };
    let ground = if state.game == "othello" { palette::FELT } else { palette::WOOD };
    let stone = format!(" {} ", stone_sign(theme, black == seat));
    lead + Span::styled(stone, theme.ink_on(ink, ground)) + Span::raw(" ")
}

/// The one thing most worth knowing about the seat.
fn note(table: &Table, index: usize, theme: &Theme) -> Span<'static> {
    let state = &table.state;
    let Some(seat) = wording::seat(state, index) else { return Span::default() };
    let ranks = state.result.as_ref().map_or(&[][..], |outcome| &outcome.ranks);
    let (text, style) = match ranks.get(index) {
        Some(1) if ranks.iter().any(|&rank| rank > 1) => (t!("table.winner"), theme.good()),
        Some(rank) if ranks.len() > 2 => (t!("table.rank", rank = rank), Style::new()),
        _ => {
            match (wording::presence(state, seat), table.game().remark(index), wording::kind(seat))
            {
                (Some(_), ..) if seat.stand_in && !seat.resigned => {
                    (t!("table.stand_in"), theme.warning())
                }
                (Some(presence), ..) => (presence, theme.warning()),
                (_, Some(remark), _) => (remark, theme.accent()),
                (.., Some(kind)) => (kind, theme.dim()),
                _ if state.you == Some(index) && !table.is_shared => (t!("seat.you"), theme.dim()),
                _ => (String::new(), Style::new()),
            }
        }
    };
    Span::styled(fit(&format!(" {text}"), text.width() + 2), style)
}

fn clock(table: &Table, seat: usize, theme: &Theme, now: Instant) -> Option<Span<'static>> {
    let left = table.clocks.left_ms(&table.state, seat, now)?;
    let style = match table.state.turn == Some(seat) && table.clocks.is_online() {
        true if left < SHORT_OF_TIME_MS => theme.warning().reversed(),
        true => theme.selected(),
        false => theme.dim(),
    };
    Some(Span::styled(format!(" {} ", wording::time_left(left)), style))
}
