//! What the lobby does unasked, for as long as the server runs.

use std::{sync::Arc, time::Duration};

use tokio::time::sleep;

use super::Lobby;
use crate::{room::Topic, store::Expiry, time};

/// Subscribers hear of changes at most this often, however many there are.
const UPDATE_INTERVAL: Duration = Duration::from_secs(1);
const EXPIRY_INTERVAL: Duration = Duration::from_hours(1);

/// How long the store keeps what nobody is likely to want.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lifetimes {
    pub guests: Duration,
    pub abandoned_rooms: Duration,
    pub bot_games: Duration,
    pub imports: Duration,
}

impl Lobby {
    /// Never returns.
    pub async fn keep_up(self: &Arc<Self>, lifetimes: Lifetimes, offer_bots_after: Duration) {
        tokio::join!(
            self.keep_pairing(offer_bots_after),
            self.update_subscribers(),
            self.keep_tables_laid(),
            self.relay_failures(),
            self.relay_stalls(),
            self.expire(lifetimes)
        );
    }

    async fn update_subscribers(&self) {
        let mut shown = None;
        loop {
            sleep(UPDATE_INTERVAL).await;
            let versions = self.versions();
            let subscribers = self.subscribers.lock();
            if shown.replace(versions) != shown && !subscribers.is_empty() {
                let listing = self.listing();
                subscribers
                    .values()
                    .for_each(|outbox| outbox.send_latest(Topic::Lobby, listing.clone()));
            }
        }
    }

    async fn keep_tables_laid(self: &Arc<Self>) {
        loop {
            sleep(UPDATE_INTERVAL).await;
            self.lay_tables().await;
        }
    }

    /// In rounds, so that the nearest of those who come at about the same time find each other.
    async fn keep_pairing(self: &Arc<Self>, offer_bots_after: Duration) {
        loop {
            sleep(UPDATE_INTERVAL).await;
            self.pair(offer_bots_after).await;
        }
    }

    /// Tells every room when writes begin to fail, so that all clocks stop, not only the clock
    /// of whoever found out.
    async fn relay_failures(&self) {
        let mut health = self.world.store.health();
        while health.changed().await.is_ok() {
            if !*health.borrow_and_update() {
                let rooms = self.directory.lock().handles();
                for room in rooms {
                    room.store_failing().await;
                }
            }
        }
    }

    /// Has every room show its clock again, since clients counted on through the stall.
    async fn relay_stalls(&self) {
        let mut stalls = self.world.uptime.stalls();
        while stalls.changed().await.is_ok() {
            let rooms = self.directory.lock().handles();
            for room in rooms {
                room.stalled().await;
            }
            sleep(UPDATE_INTERVAL).await;
        }
    }

    async fn expire(&self, lifetimes: Lifetimes) {
        let shortest = lifetimes
            .guests
            .min(lifetimes.abandoned_rooms)
            .min(lifetimes.bot_games)
            .min(lifetimes.imports);
        loop {
            let before = |age: Duration| {
                time::unix_ms().saturating_sub(age.as_millis().try_into().unwrap_or(u64::MAX))
            };
            let expiry = Expiry {
                abandoned_before: before(lifetimes.abandoned_rooms),
                bots_only_before: before(lifetimes.bot_games),
                imported_before: before(lifetimes.imports),
                guests_before: before(lifetimes.guests),
                in_use: self.players.in_use(),
            };
            match self.world.store.expire(expiry).await {
                Ok(0) => {}
                Ok(records) => tracing::info!(records, "expired"),
                Err(error) => tracing::warn!(%error, "old records could not be deleted"),
            }
            sleep(shortest.clamp(UPDATE_INTERVAL, EXPIRY_INTERVAL)).await;
        }
    }
}
