//! One playing card, or the place for one.

use parlor_protocol::games::sevens::{Card, Suit};
use ratatui::{layout::Rect, style::Style};

use crate::tui::{
    table::{canvas::Canvas, palette},
    theme::Theme,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CardStyle {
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

fn suit_symbol(theme: &Theme, suit: Suit) -> &'static str {
    theme.symbol(["♠", "♥", "♦", "♣"], ["S", "H", "D", "C"])[suit as usize]
}

pub(super) fn draw(
    canvas: &mut Canvas,
    theme: &Theme,
    card: Card,
    area: Rect,
    card_style: CardStyle,
) {
    let style =
        if theme.has_colour() { coloured(theme, card, card_style) } else { colourless(card_style) };
    canvas.fill(area, style);
    let (x, y) = (area.x + area.width / 2, area.y + area.height / 2);
    if card_style == CardStyle::Vacant {
        return canvas.write(x, y, theme.symbol("·", "."), style);
    }
    let suit = card.suit().map_or("*", |suit| suit_symbol(theme, suit));
    let face = card.face();
    let is_inset = area.width > 5 || (area.width == 3 && face.len() == 1);
    canvas.write(area.x + u16::from(is_inset), area.y, face, style);
    match card_style {
        CardStyle::Stranded => canvas.write(x - 1, y, &format!("({suit})"), style),
        CardStyle::Open | CardStyle::Target => canvas.write(x, y, "+", style),
        _ => canvas.write(x, y, suit, style),
    }
    if area.height > 3 && !matches!(card_style, CardStyle::Open | CardStyle::Target) {
        let right = area.right() - u16::from(area.width > 5);
        canvas.write(right - 2, area.bottom() - 1, &format!("{face:>2}"), style);
    }
    if card_style == CardStyle::Chosen {
        canvas.write(
            x,
            area.bottom(),
            theme.symbol("▲", "^"),
            theme.fg(palette::CARD_CHOSEN).bold(),
        );
    }
}

fn coloured(theme: &Theme, card: Card, card_style: CardStyle) -> Style {
    let is_red = matches!(card.suit(), Some(Suit::Hearts | Suit::Diamonds));
    let fg = if is_red { palette::RED } else { palette::BLACK };
    match card_style {
        CardStyle::Vacant => theme.fg_bg(palette::FELT_LINE, palette::FELT),
        CardStyle::Open => theme.fg_bg(palette::ON_FELT, palette::FELT_DARK),
        CardStyle::Target => theme.fg_bg(palette::CARD_CHOSEN, palette::FELT_DARK).bold(),
        CardStyle::Laid | CardStyle::Held => theme.fg_bg(fg, palette::WHITE),
        CardStyle::Last => theme.fg_bg(fg, palette::CARD_LAST),
        CardStyle::Stranded | CardStyle::Unplayable => theme.fg_bg(fg, palette::CARD_FADED),
        CardStyle::Chosen => theme.fg_bg(fg, palette::CARD_CHOSEN),
    }
}

fn colourless(card_style: CardStyle) -> Style {
    match card_style {
        CardStyle::Vacant | CardStyle::Open => Style::new().dim(),
        CardStyle::Target => Style::new().bold(),
        CardStyle::Stranded | CardStyle::Unplayable => Style::new(),
        CardStyle::Laid | CardStyle::Held => Style::new().reversed(),
        CardStyle::Last | CardStyle::Chosen => Style::new().reversed().bold().underlined(),
    }
}
