//! How long to wait between attempts to reconnect.

use std::time::Duration;

const INITIAL_WAIT: Duration = Duration::from_millis(200);
const MAX_WAIT: Duration = Duration::from_secs(5);
/// A server that accepts and drops at once must not reset the wait.
const STABLE_AFTER: Duration = Duration::from_secs(10);

pub(super) struct Backoff {
    ceiling: Duration,
}

impl Backoff {
    pub(super) fn new() -> Self {
        Self { ceiling: INITIAL_WAIT }
    }

    /// The next wait, at random, so that a restarted server is not met by everyone at once.
    pub(super) fn wait(&mut self) -> Duration {
        let wait = self.ceiling.mul_f64(rand::random_range(0.5..=1.0));
        self.ceiling = MAX_WAIT.min(self.ceiling * 2);
        wait
    }

    pub(super) fn connection_lasted(&mut self, time: Duration) {
        if time >= STABLE_AFTER {
            self.ceiling = INITIAL_WAIT;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_grow_to_a_cap_and_only_a_lasting_connection_resets_them() {
        let mut backoff = Backoff::new();
        let waits: Vec<Duration> = (0..20).map(|_| backoff.wait()).collect();
        assert!(waits[0] <= INITIAL_WAIT);
        assert!(waits[5..].iter().all(|wait| (MAX_WAIT / 2..=MAX_WAIT).contains(wait)));
        assert!(waits[5..].iter().any(|&wait| wait != waits[5]));

        backoff.connection_lasted(Duration::from_secs(1));
        assert!(backoff.wait() >= MAX_WAIT / 2);
        backoff.connection_lasted(STABLE_AFTER);
        assert!(backoff.wait() <= INITIAL_WAIT);
    }
}
