//! One WebSocket, from dialling to its death.

use std::{io, pin::Pin, time::Duration};

use futures::{SinkExt, StreamExt};
use parlor_protocol::{Envelope, ErrorCode, Message, Request, Welcome, request::Hello};
use tokio::{
    net::TcpStream,
    time::{Instant, Sleep, sleep, timeout},
};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{self, Message as Frame, Utf8Bytes, protocol::WebSocketConfig},
};

use super::inbox::Inbox;
use crate::{Address, Error, Event, Options};

/// For each of dialling, the handshake and signing in.
const STEP_TIME: Duration = Duration::from_secs(10);
const GOODBYE_TIME: Duration = Duration::from_secs(1);
/// The default of 128 KiB is cleared before every read, and paid for by each connection.
const READ_BUFFER_BYTES: usize = 2 * 1024;
const MAX_MESSAGE_BYTES: usize = 1024 * 1024;

/// The connection is of no more use.
pub(super) struct Lost;

pub(super) struct Connection {
    socket: WebSocketStream<TcpStream>,
    dead_after: Duration,
    /// Differs between connections, so that their pings do not come together.
    ping_after: Duration,
    heard: Instant,
    /// When to look at `heard` again. Moving a timer for each frame would cost more.
    alarm: Pin<Box<Sleep>>,
}

impl Connection {
    /// Dials and signs in, afresh under the name if the server does not know the token.
    pub(super) async fn open(
        address: &Address,
        options: &Options,
        inbox: &Inbox,
    ) -> Result<(Self, Welcome), Error> {
        let mut connection = Self::dial(address, options.dead_after).await?;
        let frames = options.frames.then_some(inbox);
        let mut hello = Hello::builder()
            .maybe_name(options.name.clone())
            .maybe_token(options.token.clone())
            .build();
        loop {
            let greeting = timeout(STEP_TIME, connection.greet(hello.clone(), frames)).await;
            match greeting.unwrap_or(Err(Error::NotParlor)) {
                Err(Error::Refused(refusal))
                    if refusal.code == ErrorCode::BadToken && hello.token.take().is_some() => {}
                welcome => return Ok((connection, welcome?)),
            }
        }
    }

    async fn dial(address: &Address, dead_after: Duration) -> Result<Self, Error> {
        if address.secure {
            return Err(Error::TlsUnsupported);
        }
        let stream = timeout(STEP_TIME, TcpStream::connect(address.host_and_port()))
            .await
            .unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()))
            .map_err(Error::Unreachable)?;
        stream.set_nodelay(true).map_err(Error::Unreachable)?;

        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_frame_size(Some(MAX_MESSAGE_BYTES))
            .max_message_size(Some(MAX_MESSAGE_BYTES));
        let handshake = client_async_with_config(address.socket_url(), stream, Some(config));
        let socket = match timeout(STEP_TIME, handshake).await {
            Ok(Ok((socket, _))) => socket,
            Ok(Err(tungstenite::Error::Http(page))) => {
                return Err(Error::Http(page.status().as_u16()));
            }
            _ => return Err(Error::NotParlor),
        };
        let ping_after = dead_after.mul_f64(rand::random_range(0.4..0.6));
        let alarm = Box::pin(sleep(ping_after));
        Ok(Self { socket, dead_after, ping_after, heard: Instant::now(), alarm })
    }

    async fn greet(&mut self, hello: Hello, frames: Option<&Inbox>) -> Result<Welcome, Error> {
        let hello = Envelope { id: None, request: Request::Hello(hello) };
        self.send(vec![hello.encode()]).await.map_err(|Lost| Error::NotParlor)?;
        loop {
            let frame = self.receive().await.map_err(|Lost| Error::NotParlor)?;
            let message = serde_json::from_str(&frame).map_err(|_| Error::NotParlor)?;
            if let Some(inbox) = frames {
                inbox.push(Event::Frame(frame.to_string()));
            }
            match message {
                Message::Welcome(welcome) => return Ok(welcome),
                Message::Error(refusal) => return Err(refusal.into()),
                _ => {}
            }
        }
    }

    /// Sends text frames in one write.
    pub(super) async fn send(&mut self, frames: Vec<String>) -> Result<(), Lost> {
        self.write(frames.into_iter().map(Frame::text)).await
    }

    /// The next text frame. Answers pings meanwhile, and sends its own into a silence.
    /// Safe to cancel.
    pub(super) async fn receive(&mut self) -> Result<Utf8Bytes, Lost> {
        loop {
            tokio::select! {
                biased;
                frame = self.socket.next() => {
                    self.heard = Instant::now();
                    match frame {
                        Some(Ok(Frame::Text(text))) => return Ok(text),
                        Some(Ok(Frame::Close(_)) | Err(_)) | None => return Err(Lost),
                        Some(Ok(_)) => {}
                    }
                }
                () = &mut self.alarm => self.check_pulse().await?,
            }
        }
    }

    async fn check_pulse(&mut self) -> Result<(), Lost> {
        let silence = self.heard.elapsed();
        if silence >= self.dead_after {
            return Err(Lost);
        }
        if silence < self.ping_after {
            self.alarm.set(sleep(self.ping_after - silence));
            return Ok(());
        }
        // Soon enough to ping again in time, if this one is answered.
        self.alarm.set(sleep(self.ping_after.min(self.dead_after - silence)));
        self.write([Frame::Ping(Default::default())]).await
    }

    async fn write(&mut self, frames: impl IntoIterator<Item = Frame>) -> Result<(), Lost> {
        let time_left = self.dead_after.saturating_sub(self.heard.elapsed());
        let write = async {
            for frame in frames {
                self.socket.feed(frame).await?;
            }
            self.socket.flush().await
        };
        timeout(time_left, write).await.map_err(|_| Lost)?.map_err(|_| Lost)
    }

    pub(super) async fn close(&mut self) {
        // The server learns of it from the socket's end, if not from this.
        let _ = timeout(GOODBYE_TIME, self.socket.close(None)).await;
    }
}
