//! The WebSocket itself: taking it over from HTTP, writing an outbox to it, and closing it.

use std::io::ErrorKind;

use futures::SinkExt;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::{io::AsyncWriteExt, net::TcpStream};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        self, Message,
        error::ProtocolError,
        protocol::{
            CloseFrame, Role, WebSocketConfig,
            frame::{
                FrameHeader,
                coding::{CloseCode, Data, OpCode},
            },
        },
    },
};
use tokio_util::either::Either;

use super::{limiter::ReadLimit, transport::Stream};
use crate::pubsub::{CloseReason, Frame, Outbox};

/// tungstenite's default of 128 KiB is zeroed before every read, for messages of 100 bytes.
const READ_BUFFER: usize = 256;
/// How much is gathered before a write, which bounds what a slow reader can pin.
const MAX_WRITE: usize = 8 * 1024;

pub(super) type Socket = WebSocketStream<ReadLimit<Stream>>;

/// Why a connection ends.
#[derive(Debug, Clone, Copy)]
pub(super) enum CloseCause {
    ClosedByPeer,
    Broken,
    NoHello,
    Silent,
    TooSlow,
    TooLarge,
    NotUtf8,
    Malformed,
    Asked(CloseReason),
    Shutdown,
}

impl CloseCause {
    pub fn after(error: &tungstenite::Error) -> Self {
        use tungstenite::Error::{Capacity, Io, Protocol, Utf8};
        match error {
            Io(error) if error.kind() == ErrorKind::QuotaExceeded => Self::TooLarge,
            Capacity(_) => Self::TooLarge,
            Utf8(_) => Self::NotUtf8,
            Protocol(ProtocolError::ResetWithoutClosingHandshake) => Self::Broken,
            Protocol(_) => Self::Malformed,
            _ => Self::Broken,
        }
    }
}

/// Empties the outbox, in one system call if it all fits.
pub(super) async fn write_frames(socket: &mut Socket, outbox: &Outbox) -> tungstenite::Result<()> {
    while let Some(bytes) = gather(outbox)? {
        let stream = socket.get_mut();
        stream.write_all(&bytes).await?;
        stream.flush().await?;
    }
    Ok(())
}

pub(super) async fn close(
    socket: &mut Socket,
    outbox: &Outbox,
    end: CloseCause,
) -> tungstenite::Result<()> {
    let (code, reason) = match end {
        CloseCause::Shutdown => (CloseCode::Away, "the server is shutting down"),
        CloseCause::NoHello => (CloseCode::Normal, "no hello came in time"),
        CloseCause::Asked(CloseReason::Dismissed) => {
            (CloseCode::Policy, "the server has ended this connection")
        }
        #[cfg(feature = "cluster")]
        CloseCause::Asked(CloseReason::SentElsewhere) => {
            (CloseCode::Again, "the server is cut off")
        }
        CloseCause::TooLarge => (CloseCode::Size, "the message is too large"),
        CloseCause::NotUtf8 => (CloseCode::Invalid, "the text is not UTF-8"),
        CloseCause::Malformed => (CloseCode::Protocol, "a frame breaks the WebSocket protocol"),
        // This sends the close frame that tungstenite has queued in reply.
        CloseCause::ClosedByPeer => return socket.flush().await,
        CloseCause::Broken => return Ok(()),
        // Otherwise the kernel would go on holding what the peer does not take.
        CloseCause::Silent | CloseCause::TooSlow => return Ok(tcp(socket).set_zero_linger()?),
    };
    outbox.queue_last_error();
    let close = Message::Close(Some(CloseFrame { code, reason: reason.into() }));
    // tungstenite may be in the middle of a pong.
    socket.flush().await?;
    write_frames(socket, outbox).await?;
    socket.send(close).await?;
    // Closing with bytes unread would reset the connection, and could lose the close frame.
    let stream = &mut socket.get_mut().stream;
    stream.shutdown().await?;
    tokio::io::copy(stream, &mut tokio::io::sink()).await?;
    Ok(())
}

fn tcp(socket: &Socket) -> &TcpStream {
    match &socket.get_ref().stream {
        Either::Left(plain) => plain,
        Either::Right(secure) => secure.get_ref().0,
    }
}

/// The next frames as they go on the wire. They bypass tungstenite's buffer, which never shrinks,
/// and so would cost every idle connection the largest write that it ever made.
fn gather(outbox: &Outbox) -> tungstenite::Result<Option<Vec<u8>>> {
    /// For a header, and the `ok` that often follows.
    const SPARE: usize = 64;
    let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
    let mut bytes = Vec::new();
    while bytes.len() < MAX_WRITE
        && let Some(Frame(text)) = outbox.pop()
    {
        bytes.reserve(text.len() + if bytes.is_empty() { SPARE } else { 0 });
        header.format(text.len() as u64, &mut bytes)?;
        bytes.extend_from_slice(text.as_bytes());
    }
    Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
}

/// Takes the bare socket back from hyper, so that none of its buffers stay with the connection.
pub(super) async fn take_over(upgrade: OnUpgrade, largest_message: usize) -> Option<Socket> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<Stream>>().ok()?;
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER)
        .max_frame_size(Some(largest_message))
        .max_message_size(Some(largest_message));
    let (stream, already_read) =
        (ReadLimit::new(parts.io.into_inner(), largest_message), parts.read_buf.to_vec());
    Some(
        WebSocketStream::from_partially_read(stream, already_read, Role::Server, Some(config))
            .await,
    )
}
