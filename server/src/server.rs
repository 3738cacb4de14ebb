//! The server's life: bind, run, shut down.

mod backend;
mod host_listeners;
#[cfg(test)]
mod tests;

use std::{fmt, io, net::SocketAddr, sync::Arc, time::Duration};

use tokio::net::{TcpListener, TcpSocket};
use tokio_util::{
    sync::{CancellationToken, DropGuard},
    task::{AbortOnDropHandle, TaskTracker},
};

use self::{
    backend::{Backend, Member},
    host_listeners::HostListeners,
};
use crate::{
    Config, StartError,
    admin::Reach,
    archive::Archive,
    config::Data,
    lobby::{Lifetimes, Lobby},
    metrics::Metrics,
    moderation::Moderation,
    net::{self, Gate, Limiter, Services, Tls},
    players::Players,
    room::Surroundings,
    workers::Workers,
};

/// After a restart everybody reconnects at once. The kernel may allow less.
const BACKLOG: u32 = 4096;
/// Left alone, the kernel would queue megabytes of stale states for a peer that does not read.
const SEND_BUFFER: u32 = 128 * 1024;
const HANDOVER_DEADLINE: Duration = Duration::from_secs(2);
const GOODBYES_DEADLINE: Duration = Duration::from_secs(2);
const CLOSING_DEADLINE: Duration = Duration::from_secs(2);

/// A server that has its port and its games, and is ready to [`run`](Self::run).
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    services: Arc<Services>,
    lifetimes: Lifetimes,
    offer_bots_after: Duration,
    for_host: HostListeners,
    cluster: Option<(Arc<dyn Member>, DropGuard)>,
}

impl Server {
    /// Takes the port, opens the data file, and brings back every unfinished game.
    ///
    /// # Errors
    ///
    /// If the port, the file or the certificate cannot be had, or a standing table is set up wrongly.
    pub async fn bind(config: Config) -> Result<Self, StartError> {
        // The port comes first: a second server started by mistake should hear about that.
        let listener = listen(config.address(), "--listen")?;
        let tls = Tls::load(&config.access).map_err(StartError::new)?.map(Arc::new);
        let backend = Backend::open(&config).await?;
        // Only the holder of the data file's lock may take the socket beside it.
        let for_host = HostListeners::open(&config)?;
        if let Data::File(path) = config.data()? {
            tracing::info!(path = path.to_string_lossy().as_ref(), "opened the data file");
        }
        Ok(Self { for_host, ..Self::assemble(&config, listener, tls, backend).await? })
    }

    async fn assemble(
        config: &Config,
        listener: TcpListener,
        tls: Option<Arc<Tls>>,
        Backend { store, cluster, uptime }: Backend,
    ) -> Result<Self, StartError> {
        let address = listener.local_addr().map_err(StartError::new)?;
        let lan_urls = || net::lan_urls(net::scheme(tls.is_some()), address);
        let metrics = Arc::new(Metrics::new().with_damage(store.damage().counts()));
        let unreadable = |error| {
            StartError::new(match cluster {
                Some(_) => format!("the database cannot be read: {error}"),
                None => format!("the data file cannot be read ({error}); restore it from a backup"),
            })
        };
        let moderation = Moderation::load(Arc::clone(&store), !config.administration.no_chat)
            .await
            .map_err(unreadable)?;
        let workers = Workers::start(config.bot_threads()).map(Arc::new).map_err(|error| {
            StartError::new(format!("cannot start its threads ({error}); lower --bot-threads"))
        })?;
        let registry = cluster.clone().map(|cluster| cluster as _);
        let players = Players::load(Arc::clone(&store), Arc::clone(&workers), registry)
            .await
            .map_err(unreadable)?;
        let world = Surroundings {
            store: Arc::clone(&store),
            workers: Arc::clone(&workers),
            metrics: Arc::clone(&metrics),
            uptime: Arc::clone(&uptime),
            bot_delay: config.bot_delay,
            bot_time: config.bot_time(),
            patience: config.patience(),
        };
        let lobby = Lobby::new(
            Arc::new(world),
            Arc::clone(&players),
            cluster.clone().map(|cluster| cluster as _),
            config.standing_tables()?,
            config.limits.max_rooms,
        );
        let archive = Archive {
            store: Arc::clone(&store),
            players: Arc::clone(&players),
            workers: Arc::clone(&workers),
        };
        let services = Services {
            archive,
            uptime,
            lobby,
            players,
            store,
            analysis: crate::analysis::Analysis::new(Arc::clone(&workers), config.bot_time()),
            workers,
            moderation,
            metrics,
            lan_url: config.lan.then(|| lan_urls().into_iter().next()).flatten(),
            gate: Gate::new(config.access.clone()),
            limiter: Limiter::new(config.limits.clone()),
            tls,
            shutdown: CancellationToken::new(),
            connections: TaskTracker::new(),
        };
        let taking_part = match &cluster {
            Some(cluster) => Some(cluster.take_part(&services).await.map_err(unreadable)?),
            None => None,
        };
        services.lobby.recover().await.map_err(unreadable)?;
        Ok(Self {
            cluster: cluster.zip(taking_part),
            listener,
            address,
            services: Arc::new(services),
            lifetimes: config.lifetimes(),
            offer_bots_after: config.offer_bots_after,
            for_host: HostListeners::default(),
        })
    }

    /// The address that the server listens on, with the real port if 0 was asked for.
    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    pub(crate) fn tls(&self) -> Option<Arc<Tls>> {
        self.services.tls.clone()
    }

    /// Serves until `shutdown` completes, then says goodbye to every client and closes the data
    /// file. That takes at most four seconds, and in a cluster two more to hand the rooms over.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let Self { listener, services, lifetimes, offer_bots_after, for_host, cluster, .. } = self;
        let reach: Arc<dyn Reach> = match &cluster {
            Some((cluster, _)) => Arc::clone(cluster) as _,
            None => Arc::clone(&services.moderation) as _,
        };
        // A task of its own, so that it is held up by whatever holds up the sockets' tasks.
        let uptime = Arc::clone(&services.uptime);
        let _ticking =
            AbortOnDropHandle::new(tokio::spawn(async move { uptime.keep_ticking().await }));
        tokio::select! {
            () = shutdown => tracing::info!("shutting down"),
            () = net::accept(listener, &services) => {}
            () = services.lobby.keep_up(lifetimes, offer_bots_after) => {}
            () = for_host.serve(&services, reach) => {}
        }
        if let Some((cluster, _taking_part)) = cluster {
            let _ = tokio::time::timeout(HANDOVER_DEADLINE, cluster.leave()).await;
        }
        services.shutdown.cancel();
        services.connections.close();
        // Past either deadline nothing is lost: whatever anybody has seen is already on disk.
        let goodbyes = async {
            services.connections.wait().await;
            services.lobby.close().await;
        };
        let _ = tokio::time::timeout(GOODBYES_DEADLINE, goodbyes).await;
        let _ = tokio::time::timeout(CLOSING_DEADLINE, services.store.close()).await;
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("address", &self.address).finish_non_exhaustive()
    }
}

fn listen(address: SocketAddr, flag: &str) -> Result<TcpListener, StartError> {
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // Lets a restart take the port at once. On Windows it would let two servers share it.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.set_send_buffer_size(SEND_BUFFER)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    bind().map_err(|error: io::Error| {
        let (cause, cure) = match error.kind() {
            io::ErrorKind::AddrInUse => {
                ("the port is in use".to_owned(), "stop what is using it, or pick another")
            }
            io::ErrorKind::AddrNotAvailable => {
                ("this machine has no such address".to_owned(), "pick another")
            }
            io::ErrorKind::PermissionDenied => {
                ("permission denied".to_owned(), "pick a port above 1023")
            }
            _ => (error.to_string(), "pick another address"),
        };
        StartError::new(format!("cannot listen on {address}: {cause}; {cure} with {flag}"))
    })
}
