//! Going on to a series' next game, after a pause to see the result.

use std::time::{Duration, Instant};

use super::Controller;
use crate::session::{Entry, Notice};

/// Long enough for a person to take a result in.
pub(crate) const SERIES_PAUSE: Duration = Duration::from_secs(5);

impl Controller {
    /// For a finished game whose series goes on.
    pub(super) fn follow_series(&mut self, now: Instant) {
        let Some(room) = &mut self.model.room else { return };
        let is_new = room.next_game_at.is_none();
        if *room.next_game_at.get_or_insert(now + self.policy.series_pause) <= now {
            self.skip_series_pause();
        } else if is_new {
            self.notify(Notice::SeriesPaused);
        }
    }

    /// Tells whether there was one.
    pub(super) fn skip_series_pause(&mut self) -> bool {
        let Some(room) = self.model.room.as_ref().filter(|it| it.next_game_at.is_some()) else {
            return false;
        };
        if let Some(next) = room.state.next_room {
            self.enter(Entry::Rematch { last: room.state.clone(), next });
        }
        true
    }

    pub(super) fn series_alarm(&self) -> Option<Instant> {
        let room = self.model.room.as_ref().filter(|_| !self.model.is_entering)?;
        room.state.next_room.and(room.next_game_at)
    }
}
