//! How long to wait between attempts to reconnect.

use std::time::Duration;

const FIRST: Duration = Duration::from_millis(200);
const LONGEST: Duration = Duration::from_secs(5);
/// A server that accepts and drops at once must not reset the wait.
const LASTING: Duration = Duration::from_secs(10);

pub(super) struct Backoff {
    ceiling: Duration,
}

impl Backoff {
    pub(super) fn new() -> Self {
        Self { ceiling: FIRST }
    }

    /// The next wait, at random, so that a restarted server is not met by everyone at once.
    pub(super) fn wait(&mut self) -> Duration {
        let wait = self.ceiling.mul_f64(rand::random_range(0.5..=1.0));
        self.ceiling = LONGEST.min(self.ceiling * 2);
        wait
    }

    pub(super) fn connection_lasted(&mut self, time: Duration) {
        if time >= LASTING {
            self.ceiling = FIRST;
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
        assert!(waits[0] <= FIRST);
        assert!(waits[5..].iter().all(|wait| (LONGEST / 2..=LONGEST).contains(wait)));
        assert!(waits[5..].iter().any(|&wait| wait != waits[5]));

        backoff.connection_lasted(Duration::from_secs(1));
        assert!(backoff.wait() >= LONGEST / 2);
        backoff.connection_lasted(LASTING);
        assert!(backoff.wait() <= FIRST);
    }
}
