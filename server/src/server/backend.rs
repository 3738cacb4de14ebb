//! A server's store and coordinator: a SQLite file and no other servers, or a cluster.

use std::{path::PathBuf, sync::Arc};

#[cfg(feature = "cluster")]
use crate::cluster::Cluster;
use crate::{
    Config, StartError,
    config::Data,
    coordinator::{Coordinator, SingleServer},
    room::GameSummary,
    store::{Store, sqlite::SqliteStore},
    time::Uptime,
};

pub(super) struct Backend {
    pub store: Arc<dyn Store>,
    pub coordinator: Arc<dyn Coordinator>,
    pub uptime: Arc<Uptime>,
    /// The coordinator again, which has to be started once the rest of the server exists.
    #[cfg(feature = "cluster")]
    pub cluster: Option<Arc<Cluster>>,
}

impl Backend {
    pub async fn open(config: &Config) -> Result<Self, StartError> {
        match (config.data()?, &config.nats) {
            (Data::File(path), None) => Self::file(path).await,
            #[cfg(feature = "cluster")]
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
        Ok(Self::single(Arc::new(store)))
    }

    pub fn single(store: Arc<dyn Store>) -> Self {
        Self {
            store,
            coordinator: Arc::new(SingleServer),
            uptime: Arc::new(Uptime::new()),
            #[cfg(feature = "cluster")]
            cluster: None,
        }
    }

    #[cfg(feature = "cluster")]
    async fn cluster(postgres: &str, nats: &str) -> Result<Self, StartError> {
        let uptime = Arc::new(Uptime::new());
        let cluster =
            Cluster::join(postgres, nats, Arc::clone(&uptime)).await.map_err(StartError::new)?;
        let cluster = Arc::new(cluster);
        Ok(Self {
            store: cluster.store(),
            coordinator: Arc::clone(&cluster) as _,
            cluster: Some(cluster),
            uptime,
        })
    }
}
