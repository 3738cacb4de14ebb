//! The keys and the rules, over whatever screen they are about.

use std::slice;

use crossterm::event::{Event, KeyCode};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    text::{Line, Span},
};
use unicode_width::UnicodeWidthStr;

use super::{Theme, key, keys, layout};
use crate::text::{fit, t};

struct Panel {
    title: String,
    area: Rect,
    lines: Vec<Line<'static>>,
}

pub(super) struct Help {
    keys: Vec<(String, String)>,
    rules: Vec<String>,
    scroll: usize,
}

impl Help {
    pub(super) fn new(mut keys: Vec<(String, String)>, rules: Vec<String>) -> Self {
        keys.push(key("Ctrl-C", t!("help.quit")));
        Self { keys, rules, scroll: 0 }
    }

    /// Scrolls, and tells whether the help stays open.
    pub(super) fn handle(&mut self, event: &Event, area: Rect, theme: &Theme) -> bool {
        let page = usize::from(layout::inside(layout::page(area)[0]).height);
        let end = overflow(&self.panels(area, theme));
        let scroll = self.scroll.min(end);
        self.scroll = match keys::pressed(event) {
            Some(KeyCode::Up) => scroll.saturating_sub(1),
            Some(KeyCode::Down) => scroll + 1,
            Some(KeyCode::PageUp) => scroll.saturating_sub(page),
            Some(KeyCode::PageDown | KeyCode::Char(' ')) => scroll + page,
            Some(KeyCode::Home) => 0,
            Some(KeyCode::End) => end,
            Some(KeyCode::Esc | KeyCode::Enter | KeyCode::Char('q' | '?')) => return false,
            _ => return keys::clicked(event).is_none(),
        };
        true
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme) {
        let [_, row, _] = layout::page(area);
        let panels = self.panels(area, theme);
        let end = overflow(&panels);
        for mut panel in panels {
            panel.lines.drain(..self.scroll.min(overflow(slice::from_ref(&panel))));
            layout::draw_panel(frame, panel.area, theme, &panel.title, panel.lines);
        }
        if self.scroll < end {
            let more = format!(" {}", t!("help.more", count = end - self.scroll));
            frame.render_widget(Line::styled(more, theme.dim()), row);
        }
        let scroll = (end > 0).then(|| key("j/k", t!("help.scroll")));
        let keys: Vec<_> = scroll.into_iter().chain([key("Esc", t!("help.close"))]).collect();
        layout::draw_keys(frame, area, theme, &keys);
    }

    fn panels(&self, area: Rect, theme: &Theme) -> Vec<Panel> {
        if layout::is_narrow(area) {
            let [area, ..] = layout::page(area);
            let width = layout::inside(area).width;
            let mut lines = self.key_lines(width, theme);
            lines.extend([Line::default(), Line::styled(t!("help.rules"), theme.accent())]);
            lines.extend(layout::prose(&self.rules, width));
            return vec![Panel { title: t!("help.keys"), area, lines }];
        }
        let rules_share = Constraint::Percentage(if self.rules.is_empty() { 0 } else { 50 });
        let [left, right] =
            layout::page(area)[0].layout(&Layout::horizontal([Constraint::Fill(1), rules_share]));
        let keys = self.key_lines(layout::inside(left).width, theme);
        let rules = layout::prose(&self.rules, layout::inside(right).width);
        vec![
            Panel { title: t!("help.keys"), area: left, lines: keys },
            Panel { title: t!("help.rules"), area: right, lines: rules },
        ]
    }

    fn key_lines(&self, width: u16, theme: &Theme) -> Vec<Line<'static>> {
        let indent = self.keys.iter().map(|(name, _)| name.width() + 2).max().unwrap_or(0);
        let mut lines = Vec::new();
        for (name, label) in &self.keys {
            let names = [name.as_str()].into_iter().chain(std::iter::repeat(""));
            let label = layout::wrap(label, width.saturating_sub(indent as u16));
            lines.extend(names.zip(label).map(|(name, label)| {
                Line::from(vec![Span::styled(fit(name, indent), theme.accent()), label.into()])
            }));
        }
        lines
    }
}

/// How many lines the longest of the panels has no room for.
fn overflow(panels: &[Panel]) -> usize {
    let hidden =
        |panel: &Panel| panel.lines.len().saturating_sub(layout::inside(panel.area).height.into());
    panels.iter().map(hidden).max().unwrap_or(0)
}
