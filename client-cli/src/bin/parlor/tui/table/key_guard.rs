//! Drops a key that was doubled, or that was meant for a question which has just been replaced.

use std::time::{Duration, Instant};

use super::Shortcut;

/// About as long as a person takes to see that the screen has changed.
const REACTION_TIME: Duration = Duration::from_millis(600);

#[derive(Default)]
pub(super) struct KeyGuard {
    /// The latest shortcut.
    last_press: Option<(Shortcut, Instant)>,
    question_changed_at: Option<Instant>,
}

impl KeyGuard {
    pub(super) fn question_changed(&mut self, now: Instant) {
        self.question_changed_at = Some(now);
    }

    /// Notes the press, so that a key which is held down acts once too.
    pub(super) fn allows(&mut self, shortcut: Shortcut, now: Instant) -> bool {
        use Shortcut::{Accept, Decline, Draw, Pass, Takeback, Withdraw};
        let is_recent = |at: Instant| now.saturating_duration_since(at) < REACTION_TIME;
        let last = self.last_press.replace((shortcut, now));
        let is_doubled =
            last.is_some_and(|(last, at)| last.key() == shortcut.key() && is_recent(at));
        match shortcut {
            Accept | Decline | Withdraw => {
                !is_doubled && !self.question_changed_at.is_some_and(is_recent)
            }
            Takeback | Draw | Pass => !is_doubled,
            _ => true,
        }
    }
}
