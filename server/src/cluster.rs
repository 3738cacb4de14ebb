//! Several servers as one. PostgreSQL says who owns each room, and NATS carries what passes between
//! a room and the servers where its followers are connected.
//!
//! ```text
//! connection → relay → NATS → gateway → room
//! ```
//!
//! A connection takes the [`relay`] for the room, and the room takes the [`gateway`] for its
//! connections. That is so even on the owner's own server, so a room can move under its followers.

mod adoption;
mod bus;
mod gateway;
mod membership;
mod mirror;
mod names;
mod pairing;
mod relay;
#[cfg(test)]
mod tests;
mod wire;

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use async_trait::async_trait;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use parlor_protocol::{Error, PlayerId, RoomCode};
use tokio::{
    sync::{mpsc, watch},
    task::AbortHandle,
};
use tokio_util::{
    sync::{CancellationToken, DropGuard},
    task::TaskTracker,
};

use self::{
    adoption::Adoption, bus::Bus, mirror::Mirror, names::Holds, pairing::Pairing, wire::Up,
};
use crate::{
    admin::Reach,
    lobby::{Lobby, Neighbours},
    moderation::Moderation,
    players::{Hold, Players, Registry, skeleton},
    room::{GameSummary, RoomHandle, Summary},
    store::{
        Online, Store, StoreError,
        postgres::{Notice, PostgresStore, ServerId},
    },
    time::Uptime,
};

/// How often a server renews its lease, reads the notices, and looks for rooms with no owner.
const PULSE: Duration = Duration::from_millis(500);

/// One server's part in the cluster.
pub(crate) struct Cluster(Arc<Node>);

struct Node {
    store: Arc<PostgresStore>,
    bus: Bus,
    uptime: Arc<Uptime>,
    /// The servers that can be reached, in order; none while NATS cannot be.
    servers: watch::Sender<Vec<ServerId>>,
    online_elsewhere: AtomicUsize,
    /// The rooms that run here.
    gateways: Mutex<HashMap<RoomCode, mpsc::Sender<Up>>>,
    hosting: TaskTracker,
    /// The rooms that are followed here.
    relays: Mutex<HashMap<RoomCode, RoomHandle>>,
    adoption: Adoption,
    mirror: Mirror,
    holds: Holds,
    pairing: Pairing,
    /// Ends every task.
    stopped: CancellationToken,
    /// Ends those that take on rooms and keep the lease.
    leaving: CancellationToken,
}

/// The rest of this server.
#[derive(Clone)]
struct Home {
    lobby: Arc<Lobby>,
    players: Arc<Players>,
    moderation: Arc<Moderation>,
}

impl Cluster {
    /// The error is a line for the host, with no password in it.
    pub async fn join(postgres: &str, nats: &str, uptime: Arc<Uptime>) -> Result<Self, String> {
        let connection = bus::connect(nats)
            .await
            .map_err(|why| format!("cannot use NATS: {why}; check --nats"))?;
        let store = PostgresStore::open(postgres, wire::VERSION, GameSummary::of_journal)
            .await
            .map_err(|why| format!("cannot use PostgreSQL: {why}; check --data"))?;
        let stopped = CancellationToken::new();
        Ok(Self(Arc::new(Node {
            bus: Bus::new(connection, store.cluster(), store.server()),
            store: Arc::new(store),
            uptime,
            servers: watch::Sender::default(),
            online_elsewhere: AtomicUsize::new(0),
            gateways: Mutex::default(),
            hosting: TaskTracker::new(),
            relays: Mutex::default(),
            adoption: Adoption::default(),
            mirror: Mirror::default(),
            holds: Holds::default(),
            pairing: Pairing::default(),
            leaving: stopped.child_token(),
            stopped,
        })))
    }

    pub fn store(&self) -> Arc<dyn Store> {
        Arc::clone(&self.0.store) as _
    }

    pub async fn start(
        &self,
        lobby: &Arc<Lobby>,
        players: &Arc<Players>,
        moderation: &Arc<Moderation>,
    ) -> Result<DropGuard, StoreError> {
        let (node, guard) = (&self.0, self.0.stopped.clone().drop_guard());
        let home = Home {
            lobby: Arc::clone(lobby),
            players: Arc::clone(players),
            moderation: Arc::clone(moderation),
        };
        let inbox = node.bus.inbox().await.map_err(StoreError::failed)?;
        spawn(&node.stopped, Arc::clone(node).dispatch(inbox));
        spawn(&node.leaving, Arc::clone(node).keep_lease(home.clone()));
        spawn(&node.stopped, Arc::clone(node).keep_mirror(home.clone()));
        node.catch_up().await?;
        spawn(&node.leaving, Arc::clone(node).adopt(home));
        tracing::info!(
            cluster = node.store.cluster(),
            server = node.store.server(),
            "joined the cluster"
        );
        Ok(guard)
    }

    /// Stops this server's rooms between two requests, and frees them for the others to take.
    pub async fn hand_over(&self) {
        self.0.leaving.cancel();
        self.0.drop_rooms().await;
        match self.0.store.resign().await {
            Ok(()) => tracing::info!("handed its rooms over"),
            Err(error) => tracing::warn!(%error, "its rooms will be adopted when its lease lapses"),
        }
        self.0.bus.flush().await;
    }
}

#[async_trait]
impl Neighbours for Cluster {
    fn host(&self, room: RoomHandle, task: AbortHandle) {
        self.0.open_gateway(room, task);
    }

    async fn reach(&self, room: RoomCode) -> Result<Option<RoomHandle>, Error> {
        self.0.relay_to(room).await
    }

    fn announce(&self, summary: &Summary) {
        self.0.mirror.announce(summary);
    }

    async fn catch_up(&self) {
        // What is known already is better than no answer.
        let _ = self.0.catch_up().await;
    }

    async fn in_turn(&self, work: BoxFuture<'_, ()>) {
        let informed = async {
            if self.0.catch_up().await.is_ok() {
                work.await;
            }
        };
        let _ = self.0.store.while_laying_tables(informed).await;
    }

    async fn pair(&self, lobby: &Arc<Lobby>, patience: Duration) {
        if let Err(error) = self.0.pair(lobby, patience).await {
            tracing::debug!(%error, "a round of quick match failed");
        }
    }

    fn online(&self) -> usize {
        self.0.online_elsewhere.load(Ordering::Relaxed)
    }
}

#[async_trait]
impl Registry for Cluster {
    async fn hold(
        &self,
        player: &PlayerId,
        name: &str,
        is_theirs: bool,
        from: IpAddr,
    ) -> Result<Option<Hold>, StoreError> {
        let online =
            Online { player: player.clone(), name: name.to_owned(), address: from.to_canonical() };
        self.0.hold_name(online, is_theirs).await
    }

    async fn look_alikes(&self, name: &str) -> Result<Vec<String>, StoreError> {
        self.0.store.names_with_skeleton(&skeleton(name)).await
    }

    async fn settle(&self) -> Result<(), StoreError> {
        self.0.catch_up().await
    }
}

#[async_trait]
impl Reach for Cluster {
    async fn online(&self) -> Result<Vec<Online>, StoreError> {
        self.0.store.online().await
    }

    async fn disconnect(&self, player: &PlayerId) -> Result<(), StoreError> {
        self.0.store.post(&Notice::Kick(player.clone())).await?;
        self.0.catch_up().await
    }

    async fn switch_chat(&self, on: bool) -> Result<(), StoreError> {
        self.0.store.post(&Notice::Chat(on)).await?;
        self.0.catch_up().await
    }
}

fn spawn(until: &CancellationToken, task: impl Future<Output = ()> + Send + 'static) {
    tokio::spawn(until.clone().run_until_cancelled_owned(task));
}
