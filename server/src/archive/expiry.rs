//! Deleting what nobody is likely to want.

use std::time::Duration;

use tokio::time::sleep;

use super::Archive;
use crate::{store::Expiry, time};

const MIN_INTERVAL: Duration = Duration::from_secs(1);
const MAX_INTERVAL: Duration = Duration::from_hours(1);

/// How long the store keeps what nobody is likely to want.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lifetimes {
    pub guests: Duration,
    pub abandoned_rooms: Duration,
    pub bot_games: Duration,
    pub imports: Duration,
}

impl Archive {
    /// Never returns.
    pub async fn keep_expiring(&self, lifetimes: Lifetimes) {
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
                in_use: self.players.present_ids(),
            };
            match self.store.expire(expiry).await {
                Ok(0) => {}
                Ok(records) => tracing::info!(records, "expired"),
                Err(error) => tracing::warn!(%error, "old records could not be deleted"),
            }
            sleep(shortest.clamp(MIN_INTERVAL, MAX_INTERVAL)).await;
        }
    }
}
