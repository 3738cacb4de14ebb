//! HTTP and WebSocket on one port.

mod api;
mod connection;
mod gate;
mod handlers;
mod heartbeat;
mod import;
mod lan;
mod limiter;
mod listener;
mod pipeline;
mod refusal;
mod routes;
mod session;
mod tls;
mod web;

use std::sync::Arc;

use tokio_util::{sync::CancellationToken, task::TaskTracker};

pub(crate) use self::{
    gate::Gate,
    lan::lan_urls,
    limiter::{Limiter, Visitor},
    listener::accept,
    tls::{Tls, scheme},
};
use crate::{
    analysis::Analysis, archive::Archive, lobby::Lobby, metrics::Metrics, moderation::Moderation,
    players::Players, store::Store, time::Uptime, workers::Workers,
};

/// What every connection shares.
pub(crate) struct Services {
    pub lobby: Arc<Lobby>,
    pub players: Arc<Players>,
    pub store: Arc<dyn Store>,
    pub archive: Archive,
    pub uptime: Arc<Uptime>,
    pub workers: Arc<Workers>,
    pub analysis: Analysis,
    pub gate: Gate,
    pub limiter: Limiter,
    pub tls: Option<Arc<Tls>>,
    pub moderation: Arc<Moderation>,
    pub metrics: Arc<Metrics>,
    pub lan_url: Option<String>,
    /// Asks connections to say goodbye.
    pub shutdown: CancellationToken,
    pub connections: TaskTracker,
}
