//! A real server in this process.

use std::{net::SocketAddr, time::Duration};

use parlor_cli::{Client, Options};
use parlor_server::{Config, Server};
use tokio::{sync::oneshot, task::JoinHandle};

use super::with_timeout;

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
