//! HTTP and WebSocket on one port.

mod connection;
mod heartbeat;
mod listener;
mod routes;
mod session;

use std::sync::Arc;

use tokio_util::{sync::CancellationToken, task::TaskTracker};

pub(crate) use self::listener::accept;
use crate::{lobby::Lobby, players::Players, store::Store};

/// What every connection shares.
pub(crate) struct Services {
    pub lobby: Arc<Lobby>,
    pub players: Arc<Players>,
    pub store: Arc<dyn Store>,
    /// Asks connections to say goodbye.
    pub shutdown: CancellationToken,
    pub connections: TaskTracker,
}
