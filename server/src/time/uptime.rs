//! Time that stands still while the server is stalled, so that no player pays for a stall.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use tokio::sync::watch;

const TICK: Duration = Duration::from_millis(25);
/// A stall shorter than this goes unnoticed, and a longer one is charged this much at most.
const TOLERANCE: Duration = Duration::from_millis(50);
/// After a stall this long, clients' clocks are visibly wrong.
const NOTICEABLE: Duration = Duration::from_millis(300);

/// It runs only a little past the last tick. So after a stall it has stood still, even for a task
/// that wakes before the next tick.
pub(crate) struct Uptime {
    start: Instant,
    /// In microseconds, as is the next.
    lost: AtomicU64,
    /// The most that it can read before the next tick.
    limit: AtomicU64,
    stalls: watch::Sender<()>,
}

impl Uptime {
    pub fn new() -> Self {
        let (lost, limit) = (AtomicU64::new(0), AtomicU64::new(micros(TOLERANCE)));
        Self { start: super::now(), lost, limit, stalls: watch::Sender::default() }
    }

    /// To be compared only with other readings of it.
    pub fn now(&self) -> Instant {
        self.start + self.elapsed()
    }

    pub fn elapsed(&self) -> Duration {
        // The limit first: whoever sees a new one also sees what was lost before it.
        let limit = self.limit.load(Ordering::Acquire);
        Duration::from_micros(self.unlimited().min(limit))
    }

    /// When a timer should wake for this reading. After a stall it wakes early, so check again.
    pub fn timer_for(&self, reading: Instant) -> tokio::time::Instant {
        tokio::time::Instant::now() + (reading - self.now())
    }

    /// Changes after each stall that clients would notice.
    pub fn stalls(&self) -> watch::Receiver<()> {
        self.stalls.subscribe()
    }

    /// Never returns.
    pub async fn keep_ticking(&self) {
        loop {
            self.tick();
            tokio::time::sleep(TICK).await;
        }
    }

    fn tick(&self) {
        let now = self.unlimited();
        let lost = now.saturating_sub(self.limit.load(Ordering::Relaxed));
        self.lost.fetch_add(lost, Ordering::Relaxed);
        self.limit.store(now - lost + micros(TOLERANCE), Ordering::Release);
        if lost >= micros(NOTICEABLE) {
            self.stalls.send_replace(());
        }
    }

    fn unlimited(&self) -> u64 {
        micros(super::now() - self.start).saturating_sub(self.lost.load(Ordering::Relaxed))
    }
}

fn micros(duration: Duration) -> u64 {
    duration.as_micros().try_into().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn it_keeps_time_while_it_ticks_and_stands_still_through_a_stall() {
        let uptime = Uptime::new();
        let stalls = uptime.stalls();
        for _ in 0..40 {
            advance(TICK).await;
            uptime.tick();
        }
        let second = Duration::from_secs(1);
        assert_eq!((uptime.elapsed(), stalls.has_changed().unwrap()), (second, false));

        advance(3 * second).await;
        assert_eq!(uptime.elapsed(), second + TOLERANCE);
        uptime.tick();
        advance(TICK).await;
        assert_eq!(
            (uptime.elapsed(), stalls.has_changed().unwrap()),
            (second + TOLERANCE + TICK, true)
        );
    }
}
