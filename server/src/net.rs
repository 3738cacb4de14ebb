//! HTTP and WebSocket on one port.

mod connection;
mod heartbeat;
mod lan;
mod listener;
mod routes;
mod session;
mod web;

use std::sync::Arc;

use tokio_util::{sync::CancellationToken, task::TaskTracker};

pub(crate) use self::{lan::lan_urls, listener::accept};
use crate::{lobby::Lobby, players::Players, store::Store};

/// What every connection shares.
pub(crate) struct Services {
    pub lobby: Arc<Lobby>,
    pub players: Arc<Players>,
    pub store: Arc<dyn Store>,
    pub lan_url: Option<String>,
    /// Asks connections to say goodbye.
    pub shutdown: CancellationToken,
    pub connections: TaskTracker,
}
