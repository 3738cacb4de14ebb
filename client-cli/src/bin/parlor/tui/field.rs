//! Keys as menus read them, and a line of text being typed.

use std::mem;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};
use parlor_protocol::{games::plain, is_invisible_control};
use ratatui::{
    Frame,
    layout::{Position, Rect},
    text::{Line, Span},
};
use unicode_width::UnicodeWidthStr;

use super::theme::Theme;

/// As long as a line of chat may be.
const MAX_CHARS: usize = 500;

/// The key pressed. `hjkl`, Tab and the wheel count as arrows, and `Ｑ` as `q`.
pub(super) fn pressed(event: &Event) -> Option<KeyCode> {
    let code = match event {
        Event::Key(key) if !has_ctrl_or_alt(*key) => key.code,
        Event::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollUp => KeyCode::Up,
        Event::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollDown => KeyCode::Down,
        _ => return None,
    };
    Some(match code {
        KeyCode::Tab => KeyCode::Down,
        KeyCode::BackTab => KeyCode::Up,
        KeyCode::Char(typed) => match plain(&typed.to_string()).chars().next().unwrap_or(' ') {
            'h' => KeyCode::Left,
            'j' => KeyCode::Down,
            'k' => KeyCode::Up,
            'l' => KeyCode::Right,
            other => KeyCode::Char(other),
        },
        other => other,
    })
}

pub(super) fn clicked(event: &Event) -> Option<Position> {
    let Event::Mouse(mouse) = event else { return None };
    (mouse.kind == MouseEventKind::Down(MouseButton::Left))
        .then(|| (mouse.column, mouse.row).into())
}

/// Ctrl or Alt is held. Both together are how Windows reports AltGr, which types a character.
pub(super) fn has_ctrl_or_alt(key: KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) != key.modifiers.contains(KeyModifiers::ALT)
}

#[derive(Default)]
pub(super) struct Field(String);

impl Field {
    /// Edits the field in `slot`, which Enter and Esc close. Returns the text that Enter sent.
    pub(super) fn edit(slot: &mut Option<Self>, event: &Event) -> Option<String> {
        let field = slot.as_mut()?;
        match event {
            Event::Paste(text) => field.append(text),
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
        &self.0
    }

    /// Empties the field, and returns its text unless that was blank.
    pub(super) fn submit(&mut self) -> Option<String> {
        Some(mem::take(&mut self.0).trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// Types or erases, with the keys of a shell.
    pub(super) fn press(&mut self, key: KeyEvent) {
        match (key.code, has_ctrl_or_alt(key)) {
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => drop(self.0.pop()),
            (KeyCode::Char('u'), true) => self.0.clear(),
            (KeyCode::Char('w'), true) => {
                let kept =
                    self.0.trim_end().trim_end_matches(|symbol: char| !symbol.is_whitespace());
                self.0.truncate(kept.len());
            }
            (KeyCode::Char(symbol), false) => self.append(&symbol.to_string()),
            _ => {}
        }
    }

    /// Line breaks and tabs become spaces, and other control characters are dropped.
    pub(super) fn append(&mut self, text: &str) {
        let spaced =
            text.replace(|symbol: char| symbol.is_whitespace() && symbol.is_control(), " ");
        let room_left = MAX_CHARS.saturating_sub(self.0.chars().count());
        self.0
            .extend(spaced.chars().filter(|&symbol| !is_invisible_control(symbol)).take(room_left));
    }

    /// Draws as much of the text's end as fits, with the cursor after it for input methods to follow.
    pub(super) fn draw(&self, frame: &mut Frame, row: Rect, theme: &Theme, prompt: &str) {
        let prompt = format!(" {prompt} ");
        let room = usize::from(row.width).saturating_sub(prompt.width() + 1);
        let mut tails = self.0.char_indices().map(|(at, _)| &self.0[at..]);
        let tail = tails.find(|tail| tail.width() <= room).unwrap_or_default();
        let line = Line::from(vec![Span::styled(prompt, theme.accent()), tail.into()]);
        frame.set_cursor_position((row.x + line.width() as u16, row.y));
        frame.render_widget(line, row);
    }
}
