//! Keeping the lease, and starting over when it has lapsed.

use std::sync::{Arc, atomic::Ordering};

use super::{Home, Node, PULSE};
use crate::store::{StoreError, postgres::ServerId};

impl Node {
    pub(super) async fn keep_lease(self: Arc<Self>, home: Home) {
        let (mut events, mut was_well) = (self.bus.events.clone(), true);
        loop {
            let renewed = self.renew(&home).await;
            match (&renewed, was_well) {
                (Err(error), true) => tracing::error!(%error, "moves are refused until this mends"),
                (Ok(()), false) => tracing::info!("PostgreSQL and NATS work again"),
                _ => {}
            }
            was_well = renewed.is_ok();
            if !was_well && !self.store.is_leased() {
                // The others may be playing on, with these players' clocks running.
                home.moderation.callers(|_| true).iter().for_each(|it| it.outbox.send_elsewhere());
            }
            tokio::select! {
                () = tokio::time::sleep(PULSE) => {}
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

    async fn renew(&self, home: &Home) -> Result<(), StoreError> {
        if !self.store.is_leased() {
            self.drop_rooms().await;
        }
        // A server that nobody can reach lets its lease lapse, so that others take its rooms.
        if !self.bus.is_connected() {
            self.store.suspend();
            self.know(Vec::new());
            return Err(StoreError::failed("NATS cannot be reached"));
        }
        if !self.store.is_leased() {
            self.store.enrol().await?;
            tracing::warn!(
                "its lease had lapsed, so it has given up its rooms and taken a new one"
            );
            self.holds.were_lost();
            self.mirror.start_over();
        }
        let fellows = self.store.renew(home.players.online()).await?;
        let others = fellows.iter().filter(|it| it.server != self.store.server());
        self.online_elsewhere.store(others.map(|it| it.online as usize).sum(), Ordering::Relaxed);
        self.know(fellows.into_iter().map(|it| it.server).collect());
        Ok(())
    }

    fn know(&self, mut servers: Vec<ServerId>) {
        servers.sort_unstable();
        if *self.servers.borrow() != servers {
            self.servers.send_replace(servers);
        }
    }
}
