//! The colours and characters that this terminal can show.

use std::env;

use ratatui::{
    style::{Color, Style},
    symbols::border,
    text::{Line, Span},
    widgets::Block,
};
use unicode_width::UnicodeWidthStr;

use crate::text::printable;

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
pub(crate) struct Colour(pub u32, pub u8, pub Color);

// Text lies on the terminal's own background, so these are mid-tones that suit light and dark.
const ACCENT: Colour = Colour(0x2f86d6, 32, Color::Cyan);
const DIM: Colour = Colour(0x80858c, 244, Color::DarkGray);
const GOOD: Colour = Colour(0x2a9655, 29, Color::Green);
const WARNING: Colour = Colour(0xd9631e, 166, Color::Red);
const SELECTION: Colour = Colour(0x2563a8, 25, Color::Blue);
const ON_SELECTION: Colour = Colour(0xffffff, 231, Color::White);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ColourDepth {
    NoColour,
    Sixteen,
    Indexed,
    Rgb,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Theme {
    depth: ColourDepth,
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
            ColourDepth::NoColour
        } else if matches!(colorterm.as_str(), "truecolor" | "24bit") {
            ColourDepth::Rgb
        } else if term.is_empty() || has_256.iter().any(|symbol| term.contains(symbol)) {
            // Windows sets no TERM.
            ColourDepth::Indexed
        } else {
            ColourDepth::Sixteen
        };
        Self { depth, ascii }
    }

    #[cfg(test)]
    pub(crate) fn plain() -> Self {
        Self { depth: ColourDepth::NoColour, ascii: false }
    }

    pub(crate) fn in_ascii(self) -> Self {
        Self { ascii: true, ..self }
    }

    pub(crate) fn is_ascii(&self) -> bool {
        self.ascii
    }

    pub(crate) fn has_colour(&self) -> bool {
        self.depth != ColourDepth::NoColour
    }

    /// Whether there are shades and block characters enough to paint with.
    pub(crate) fn can_paint(&self) -> bool {
        !self.ascii && matches!(self.depth, ColourDepth::Indexed | ColourDepth::Rgb)
    }

    /// The Unicode or the ASCII form, whichever this terminal is drawn in.
    pub(crate) fn symbol<T>(&self, unicode: T, ascii: T) -> T {
        if self.ascii { ascii } else { unicode }
    }

    pub(crate) fn colour(&self, Colour(rgb, index, named): Colour) -> Color {
        match self.depth {
            ColourDepth::NoColour => Color::Reset,
            ColourDepth::Sixteen => named,
            ColourDepth::Indexed => Color::Indexed(index),
            ColourDepth::Rgb => Color::from_u32(rgb),
        }
    }

    pub(crate) fn fg(&self, fg: Colour) -> Style {
        Style::new().fg(self.colour(fg))
    }

    pub(crate) fn fg_bg(&self, fg: Colour, bg: Colour) -> Style {
        self.fg(fg).bg(self.colour(bg))
    }

    pub(crate) fn accent(&self) -> Style {
        self.fg(ACCENT).bold()
    }

    pub(crate) fn dim(&self) -> Style {
        if self.has_colour() { self.fg(DIM) } else { Style::new().dim() }
    }

    pub(crate) fn good(&self) -> Style {
        self.fg(GOOD).bold()
    }

    pub(crate) fn warning(&self) -> Style {
        self.fg(WARNING).bold()
    }

    pub(crate) fn selected(&self) -> Style {
        let style = self.fg_bg(ON_SELECTION, SELECTION).bold();
        if self.has_colour() { style } else { style.reversed() }
    }

    /// A frame, with the title on its top edge unless that is empty.
    pub(crate) fn block(&self, title: &str) -> Block<'static> {
        let block = Block::bordered()
            .border_set(self.symbol(border::ROUNDED, ASCII_BORDER))
            .border_style(self.dim());
        match title {
            "" => block,
            _ => block.title(Span::styled(
                format!(" {} ", printable::text(title)),
                Style::new().fg(Color::Reset).not_dim().bold(),
            )),
        }
    }

    /// Keys and their labels. Where not all fit, the last, `q` and `?` are kept longest.
    pub(crate) fn key_bar(&self, keys: &[(String, String)], width: u16) -> Line<'static> {
        let room_for = |(key, label): &&(String, String)| key.width() + label.width() + 3;
        let mut shown: Vec<_> = keys.iter().collect();
        while shown.iter().map(room_for).sum::<usize>() > usize::from(width) + 1 {
            let spare =
                shown[..shown.len() - 1].iter().rposition(|(key, _)| key != "?" && key != "q");
            shown.remove(spare.unwrap_or(0));
        }
        let spans = shown.into_iter().flat_map(|(key, label)| {
            [Span::styled(format!(" {key}"), self.accent()), Span::raw(format!(" {label} "))]
        });
        spans.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_depth_of_colour_follows_the_environment() {
        for (set, depth) in [
            ("TERM=xterm-256color", ColourDepth::Indexed),
            ("TERM=linux", ColourDepth::Sixteen),
            ("TERM=xterm COLORTERM=truecolor", ColourDepth::Rgb),
            ("TERM=xterm-256color COLORTERM=truecolor NO_COLOR=1", ColourDepth::NoColour),
            ("TERM=xterm-256color NO_COLOR=", ColourDepth::Indexed),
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
