//! The line in which a move or a remark is typed.

use std::mem;

use crossterm::event::{KeyCode, KeyEvent};
use parlor_protocol::{Request, request::Say};

use super::{Focus, Intent, Table};
use crate::{room_state, text::locale::t, tui::field::Field};

impl Table {
    pub(super) fn begin_move(&mut self, start: &str) {
        if room_state::is_playing(&self.state) {
            self.focus = Focus::TypedMove;
            self.typed_move = Field::default();
            self.change_field(|field| field.append(start));
        }
    }

    fn field(&mut self) -> Option<&mut Field> {
        match self.focus {
            Focus::TypedMove => Some(&mut self.typed_move),
            Focus::Chat => Some(&mut self.draft),
            Focus::Game | Focus::Resignation => None,
        }
    }

    /// The cursor follows a point as it is typed.
    pub(super) fn change_field(&mut self, change: impl FnOnce(&mut Field)) {
        let Some(field) = self.field() else { return };
        change(field);
        if self.focus == Focus::TypedMove {
            self.cursor.point = self.typed_move.text().parse().ok().or(self.cursor.point);
        }
    }

    pub(super) fn edit(&mut self, key: KeyEvent) -> Option<Intent> {
        let is_blank_move = self.focus == Focus::TypedMove && self.typed_move.text().is_empty();
        match key.code {
            KeyCode::Enter => return self.submit(),
            KeyCode::Esc => self.focus = Focus::Game,
            KeyCode::Backspace if is_blank_move => self.focus = Focus::Game,
            _ => self.change_field(|field| field.press(key)),
        }
        None
    }

    fn submit(&mut self) -> Option<Intent> {
        if !self.clocks.is_online() {
            self.notice = Some(t!("link.not_sent"));
            return None;
        }
        let text = self.field()?.submit();
        if mem::replace(&mut self.focus, Focus::Game) == Focus::TypedMove {
            return self.play(text?);
        }
        self.log_scroll = 0;
        let say = Say::builder().room(self.state.room.as_str()).text(text?).build();
        Some(Intent::Ask(Request::Chat(say)))
    }
}
