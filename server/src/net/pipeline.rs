//! A connection's requests, from being read to being answered.
//!
//! They take effect in order and are answered in order, with one exception: a move takes effect
//! ahead of queries that are still waiting. Its state goes out at once; its `ok` waits its turn.

use std::{
    collections::VecDeque,
    future::poll_fn,
    task::{Context, Poll},
};

use futures::{FutureExt, future::BoxFuture};
use parlor_protocol::{Done, Error, Message, RoomCode};

use crate::{
    metrics::Metrics,
    pubsub::{Frame, Outbox, RollCall},
};

/// Further requests are left in the socket.
const MAX_PENDING: usize = 16;

/// Whether later requests may pass this one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// It changes nothing that a move depends on, so a move may pass it.
    Query,
    Move,
    /// Nothing more is read until it is done.
    Change,
}

pub(super) type Handled<'a> = Result<Answer<'a>, Error>;

/// The message and `ok` of a request that has succeeded. A room's states are sent by the room.
pub(super) struct Answer<'a> {
    message: Option<Frame>,
    /// For the `ok`.
    place: Option<Place>,
    follow_up: Option<Box<dyn FnOnce() + Send + 'a>>,
}

#[derive(Clone, Copy)]
enum Place {
    Room(RoomCode),
    Tournament(RoomCode),
}

impl<'a> Answer<'a> {
    pub const NONE: Self = Self { message: None, place: None, follow_up: None };

    /// For a subscription: starts its updates once its first message is in the outbox.
    pub fn then(self, follow_up: impl FnOnce() + Send + 'a) -> Self {
        Self { follow_up: Some(Box::new(follow_up)), ..self }
    }

    pub fn room(code: RoomCode) -> Self {
        Self { place: Some(Place::Room(code)), ..Self::NONE }
    }

    pub fn tournament(code: RoomCode) -> Self {
        Self { place: Some(Place::Tournament(code)), ..Self::NONE }
    }
}

impl<T: Into<Frame>> From<T> for Answer<'_> {
    fn from(message: T) -> Self {
        Self { message: Some(message.into()), ..Self::NONE }
    }
}

pub(super) struct Pending<'a> {
    id: Option<i64>,
    order: Order,
    has_begun: bool,
    handler: BoxFuture<'a, Handled<'a>>,
    handled: Option<Handled<'a>>,
}

impl<'a> Pending<'a> {
    pub fn new(
        id: Option<i64>,
        order: Order,
        handler: impl Future<Output = Handled<'a>> + Send + 'a,
    ) -> Self {
        Self { id, order, has_begun: false, handler: handler.boxed(), handled: None }
    }

    /// Answers the roll call once the moves before it have been played.
    pub fn roll_call(roll_call: RollCall) -> Self {
        Self::new(None, Order::Move, async {
            drop(roll_call);
            Ok(Answer::NONE)
        })
    }

    fn poll(&mut self, context: &mut Context) -> bool {
        if self.handled.is_none() {
            self.has_begun = true;
            if let Poll::Ready(handled) = self.handler.poll_unpin(context) {
                self.handled = Some(handled);
            }
        }
        self.handled.is_some()
    }
}

pub(super) struct Pipeline<'a> {
    requests: VecDeque<Pending<'a>>,
    outbox: &'a Outbox,
    metrics: &'a Metrics,
}

impl<'a> Pipeline<'a> {
    pub fn new(outbox: &'a Outbox, metrics: &'a Metrics) -> Self {
        Self { requests: VecDeque::new(), outbox, metrics }
    }

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty()
    }

    /// Whether another request may be read.
    pub fn has_space(&self) -> bool {
        self.requests.len() < MAX_PENDING
            && self.requests.iter().all(|request| request.order != Order::Change)
    }

    pub fn push(&mut self, request: Pending<'a>) {
        // Most connections never have two, and should not keep the space for four.
        self.requests.reserve_exact(1);
        self.requests.push_back(request);
    }

    /// Ready when the oldest request is done, and never if there is none. Moves go on meanwhile.
    pub fn poll_oldest(&mut self, context: &mut Context) -> Poll<()> {
        if self.requests.front_mut().is_some_and(|first| first.poll(context)) {
            return Poll::Ready(());
        }
        let first_is_a_move = self.requests.front().is_some_and(|it| it.order == Order::Move);
        if !first_is_a_move {
            let mut moves = self.requests.iter_mut().filter(|it| it.order == Order::Move);
            moves.all(|request| request.poll(context));
        }
        Poll::Pending
    }

    /// Returns when the requests that have begun are done, and begins no more. One that was left
    /// unpolled could hold a lock that others wait for.
    pub async fn finish_begun(&mut self) {
        poll_fn(|context| {
            let begun = self.requests.iter_mut().filter(|request| request.has_begun);
            let unfinished =
                begun.map(|request| request.poll(context)).filter(|done| !done).count();
            if unfinished == 0 { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    /// Answers the oldest requests for as long as they are done.
    pub fn answer_finished(&mut self) {
        while let Some(Pending { id, handled: Some(handled), .. }) =
            self.requests.pop_front_if(|first| first.handled.is_some())
        {
            self.send(id, handled);
        }
    }

    /// Drops the queries, whose answers a connection that is ending has no use for.
    pub fn cancel_queries(&mut self) {
        self.requests.retain(|request| request.order != Order::Query);
    }

    fn send(&self, id: Option<i64>, handled: Handled) {
        match handled {
            Ok(Answer { message, place, follow_up }) => {
                if let Some(message) = message {
                    self.outbox.send(id.map_or(message.clone(), |id| message.with_id(id)));
                }
                if let Some(id) = id {
                    self.outbox.send(ok(id, place));
                }
                follow_up.into_iter().for_each(|follow_up| follow_up());
            }
            Err(mut error) => {
                tracing::debug!(code = ?error.code, key = error.text.key, "refused");
                self.metrics.count_refusal(&error);
                error.id = id;
                self.outbox.send(Message::Error(error));
            }
        }
    }
}

fn ok(id: i64, place: Option<Place>) -> Frame {
    match place {
        // This one follows every move.
        None => {
            Frame([r#"{"type":"ok","id":"#, itoa::Buffer::new().format(id), "}"].concat().into())
        }
        Some(Place::Room(code)) => Message::Ok(Done::builder().id(id).room(code).build()).into(),
        Some(Place::Tournament(code)) => {
            Message::Ok(Done::builder().id(id).tournament(code).build()).into()
        }
    }
}
