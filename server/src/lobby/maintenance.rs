//! The lobby's background loops.

use std::{sync::Arc, time::Duration};

use tokio::time::sleep;

use super::Lobby;
use crate::room::Input;

/// Subscribers hear of changes at most this often, however many there are.
const UPDATE_INTERVAL: Duration = Duration::from_secs(1);

impl Lobby {
    /// Never returns.
    pub async fn maintain(self: &Arc<Self>) {
        tokio::join!(
            self.update_subscribers(),
            self.keep_who_current(),
            self.keep_tables_filled(),
            self.keep_waking_rooms(),
            self.keep_calendar(),
            self.relay_failures(),
            self.relay_stalls()
        );
    }

    async fn update_subscribers(&self) {
        let mut shown = None;
        loop {
            sleep(UPDATE_INTERVAL).await;
            if shown.replace(self.versions()) != shown {
                self.subscribers.publish(|| self.listing());
            }
        }
    }

    async fn keep_who_current(self: &Arc<Self>) {
        loop {
            sleep(UPDATE_INTERVAL).await;
            self.update_who_subscribers().await;
        }
    }

    async fn keep_tables_filled(self: &Arc<Self>) {
        loop {
            sleep(UPDATE_INTERVAL).await;
            self.refill_tables().await;
        }
    }

    /// Tells every room when writes begin to fail, so that all clocks stop, not only the clock
    /// of whoever found out.
    async fn relay_failures(&self) {
        let mut health = self.store.health();
        while health.changed().await.is_ok() {
            if !*health.borrow_and_update() {
                self.tell_every_room(|| Input::StoreFailing).await;
            }
        }
    }

    /// Has every room show its clock again, since clients counted on through the stall.
    async fn relay_stalls(&self) {
        let mut stalls = self.context.driver.uptime.stalls();
        while stalls.changed().await.is_ok() {
            self.tell_every_room(|| Input::Stalled).await;
            sleep(UPDATE_INTERVAL).await;
        }
    }
}
