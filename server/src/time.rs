//! The kinds of time that the server reads.

mod calendar;
mod uptime;

use std::time::{Instant, SystemTime};

pub(crate) use self::{
    calendar::{Calendar, Date, HEARTBEAT_INTERVAL, Heartbeat},
    uptime::Uptime,
};

/// Monotonic time, by way of tokio so that tests can simulate it.
pub(crate) fn now() -> Instant {
    tokio::time::Instant::now().into_std()
}

/// Milliseconds since 1970, for dates and never for durations.
pub(crate) fn unix_ms() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |since| since.as_millis().try_into().unwrap_or(u64::MAX))
}
