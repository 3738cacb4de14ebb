//! Retrying requests and awaiting states, for engines and matches, which have no person to do it.

use std::{sync::Arc, time::Duration};

use anyhow::{Result, bail};
use parlor_cli::{Error, Event};
use parlor_protocol::{ErrorCode, State};

use crate::{
    profile::Login,
    room_state::is_current,
    shell::{Console, console},
    text::{locale, t},
};

const DEFAULT_WAIT: Duration = Duration::from_secs(1);

/// Repeats `ask` while the server's refusal is temporary, or the connection drops before the answer.
pub(crate) async fn retry<T>(ask: impl AsyncFn() -> Result<T>) -> Result<T> {
    loop {
        let outcome = ask().await;
        match outcome.as_ref().err().and_then(anyhow::Error::downcast_ref) {
            Some(Error::Refused(refusal))
                if matches!(refusal.code, ErrorCode::RateLimited | ErrorCode::Unavailable) =>
            {
                let wait = refusal.retry_ms.map(|ms| Duration::from_millis(ms.into()));
                tokio::time::sleep(wait.unwrap_or(DEFAULT_WAIT)).await;
            }
            Some(Error::Interrupted) => {}
            _ => return outcome,
        }
    }
}

/// The next state of the room that `seen` is from, and no older one. Safe to cancel.
pub(crate) async fn next_state(login: &Login, seen: &State) -> Result<Arc<State>> {
    loop {
        match login.client.next().await.ok_or(Error::Closed)? {
            Event::State(state) if is_current(&state, seen) => return Ok(state),
            Event::Frame(frame) => Console { json: true }.frame(&frame)?,
            Event::Disconnected => console::warn(&t!("connection.lost")),
            Event::Reconnected(_) => console::warn(&t!("connection.back")),
            Event::RoomLost(room, why) if room == seen.room => {
                bail!(t!("connection.room_lost", room = room, why = locale::refusal(&why)));
            }
            Event::Failed(error) => return Err(error.into()),
            _ => {}
        }
    }
}

/// The first state, from `state` on, that is as wanted.
pub(crate) async fn state_when(
    login: &Login,
    mut state: Arc<State>,
    is_wanted: impl Fn(&State) -> bool,
) -> Result<Arc<State>> {
    while !is_wanted(&state) {
        state = next_state(login, &state).await?;
    }
    Ok(state)
}
