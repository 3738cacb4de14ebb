//! One WebSocket: signing in, frames and heartbeats.

use std::{pin::Pin, time::Duration};

use futures::{SinkExt, StreamExt};
use parlor_protocol::{Envelope, ErrorCode, Message, Request, Welcome, request::Hello};
use tokio::time::{Instant, Sleep, sleep, timeout};
use tokio_tungstenite::tungstenite::{Message as Frame, Utf8Bytes};

use super::{
    dial::{STEP_TIMEOUT, Socket, dial},
    inbox::Inbox,
};
use crate::{Address, Error, Event, Options};

const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// The connection has closed, failed or timed out.
pub(super) struct Lost;

pub(super) struct Connection {
    socket: Socket,
    dead_after: Duration,
    /// Differs between connections, so that their pings do not come together.
    ping_after: Duration,
    last_frame_at: Instant,
    /// When to look at `last_frame_at` again. Moving a timer for each frame would cost more.
    alarm: Pin<Box<Sleep>>,
}

impl Connection {
    /// Dials and signs in, afresh under the name if the server does not know the token.
    pub(super) async fn open(
        address: &Address,
        options: &Options,
        inbox: &Inbox,
    ) -> Result<(Self, Welcome), Error> {
        let mut connection =
            Self::new(dial(address, options.roots.as_ref()).await?, options.dead_after);
        let frames = options.frames.then_some(inbox);
        let mut hello = Hello::builder()
            .maybe_name(options.name.clone())
            .maybe_token(options.token.clone())
            .maybe_password(options.password.clone())
            .maybe_server_password(options.server_password.clone())
            .build();
        loop {
            let attempt = timeout(STEP_TIMEOUT, connection.sign_in(hello.clone(), frames)).await;
            match attempt.unwrap_or(Err(Error::NotParlor)) {
                Err(Error::Refused(refusal))
                    if refusal.code == ErrorCode::BadToken && hello.token.take().is_some() => {}
                welcome => return Ok((connection, welcome?)),
            }
        }
    }

    fn new(socket: Socket, dead_after: Duration) -> Self {
        let ping_after = dead_after.mul_f64(rand::random_range(0.4..0.6));
        let alarm = Box::pin(sleep(ping_after));
        Self { socket, dead_after, ping_after, last_frame_at: Instant::now(), alarm }
    }

    async fn sign_in(&mut self, hello: Hello, frames: Option<&Inbox>) -> Result<Welcome, Error> {
        let hello = Envelope::new(None, Request::Hello(hello));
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

    /// The next text frame. Answers pings meanwhile, and sends one after a silence.
    /// Safe to cancel.
    pub(super) async fn receive(&mut self) -> Result<Utf8Bytes, Lost> {
        loop {
            tokio::select! {
                biased;
                frame = self.socket.next() => {
                    self.last_frame_at = Instant::now();
                    match frame {
                        Some(Ok(Frame::Text(text))) => return Ok(text),
                        Some(Ok(Frame::Close(_)) | Err(_)) | None => return Err(Lost),
                        Some(Ok(_)) => {}
                    }
                }
                () = &mut self.alarm => self.check_heartbeat().await?,
            }
        }
    }

    async fn check_heartbeat(&mut self) -> Result<(), Lost> {
        let silence = self.last_frame_at.elapsed();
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
        let time_left = self.dead_after.saturating_sub(self.last_frame_at.elapsed());
        let write = async {
            for frame in frames {
                self.socket.feed(frame).await?;
            }
            self.socket.flush().await
        };
        timeout(time_left, write).await.map_err(|_| Lost)?.map_err(|_| Lost)
    }

    pub(super) async fn close(&mut self) {
        // If this fails, the server still sees the socket close.
        let _ = timeout(CLOSE_TIMEOUT, self.socket.close(None)).await;
    }
}
