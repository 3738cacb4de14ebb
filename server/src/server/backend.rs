//! What a server stands on: a file of its own, or a cluster.

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use tokio_util::sync::DropGuard;

use crate::{
    Config, StartError,
    admin::Reach,
    config::Data,
    lobby::Neighbours,
    net::Services,
    players::Registry,
    room::GameSummary,
    store::{Store, StoreError, sqlite::SqliteStore},
    time::Uptime,
};

pub(super) struct Backend {
    pub store: Arc<dyn Store>,
    pub cluster: Option<Arc<dyn Member>>,
    pub uptime: Arc<Uptime>,
}

/// A server's part in a cluster.
#[async_trait]
pub(super) trait Member: Neighbours + Registry + Reach {
    /// Learns how things stand, and then takes part until the guard is dropped.
    async fn take_part(&self, services: &Services) -> Result<DropGuard, StoreError>;

    /// Gives this server's rooms to the others.
    async fn leave(&self);
}

impl Backend {
    pub async fn open(config: &Config) -> Result<Self, StartError> {
        match (config.data()?, &config.nats) {
            (Data::File(path), None) => Self::file(path).await,
            (Data::Postgres(url), Some(nats)) => Self::cluster(&url, nats).await,
            _ if cfg!(not(feature = "cluster")) => Err(StartError::needs_cluster()),
            _ => {
                Err(StartError::new("a cluster takes both --data postgres://… and --nats nats://…"))
            }
        }
    }

    async fn file(path: PathBuf) -> Result<Self, StartError> {
        let name = path.display().to_string();
        let opened = tokio::task::spawn_blocking(move || {
            SqliteStore::open_and_migrate(&path, GameSummary::of_journal)
        })
        .await;
        let store = (opened.map_err(StartError::new)?).map_err(|error| {
            StartError::new(format!("cannot use the data file {name}: {error}"))
        })?;
        Ok(Self { store: Arc::new(store), cluster: None, uptime: Arc::new(Uptime::new()) })
    }

    #[cfg(feature = "cluster")]
    async fn cluster(postgres: &str, nats: &str) -> Result<Self, StartError> {
        let uptime = Arc::new(Uptime::new());
        let cluster = crate::cluster::Cluster::join(postgres, nats, Arc::clone(&uptime))
            .await
            .map_err(StartError::new)?;
        Ok(Self { store: cluster.store(), cluster: Some(Arc::new(cluster)), uptime })
    }

    #[cfg(not(feature = "cluster"))]
    async fn cluster(_: &str, _: &str) -> Result<Self, StartError> {
        Err(StartError::needs_cluster())
    }
}

#[cfg(feature = "cluster")]
#[async_trait]
impl Member for crate::cluster::Cluster {
    async fn take_part(&self, services: &Services) -> Result<DropGuard, StoreError> {
        self.start(&services.lobby, &services.players, &services.moderation).await
    }

    async fn leave(&self) {
        self.hand_over().await;
    }
}
