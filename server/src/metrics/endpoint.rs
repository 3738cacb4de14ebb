//! `/metrics`, on a listener of its own, so that opening the game's port never opens this.

use std::{future::ready, time::Duration};

use axum::{Router, http::header::CONTENT_TYPE, routing::get};
use hyper::server::conn::http1;
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use tokio::{net::TcpListener, task::JoinSet, time::timeout};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// Any more wait in the kernel's backlog.
const MAX_CONNECTIONS: usize = 16;
const MAX_REQUEST: usize = 16 * 1024;
/// For a connection's one request and its answer.
const DEADLINE: Duration = Duration::from_secs(5);
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

/// Never returns.
pub(crate) async fn serve(
    listener: TcpListener,
    report: impl Fn() -> String + Clone + Send + Sync + 'static,
) {
    let page = move || ready(([(CONTENT_TYPE, OPEN_METRICS)], report()));
    let router = Router::new().route("/metrics", get(page));
    let mut connections = JoinSet::new();
    loop {
        if connections.len() == MAX_CONNECTIONS {
            connections.join_next().await;
        }
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_BACKOFF).await;
            continue;
        };
        let connection = http1::Builder::new()
            .keep_alive(false)
            .max_buf_size(MAX_REQUEST)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        connections.spawn(timeout(DEADLINE, connection));
    }
}
