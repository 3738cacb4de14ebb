//! Pings, which find a dead peer, keep a quiet connection open through proxies, and measure lag.

use std::time::{Duration, Instant};

use rand::RngExt;

const INTERVAL: Duration = Duration::from_secs(14);
/// A peer is dead after this many pings in a row with nothing heard: within three intervals.
const MAX_UNANSWERED: u8 = 2;

pub(super) struct Heartbeat {
    unanswered: u8,
    last_number: Option<u32>,
    /// When the last ping left, until it is answered.
    awaited_since: Option<Instant>,
    round_trip: Duration,
}

/// The peer has said nothing for too long.
#[derive(Debug, PartialEq)]
pub(super) struct Silence;

impl Heartbeat {
    pub fn new() -> Self {
        Self { unanswered: 0, last_number: None, awaited_since: None, round_trip: Duration::ZERO }
    }

    /// Gives a ping's payload, and the time for the next one.
    pub fn beat(&mut self, now: Instant) -> Result<([u8; 4], Instant), Silence> {
        if self.unanswered == MAX_UNANSWERED {
            return Err(Silence);
        }
        let (number, wait) = match self.last_number {
            Some(number) => {
                self.unanswered += 1;
                (number.wrapping_add(1), INTERVAL)
            }
            // The first ping only measures. A random wait after it spreads out the pings of a
            // crowd that connected together.
            None => (0, INTERVAL.mul_f32(rand::rng().random_range(0.1..1.0))),
        };
        (self.last_number, self.awaited_since) = (Some(number), Some(now));
        Ok((number.to_be_bytes(), now + wait))
    }

    pub fn received_frame(&mut self) {
        self.unanswered = 0;
    }

    /// Whether it is the answer that was waited for.
    pub fn received_pong(&mut self, payload: &[u8], now: Instant) -> bool {
        let is_answer = self.last_number.is_some_and(|number| payload == number.to_be_bytes());
        let Some(sent) = self.awaited_since.take_if(|_| is_answer) else { return false };
        // A busy peer answers late and never early, so a low sample is believed at once.
        self.round_trip = match now - sent {
            sample if self.round_trip.is_zero() || sample < self.round_trip => sample,
            sample => (self.round_trip + sample.min(4 * self.round_trip)) / 2,
        };
        true
    }

    pub fn round_trip(&self) -> Duration {
        self.round_trip
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_peer_is_found_within_45_seconds_and_one_that_answers_never() {
        let (mut heartbeat, mut now) = (Heartbeat::new(), Instant::now());
        let mut last_heard = now;
        for _ in 0..100 {
            last_heard = now;
            now = heartbeat.beat(now).unwrap().1;
            heartbeat.received_frame();
        }
        while let Ok((_, next)) = heartbeat.beat(now) {
            now = next;
        }
        assert!((30..=45).contains(&(now - last_heard).as_secs()));
    }

    #[test]
    fn only_the_answer_to_the_last_ping_measures_lag() {
        let (mut heartbeat, now) = (Heartbeat::new(), Instant::now());
        let (payload, _) = heartbeat.beat(now).unwrap();
        heartbeat.received_pong(b"unasked", now + Duration::from_secs(9));
        heartbeat.received_pong(&payload, now + Duration::from_millis(80));
        assert_eq!(heartbeat.round_trip(), Duration::from_millis(80));
    }
}
