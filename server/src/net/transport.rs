//! A client's socket, plain or under TLS.

use std::{io, net::IpAddr};

use tokio::net::TcpStream;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

use super::{Tls, limiter::Permit};

/// The first byte of a TLS handshake.
const HANDSHAKE_RECORD: u8 = 22;

pub(super) type Stream = Either<TcpStream, Box<TlsStream<TcpStream>>>;

/// What an open socket counts as under the limits on connections.
pub(super) struct SocketPermits {
    pub peer: IpAddr,
    pub _in_all: Permit<()>,
    pub _by_address: Option<Permit<IpAddr>>,
}

/// Starts TLS if both sides speak it.
pub(super) async fn secure(socket: TcpStream, tls: Option<&Tls>) -> io::Result<Stream> {
    let Some(tls) = tls else { return Ok(Either::Left(socket)) };
    let mut first = [0];
    socket.peek(&mut first).await?;
    if first != [HANDSHAKE_RECORD] {
        return Ok(Either::Left(socket));
    }
    // Boxed, so that a plain connection does not carry the space for a handshake.
    Ok(Either::Right(Box::new(Box::pin(tls.acceptor().accept(socket)).await?)))
}
