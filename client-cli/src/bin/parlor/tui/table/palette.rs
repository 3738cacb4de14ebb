//! The colours of boards and cards. Each has its own background, never the terminal's.

use ratatui::style::Color;

use crate::tui::Colour;

pub(super) const BLACK: Colour = Colour(0x15171a, 16, Color::Black);
pub(super) const WHITE: Colour = Colour(0xfbfaf5, 231, Color::White);
pub(super) const OFFERED: Colour = Colour(0x55595f, 240, Color::Blue);
pub(super) const RED: Colour = Colour(0xc8202f, 160, Color::Red);

pub(super) const CURSOR: Colour = Colour(0x4aa3f0, 75, Color::LightBlue);
pub(super) const LAST: Colour = Colour(0xd9822b, 172, Color::Magenta);
pub(super) const WON: Colour = Colour(0xd6453d, 167, Color::LightRed);

pub(super) const FELT: Colour = Colour(0x2b7d52, 29, Color::Green);
pub(super) const FELT_LIGHT: Colour = Colour(0x32895b, 35, Color::Green);
pub(super) const FELT_DARK: Colour = Colour(0x1b5537, 22, Color::Green);
pub(super) const FELT_LINE: Colour = Colour(0x1b5537, 22, Color::Black);
pub(super) const ON_FELT: Colour = Colour(0xbfe3cc, 151, Color::Black);
pub(super) const FLIPPED: Colour = Colour(0x7fae52, 149, Color::Cyan);

pub(super) const WOOD: Colour = Colour(0xd2a65f, 179, Color::Yellow);
pub(super) const WOOD_DARK: Colour = Colour(0xc79a54, 179, Color::Yellow);
pub(super) const WOOD_SHADE: Colour = Colour(0xb3864a, 137, Color::Yellow);
pub(super) const WOOD_LINE: Colour = Colour(0x8a6630, 94, Color::DarkGray);
pub(super) const ON_WOOD: Colour = Colour(0x5a3f17, 58, Color::Black);

pub(super) const FLOOR: Colour = Colour(0x4a5361, 239, Color::Black);
pub(super) const FLOOR_LIGHT: Colour = Colour(0x535d6c, 240, Color::Black);
pub(super) const WALL: Colour = Colour(0x333a45, 237, Color::Black);
pub(super) const ON_FLOOR: Colour = Colour(0xb4bcc9, 250, Color::Gray);

pub(super) const CARD_FADED: Colour = Colour(0xb4c2b8, 250, Color::Gray);
pub(super) const CARD_CHOSEN: Colour = Colour(0xffdf6b, 221, Color::LightYellow);
pub(super) const CARD_LAST: Colour = Colour(0xb9defc, 153, Color::LightCyan);

/// By seat, for the marks on the cards that it has laid.
pub(super) const SEATS: [Colour; 4] = [
    Colour(0x2563a8, 25, Color::Blue),
    Colour(0xb35a00, 130, Color::Red),
    Colour(0x7b3fa8, 91, Color::Magenta),
    Colour(0x0f7a78, 30, Color::Cyan),
];
