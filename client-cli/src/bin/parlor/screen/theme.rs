//! The colours and characters that this terminal can show.

use std::env;

use ratatui::{
    style::{Color, Style},
    symbols::border,
    text::{Line, Span},
    widgets::Block,
};
use unicode_width::UnicodeWidthStr;

use crate::printable;

const ASCII_BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};

/// One colour at each depth: as `0xRRGGBB`, among 256, and among 16.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ink(pub u32, pub u8, pub Color);

// Text lies on the terminal's own background, so these are mid-tones that suit light and dark.
const ACCENT: Ink = Ink(0x2f86d6, 32, Color::Cyan);
const DIM: Ink = Ink(0x80858c, 244, Color::DarkGray);
const GOOD: Ink = Ink(0x2a9655, 29, Color::Green);
const WARNING: Ink = Ink(0xd9631e, 166, Color::Red);
const SELECTION: Ink = Ink(0x2563a8, 25, Color::Blue);
const ON_SELECTION: Ink = Ink(0xffffff, 231, Color::White);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Depth {
    NoColour,
    Sixteen,
    Indexed,
    Rgb,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Theme {
    depth: Depth,
    ascii: bool,
}

impl Theme {
    pub(crate) fn detect(ascii: bool) -> Self {
        Self::from_variables(ascii, |name| env::var(name).unwrap_or_default())
    }

    /// `variable` gives each environment variable's value, which is empty if it is not set.
    pub(crate) fn from_variables(ascii: bool, variable: impl Fn(&str) -> String) -> Self {
        let (term, colorterm) = (variable("TERM"), variable("COLORTERM"));
        let has_256 = ["256", "direct", "kitty", "alacritty", "ghostty", "foot", "wezterm"];
        let depth = if !variable("NO_COLOR").is_empty() || term == "dumb" || term.starts_with("vt")
        {
            Depth::NoColour
        } else if matches!(colorterm.as_str(), "truecolor" | "24bit") {
            Depth::Rgb
        } else if term.is_empty() || has_256.iter().any(|sign| term.contains(sign)) {
            // Windows sets no TERM.
            Depth::Indexed
        } else {
            Depth::Sixteen
        };
        Self { depth, ascii }
    }

    #[cfg(test)]
    pub(crate) fn plain() -> Self {
        Self { depth: Depth::NoColour, ascii: false }
    }

    pub(crate) fn is_ascii(&self) -> bool {
        self.ascii
    }

    pub(crate) fn has_colour(&self) -> bool {
        self.depth != Depth::NoColour
    }

    /// Whether there are shades and block characters enough to paint with.
    pub(crate) fn can_paint(&self) -> bool {
        !self.ascii && matches!(self.depth, Depth::Indexed | Depth::Rgb)
    }

    /// Whichever of the two this terminal is to be sent.
    pub(crate) fn sign<T>(&self, unicode: T, ascii: T) -> T {
        if self.ascii { ascii } else { unicode }
    }

    pub(crate) fn colour(&self, Ink(rgb, index, named): Ink) -> Color {
        match self.depth {
            Depth::NoColour => Color::Reset,
            Depth::Sixteen => named,
            Depth::Indexed => Color::Indexed(index),
            Depth::Rgb => Color::from_u32(rgb),
        }
    }

    pub(crate) fn ink(&self, ink: Ink) -> Style {
        Style::new().fg(self.colour(ink))
    }

    pub(crate) fn ink_on(&self, ink: Ink, ground: Ink) -> Style {
        self.ink(ink).bg(self.colour(ground))
    }

    pub(crate) fn accent(&self) -> Style {
        self.ink(ACCENT).bold()
    }

    pub(crate) fn dim(&self) -> Style {
        if self.has_colour() { self.ink(DIM) } else { Style::new().dim() }
    }

    pub(crate) fn good(&self) -> Style {
        self.ink(GOOD).bold()
    }

    pub(crate) fn warning(&self) -> Style {
        self.ink(WARNING).bold()
    }

    pub(crate) fn selected(&self) -> Style {
        let style = self.ink_on(ON_SELECTION, SELECTION).bold();
        if self.has_colour() { style } else { style.reversed() }
    }

    /// A frame, with the title on its top edge unless that is empty.
    pub(crate) fn block(&self, title: &str) -> Block<'static> {
        let block = Block::bordered()
            .border_set(self.sign(border::ROUNDED, ASCII_BORDER))
            .border_style(self.dim());
        match title {
            "" => block,
            _ => block.title(Span::styled(
                format!(" {} ", printable::text(title)),
                Style::new().fg(Color::Reset).not_dim().bold(),
            )),
        }
    }

    /// Keys and their labels. Where not all fit, the last stays and those before it give way.
    pub(crate) fn key_bar(&self, keys: &[(String, String)], width: u16) -> Line<'static> {
        let room_for = |(key, label): &&(String, String)| key.width() + label.width() + 3;
        let mut shown: Vec<_> = keys.iter().collect();
        while shown.iter().map(room_for).sum::<usize>() > usize::from(width) + 1 {
            shown.remove(shown.len().saturating_sub(2));
        }
        let spans = shown.into_iter().flat_map(|(key, label)| {
            [Span::styled(format!(" {key}"), self.accent()), Span::raw(format!(" {label} "))]
        });
        spans.collect()
    }
}

/// The text made safe to print, and cut or padded to exactly that many columns.
pub(crate) fn fit(text: &str, width: usize) -> String {
    let mut text = printable::text(text);
    if text.width() > width {
        let mark = if width > 4 { ".." } else { "" };
        let ends = text.char_indices().map(|(end, _)| end);
        let end = ends.take_while(|&end| text[..end].width() + mark.len() <= width).last();
        text.replace_range(end.unwrap_or(0).., mark);
    }
    let padding = " ".repeat(width.saturating_sub(text.width()));
    text + &padding
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_fitted_by_the_columns_that_it_takes() {
        assert_eq!(fit("あき", 6), "あき  ");
        assert_eq!(fit("あいうえお", 7), "あい.. ");
        assert_eq!(fit("あき", 1), " ");
        assert_eq!(fit("a\x1bb", 3), "a\u{FFFD}b");
    }

    #[test]
    fn the_depth_of_colour_follows_the_environment() {
        for (set, depth) in [
            ("TERM=xterm-256color", Depth::Indexed),
            ("TERM=linux", Depth::Sixteen),
            ("TERM=xterm COLORTERM=truecolor", Depth::Rgb),
            ("TERM=xterm-256color COLORTERM=truecolor NO_COLOR=1", Depth::NoColour),
            ("TERM=xterm-256color NO_COLOR=", Depth::Indexed),
        ] {
            let variable = |name: &str| {
                let value = set.split(' ').find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
                value.unwrap_or_default().to_owned()
            };
            assert_eq!(Theme::from_variables(false, variable).depth, depth, "{set}");
        }
    }

    #[test]
    fn a_narrow_key_bar_keeps_its_first_and_last_keys() {
        let keys = [("a", "one"), ("b", "two"), ("?", "help")].map(|(k, l)| (k.into(), l.into()));
        assert_eq!(Theme::plain().key_bar(&keys, 16).to_string(), " a one  ? help ");
        assert_eq!(Theme::plain().key_bar(&keys, 0).to_string(), "");
    }
}
