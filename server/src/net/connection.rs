//! One WebSocket: frames in to its session, and frames out from its outbox.

use std::{
    convert::Infallible,
    io::ErrorKind,
    pin::{Pin, pin},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use futures::{SinkExt, StreamExt};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use parlor_protocol::{ErrorCode, Text};
use tokio::{
    io::AsyncWriteExt,
    net::TcpStream,
    time::{Sleep, sleep, timeout},
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        self, Message,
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
use tracing::{Instrument, field::Empty};

use super::{
    Services, Visitor,
    heartbeat::Heartbeat,
    limiter::{Bucket, Metered},
    listener::Stream,
    session::{Answered, Session},
};
use crate::{
    room::{ConnectionId, Frame, Outbox, Parting},
    text::text,
    time,
};

/// tungstenite's default of 128 KiB is zeroed before every read, for messages of 100 bytes.
const READ_BUFFER: usize = 512;
/// How much is gathered before a write, which bounds what a slow reader can pin.
const LARGEST_WRITE: usize = 8 * 1024;
const GOODBYE_DEADLINE: Duration = Duration::from_secs(1);

type Socket = WebSocketStream<Metered<Stream>>;

struct Connection<'a> {
    services: &'a Services,
    socket: Socket,
    outbox: Arc<Outbox>,
    heartbeat: Heartbeat,
    allowance: Bucket,
    session: Session,
}

/// Why a connection ends.
#[derive(Debug)]
enum End {
    ClosedByPeer,
    Broken,
    NoHello,
    Silent,
    TooSlow,
    TooLarge,
    NotUtf8,
    Asked(Parting),
    Shutdown,
}

/// `_places` are the connection's shares of the limits, which it keeps until it ends.
pub(super) async fn serve(
    upgrade: OnUpgrade,
    visitor: Visitor,
    _places: impl Send,
    services: Arc<Services>,
) {
    static OPENED: AtomicU64 = AtomicU64::new(0);
    let limits = &services.limiter.limits;
    let Some(socket) = Box::pin(take_over(upgrade, limits.max_message_size)).await else { return };
    let id = ConnectionId(OPENED.fetch_add(1, Ordering::Relaxed));
    let outbox = Arc::<Outbox>::default();
    let session = Session::new(id, visitor, Arc::clone(&outbox), Arc::clone(&services));
    let (heartbeat, allowance) = (Heartbeat::new(), Bucket::full(time::now()));
    let mut connection =
        Connection { socket, outbox, heartbeat, allowance, session, services: &services };
    let span = tracing::info_span!(parent: None, "player", connection = id.0, id = Empty);
    async {
        let Err(end) = connection.run().await;
        tracing::debug!(?end, "disconnected");
        connection.session.close().await;
        let _ = Box::pin(timeout(GOODBYE_DEADLINE, connection.say_goodbye(end))).await;
    }
    .instrument(span)
    .await;
}

/// Takes the bare socket back from hyper, so that none of its buffers stay with the connection.
async fn take_over(upgrade: OnUpgrade, largest_message: usize) -> Option<Socket> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<Stream>>().ok()?;
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER)
        .max_frame_size(Some(largest_message))
        .max_message_size(Some(largest_message));
    let (stream, already_read) =
        (Metered::new(parts.io.into_inner(), largest_message), parts.read_buf.to_vec());
    Some(
        WebSocketStream::from_partially_read(stream, already_read, Role::Server, Some(config))
            .await,
    )
}

impl Connection<'_> {
    async fn run(&mut self) -> Result<Infallible, End> {
        let mut shutdown = pin!(self.services.shutdown.cancelled());
        let mut next_beat = pin!(sleep(Duration::ZERO));
        let hello_timeout = self.services.limiter.limits.hello_timeout;
        let signing_in = async {
            while !self.session.is_signed_in() {
                self.step(shutdown.as_mut(), next_beat.as_mut()).await?;
            }
            Ok(())
        };
        timeout(hello_timeout, signing_in).await.unwrap_or(Err(End::NoHello))?;
        loop {
            self.step(shutdown.as_mut(), next_beat.as_mut()).await?;
        }
    }

    /// One request is under way at a time, and its answer is written before the next is read. So
    /// a peer that sends faster than it reads slows only itself.
    async fn step(
        &mut self,
        shutdown: Pin<&mut impl Future<Output = ()>>,
        mut next_beat: Pin<&mut Sleep>,
    ) -> Result<(), End> {
        let mut ping = None;
        tokio::select! {
            frame = self.socket.next() => self.receive(frame).await?,
            () = self.outbox.filled() => {}
            () = &mut next_beat => {
                let (payload, next) = self.heartbeat.beat(time::now()).map_err(|_| End::Silent)?;
                next_beat.reset(next.into());
                ping = Some(Message::Ping(payload.to_vec().into()));
            }
            () = shutdown => return Err(End::Shutdown),
        }
        match timeout(self.services.limiter.limits.write_timeout, self.write(ping)).await {
            Ok(Ok(())) if let Some(parting) = self.outbox.parting() => Err(End::Asked(parting)),
            Ok(Ok(())) if !self.outbox.has_overflowed() => Ok(()),
            Ok(Err(_)) => Err(End::Broken),
            _ => Err(End::TooSlow),
        }
    }

    async fn receive(&mut self, frame: Option<tungstenite::Result<Message>>) -> Result<(), End> {
        self.heartbeat.heard_something();
        self.socket.get_mut().message_ended();
        if let Some(Ok(Message::Pong(payload))) = &frame
            && self.heartbeat.heard_pong(payload, time::now())
        {
            return Ok(());
        }
        let (limiter, visitor) = (&self.services.limiter, self.session.visitor);
        let leave = limiter.message(visitor, &mut self.allowance);
        let was_refused = leave.is_err();
        match frame {
            Some(Ok(Message::Text(text))) => {
                // A game paces its own moves, and a fast bot is no flood.
                if self.session.answer(&text, leave, self.heartbeat.round_trip()).await
                    == Answered::PlayedMove
                {
                    self.allowance.give_back(limiter.limits.message_rate);
                    return Ok(());
                }
            }
            Some(Ok(Message::Binary(_))) => self.refuse(text!(
                "message.binary",
                "Messages are JSON in text frames, not binary ones."
            )),
            // tungstenite answers pings itself.
            Some(Ok(Message::Ping(_) | Message::Pong(_) | Message::Frame(_))) => {}
            Some(Ok(Message::Close(_))) | None => return Err(End::ClosedByPeer),
            Some(Err(error)) if is_too_large(&error) => {
                self.refuse(text!(
                    "message.too_large",
                    "A message is at most {most} bytes.",
                    most = limiter.limits.max_message_size
                ));
                return Err(End::TooLarge);
            }
            Some(Err(tungstenite::Error::Utf8(_))) => return Err(End::NotUtf8),
            Some(Err(_)) => return Err(End::Broken),
        }
        limiter.pace(visitor, was_refused).await;
        Ok(())
    }

    fn refuse(&self, why: Text) {
        let error = ErrorCode::BadMessage.because(why);
        self.services.metrics.refused(&error);
        self.outbox.send(parlor_protocol::Message::Error(error));
    }

    /// Empties the outbox, in one system call if it all fits.
    async fn write(&mut self, last: Option<Message>) -> tungstenite::Result<()> {
        // tungstenite may be in the middle of a pong.
        self.socket.flush().await?;
        while let Some(bytes) = gather(&self.outbox)? {
            let stream = self.socket.get_mut();
            stream.write_all(&bytes).await?;
            stream.flush().await?;
        }
        match last {
            Some(last) => self.socket.send(last).await,
            None => Ok(()),
        }
    }

    fn tcp(&self) -> &TcpStream {
        match &self.socket.get_ref().stream {
            Either::Left(plain) => plain,
            Either::Right(secure) => secure.get_ref().0,
        }
    }

    async fn say_goodbye(&mut self, end: End) -> tungstenite::Result<()> {
        let (code, reason) = match end {
            End::Shutdown => (CloseCode::Away, "the server is shutting down"),
            End::NoHello => (CloseCode::Normal, "no hello came in time"),
            End::Asked(Parting::Dismissed) => {
                (CloseCode::Policy, "the server has ended this connection")
            }
            End::Asked(Parting::SentElsewhere) => (CloseCode::Again, "the server is cut off"),
            End::TooLarge => (CloseCode::Size, "the message is too large"),
            End::NotUtf8 => (CloseCode::Invalid, "the text is not UTF-8"),
            // This sends the close frame that tungstenite has queued in reply.
            End::ClosedByPeer => return self.socket.flush().await,
            End::Broken => return Ok(()),
            // Otherwise the kernel would go on holding what the peer does not take.
            End::Silent | End::TooSlow => return Ok(self.tcp().set_zero_linger()?),
        };
        self.write(Some(Message::Close(Some(CloseFrame { code, reason: reason.into() })))).await?;
        // Closing with bytes unread would reset the connection, and could take the goodbye with it.
        let stream = &mut self.socket.get_mut().stream;
        stream.shutdown().await?;
        tokio::io::copy(stream, &mut tokio::io::sink()).await?;
        Ok(())
    }
}

/// The next frames as they go on the wire. They bypass tungstenite's buffer, which never shrinks,
/// and so would cost every idle connection the largest write that it ever made.
fn gather(outbox: &Outbox) -> tungstenite::Result<Option<Vec<u8>>> {
    /// For a header, and the `ok` that often follows.
    const SPARE: usize = 64;
    let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
    let mut bytes = Vec::new();
    while bytes.len() < LARGEST_WRITE
        && let Some(Frame(text)) = outbox.pop()
    {
        bytes.reserve(text.len() + if bytes.is_empty() { SPARE } else { 0 });
        header.format(text.len() as u64, &mut bytes)?;
        bytes.extend_from_slice(text.as_bytes());
    }
    Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
}

fn is_too_large(error: &tungstenite::Error) -> bool {
    match error {
        tungstenite::Error::Io(error) => error.kind() == ErrorKind::QuotaExceeded,
        error => matches!(error, tungstenite::Error::Capacity(_)),
    }
}
