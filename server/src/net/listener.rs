//! Accepting sockets, and speaking HTTP on them until they upgrade or close.

use std::{pin::pin, sync::Arc, time::Duration};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::net::{TcpListener, TcpStream};

use super::{Services, routes};

const REQUEST_DEADLINE: Duration = Duration::from_secs(10);
/// Out of file descriptors, `accept` fails at once for as long as that lasts.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

/// Never returns.
pub(crate) async fn accept(listener: TcpListener, services: &Arc<Services>) {
    let router = routes::router(Arc::clone(services));
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                services.connections.spawn(serve_http(
                    stream,
                    router.clone(),
                    Arc::clone(services),
                ));
            }
            Err(error) => {
                tracing::warn!(%error, "a connection could not be accepted");
                tokio::time::sleep(ACCEPT_BACKOFF).await;
            }
        }
    }
}

async fn serve_http(stream: TcpStream, router: Router, services: Arc<Services>) {
    // A move is one small write, which Nagle's algorithm would hold back.
    let _ = stream.set_nodelay(true);
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_DEADLINE)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
        .with_upgrades();
    if let Some(Err(error)) = services.shutdown.run_until_cancelled(pin!(connection)).await {
        tracing::debug!(%error, "an HTTP connection failed");
    }
}
