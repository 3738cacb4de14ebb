//! A line of text being edited, with the keys of a shell.

use crossterm::event::{Event, KeyCode, KeyEvent};
use parlor_protocol::is_invisible_control;
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    text::Span,
    widgets::{Clear, Paragraph},
};
use tui_input::{Input, InputRequest, backend::crossterm::to_input_request};

use super::Theme;

/// As long as a line of chat may be.
const MAX_CHARS: usize = 500;

#[derive(Default)]
pub(super) struct Field(Input);

impl Field {
    pub(super) fn with(text: &str) -> Self {
        let mut field = Self::default();
        field.insert(text);
        field
    }

    /// Edits the field in `slot`, which Enter and Esc close. Returns the text that Enter sent.
    pub(super) fn edit(slot: &mut Option<Self>, event: &Event) -> Option<String> {
        let field = slot.as_mut()?;
        match event {
            Event::Paste(text) => field.insert(text),
            Event::Key(key) => match key.code {
                KeyCode::Enter => return slot.take()?.submit(),
                KeyCode::Esc => *slot = None,
                _ => field.press(*key),
            },
            _ => {}
        }
        None
    }

    pub(super) fn text(&self) -> &str {
        self.0.value()
    }

    /// Empties the field, and returns its text unless that was blank.
    pub(super) fn submit(&mut self) -> Option<String> {
        Some(self.0.value_and_reset().trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// Types, erases or moves the cursor.
    pub(super) fn press(&mut self, key: KeyEvent) {
        match to_input_request(&Event::Key(key)) {
            Some(InputRequest::InsertChar(typed)) => self.insert(&typed.to_string()),
            // Yanking would get round the limit on length.
            Some(InputRequest::Yank) => {}
            Some(request) => _ = self.0.handle(request),
            None if key.code == KeyCode::Backspace => {
                _ = self.0.handle(InputRequest::DeletePrevChar)
            }
            None => {}
        }
    }

    /// At the cursor. Line breaks and tabs become spaces, and other control characters are dropped.
    pub(super) fn insert(&mut self, text: &str) {
        let spaced = text.replace(|c: char| c.is_whitespace() && c.is_control(), " ");
        let free = MAX_CHARS.saturating_sub(self.text().chars().count());
        for typed in spaced.chars().filter(|&c| !is_invisible_control(c)).take(free) {
            self.0.handle(InputRequest::InsertChar(typed));
        }
    }

    /// Scrolls to keep the cursor in view, and puts the terminal's there for input methods to follow.
    pub(super) fn draw(&self, frame: &mut Frame, row: Rect, theme: &Theme, prompt: &str) {
        let prompt = Span::styled(format!(" {prompt} "), theme.accent());
        let [label, text] = row.layout(&Layout::horizontal([
            Constraint::Length(prompt.width() as u16),
            Constraint::Fill(1),
        ]));
        let scroll = self.0.visual_scroll(text.width.saturating_sub(1).into());
        frame.render_widget(Clear, row);
        frame.render_widget(prompt, label);
        frame.render_widget(Paragraph::new(self.text()).scroll((0, scroll as u16)), text);
        frame.set_cursor_position((
            text.x + self.0.visual_cursor().saturating_sub(scroll) as u16,
            row.y,
        ));
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::{KeyCode::*, KeyModifiers};
    use ratatui::{Terminal, backend::TestBackend};

    use super::*;

    fn after(text: &str, keys: &[KeyCode]) -> Field {
        let mut field = Field::default();
        field.insert(text);
        keys.iter().for_each(|&key| field.press(key.into()));
        field
    }

    /// What a row of 12 columns shows, without spaces, and the cursor's column.
    fn drawn(field: &Field) -> (String, u16) {
        let mut terminal = Terminal::new(TestBackend::new(12, 1)).unwrap();
        let frame = terminal.draw(|frame| field.draw(frame, frame.area(), &Theme::plain(), ">"));
        let text = frame.unwrap().buffer.content.iter().map(|cell| cell.symbol().trim()).collect();
        (text, terminal.get_cursor_position().unwrap().x)
    }

    #[test]
    fn text_is_edited_at_the_cursor() {
        let mut field = after("あいc", &[Left, Backspace, Char('b'), Home, Delete, Char('a')]);
        field.insert("\t\x1b-");
        assert_eq!(field.text(), "a -bc");
        assert_eq!(after("ab\u{3099}", &[Left, Char('x'), End, Char('y')]).text(), "axb\u{3099}y");
    }

    #[test]
    fn the_cursor_counts_columns_and_stays_in_view() {
        assert_eq!(drawn(&after("あいc", &[Left])), (">あいc".into(), 7));
        assert_eq!(drawn(&after("あいうえおかc", &[])), (">えおかc".into(), 10));
        assert_eq!(drawn(&after("あいうえおかc", &[Home, Right])), (">あいうえ".into(), 5));
    }

    #[test]
    fn no_key_gets_past_the_limit_on_length() {
        let mut field = after(&"あ".repeat(MAX_CHARS + 1), &[Home, Char('x')]);
        assert_eq!(field.text(), "あ".repeat(MAX_CHARS));
        for letter in ['k', 'y', 'y'] {
            field.press(KeyEvent::new(Char(letter), KeyModifiers::CONTROL));
        }
        assert!(field.text().chars().count() <= MAX_CHARS);
    }
}
