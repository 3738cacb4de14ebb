//! One WebSocket: frames in to its pipeline of requests, and frames out from its outbox.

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
use parlor_protocol::ErrorCode;
use tokio::{
    io::AsyncWriteExt,
    net::TcpStream,
    time::{Sleep, sleep, timeout},
};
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
use tracing::{Instrument, field::Empty};

use super::{
    Services, Visitor, handlers,
    heartbeat::Heartbeat,
    limiter::Metered,
    listener::Stream,
    pipeline::{Pending, Pipeline},
    session::Session,
};
use crate::{
    room::{Arrival, ConnectionId, Frame, Outbox, Parting},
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
    socket: &'a mut Socket,
    session: &'a Session,
    requests: Pipeline<'a>,
    heartbeat: Heartbeat,
    /// Nothing more can be read. The connection ends once its requests are answered.
    input_ended: Option<End>,
}

/// Why a connection ends.
#[derive(Debug, Clone, Copy)]
enum End {
    ClosedByPeer,
    Broken,
    NoHello,
    Silent,
    TooSlow,
    TooLarge,
    NotUtf8,
    Malformed,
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
    let Some(mut socket) = Box::pin(take_over(upgrade, limits.max_message_size)).await else {
        return;
    };
    let id = ConnectionId(OPENED.fetch_add(1, Ordering::Relaxed));
    let mut session = Session::new(id, visitor, services);
    let span = tracing::info_span!(parent: None, "player", connection = id.0, id = Empty);
    async {
        let end = Connection::new(&mut socket, &session).run().await;
        tracing::debug!(?end, "disconnected");
        session.close().await;
        let goodbye = say_goodbye(&mut socket, &session.outbox, end);
        let _ = Box::pin(timeout(GOODBYE_DEADLINE, goodbye)).await;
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

impl<'a> Connection<'a> {
    fn new(socket: &'a mut Socket, session: &'a Session) -> Self {
        let requests = Pipeline::new(&session.outbox, &session.services.metrics);
        Self { socket, session, requests, heartbeat: Heartbeat::new(), input_ended: None }
    }

    async fn run(&mut self) -> End {
        let Err(end) = self.serve_requests().await;
        // A request that has begun may have changed a room, which must then hear of the end.
        self.requests.cancel_reads();
        self.requests.finish_begun().await;
        self.requests.answer_finished();
        end
    }

    async fn serve_requests(&mut self) -> Result<Infallible, End> {
        let services = &self.session.services;
        let mut shutdown = pin!(services.shutdown.cancelled());
        let mut next_beat = pin!(sleep(Duration::ZERO));
        let signing_in = async {
            while self.session.caller().is_none() {
                self.step(shutdown.as_mut(), next_beat.as_mut()).await?;
            }
            Ok(())
        };
        let hello_timeout = services.limiter.limits.hello_timeout;
        timeout(hello_timeout, signing_in).await.unwrap_or(Err(End::NoHello))?;
        loop {
            self.step(shutdown.as_mut(), next_beat.as_mut()).await?;
        }
    }

    /// Each answer is written before the next request begins, so a peer that sends faster than it
    /// reads slows only itself.
    async fn step(
        &mut self,
        shutdown: Pin<&mut impl Future<Output = ()>>,
        mut next_beat: Pin<&mut Sleep>,
    ) -> Result<(), End> {
        let (outbox, mut ping) = (&*self.session.outbox, None);
        let may_read = self.input_ended.is_none() && self.requests.has_space();
        tokio::select! {
            biased;
            () = shutdown => return Err(End::Shutdown),
            () = &mut next_beat => {
                if !may_read {
                    // Its pongs may be waiting unread.
                    self.heartbeat.heard_something();
                }
                let (payload, next) = self.heartbeat.beat(time::now()).map_err(|_| End::Silent)?;
                next_beat.reset(next.into());
                ping = Some(Message::Ping(payload.to_vec().into()));
            }
            () = self.requests.answer_next() => {}
            frame = self.socket.next(), if may_read => {
                if self.receive(frame) == Received::Request {
                    return Ok(());
                }
            }
            // Last, so that all waiting input has been read before a roll call is answered.
            () = outbox.filled() => {
                outbox.take_roll_calls().into_iter().for_each(|it| self.requests.push(Pending::roll_call(it)));
            }
        }
        self.write(ping).await?;
        match (outbox.parting(), self.input_ended) {
            _ if outbox.has_overflowed() => Err(End::TooSlow),
            (Some(parting), _) => Err(End::Asked(parting)),
            (_, Some(end)) if self.requests.is_empty() => Err(end),
            _ => Ok(()),
        }
    }

    fn receive(&mut self, frame: Option<tungstenite::Result<Message>>) -> Received {
        let session = self.session;
        let refuse = |why| handlers::unreadable(session, 1, ErrorCode::BadMessage.because(why));
        self.heartbeat.heard_something();
        self.socket.get_mut().message_ended();
        match frame {
            Some(Ok(Message::Text(text))) => {
                let (read_at, round_trip) =
                    (session.services.uptime.now(), self.heartbeat.round_trip());
                self.requests.push(handlers::route(
                    session,
                    &text,
                    Arrival { read_at, round_trip },
                ));
                return Received::Request;
            }
            Some(Ok(Message::Binary(_))) => self.requests.push(refuse(text!(
                "message.binary",
                "Messages are JSON in text frames, not binary ones."
            ))),
            Some(Ok(Message::Pong(payload)))
                if self.heartbeat.heard_pong(&payload, time::now()) => {}
            // tungstenite answers pings itself.
            Some(Ok(Message::Ping(_) | Message::Pong(_) | Message::Frame(_))) => {
                self.requests.push(handlers::control_frame(session));
            }
            Some(Ok(Message::Close(_))) | None => self.input_ended = Some(End::ClosedByPeer),
            Some(Err(error)) => {
                let end = End::after(&error);
                if let End::TooLarge = end {
                    self.requests.push(refuse(text!(
                        "message.too_large",
                        "A message is at most {most} bytes.",
                        most = session.services.limiter.limits.max_message_size
                    )));
                }
                self.input_ended = Some(end);
            }
        }
        Received::Other
    }

    /// Requests that have begun go on meanwhile.
    async fn write(&mut self, ping: Option<Message>) -> Result<(), End> {
        let Self { socket, session, requests, input_ended, .. } = self;
        let writing = async {
            match input_ended {
                // A flush would send tungstenite's reply to a close frame ahead of the answers.
                Some(_) => write_frames(socket, &session.outbox).await,
                None => write_all(socket, &session.outbox, ping).await,
            }
        };
        let mut writing = pin!(timeout(session.services.limiter.limits.write_timeout, writing));
        let written = tokio::select! {
            biased;
            written = &mut writing => written,
            () = requests.finish_begun() => writing.await,
        };
        written.map_err(|_| End::TooSlow)?.map_err(|_| End::Broken)
    }
}

#[derive(PartialEq)]
enum Received {
    Request,
    Other,
}

impl End {
    fn after(error: &tungstenite::Error) -> Self {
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

async fn write_all(
    socket: &mut Socket,
    outbox: &Outbox,
    last: Option<Message>,
) -> tungstenite::Result<()> {
    // tungstenite may be in the middle of a pong.
    socket.flush().await?;
    write_frames(socket, outbox).await?;
    match last {
        Some(last) => socket.send(last).await,
        None => Ok(()),
    }
}

/// Empties the outbox, in one system call if it all fits.
async fn write_frames(socket: &mut Socket, outbox: &Outbox) -> tungstenite::Result<()> {
    while let Some(bytes) = gather(outbox)? {
        let stream = socket.get_mut();
        stream.write_all(&bytes).await?;
        stream.flush().await?;
    }
    Ok(())
}

async fn say_goodbye(socket: &mut Socket, outbox: &Outbox, end: End) -> tungstenite::Result<()> {
    let (code, reason) = match end {
        End::Shutdown => (CloseCode::Away, "the server is shutting down"),
        End::NoHello => (CloseCode::Normal, "no hello came in time"),
        End::Asked(Parting::Dismissed) => {
            (CloseCode::Policy, "the server has ended this connection")
        }
        End::Asked(Parting::SentElsewhere) => (CloseCode::Again, "the server is cut off"),
        End::TooLarge => (CloseCode::Size, "the message is too large"),
        End::NotUtf8 => (CloseCode::Invalid, "the text is not UTF-8"),
        End::Malformed => (CloseCode::Protocol, "a frame breaks the WebSocket protocol"),
        // This sends the close frame that tungstenite has queued in reply.
        End::ClosedByPeer => return socket.flush().await,
        End::Broken => return Ok(()),
        // Otherwise the kernel would go on holding what the peer does not take.
        End::Silent | End::TooSlow => return Ok(tcp(socket).set_zero_linger()?),
    };
    outbox.queue_farewell();
    let close = Message::Close(Some(CloseFrame { code, reason: reason.into() }));
    write_all(socket, outbox, Some(close)).await?;
    // Closing with bytes unread would reset the connection, and could take the goodbye with it.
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
    while bytes.len() < LARGEST_WRITE
        && let Some(Frame(text)) = outbox.pop()
    {
        bytes.reserve(text.len() + if bytes.is_empty() { SPARE } else { 0 });
        header.format(text.len() as u64, &mut bytes)?;
        bytes.extend_from_slice(text.as_bytes());
    }
    Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
}
