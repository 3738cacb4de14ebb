//! One playing card, or the place for one.

use parlor_protocol::games::sevens::{Card, Suit};
use ratatui::{layout::Rect, style::Style};

use crate::tui::{
    Colour, Theme,
    table::{Canvas, palette},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CardRole {
    /// A place that no row has reached.
    Vacant,
    /// A place that may be filled next.
    Open,
    /// The place that the chosen move would fill.
    Target,
    Laid,
    /// The newest card on the table.
    Last,
    /// On the table, but not joined to its seven.
    Stranded,
    Held,
    /// Held, and not playable on this turn.
    Unplayable,
    Chosen,
}

pub(super) fn name(theme: &Theme, card: Card) -> String {
    format!("{}{}", card.face(), card.suit().map_or("", |suit| suit_symbol(theme, suit)))
}

pub(in crate::tui::table) fn suit_symbol(theme: &Theme, suit: Suit) -> &'static str {
    theme.symbol(["♠", "♥", "♦", "♣"], ["S", "H", "D", "C"])[suit as usize]
}

pub(super) fn draw(canvas: &mut Canvas, theme: &Theme, card: Card, area: Rect, role: CardRole) {
    let style = if theme.has_colour() { coloured(theme, card, role) } else { colourless(role) };
    canvas.fill(area, style);
    let (x, y) = (area.x + area.width / 2, area.y + area.height / 2);
    if role == CardRole::Vacant {
        return canvas.write(x, y, theme.symbol("·", "."), style);
    }
    let suit = card.suit().map_or("*", |suit| suit_symbol(theme, suit));
    let face = card.face();
    let is_inset = area.width > 5 || (area.width <= 3 && face.len() == 1);
    canvas.write(area.x + u16::from(is_inset), area.y, face, style);
    match role {
        CardRole::Stranded => canvas.write(x - 1, y, &format!("({suit})"), style),
        CardRole::Open | CardRole::Target => canvas.write(x, y, "+", style),
        _ => canvas.write(x, y, suit, style),
    }
    if area.height > 3 && !matches!(role, CardRole::Open | CardRole::Target) {
        let right = area.right() - u16::from(area.width > 5);
        canvas.write(right - 2, area.bottom() - 1, &format!("{face:>2}"), style);
    }
    if role == CardRole::Chosen {
        let style = theme.fg(palette::CARD_CHOSEN).bold();
        canvas.write(x, area.bottom(), theme.symbol("▲", "^"), style);
    }
}

/// Writes the mark of the seat that laid a card in its corner.
pub(super) fn mark(canvas: &mut Canvas, theme: &Theme, area: Rect, seat: usize) {
    canvas.write(area.x, area.bottom() - 1, seat_symbol(theme, seat), theme.fg(seat_colour(seat)));
}

/// None can pass for a rank or a suit.
pub(super) fn seat_symbol(theme: &Theme, seat: usize) -> &'static str {
    theme.symbol(["¹", "²", "³", "⁴"], ["w", "x", "y", "z"]).get(seat).unwrap_or(&" ")
}

pub(super) fn seat_colour(seat: usize) -> Colour {
    palette::SEATS[seat % palette::SEATS.len()]
}

fn coloured(theme: &Theme, card: Card, role: CardRole) -> Style {
    let is_red = matches!(card.suit(), Some(Suit::Hearts | Suit::Diamonds));
    let fg = if is_red { palette::RED } else { palette::BLACK };
    match role {
        CardRole::Vacant => theme.fg_bg(palette::FELT_LINE, palette::FELT),
        CardRole::Open => theme.fg_bg(palette::ON_FELT, palette::FELT_DARK),
        CardRole::Target => theme.fg_bg(palette::CARD_CHOSEN, palette::FELT_DARK).bold(),
        CardRole::Laid | CardRole::Held => theme.fg_bg(fg, palette::WHITE),
        CardRole::Last => theme.fg_bg(fg, palette::CARD_LAST),
        CardRole::Stranded | CardRole::Unplayable => theme.fg_bg(fg, palette::CARD_FADED),
        CardRole::Chosen => theme.fg_bg(fg, palette::CARD_CHOSEN),
    }
}

fn colourless(role: CardRole) -> Style {
    match role {
        CardRole::Vacant | CardRole::Open => Style::new().dim(),
        CardRole::Target => Style::new().bold(),
        CardRole::Stranded | CardRole::Unplayable => Style::new(),
        CardRole::Laid | CardRole::Held => Style::new().reversed(),
        CardRole::Last | CardRole::Chosen => Style::new().reversed().bold().underlined(),
    }
}
