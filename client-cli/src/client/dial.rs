//! From an address to an open WebSocket, or to the reason why there is none.

use std::{
    io,
    sync::{Arc, OnceLock},
    time::Duration,
};

use parlor_protocol::{ErrorCode, Text};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    time::timeout,
};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{
        self,
        handshake::client::Response,
        http::{StatusCode, header},
        protocol::WebSocketConfig,
    },
};
use tokio_util::io::InspectReader;

use crate::{Address, Error, Roots, TlsFault, tls};

/// For each of dialling, the handshakes and signing in.
pub(super) const STEP_TIMEOUT: Duration = Duration::from_secs(10);
/// The default of 128 KiB is cleared before every read, and paid for by each connection.
const READ_BUFFER_BYTES: usize = 2 * 1024;
const MAX_MESSAGE_BYTES: usize = 1024 * 1024;
/// The first byte of what a TLS server answers to plain HTTP.
const TLS_ALERT: u8 = 21;

pub(super) trait Transport: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Transport for T {}

pub(super) type Socket = WebSocketStream<Box<dyn Transport>>;

pub(super) async fn transport(
    address: &Address,
    roots: Option<&Roots>,
) -> Result<Box<dyn Transport>, Error> {
    let stream = timeout(STEP_TIMEOUT, TcpStream::connect(address.host_and_port()))
        .await
        .unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()))
        .map_err(Error::Unreachable)?;
    stream.set_nodelay(true).map_err(Error::Unreachable)?;
    if address.is_secure() {
        let secured = timeout(STEP_TIMEOUT, tls::secure(stream, address.bare_host(), roots)).await;
        return Ok(Box::new(secured.unwrap_or(Err(Error::NotParlor))?));
    }
    Ok(Box::new(stream))
}

pub(super) async fn dial(address: &Address, roots: Option<&Roots>) -> Result<Socket, Error> {
    let stream = transport(address, roots).await?;
    let first_byte = Arc::new(OnceLock::new());
    let noted = Arc::clone(&first_byte);
    let stream = InspectReader::new(stream, move |bytes: &[u8]| {
        noted.get_or_init(|| bytes.first().copied());
    });
    upgrade(address, Box::new(stream)).await.map_err(|error| match first_byte.get() {
        Some(Some(TLS_ALERT)) => TlsFault::Required.into(),
        _ => error,
    })
}

async fn upgrade(address: &Address, stream: Box<dyn Transport>) -> Result<Socket, Error> {
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_frame_size(Some(MAX_MESSAGE_BYTES))
        .max_message_size(Some(MAX_MESSAGE_BYTES));
    let handshake = client_async_with_config(address.socket_url(), stream, Some(config));
    match timeout(STEP_TIMEOUT, handshake).await {
        Ok(Ok((socket, _))) => Ok(socket),
        Ok(Err(tungstenite::Error::Http(page))) => Err(refusal(address, &page)),
        _ => Err(Error::NotParlor),
    }
}

/// The error for an HTTP response that is not a WebSocket upgrade.
fn refusal(address: &Address, page: &Response) -> Error {
    let body = String::from_utf8_lossy(page.body().as_deref().unwrap_or_default());
    let header = |name| page.headers().get(name)?.to_str().ok();
    let seconds = header(header::RETRY_AFTER).and_then(|text| text.parse::<u32>().ok());
    // tungstenite gives only as much of the body as came with the head.
    let by_status = || {
        let code = match page.status() {
            StatusCode::TOO_MANY_REQUESTS => ErrorCode::RateLimited,
            StatusCode::SERVICE_UNAVAILABLE => ErrorCode::Unavailable,
            _ => return None,
        };
        seconds.map(|_| code.because(Text::new("", format!("HTTP {}", page.status()))))
    };
    if let Some(mut refusal) = serde_json::from_str(&body).ok().or_else(by_status) {
        refusal.retry_ms = refusal.retry_ms.or(seconds.map(|seconds| seconds.saturating_mul(1000)));
        return refusal.into();
    }
    // A web server redirects from its plain port, and says what is wrong on its secure one.
    let points_to_tls = header(header::LOCATION).is_some_and(|to| to.starts_with("https://"))
        || (page.status() == StatusCode::BAD_REQUEST && body.to_lowercase().contains("https"));
    if points_to_tls && !address.is_secure() {
        return TlsFault::Required.into();
    }
    Error::Http(page.status().as_u16())
}
