//! The tests' harness: a server process, a peer that talks to it, and ways to play.

mod peer;
mod play;
mod server;

use std::time::{Duration, Instant};

pub use self::{peer::*, play::*, server::*};

/// Only a failing test waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(20);

/// Polls until there is a value, for a change that the server announces to nobody.
#[track_caller]
pub fn eventually<T>(mut ask: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + TIMEOUT;
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}
