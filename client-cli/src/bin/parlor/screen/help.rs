//! The keys and the rules, over whatever screen they are about.

use crossterm::event::{Event, KeyCode};
use ratatui::{
    Frame,
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
};
use unicode_width::UnicodeWidthStr;

use super::{
    field,
    layout::{self, key},
    theme::{Theme, fit},
};
use crate::locale::t;

pub(super) struct Help {
    keys: Vec<(String, String)>,
    rules: Vec<String>,
    scroll: usize,
}

impl Help {
    pub(super) fn new(mut keys: Vec<(String, String)>, rules: Vec<String>) -> Self {
        keys.push(key("Ctrl-C", t!("guide.quit")));
        Self { keys, rules, scroll: 0 }
    }

    /// Scrolls, and tells whether the help stays open.
    pub(super) fn handle(&mut self, event: &Event, area: Rect, theme: &Theme) -> bool {
        let text = layout::inside(layout::page(area)[0]);
        let page = usize::from(text.height);
        let end = self.lines(text.width, theme).len().saturating_sub(page);
        let scroll = self.scroll.min(end);
        self.scroll = match field::pressed(event) {
            Some(KeyCode::Up) => scroll.saturating_sub(1),
            Some(KeyCode::Down) => scroll + 1,
            Some(KeyCode::PageUp) => scroll.saturating_sub(page),
            Some(KeyCode::PageDown | KeyCode::Char(' ')) => scroll + page,
            Some(KeyCode::Home) => 0,
            Some(KeyCode::End) => end,
            Some(KeyCode::Esc | KeyCode::Enter | KeyCode::Char('q' | '?')) => return false,
            _ => return field::clicked(event).is_none(),
        };
        true
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme) {
        let [panel, row, _] = layout::page(area);
        let text = layout::inside(panel);
        let mut lines = self.lines(text.width, theme);
        let end = lines.len().saturating_sub(text.height.into());
        lines.drain(..self.scroll.min(end));
        layout::draw_panel(frame, panel, theme, &t!("guide.title"), lines);
        if self.scroll < end {
            let more = format!(" {}", t!("guide.more", count = end - self.scroll));
            frame.render_widget(Line::styled(more, theme.dim()), row);
        }
        let scroll = (end > 0).then(|| key("j/k", t!("guide.scroll")));
        let keys: Vec<_> = scroll.into_iter().chain([key("Esc", t!("guide.close"))]).collect();
        layout::draw_keys(frame, area, theme, &keys);
    }

    fn lines(&self, width: u16, theme: &Theme) -> Vec<Line<'static>> {
        let indent = self.keys.iter().map(|(name, _)| name.width() + 2).max().unwrap_or(0);
        let mut lines = vec![Line::from(t!("guide.keys")).bold()];
        for (name, label) in &self.keys {
            let names = [name.as_str()].into_iter().chain(std::iter::repeat(""));
            let label = layout::wrap(label, width.saturating_sub(indent as u16));
            lines.extend(names.zip(label).map(|(name, label)| {
                Line::from(vec![Span::styled(fit(name, indent), theme.accent()), label.into()])
            }));
        }
        if !self.rules.is_empty() {
            lines.extend([Line::default(), Line::from(t!("guide.rules")).bold()]);
            lines.extend(layout::prose(&self.rules, width));
        }
        lines
    }
}
