//! A table on a terminal in memory.

mod clocks;
mod input;
mod openings;
mod pictures;
pub(in crate::tui) mod states;
mod surprises;
pub(in crate::tui) mod terminals;

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use parlor_protocol::OfferKind;
use ratatui::{Terminal, backend::TestBackend, buffer::Buffer, layout::Rect};
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::tui::Theme;

struct Harness {
    table: Table,
    theme: Theme,
    size: (u16, u16),
    now: Instant,
}

fn decode(state: Value) -> Arc<State> {
    Arc::new(serde_json::from_value(state).unwrap())
}

/// The theme for a terminal of that `TERM`, with no other variable set.
fn theme_for(term: &str, ascii: bool) -> Theme {
    Theme::from_variables(ascii, |name| if name == "TERM" { term.into() } else { String::new() })
}

impl Harness {
    fn new(state: Value) -> Self {
        let now = Instant::now();
        Self {
            table: Table::new(decode(state), Log::new(true), now),
            theme: Theme::plain(),
            size: (80, 24),
            now,
        }
    }

    fn on(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    fn sized(self, width: u16, height: u16) -> Self {
        Self { size: (width, height), ..self }
    }

    /// All but the header's row.
    fn area(&self) -> Rect {
        Rect::new(0, 1, self.size.0, self.size.1.saturating_sub(1))
    }

    fn show(&mut self, state: Value) {
        self.table.show(decode(state), self.now);
    }

    fn hear(&mut self, from: &str, text: &str) {
        let chat = serde_json::json!({ "room": states::ROOM, "player": "p", "from": from, "text": text, "at_ms": 1 });
        self.table.log.add_chat(&serde_json::from_value(chat).unwrap());
    }

    fn send(&mut self, event: Event) -> Option<Response> {
        self.table.handle(&event, self.area(), &self.theme, self.now)
    }

    fn press(&mut self, code: KeyCode) -> Option<Response> {
        self.send(Event::Key(code.into()))
    }

    /// Presses a key for each character, with `\n` for Enter and `\t` for Tab.
    fn keys(&mut self, keys: &str) -> Vec<Response> {
        let code = |symbol| match symbol {
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            _ => KeyCode::Char(symbol),
        };
        keys.chars().filter_map(|symbol| self.press(code(symbol))).collect()
    }

    fn click(&mut self, button: MouseButton, (column, row): (u16, u16)) -> Option<Response> {
        let (kind, modifiers) = (MouseEventKind::Down(button), KeyModifiers::NONE);
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers }))
    }

    fn buffer(&self) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(self.size.0, self.size.1)).unwrap();
        let draw =
            |frame: &mut ratatui::Frame| self.table.draw(frame, self.area(), &self.theme, self.now);
        terminal.draw(draw).unwrap().buffer.clone()
    }

    fn text(&self) -> String {
        let buffer = self.buffer();
        let line = |row: Rect| {
            let mut line = String::new();
            while let Some(cell) = buffer.cell((canvas::cells(line.width()), row.y)) {
                line += cell.symbol();
            }
            line.trim_end().to_owned() + "\n"
        };
        buffer.area.rows().map(line).collect()
    }

    /// The column and row at which the text first shows.
    fn find(&self, wanted: &str) -> (u16, u16) {
        let text = self.text();
        let found = text
            .lines()
            .zip(0..)
            .find_map(|(line, row)| Some((canvas::cells(line[..line.find(wanted)?].width()), row)));
        found.unwrap_or_else(|| panic!("no {wanted:?} in\n{text}"))
    }
}
