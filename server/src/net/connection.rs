//! One WebSocket: frames in to its session, and frames out from its outbox.

use std::{
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use futures::{SinkExt, StreamExt};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use parlor_protocol::{ErrorCode, MAX_REQUEST_BYTES, Text};
use tokio::{io::AsyncWriteExt, net::TcpStream, time::timeout};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        self, Message,
        protocol::{CloseFrame, Role, WebSocketConfig, frame::coding::CloseCode},
    },
};
use tracing::{Instrument, field::Empty};

use super::{Services, heartbeat::Heartbeat, session::Session};
use crate::{
    room::{ConnectionId, Outbox},
    text::text,
    time,
};

/// tungstenite's default of 128 KiB is zeroed before every read, for messages of 100 bytes.
const READ_BUFFER: usize = 2 * 1024;
/// How much is gathered before a write, which bounds what a slow reader can pin.
const WRITE_BUFFER: usize = 8 * 1024;
const WRITE_DEADLINE: Duration = Duration::from_secs(10);
const GOODBYE_DEADLINE: Duration = Duration::from_secs(1);

struct Connection {
    socket: WebSocketStream<TcpStream>,
    outbox: Arc<Outbox>,
    heartbeat: Heartbeat,
    session: Session,
}

/// Why a connection ends.
#[derive(Debug)]
enum End {
    ClosedByPeer,
    Broken,
    Silent,
    TooSlow,
    TooLarge,
    NotUtf8,
    Shutdown,
}

pub(super) async fn serve(upgrade: OnUpgrade, services: Arc<Services>) {
    static OPENED: AtomicU64 = AtomicU64::new(0);
    let Some(socket) = Box::pin(take_over(upgrade)).await else { return };
    let id = ConnectionId(OPENED.fetch_add(1, Ordering::Relaxed));
    let outbox = Arc::<Outbox>::default();
    let session = Session::new(id, Arc::clone(&outbox), Arc::clone(&services));
    let mut connection = Connection { socket, outbox, heartbeat: Heartbeat::new(), session };
    let span = tracing::info_span!(parent: None, "player", connection = id.0, id = Empty);
    async {
        let end = connection.run(&services).await;
        tracing::debug!(?end, "disconnected");
        connection.session.close().await;
        let _ = Box::pin(timeout(GOODBYE_DEADLINE, connection.say_goodbye(end))).await;
    }
    .instrument(span)
    .await;
}

/// Takes the bare socket back from hyper, so that none of its buffers stay with the connection.
async fn take_over(upgrade: OnUpgrade) -> Option<WebSocketStream<TcpStream>> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER)
        .write_buffer_size(WRITE_BUFFER)
        .max_frame_size(Some(MAX_REQUEST_BYTES))
        .max_message_size(Some(MAX_REQUEST_BYTES));
    let (stream, already_read) = (parts.io.into_inner(), parts.read_buf.to_vec());
    Some(
        WebSocketStream::from_partially_read(stream, already_read, Role::Server, Some(config))
            .await,
    )
}

impl Connection {
    /// One request is under way at a time, and its answer is written before the next is read. So
    /// a peer that sends faster than it reads slows only itself.
    async fn run(&mut self, services: &Services) -> End {
        let mut shutdown = pin!(services.shutdown.cancelled());
        let mut next_beat = pin!(tokio::time::sleep(Duration::ZERO));
        loop {
            let mut ping = None;
            tokio::select! {
                frame = self.socket.next() => {
                    if let Err(end) = self.receive(frame).await {
                        return end;
                    }
                }
                () = self.outbox.filled() => {}
                () = &mut next_beat => {
                    let Ok((payload, next)) = self.heartbeat.beat(time::now()) else { return End::Silent };
                    next_beat.as_mut().reset(next.into());
                    ping = Some(Message::Ping(payload.to_vec().into()));
                }
                () = &mut shutdown => return End::Shutdown,
            }
            match timeout(WRITE_DEADLINE, self.write(ping)).await {
                Ok(Ok(())) if !self.outbox.has_overflowed() => {}
                Ok(Err(_)) => return End::Broken,
                _ => return End::TooSlow,
            }
        }
    }

    async fn receive(&mut self, frame: Option<tungstenite::Result<Message>>) -> Result<(), End> {
        self.heartbeat.heard_something();
        match frame {
            Some(Ok(Message::Text(text))) => {
                self.session.answer(&text, self.heartbeat.round_trip()).await
            }
            Some(Ok(Message::Binary(_))) => self.refuse(text!(
                "message.binary",
                "Messages are JSON in text frames, not binary ones."
            )),
            Some(Ok(Message::Pong(payload))) => self.heartbeat.heard_pong(&payload, time::now()),
            // tungstenite answers pings itself.
            Some(Ok(Message::Ping(_) | Message::Frame(_))) => {}
            Some(Ok(Message::Close(_))) | None => return Err(End::ClosedByPeer),
            Some(Err(tungstenite::Error::Capacity(_))) => {
                self.refuse(text!(
                    "message.too_large",
                    "A message is at most {most} bytes.",
                    most = MAX_REQUEST_BYTES
                ));
                return Err(End::TooLarge);
            }
            Some(Err(tungstenite::Error::Utf8(_))) => return Err(End::NotUtf8),
            Some(Err(_)) => return Err(End::Broken),
        }
        Ok(())
    }

    fn refuse(&self, why: Text) {
        self.outbox.send(parlor_protocol::Message::Error(ErrorCode::BadMessage.because(why)));
    }

    /// Empties the outbox, in one system call if it all fits.
    async fn write(&mut self, last: Option<Message>) -> tungstenite::Result<()> {
        while let Some(frame) = self.outbox.pop() {
            self.socket.feed(Message::Text(frame.0)).await?;
        }
        if let Some(last) = last {
            self.socket.feed(last).await?;
        }
        self.socket.flush().await
    }

    async fn say_goodbye(&mut self, end: End) -> tungstenite::Result<()> {
        let (code, reason) = match end {
            End::Shutdown => (CloseCode::Away, "the server is shutting down"),
            End::TooLarge => (CloseCode::Size, "the message is too large"),
            End::NotUtf8 => (CloseCode::Invalid, "the text is not UTF-8"),
            // This sends the close frame that tungstenite has queued in reply.
            End::ClosedByPeer => return self.socket.flush().await,
            End::Broken | End::Silent | End::TooSlow => return Ok(()),
        };
        self.write(Some(Message::Close(Some(CloseFrame { code, reason: reason.into() })))).await?;
        // Closing with bytes unread would reset the connection, and could take the goodbye with it.
        let stream = self.socket.get_mut();
        stream.shutdown().await?;
        tokio::io::copy(stream, &mut tokio::io::sink()).await?;
        Ok(())
    }
}
