//! One WebSocket: frames in to its pipeline of requests, and frames out from its outbox.

use std::{
    convert::Infallible,
    pin::{Pin, pin},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use futures::{StreamExt, future::poll_immediate};
use hyper::upgrade::OnUpgrade;
use parlor_protocol::ErrorCode;
use tokio::time::{Sleep, sleep, timeout};
use tokio_tungstenite::tungstenite::{self, Message};
use tracing::{Instrument, field::Empty};

use super::{
    ClientAddress, Services, handlers,
    heartbeat::Heartbeat,
    pipeline::{Pending, Pipeline},
    session::Session,
    websocket::{CloseCause, Socket, close, take_over, write_all, write_frames},
};
use crate::{pubsub::ConnectionId, room::Arrival, text::text, time};

const CLOSE_DEADLINE: Duration = Duration::from_secs(1);

struct Connection<'a> {
    socket: &'a mut Socket,
    session: &'a Session,
    requests: Pipeline<'a>,
    heartbeat: Heartbeat,
    /// Nothing more can be read. The connection ends once its requests are answered.
    input_ended: Option<CloseCause>,
}

/// The connection counts against the limits for as long as it holds `_permits`.
pub(super) async fn serve(
    upgrade: OnUpgrade,
    client: ClientAddress,
    _permits: impl Send,
    services: Arc<Services>,
) {
    static OPENED: AtomicU64 = AtomicU64::new(0);
    let limits = &services.limiter.limits;
    let Some(mut socket) = Box::pin(take_over(upgrade, limits.max_message_size)).await else {
        return;
    };
    let id = ConnectionId(OPENED.fetch_add(1, Ordering::Relaxed));
    let mut session = Session::new(id, client, services);
    let span = tracing::info_span!(parent: None, "player", connection = id.0, id = Empty);
    async {
        let end = Connection::new(&mut socket, &session).run().await;
        tracing::debug!(?end, "disconnected");
        session.close().await;
        let closing = close(&mut socket, &session.outbox, end);
        let _ = Box::pin(timeout(CLOSE_DEADLINE, closing)).await;
    }
    .instrument(span)
    .await;
}

impl<'a> Connection<'a> {
    fn new(socket: &'a mut Socket, session: &'a Session) -> Self {
        let requests = Pipeline::new(&session.outbox, &session.services.metrics);
        Self { socket, session, requests, heartbeat: Heartbeat::new(), input_ended: None }
    }

    async fn run(&mut self) -> CloseCause {
        let Err(end) = self.serve_requests().await;
        // A request that has begun may have changed a room, which must then hear of the end.
        self.requests.cancel_queries();
        self.requests.finish_begun().await;
        self.requests.answer_finished();
        end
    }

    async fn serve_requests(&mut self) -> Result<Infallible, CloseCause> {
        let services = &self.session.services;
        let mut shutdown = pin!(services.shutdown.cancelled());
        let mut next_beat = pin!(sleep(Duration::ZERO));
        let until_hello = async {
            while self.session.caller().is_none() {
                self.step(shutdown.as_mut(), next_beat.as_mut()).await?;
            }
            Ok(())
        };
        let hello_timeout = services.limiter.limits.hello_timeout;
        timeout(hello_timeout, until_hello).await.unwrap_or(Err(CloseCause::NoHello))?;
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
    ) -> Result<(), CloseCause> {
        let (outbox, mut ping) = (&*self.session.outbox, None);
        let may_read = self.input_ended.is_none() && self.requests.has_space();
        tokio::select! {
            biased;
            () = &mut next_beat => {
                if !may_read {
                    // Its pongs may be waiting unread.
                    self.heartbeat.received_frame();
                }
                let (payload, next) = self.heartbeat.beat(time::now()).map_err(|_| CloseCause::Silent)?;
                next_beat.reset(next.into());
                ping = Some(Message::Ping(payload.to_vec().into()));
            }
            () = self.requests.answer_next() => {}
            frame = self.socket.next(), if may_read => {
                if self.receive(frame) == Received::Request {
                    return Ok(());
                }
            }
            // After the socket, so that all waiting input has been read before a roll call is answered.
            () = outbox.filled() => {
                outbox.take_roll_calls().into_iter().for_each(|it| self.requests.push(Pending::roll_call(it)));
            }
            () = shutdown => return Err(CloseCause::Shutdown),
        }
        self.write(ping).await?;
        match (outbox.close_reason(), self.input_ended) {
            _ if outbox.has_overflowed() => Err(CloseCause::TooSlow),
            (Some(close_reason), _) => Err(CloseCause::Asked(close_reason)),
            (_, Some(end)) if self.requests.is_empty() => Err(end),
            _ => Ok(()),
        }
    }

    fn receive(&mut self, frame: Option<tungstenite::Result<Message>>) -> Received {
        let session = self.session;
        let refuse = |why| handlers::unreadable(session, 1, ErrorCode::BadMessage.because(why));
        self.heartbeat.received_frame();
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
                if self.heartbeat.received_pong(&payload, time::now()) => {}
            // tungstenite answers pings itself.
            Some(Ok(Message::Ping(_) | Message::Pong(_) | Message::Frame(_))) => {
                self.requests.push(handlers::control_frame(session));
            }
            Some(Ok(Message::Close(_))) | None => self.input_ended = Some(CloseCause::ClosedByPeer),
            Some(Err(error)) => {
                let end = CloseCause::after(&error);
                if let CloseCause::TooLarge = end {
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
    async fn write(&mut self, ping: Option<Message>) -> Result<(), CloseCause> {
        let Self { socket, session, requests, input_ended, .. } = self;
        let writing = async {
            match input_ended {
                // A flush would send tungstenite's reply to a close frame ahead of the answers.
                Some(_) => write_frames(socket, &session.outbox).await,
                None => write_all(socket, &session.outbox, ping).await,
            }
        };
        let mut writing = pin!(writing);
        // Nearly every write is done at once, and needs no timer.
        if let Some(written) = poll_immediate(&mut writing).await {
            return written.map_err(|_| CloseCause::Broken);
        }
        let mut writing = pin!(timeout(session.services.limiter.limits.write_timeout, writing));
        let written = tokio::select! {
            biased;
            written = &mut writing => written,
            () = requests.finish_begun() => writing.await,
        };
        written.map_err(|_| CloseCause::TooSlow)?.map_err(|_| CloseCause::Broken)
    }
}

#[derive(PartialEq)]
enum Received {
    Request,
    Other,
}
