//! What can go wrong between a client and its server.

use std::io;

use crate::TlsFault;

/// Why a client could not connect, or a request was not carried out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No connection could be made.
    #[error("cannot reach the server: {0}")]
    Unreachable(io::Error),
    /// No secure connection could be agreed on.
    #[error(transparent)]
    Tls(#[from] TlsFault),
    /// A web server answered with this status in place of a WebSocket.
    #[error("the server answered with HTTP status {0}")]
    Http(u16),
    /// Something accepted the connection, but did not answer as Parlor does.
    #[error("that is not a Parlor server")]
    NotParlor,
    /// The server refused.
    #[error(transparent)]
    Refused(#[from] parlor_protocol::Error),
    /// The request is longer than a server reads, and was not sent.
    #[error("the request is too long")]
    TooLong,
    /// The connection was lost before the answer came, and the request is not safe to send twice.
    /// It may or may not have been carried out.
    #[error("the connection was lost before the server answered")]
    Interrupted,
    /// The client has been closed, or has given up.
    #[error("the client is closed")]
    Closed,
}
