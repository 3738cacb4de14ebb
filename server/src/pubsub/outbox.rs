//! The frames that wait to be written to one connection.

use std::{
    collections::VecDeque,
    sync::Arc,
    task::{Context, Poll, Waker},
};

use parking_lot::Mutex;
use parlor_protocol::{Error, Message};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::{Frame, Topic};

/// A peer that falls this far behind is dropped.
const MAX_FRAMES: usize = 1024;
/// With this many of a room's frames unsent, a reader is better served by one whole state.
const MAX_UPDATES: usize = 8;

/// What becomes of a frame when its reader is slow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Delivery {
    Always,
    /// Dropped if the queue is long. It is for chat, so that others cannot overflow a slow reader's queue.
    UnlessBehind,
    /// It takes the place of the topic's unsent frames, if there are any. That keeps it ahead of any
    /// `ok` that was queued behind them.
    Latest(Topic),
    /// It builds on the topic's frames before it, so only a `Latest` can replace them.
    Update(Topic),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    KeepsUp,
    /// Said once, when updates have piled up. Send it the latest value.
    HasFallenBehind,
}

/// Why the server wants a connection closed.
#[derive(Debug, Clone, Copy)]
pub(crate) enum CloseReason {
    /// Kicked, banned or signed out.
    Dismissed,
    #[cfg(feature = "cluster")]
    SentElsewhere,
}

/// Asks connections to deliver the moves that have reached them. Each drops its copy when it has.
#[derive(Debug, Clone)]
pub(crate) struct RollCall {
    _answered: Arc<oneshot::Sender<()>>,
}

impl RollCall {
    /// The receiver returns when the last copy is dropped.
    pub fn new() -> (Self, oneshot::Receiver<()>) {
        let (sender, receiver) = oneshot::channel();
        (Self { _answered: Arc::new(sender) }, receiver)
    }
}

/// A queue that never makes its sender wait.
#[derive(Default)]
pub(crate) struct Outbox {
    queue: Mutex<Queue>,
    #[cfg(feature = "cluster")]
    forward: Option<Forward>,
}

#[cfg(feature = "cluster")]
type Forward = Box<dyn Fn(Forwarded) + Send + Sync>;

#[cfg(feature = "cluster")]
pub(crate) enum Forwarded {
    Frame(Delivery, Frame),
    RollCall(RollCall),
}

#[derive(Debug, Default)]
struct Queue {
    frames: VecDeque<(Option<Topic>, Frame)>,
    roll_calls: Vec<RollCall>,
    overflowed: bool,
    close_reason: Option<CloseReason>,
    /// Goes last, so that a request which signs its own sender out still gets its `ok`.
    last_error: Option<Frame>,
    /// The connection, while it waits for something to do.
    waiting: Option<Waker>,
}

impl Queue {
    fn push(&mut self, delivery: Delivery, frame: Frame) -> Reader {
        let (topic, unsent) = match delivery {
            Delivery::Latest(topic) | Delivery::Update(topic) => {
                (Some(topic), self.frames.iter().filter(|(own, _)| *own == Some(topic)).count())
            }
            Delivery::UnlessBehind | Delivery::Always => (None, 0),
        };
        match delivery {
            Delivery::UnlessBehind if self.frames.len() >= MAX_FRAMES / 4 => {}
            Delivery::Latest(_) if unsent > 0 => {
                let mut latest = Some(frame);
                self.frames.retain_mut(|(own, frame)| {
                    *own != topic || latest.take().map(|latest| *frame = latest).is_some()
                });
            }
            _ if self.frames.len() < MAX_FRAMES => self.frames.push_back((topic, frame)),
            _ => self.overflowed = true,
        }
        if unsent == MAX_UPDATES { Reader::HasFallenBehind } else { Reader::KeepsUp }
    }
}

impl Outbox {
    /// One that queues nothing, but hands each frame on as it comes.
    #[cfg(feature = "cluster")]
    pub fn forwarding(forward: impl Fn(Forwarded) + Send + Sync + 'static) -> Self {
        Self { forward: Some(Box::new(forward)), ..Self::default() }
    }

    pub fn send(&self, frame: impl Into<Frame>) {
        self.post(Delivery::Always, frame.into());
    }

    pub fn send_unless_behind(&self, frame: Frame) {
        self.post(Delivery::UnlessBehind, frame);
    }

    pub fn send_latest(&self, topic: Topic, frame: impl Into<Frame>) {
        self.post(Delivery::Latest(topic), frame.into());
    }

    pub fn send_update(&self, topic: Topic, frame: Frame) -> Reader {
        self.post(Delivery::Update(topic), frame)
    }

    /// Asks the connection to say why, and then to close.
    pub fn dismiss(&self, why: Error) {
        let frame = Message::Error(why).into();
        self.fill(|queue| {
            (queue.close_reason, queue.last_error) = (Some(CloseReason::Dismissed), Some(frame));
        });
    }

    /// Asks the connection to close, so that its client makes another.
    #[cfg(feature = "cluster")]
    pub fn send_elsewhere(&self) {
        self.fill(|queue| {
            queue.close_reason = queue.close_reason.or(Some(CloseReason::SentElsewhere))
        });
    }

    pub fn close_reason(&self) -> Option<CloseReason> {
        self.queue.lock().close_reason
    }

    pub fn post(&self, delivery: Delivery, frame: Frame) -> Reader {
        #[cfg(feature = "cluster")]
        if let Some(forward) = &self.forward {
            forward(Forwarded::Frame(delivery, frame));
            return Reader::KeepsUp;
        }
        self.fill(|queue| queue.push(delivery, frame))
    }

    /// Changes the queue, and wakes the connection.
    fn fill<T>(&self, change: impl FnOnce(&mut Queue) -> T) -> T {
        let mut queue = self.queue.lock();
        let (outcome, waiting) = (change(&mut queue), queue.waiting.take());
        drop(queue);
        waiting.into_iter().for_each(Waker::wake);
        outcome
    }

    /// Ready once there is something for the connection to do.
    pub fn poll_filled(&self, context: &Context) -> Poll<()> {
        let mut queue = self.queue.lock();
        if queue.frames.is_empty() && queue.roll_calls.is_empty() && queue.close_reason.is_none() {
            queue.waiting.get_or_insert_with(|| context.waker().clone());
            return Poll::Pending;
        }
        Poll::Ready(())
    }

    pub fn pop(&self) -> Option<Frame> {
        let mut queue = self.queue.lock();
        queue.frames.pop_front().map(|(_, frame)| frame)
    }

    /// Puts the error from [`dismiss`](Self::dismiss) behind everything else.
    pub fn queue_last_error(&self) {
        let mut queue = self.queue.lock();
        let last_error = queue.last_error.take();
        queue.frames.extend(last_error.map(|frame| (None, frame)));
    }

    pub fn roll_call(&self, roll_call: RollCall) {
        #[cfg(feature = "cluster")]
        if let Some(forward) = &self.forward {
            return forward(Forwarded::RollCall(roll_call));
        }
        self.fill(|queue| queue.roll_calls.push(roll_call));
    }

    pub fn take_roll_calls(&self) -> Vec<RollCall> {
        std::mem::take(&mut self.queue.lock().roll_calls)
    }

    /// Whether a frame has been lost.
    pub fn has_overflowed(&self) -> bool {
        self.queue.lock().overflowed
    }
}

#[cfg(test)]
mod tests {
    use parlor_protocol::RoomCode;

    use super::*;

    #[test]
    fn a_slow_reader_skips_to_each_rooms_newest_state_and_misses_no_answer() {
        let outbox = Outbox::default();
        let [one, other] = [1, 2].map(|bits| Topic::Room(RoomCode::from_bits(bits)));
        outbox.send_latest(one, Frame("old".into()));
        outbox.send(Frame("ok 1".into()));
        outbox.send_latest(other, Frame("other".into()));
        outbox.send_latest(one, Frame("new".into()));
        outbox.send(Frame("ok 2".into()));
        let sent: Vec<_> = std::iter::from_fn(|| outbox.pop()).map(|frame| frame.0).collect();
        assert_eq!(sent, ["new", "ok 1", "other", "ok 2"]);
    }

    #[test]
    fn updates_queue_until_their_reader_is_behind_and_a_state_replaces_them_all() {
        let (outbox, room) = (Outbox::default(), Topic::Room(RoomCode::from_bits(1)));
        for _ in 0..MAX_UPDATES {
            assert_eq!(outbox.send_update(room, Frame("update".into())), Reader::KeepsUp);
        }
        outbox.send(Frame("ok".into()));
        assert_eq!(outbox.send_update(room, Frame("update".into())), Reader::HasFallenBehind);
        outbox.send_latest(room, Frame("state".into()));
        let sent: Vec<_> = std::iter::from_fn(|| outbox.pop()).map(|frame| frame.0).collect();
        assert_eq!(sent, ["state", "ok"]);
    }

    #[test]
    fn a_flood_of_chat_overflows_nobody() {
        let outbox = Outbox::default();
        (0..2 * MAX_FRAMES).for_each(|_| outbox.send_unless_behind(Frame("chat".into())));
        outbox.send(Frame("ok".into()));
        assert!(!outbox.has_overflowed());
        assert_eq!(std::iter::from_fn(|| outbox.pop()).last().unwrap().0, "ok");
    }

    #[test]
    fn the_queue_is_bounded() {
        let outbox = Outbox::default();
        (0..MAX_FRAMES).for_each(|_| outbox.send(Frame("chat".into())));
        assert!(!outbox.has_overflowed());
        outbox.send(Frame("chat".into()));
        assert!(outbox.has_overflowed());
        assert_eq!(std::iter::from_fn(|| outbox.pop()).count(), MAX_FRAMES);
    }
}
