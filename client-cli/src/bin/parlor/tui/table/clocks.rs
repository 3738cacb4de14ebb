//! The clocks between one state and the next. They only display: the server decides a loss on time.

use std::time::{Duration, Instant};

use parlor_protocol::{State, Status};

pub(super) struct Clocks {
    /// The time counted since the last state, up to the last change of connection.
    counted: Duration,
    /// `None` while offline.
    counting_since: Option<Instant>,
}

impl Clocks {
    pub(super) fn new(now: Instant) -> Self {
        Self { counted: Duration::ZERO, counting_since: Some(now) }
    }

    /// Counts afresh from a state that has just come.
    pub(super) fn restart(&mut self, now: Instant) {
        self.counted = Duration::ZERO;
        self.counting_since = self.counting_since.and(Some(now));
    }

    pub(super) fn set_online(&mut self, online: bool, now: Instant) {
        self.counted = self.elapsed(now);
        self.counting_since = online.then_some(now);
    }

    pub(super) fn is_online(&self) -> bool {
        self.counting_since.is_some()
    }

    pub(super) fn left_ms(&self, state: &State, seat: usize, now: Instant) -> Option<u64> {
        let left = *state.clock.as_ref()?.left_ms.get(seat)?;
        let elapsed = u64::try_from(self.elapsed(now).as_millis()).unwrap_or(u64::MAX);
        Some(if running(state) == Some(seat) { left.saturating_sub(elapsed) } else { left })
    }

    pub(super) fn next_tick(&self, state: &State, now: Instant) -> Option<Instant> {
        let seat = running(state).filter(|_| self.is_online())?;
        let until_next_second = self.left_ms(state, seat, now)?.checked_sub(1)? % 1000 + 1;
        Some(now + Duration::from_millis(until_next_second))
    }

    fn elapsed(&self, now: Instant) -> Duration {
        self.counted + now.saturating_duration_since(self.counting_since.unwrap_or(now))
    }
}

fn running(state: &State) -> Option<usize> {
    state.turn.filter(|_| {
        state.status == Status::Playing && state.clock.as_ref().is_some_and(|clock| clock.running)
    })
}
