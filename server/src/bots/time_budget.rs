//! How long a search may take.

use std::time::{Duration, Instant};

/// However busy the pool or short the clock, this much finds a sensible move.
const MIN_TIME: Duration = Duration::from_millis(2);
/// On a clock, a bot plans for this many more moves.
const MOVES_AHEAD: u32 = 25;

#[derive(Debug, Clone, Copy)]
pub(crate) struct TimeBudget {
    max: Duration,
    /// The time left, and the increment.
    clock: Option<(Duration, Duration)>,
}

impl TimeBudget {
    pub const fn of(max: Duration) -> Self {
        Self { max, clock: None }
    }

    pub fn on_a_clock(self, left: Duration, increment: Duration) -> Self {
        Self { clock: Some((left, increment)), ..self }
    }

    /// For a search that begins now, and may have this share of a worker.
    pub fn deadline(self, now: Instant, share: f64) -> Instant {
        let affordable = self.clock.map_or(Duration::MAX, |(left, increment)| {
            (left / MOVES_AHEAD + increment / 2).min(left / 4)
        });
        now + self.max.mul_f64(share).min(affordable).max(MIN_TIME).min(self.max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_is_cut_short_by_load_and_by_the_clock() {
        let (now, ms) = (Instant::now(), Duration::from_millis);
        let second = TimeBudget::of(ms(1000));
        let clock = |left, increment| second.on_a_clock(ms(left), ms(increment));
        for (budget, share, expected) in [
            (second, 1.0, 1000),
            (second, 0.25, 250),
            (second, 0.0001, 2),
            (TimeBudget::of(ms(1)), 1.0, 1),
            (clock(600_000, 0), 1.0, 1000),
            (clock(5000, 0), 1.0, 200),
            (clock(5000, 1000), 1.0, 700),
            (clock(400, 10_000), 1.0, 100),
            (clock(0, 0), 1.0, 2),
        ] {
            assert_eq!(budget.deadline(now, share) - now, ms(expected), "{budget:?}");
        }
    }
}
