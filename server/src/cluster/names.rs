//! The names that this server's connections hold across the cluster.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;

use super::ClusterNode;
use crate::{
    coordinator::NameHold,
    players::{fold, skeleton},
    room::Names,
    store::{OnlineConnection, StoreError, postgres::PresenceRow},
};

#[derive(Default)]
pub(super) struct HeldNames {
    held: Mutex<HashMap<i64, PresenceRow>>,
    /// The tickets of released names, whose rows are yet to be deleted.
    released: Mutex<Vec<i64>>,
    are_lost: AtomicBool,
}

struct NameGuard(i64, Arc<ClusterNode>);

impl Drop for NameGuard {
    fn drop(&mut self) {
        let Self(ticket, node) = self;
        node.names.held.lock().remove(ticket);
        node.names.released.lock().push(*ticket);
        node.mirror.sync_soon();
    }
}

impl HeldNames {
    /// The rows were deleted with a lapsed lease, so the next sync writes them again.
    pub fn mark_lost(&self) {
        self.are_lost.store(true, Ordering::Relaxed);
    }

    /// Follows changes of name, which the database's rows have had already.
    pub fn rename(&self, names: &Names) {
        for row in self.held.lock().values_mut() {
            if let Some(name) = names.get(&row.online.player) {
                (row.folded, row.skeleton) = (fold(name), skeleton(name));
                row.online.name.clone_from(name);
            }
        }
    }
}

impl ClusterNode {
    pub(super) async fn hold_name(
        self: &Arc<Self>,
        online: OnlineConnection,
        is_theirs: bool,
    ) -> Result<Option<NameHold>, StoreError> {
        // The guard comes first, so that the name is released even if the database's reply is lost.
        let guard = NameGuard(rand::random(), Arc::clone(self));
        let named = |name: &str| PresenceRow {
            ticket: guard.0,
            folded: fold(name),
            skeleton: skeleton(name),
            online: OnlineConnection { name: name.to_owned(), ..online.clone() },
        };
        let Some(name) = self.store.hold_name(&named(&online.name), is_theirs).await? else {
            return Ok(None);
        };
        self.names.held.lock().insert(guard.0, named(&name));
        // Whoever had the name until a moment ago may have sat down with it, or made it an account.
        self.sync().await?;
        // The player may have been renamed meanwhile.
        let name = self.names.held.lock().get(&guard.0).map_or(name, |it| it.online.name.clone());
        Ok(Some(NameHold { name, guard: Box::new(guard) }))
    }

    /// Brings the database into line with who is connected here.
    pub(super) async fn report_presence(&self) -> Result<(), StoreError> {
        if self.names.are_lost.swap(false, Ordering::Relaxed) {
            let held: Vec<_> = self.names.held.lock().values().cloned().collect();
            self.store.restore_names(&held).await.inspect_err(|_| self.names.mark_lost())?;
        }
        let released = std::mem::take(&mut *self.names.released.lock());
        if released.is_empty() {
            return Ok(());
        }
        let departed = self.store.release_names(&released).await;
        departed.inspect_err(|_| self.names.released.lock().extend(released))
    }
}
