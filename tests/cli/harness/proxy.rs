//! A TCP proxy that fails on request. A fault affects only the connections that are open at the time.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use parlor_cli::{Client, Options};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{ReadHalf, WriteHalf},
    },
    sync::{Notify, watch},
};

use super::with_timeout;

pub struct Proxy {
    pub addr: SocketAddr,
    shared: Arc<Shared>,
}

struct Shared {
    target: Mutex<SocketAddr>,
    connections: Mutex<Vec<watch::Sender<Fault>>>,
    dropped: Notify,
}

#[derive(Clone, Copy, Default)]
struct Fault {
    drops_requests: bool,
    drops_answers: bool,
    cut: bool,
}

impl Proxy {
    pub async fn to(target: SocketAddr) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let shared = Arc::new(Shared {
            target: Mutex::new(target),
            connections: Mutex::default(),
            dropped: Notify::new(),
        });
        let proxy = Self { addr: listener.local_addr().unwrap(), shared: shared.clone() };
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, shared.clone()));
            }
        });
        proxy
    }

    pub async fn client(&self, options: Options) -> Client {
        with_timeout(Client::connect(&self.addr.to_string().parse().unwrap(), options))
            .await
            .unwrap()
    }

    pub fn redirect_to(&self, target: SocketAddr) {
        *self.shared.target.lock().unwrap() = target;
    }

    pub fn drop_requests(&self) {
        self.inject(|fault| fault.drops_requests = true);
    }

    pub fn drop_answers(&self) {
        self.inject(|fault| fault.drops_answers = true);
    }

    pub fn cut(&self) {
        self.inject(|fault| fault.cut = true);
    }

    /// Waits until something has been dropped.
    pub async fn dropped(&self) {
        with_timeout(self.shared.dropped.notified()).await;
    }

    fn inject(&self, change: fn(&mut Fault)) {
        self.shared.connections.lock().unwrap().iter().for_each(|link| link.send_modify(change));
    }
}

async fn relay(mut client: TcpStream, shared: Arc<Shared>) {
    let (link, fault) = watch::channel(Fault::default());
    let mut cut = link.subscribe();
    shared.connections.lock().unwrap().push(link);
    let target = *shared.target.lock().unwrap();
    let Ok(mut server) = TcpStream::connect(target).await else { return };
    let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
    tokio::select! {
        () = pump(from_client, to_server, || fault.borrow().drops_requests, &shared) => {}
        () = pump(from_server, to_client, || fault.borrow().drops_answers, &shared) => {}
        _ = cut.wait_for(|fault| fault.cut) => {}
    }
}

async fn pump(
    mut from: ReadHalf<'_>,
    mut to: WriteHalf<'_>,
    drops: impl Fn() -> bool,
    shared: &Shared,
) {
    let mut buffer = [0; 4096];
    while let Ok(count @ 1..) = from.read(&mut buffer).await {
        if drops() {
            shared.dropped.notify_one();
        } else if to.write_all(&buffer[..count]).await.is_err() {
            return;
        }
    }
    if drops() {
        // The socket's end is lost like everything else, which leaves the other side half open.
        std::future::pending().await
    }
}
