//! The line in which a move or a remark is typed.

use std::mem;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use parlor_protocol::{Request, is_invisible_control, request::Say};

use super::{Focus, Intent, Table, commands};
use crate::locale::t;

/// The most characters that the server takes in a line of chat.
const LONGEST_LINE: usize = 500;

impl Table {
    pub(super) fn begin_move(&mut self, start: &str) {
        if commands::is_playing(&self.state) {
            self.focus = Focus::TypedMove;
            self.typed_move.clear();
            self.append(start);
        }
    }

    fn line(&mut self) -> Option<&mut String> {
        match self.focus {
            Focus::TypedMove => Some(&mut self.typed_move),
            Focus::Chat => Some(&mut self.draft),
            Focus::Game | Focus::Resignation => None,
        }
    }

    pub(super) fn append(&mut self, text: &str) {
        let Some(line) = self.line() else { return };
        let spaced = text
            .chars()
            .map(|sign| if sign.is_whitespace() && sign.is_control() { ' ' } else { sign });
        let room = LONGEST_LINE.saturating_sub(line.chars().count());
        line.extend(spaced.filter(|&sign| !is_invisible_control(sign)).take(room));
        if self.focus == Focus::TypedMove {
            self.cursor.point = self.typed_move.parse().ok().or(self.cursor.point);
        }
    }

    pub(super) fn edit(&mut self, key: KeyEvent) -> Option<Intent> {
        let line = self.line()?;
        match (key.code, is_chord(key)) {
            (KeyCode::Enter, _) => return self.submit(),
            (KeyCode::Esc, _) => self.focus = Focus::Game,
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => {
                if line.pop().is_none() && self.focus == Focus::TypedMove {
                    self.focus = Focus::Game;
                }
            }
            (KeyCode::Char('u'), true) => line.clear(),
            (KeyCode::Char('w'), true) => {
                line.truncate(
                    line.trim_end().trim_end_matches(|sign: char| !sign.is_whitespace()).len(),
                );
            }
            (KeyCode::Char(sign), false) => self.append(&sign.to_string()),
            _ => {}
        }
        None
    }

    fn submit(&mut self) -> Option<Intent> {
        if !self.clocks.is_online() {
            self.notice = Some(t!("link.not_sent"));
            return None;
        }
        let text = mem::take(self.line()?).trim().to_owned();
        match mem::replace(&mut self.focus, Focus::Game) {
            _ if text.is_empty() => None,
            Focus::Chat => {
                self.log_scroll = 0;
                let say = Say::builder().room(self.state.room.as_str()).text(text).build();
                Some(Intent::Ask(Request::Chat(say)))
            }
            _ => self.play(text),
        }
    }
}

/// Ctrl or Alt is held. Both together are how Windows reports AltGr, which types a character.
pub(super) fn is_chord(key: KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) != key.modifiers.contains(KeyModifiers::ALT)
}
