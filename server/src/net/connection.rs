//! One WebSocket: frames in to its pipeline of requests, and frames out from its outbox.

use std::{
    convert::Infallible,
    future::poll_fn,
    pin::{Pin, pin},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    task::{Context, Poll},
    time::Duration,
};

use futures::{SinkExt, StreamExt, future::poll_immediate};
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
    wake_flag::WakeFlag,
    websocket::{CloseCause, Socket, close, take_over, write_frames},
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
    /// For the socket, the heartbeat's timer and the shutdown.
    inputs: WakeFlag,
}

/// What a connection has to do next.
enum Step {
    Answer,
    Beat,
    Receive(Option<tungstenite::Result<Message>>),
    Shutdown,
    Deliver,
}

/// What must be written besides the outbox.
enum Control {
    Nothing,
    /// The one that tungstenite has queued, if the frame just read was a ping.
    Pong,
    Ping([u8; 4]),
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
        let (heartbeat, inputs) = (Heartbeat::new(), WakeFlag::new());
        Self { socket, session, requests, heartbeat, input_ended: None, inputs }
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
        // Boxed, as is all that a connection does but wait, to keep an idle one small.
        Box::pin(timeout(hello_timeout, until_hello)).await.unwrap_or(Err(CloseCause::NoHello))?;
        loop {
            self.step(shutdown.as_mut(), next_beat.as_mut()).await?;
        }
    }

    /// Each answer is written before the next request begins, so a peer that sends faster than it
    /// reads slows only itself.
    async fn step(
        &mut self,
        mut shutdown: Pin<&mut impl Future<Output = ()>>,
        mut next_beat: Pin<&mut Sleep>,
    ) -> Result<(), CloseCause> {
        let outbox = &*self.session.outbox;
        let step =
            poll_fn(|context| self.poll_step(context, shutdown.as_mut(), next_beat.as_mut()));
        let control = match step.await {
            Step::Answer => {
                self.requests.answer_finished();
                Control::Nothing
            }
            Step::Beat => {
                if !self.may_read() {
                    // Its pongs may be waiting unread.
                    self.heartbeat.received_frame();
                }
                let (payload, next) =
                    self.heartbeat.beat(time::now()).map_err(|_| CloseCause::Silent)?;
                next_beat.reset(next.into());
                Control::Ping(payload)
            }
            Step::Receive(frame) => match self.receive(frame) {
                Received::Request => return Ok(()),
                Received::Other => Control::Pong,
            },
            Step::Shutdown => return Err(CloseCause::Shutdown),
            Step::Deliver => {
                let roll_calls = outbox.take_roll_calls().into_iter();
                roll_calls.for_each(|it| self.requests.push(Pending::roll_call(it)));
                Control::Nothing
            }
        };
        Box::pin(self.write(control)).await?;
        match (outbox.close_reason(), self.input_ended) {
            _ if outbox.has_overflowed() => Err(CloseCause::TooSlow),
            (Some(close_reason), _) => Err(CloseCause::Asked(close_reason)),
            (_, Some(end)) if self.requests.is_empty() => Err(end),
            _ => Ok(()),
        }
    }

    fn poll_step(
        &mut self,
        context: &mut Context,
        shutdown: Pin<&mut impl Future<Output = ()>>,
        next_beat: Pin<&mut Sleep>,
    ) -> Poll<Step> {
        if self.requests.poll_oldest(context).is_ready() {
            return Poll::Ready(Step::Answer);
        }
        let may_read = self.may_read();
        let input = self.inputs.poll(context, |context| {
            if next_beat.poll(context).is_ready() {
                Poll::Ready(Step::Beat)
            } else if may_read && let Poll::Ready(frame) = self.socket.poll_next_unpin(context) {
                Poll::Ready(Step::Receive(frame))
            } else {
                shutdown.poll(context).map(|()| Step::Shutdown)
            }
        });
        if !may_read {
            self.inputs.set();
        }
        match input {
            // After the socket, so that all waiting input has been read before a roll call is answered.
            Poll::Pending => self.session.outbox.poll_filled(context).map(|()| Step::Deliver),
            ready => ready,
        }
    }

    fn may_read(&self) -> bool {
        self.input_ended.is_none() && self.requests.has_space()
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
    async fn write(&mut self, control: Control) -> Result<(), CloseCause> {
        let Self { socket, session, requests, input_ended, .. } = self;
        let writing = async {
            match control {
                // A flush would send tungstenite's reply to a close frame ahead of the answers.
                _ if input_ended.is_some() => {}
                Control::Nothing => {}
                Control::Pong => socket.flush().await?,
                Control::Ping(payload) => {
                    socket.send(Message::Ping(payload.to_vec().into())).await?
                }
            }
            write_frames(socket, &session.outbox).await
        };
        let mut writing = pin!(writing);
        // Nearly every write is done at once, and needs no timer.
        if let Some(written) = poll_immediate(&mut writing).await {
            return written.map_err(|_| CloseCause::Broken);
        }
        let mut writing = Box::pin(timeout(session.services.limiter.limits.write_timeout, writing));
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
