//! Keeping the lease, and starting over when it has lapsed.

use std::sync::{Arc, atomic::Ordering};

use super::{ClusterNode, LocalServices, POLL_INTERVAL};
use crate::store::{StoreError, postgres::ServerId};

impl ClusterNode {
    pub(super) async fn keep_lease(self: Arc<Self>, local: LocalServices) {
        let (mut events, mut was_healthy) = (self.bus.events.clone(), true);
        loop {
            let renewed = self.renew(&local).await;
            match (&renewed, was_healthy) {
                (Err(error), true) => tracing::error!(%error, "moves are refused until this mends"),
                (Ok(()), false) => tracing::info!("PostgreSQL and NATS work again"),
                _ => {}
            }
            was_healthy = renewed.is_ok();
            if !was_healthy && !self.store.has_lease() {
                // Other servers may be running these players' rooms, and their clocks.
                local.moderation.callers(|_| true).iter().for_each(|it| it.outbox.send_elsewhere());
            }
            tokio::select! {
                () = tokio::time::sleep(POLL_INTERVAL) => {}
                Ok(()) = events.changed() => {}
            }
        }
    }

    /// Ends every room's task here, and waits until its followers have been told.
    pub(super) async fn drop_rooms(&self) {
        self.store.abandon_lease();
        self.hosting.close();
        self.hosting.wait().await;
        self.hosting.reopen();
    }

    async fn renew(&self, local: &LocalServices) -> Result<(), StoreError> {
        if !self.store.has_lease() {
            self.drop_rooms().await;
        }
        // A server that nobody can reach lets its lease lapse, so that others take its rooms.
        if !self.bus.is_connected() {
            self.store.mark_unhealthy();
            self.set_live_servers(Vec::new());
            return Err(StoreError::failed("NATS cannot be reached"));
        }
        if !self.store.has_lease() {
            self.store.acquire_lease().await?;
            tracing::warn!(
                "its lease had lapsed, so it has given up its rooms and taken a new one"
            );
            self.names.mark_lost();
            self.mirror.invalidate();
        }
        let live = self.store.renew_lease(local.players.online()).await?;
        let others = live.iter().filter(|it| it.server != self.store.server());
        self.online_elsewhere.store(others.map(|it| it.online as usize).sum(), Ordering::Relaxed);
        self.set_live_servers(live.into_iter().map(|it| it.server).collect());
        Ok(())
    }

    fn set_live_servers(&self, mut servers: Vec<ServerId>) {
        servers.sort_unstable();
        if *self.servers.borrow() != servers {
            self.servers.send_replace(servers);
        }
    }
}
