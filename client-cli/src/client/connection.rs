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
/// However slow the link, a move is given this many of its round trips.
const ROUND_TRIPS_FOR_A_MOVE: u32 = 4;

/// The connection has closed, failed or timed out.
pub(super) struct Lost;

pub(super) struct Connection {
    socket: Socket,
    dead_after: Duration,
    dead_after_move: Duration,
    /// The share of the allowed silence that passes before a ping. It differs between connections,
    /// so that their pings do not come together.
    ping_share: f64,
    awaits_move_since: Option<Instant>,
    last_frame_at: Instant,
    /// When to look at `last_frame_at` again. Moving a timer for each frame would cost more.
    alarm: Pin<Box<Sleep>>,
}

impl Connection {
    /// Dials and signs in, afresh under the name if the server does not know a guest's token.
    pub(super) async fn open(
        address: &Address,
        options: &Options,
        inbox: &Inbox,
    ) -> Result<(Self, Welcome), Error> {
        let mut connection = Self::new(dial(address, options.roots.as_ref()).await?, options);
        let frames = options.frames.then_some(inbox);
        let mut hello = Hello::builder()
            .maybe_name(options.name.clone())
            .maybe_token(options.token.clone())
            .maybe_password(options.password.clone())
            .maybe_server_password(options.server_password.clone())
            .updates(!options.frames)
            .build();
        let may_drop_token = !options.account || options.password.is_some();
        loop {
            let asked_at = Instant::now();
            let attempt = timeout(STEP_TIMEOUT, connection.sign_in(hello.clone(), frames)).await;
            match attempt.unwrap_or(Err(Error::NotParlor)) {
                Err(Error::Refused(refusal))
                    if refusal.code == ErrorCode::BadToken
                        && may_drop_token
                        && hello.token.take().is_some() => {}
                welcome => {
                    let for_this_link = asked_at.elapsed() * ROUND_TRIPS_FOR_A_MOVE;
                    connection.dead_after_move = options.dead_after_move.max(for_this_link);
                    return Ok((connection, welcome?));
                }
            }
        }
    }

    fn new(socket: Socket, &Options { dead_after, dead_after_move, .. }: &Options) -> Self {
        let ping_share = rand::random_range(0.4..0.6);
        Self {
            socket,
            dead_after,
            dead_after_move,
            ping_share,
            awaits_move_since: None,
            last_frame_at: Instant::now(),
            alarm: Box::pin(sleep(dead_after.mul_f64(ping_share))),
        }
    }

    /// While a move awaits its answer a clock may be running, so much less silence is allowed. A
    /// server that is only slow to commit the move still answers pings.
    pub(super) fn set_awaits_move(&mut self, awaits_move: bool) {
        if !awaits_move {
            self.awaits_move_since = None;
        } else if self.awaits_move_since.is_none() {
            self.awaits_move_since = Some(Instant::now());
            self.alarm.set(sleep(self.silence_allowed().mul_f64(self.ping_share)));
        }
    }

    fn silence_allowed(&self) -> Duration {
        self.awaits_move_since
            .map_or(self.dead_after, |_| self.dead_after_move.min(self.dead_after))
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
        let since = self.awaits_move_since.unwrap_or(self.last_frame_at).max(self.last_frame_at);
        let (silence, allowed) = (since.elapsed(), self.silence_allowed());
        let ping_after = allowed.mul_f64(self.ping_share);
        if silence >= allowed {
            return Err(Lost);
        }
        if silence < ping_after {
            self.alarm.set(sleep(ping_after - silence));
            return Ok(());
        }
        // Soon enough to ping again in time, if this one is answered.
        self.alarm.set(sleep(ping_after.min(allowed - silence)));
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
