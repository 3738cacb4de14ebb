//! A real server in this process.

use std::{net::SocketAddr, time::Duration};

use parlor_cli::{Client, Options};
use parlor_server::{Config, Server};
use tempfile::TempDir;
use tokio::{sync::oneshot, task::JoinHandle};

use super::{Proxy, with_timeout};

pub struct TestServer {
    pub addr: SocketAddr,
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl TestServer {
    pub async fn start() -> Self {
        Self::with(|_| {}).await
    }

    pub async fn with(adjust: impl FnOnce(&mut Config)) -> Self {
        Self::launch(Config::default(), adjust).await
    }

    pub async fn with_flags(flags: impl IntoIterator<Item = &str>) -> Self {
        Self::launch(Config::from_flags(flags).unwrap(), |_| {}).await
    }

    async fn launch(mut config: Config, adjust: impl FnOnce(&mut Config)) -> Self {
        config.data = Some(":memory:".into());
        config.bot_delay = Duration::ZERO;
        config.listen = "127.0.0.1:0".parse().unwrap();
        adjust(&mut config);
        Self::serving(config).await
    }

    pub async fn serving(config: Config) -> Self {
        let server = Server::bind(config).await.unwrap();
        let addr = server.local_addr();
        let (stop, stopped) = oneshot::channel();
        let task = tokio::spawn(async {
            let _ = server.run(async { stopped.await.unwrap_or_default() }).await;
        });
        Self { addr, stop, task }
    }

    pub async fn client(&self, name: &str) -> Client {
        self.connect(Options::named(name)).await
    }

    pub async fn guest(&self) -> Client {
        self.connect(Options::default()).await
    }

    async fn connect(&self, options: Options) -> Client {
        let address = self.addr.to_string().parse().unwrap();
        with_timeout(Client::connect(&address, options)).await.unwrap()
    }

    pub async fn shut_down(self) {
        drop(self.stop);
        with_timeout(self.task).await.unwrap();
    }
}

/// A server with a data file, behind a proxy that keeps its address across restarts.
pub struct RestartingServer {
    pub proxy: Proxy,
    server: TestServer,
    folder: TempDir,
}

impl RestartingServer {
    pub async fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let server = Self::open(&folder).await;
        Self { proxy: Proxy::to(server.addr).await, server, folder }
    }

    pub async fn restart(self) -> Self {
        self.restart_after(async {}).await
    }

    /// Stays down until `meanwhile` is done.
    pub async fn restart_after(self, meanwhile: impl Future<Output = ()>) -> Self {
        self.server.shut_down().await;
        meanwhile.await;
        let server = Self::open(&self.folder).await;
        self.proxy.redirect_to(server.addr);
        Self { server, ..self }
    }

    async fn open(folder: &TempDir) -> TestServer {
        let file = folder.path().join("parlor.db");
        TestServer::with(|config| config.data = Some(file)).await
    }
}
