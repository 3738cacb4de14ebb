//! A game's moves as a file spells them, and the bounds on what is kept of one game.

use std::{borrow::Cow, ops::Deref};

use parlor_protocol::games::Point;

pub(super) const PASS: &str = "pass";
pub(super) const SWAP2_CHOICES: [&str; 3] = ["black", "white", "two"];
/// More moves than any game has.
pub(super) const MAX_MOVES: usize = 1000;
/// In bytes, which is far more than any spelling of a move takes.
pub(super) const MAX_MOVE_BYTES: usize = 256;
/// In bytes, for any other value that is read, such as a name or a result.
pub(super) const MAX_VALUE_BYTES: usize = 16 * 1024;

/// A bounded list of moves. It keeps enough of an overlong one to be refused for the same reason as
/// the whole would be.
#[derive(Clone, Default)]
pub(super) struct Moves {
    kept: Vec<String>,
    /// By move, as far as the last that has a time.
    times_ms: Vec<Option<u64>>,
    /// Some were left out, so the rest must not be taken for the game.
    pub is_truncated: bool,
}

impl Moves {
    pub fn push(&mut self, mv: &str) {
        let (count, is_pass) = (self.kept.len(), mv == PASS);
        let follows_a_pass = self.kept.last().is_some_and(|last| last == PASS);
        // Only a board game's passes can make a game this long, and repeated ones mean the same as
        // one.
        if count >= MAX_MOVES && is_pass && follows_a_pass {
            return;
        }
        // In gomoku a move after a pass is itself a reason to refuse, so such a pair is always
        // kept.
        if count < 2 * MAX_MOVES || follows_a_pass || is_pass && count == 2 * MAX_MOVES {
            let mv = if mv.len() > MAX_MOVE_BYTES { mv.trim() } else { mv };
            self.kept.push(truncated(mv, MAX_MOVE_BYTES).into_owned());
        } else {
            self.is_truncated = true;
        }
    }

    /// Notes how long the latest move took.
    pub fn time_last(&mut self, ms: Option<u64>) {
        if ms.is_some() && !self.kept.is_empty() {
            self.times_ms.resize(self.kept.len() - 1, None);
            self.times_ms.push(ms);
        }
    }

    pub fn with_times(self, times_ms: Vec<Option<u64>>) -> Self {
        Self { times_ms, ..self }
    }

    pub fn time_of(&self, index: usize) -> Option<u64> {
        *self.times_ms.get(index)?
    }
}

impl Deref for Moves {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.kept
    }
}

impl<S: AsRef<str>> Extend<S> for Moves {
    fn extend<I: IntoIterator<Item = S>>(&mut self, moves: I) {
        moves.into_iter().for_each(|mv| self.push(mv.as_ref()));
    }
}

impl<S: AsRef<str>> FromIterator<S> for Moves {
    fn from_iter<I: IntoIterator<Item = S>>(moves: I) -> Self {
        let mut all = Self::default();
        all.extend(moves);
        all
    }
}

/// A point of gomoku's board, counted from 0 at the top left. One that is off it gives a word that the
/// rules refuse.
pub(super) fn gomoku_point(column: i64, from_top: i64) -> String {
    match (column, from_top) {
        (0..15, 0..15) => Point { column: column as u8, row: 14 - from_top as u8 }.to_string(),
        _ => format!("{},{}", column.saturating_add(1), from_top.saturating_add(1)),
    }
}

/// A text of over `most` bytes is cut, and marked so that what is left cannot be read as a move.
pub(super) fn truncated(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most {
        return text.into();
    }
    format!("{}{}", &text[..text.floor_char_boundary(most)], char::REPLACEMENT_CHARACTER).into()
}
