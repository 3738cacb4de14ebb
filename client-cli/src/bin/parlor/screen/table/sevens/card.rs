//! One playing card, or the place for one.

use parlor_protocol::games::sevens::{Card, Suit};
use ratatui::{layout::Rect, style::Style};

use crate::screen::{
    table::{canvas::Canvas, palette},
    theme::Theme,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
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
    Idle,
    Chosen,
}

pub(super) fn name(theme: &Theme, card: Card) -> String {
    format!("{}{}", card.face(), card.suit().map_or("", |suit| suit_sign(theme, suit)))
}

fn suit_sign(theme: &Theme, suit: Suit) -> &'static str {
    theme.sign(["♠", "♥", "♦", "♣"], ["S", "H", "D", "C"])[suit as usize]
}

pub(super) fn draw(canvas: &mut Canvas, theme: &Theme, card: Card, area: Rect, look: Look) {
    let style = if theme.has_colour() { coloured(theme, card, look) } else { colourless(look) };
    canvas.fill(area, style);
    let (x, y) = (area.x + area.width / 2, area.y + area.height / 2);
    if look == Look::Vacant {
        return canvas.write(x, y, theme.sign("·", "."), style);
    }
    let suit = card.suit().map_or("*", |suit| suit_sign(theme, suit));
    let face = card.face();
    let is_inset = area.width > 5 || (area.width == 3 && face.len() == 1);
    canvas.write(area.x + u16::from(is_inset), area.y, face, style);
    match look {
        Look::Stranded => canvas.write(x - 1, y, &format!("({suit})"), style),
        Look::Open | Look::Target => canvas.write(x, y, "+", style),
        _ => canvas.write(x, y, suit, style),
    }
    if area.height > 3 && !matches!(look, Look::Open | Look::Target) {
        let right = area.right() - u16::from(area.width > 5);
        canvas.write(right - 2, area.bottom() - 1, &format!("{face:>2}"), style);
    }
    if look == Look::Chosen {
        canvas.write(
            x,
            area.bottom(),
            theme.sign("▲", "^"),
            theme.ink(palette::CARD_CHOSEN).bold(),
        );
    }
}

fn coloured(theme: &Theme, card: Card, look: Look) -> Style {
    let is_red = matches!(card.suit(), Some(Suit::Hearts | Suit::Diamonds));
    let ink = if is_red { palette::RED } else { palette::BLACK };
    match look {
        Look::Vacant => theme.ink_on(palette::FELT_LINE, palette::FELT),
        Look::Open => theme.ink_on(palette::ON_FELT, palette::FELT_DARK),
        Look::Target => theme.ink_on(palette::CARD_CHOSEN, palette::FELT_DARK).bold(),
        Look::Laid | Look::Held => theme.ink_on(ink, palette::WHITE),
        Look::Last => theme.ink_on(ink, palette::CARD_LAST),
        Look::Stranded | Look::Idle => theme.ink_on(ink, palette::CARD_FADED),
        Look::Chosen => theme.ink_on(ink, palette::CARD_CHOSEN),
    }
}

fn colourless(look: Look) -> Style {
    match look {
        Look::Vacant | Look::Open => Style::new().dim(),
        Look::Target => Style::new().bold(),
        Look::Stranded | Look::Idle => Style::new(),
        Look::Laid | Look::Held => Style::new().reversed(),
        Look::Last | Look::Chosen => Style::new().reversed().bold().underlined(),
    }
}
