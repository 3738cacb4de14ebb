//! The names that this server's connections hold across the cluster.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;

use super::Node;
use crate::{
    coordinator::NameHold,
    players::{fold, skeleton},
    store::{Online, StoreError, postgres::Presence},
};

#[derive(Default)]
pub(super) struct Holds {
    held: Mutex<HashMap<i64, Presence>>,
    /// Tickets that the database may still have.
    released: Mutex<Vec<i64>>,
    are_lost: AtomicBool,
}

struct Ticket(i64, Arc<Node>);

impl Drop for Ticket {
    fn drop(&mut self) {
        let Self(ticket, node) = self;
        node.holds.held.lock().remove(ticket);
        node.holds.released.lock().push(*ticket);
        node.mirror.hurry();
    }
}

impl Holds {
    /// They went with a lease.
    pub fn were_lost(&self) {
        self.are_lost.store(true, Ordering::Relaxed);
    }
}

impl Node {
    pub(super) async fn hold_name(
        self: &Arc<Self>,
        online: Online,
        is_theirs: bool,
    ) -> Result<Option<NameHold>, StoreError> {
        // Made first, so that a hold whose answer is lost is let go too.
        let ticket = Ticket(rand::random(), Arc::clone(self));
        let named = |name: &str| Presence {
            ticket: ticket.0,
            folded: fold(name),
            skeleton: skeleton(name),
            online: Online { name: name.to_owned(), ..online.clone() },
        };
        let Some(name) = self.store.arrive(&named(&online.name), is_theirs).await? else {
            return Ok(None);
        };
        self.holds.held.lock().insert(ticket.0, named(&name));
        // Whoever had the name until a moment ago may have sat down with it, or made it an account.
        self.sync().await?;
        Ok(Some(NameHold { name, guard: Box::new(ticket) }))
    }

    /// Brings the database into line with who is connected here.
    pub(super) async fn report_presence(&self) -> Result<(), StoreError> {
        if self.holds.are_lost.swap(false, Ordering::Relaxed) {
            let held: Vec<_> = self.holds.held.lock().values().cloned().collect();
            self.store.restore(&held).await.inspect_err(|_| self.holds.were_lost())?;
        }
        let released = std::mem::take(&mut *self.holds.released.lock());
        if released.is_empty() {
            return Ok(());
        }
        let departed = self.store.depart(&released).await;
        departed.inspect_err(|_| self.holds.released.lock().extend(released))
    }
}
