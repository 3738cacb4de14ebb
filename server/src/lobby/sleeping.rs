//! Waking the rooms that are due, and keeping the calendar that says when they are.

use std::{sync::Arc, time::Duration};

use futures::{StreamExt, stream};
use tokio::time::sleep;

use super::Lobby;
use crate::time::{self, HEARTBEAT_INTERVAL};

const WAKE_INTERVAL: Duration = Duration::from_secs(1);
/// The most rooms that are woken in one interval, which bounds the memory that a crowd of
/// deadlines takes.
const WAKE_BATCH: usize = 500;
/// Few, so that a player who is waiting for a room to load finds a short queue.
const WOKEN_AT_ONCE: usize = 8;
/// A room that was woken and has written nothing, as after a crash, is woken again.
const WAKE_AGAIN_AFTER: Duration = Duration::from_secs(10);

impl Lobby {
    /// Once a room is in memory, its own alarms and effects do the rest.
    pub(super) async fn keep_waking_rooms(self: &Arc<Self>) {
        loop {
            let today = self.context.driver.calendar.today();
            let again = today.after(WAKE_AGAIN_AFTER);
            let due = self.store.sleeping_store().take_due(today.ms, again.ms, WAKE_BATCH).await;
            let wake = |code| async move { drop(self.find_code(code).await) };
            stream::iter(due.unwrap_or_default()).for_each_concurrent(WOKEN_AT_ONCE, wake).await;
            sleep(WAKE_INTERVAL).await;
        }
    }

    /// While no heartbeat can be stored, the calendar stands still.
    pub(super) async fn keep_calendar(&self) {
        loop {
            let now = time::unix_ms().cast_signed();
            if let Ok(heartbeat) = self.store.sleeping_store().add_heartbeat(now).await {
                self.context.driver.calendar.set(heartbeat);
            }
            sleep(HEARTBEAT_INTERVAL).await;
        }
    }
}
