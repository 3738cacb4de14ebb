//! A room's followers on this server, and their requests on the way to it. No I/O, and no clock.

use std::{
    collections::{HashMap, VecDeque},
    future::pending,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use futures::future::OptionFuture;
use parlor_protocol::{Error, RoomCode};
use tokio::sync::oneshot;

use super::{CHECK_INTERVAL, asker::Asker};
use crate::{
    cluster::{
        adoption::unreachable,
        wire::{AddressedFrame, Answer, Down, Downward, RelayRequest, Role, Up, Upward},
    },
    pubsub::{Caller, ConnectionId, Frame, RollCall},
    room::{Arrival, Input, RoomRequest},
    store::postgres::ServerId,
};

/// How long a request waits with no word from the owner.
const PATIENCE: Duration = Duration::from_secs(3);
/// The least time between two searches for the owner, when somebody waits and when nobody does.
const EAGER: Duration = Duration::from_millis(50);
const IDLE: Duration = Duration::from_millis(500);
/// A delay on the way from the owner that is not worth a message.
const JITTER: Duration = Duration::from_millis(50);

pub(in crate::cluster) struct Relay {
    room: RoomCode,
    server: ServerId,
    followers: HashMap<ConnectionId, (Arc<Caller>, Role)>,
    /// In the order of their answers.
    asks: VecDeque<(RelayRequest, Asker)>,
    /// How many of them somebody waits for.
    waiting: usize,
    link: Option<Link>,
    /// The latest owner's that has been heard from.
    epoch: i64,
    outgoing: VecDeque<(ServerId, Up)>,
    /// The last answer, or the first request since.
    waiting_since: Instant,
    searched: Instant,
    checked: Instant,
}

struct Link {
    id: u64,
    owner: ServerId,
    sent: u64,
    heard: u64,
    /// The owner's time in its last message, and ours when that came.
    times: Option<(Duration, Instant)>,
    roll_call: Option<oneshot::Receiver<()>>,
}

impl Link {
    /// Short of the truth by the last message's way here and by our stalls since, so that a move
    /// which is stamped with it pays for neither.
    fn owners_time(&self, ours: Instant) -> Option<Duration> {
        let (theirs, then) = self.times?;
        Some((theirs + (ours - then)).saturating_sub(then - ours))
    }
}

impl Relay {
    pub fn new(room: RoomCode, server: ServerId, now: Instant) -> Self {
        Self {
            room,
            server,
            followers: HashMap::new(),
            asks: VecDeque::new(),
            waiting: 0,
            link: None,
            epoch: 0,
            outgoing: VecDeque::new(),
            waiting_since: now,
            searched: now,
            checked: now,
        }
    }

    pub fn poll_message(&mut self) -> Option<(ServerId, Up)> {
        self.outgoing.pop_front()
    }

    /// When to call [`wake`](Self::wake).
    pub fn deadline(&self) -> Instant {
        let impatience = (self.waiting > 0).then(|| self.waiting_since + PATIENCE);
        [impatience, self.next_search()]
            .into_iter()
            .flatten()
            .fold(self.checked + CHECK_INTERVAL, Instant::min)
    }

    pub fn wants_an_owner(&self, now: Instant) -> bool {
        self.next_search().is_some_and(|at| at <= now)
    }

    /// Starts a link: first everybody comes back, and then the requests that were not done.
    pub fn attach(&mut self, owner: ServerId, now: Instant) {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let id = STARTED.fetch_add(1, Ordering::Relaxed);
        (self.link, self.searched) =
            (Some(Link { id, owner, sent: 0, heard: 0, times: None, roll_call: None }), now);
        self.send(Upward::Attach { following: self.followers.keys().copied().collect() });
        let mut undone = std::mem::take(&mut self.asks);
        undone.retain(|(_, asker)| asker.is_waiting());
        self.waiting = 0;
        let mut followers: Vec<_> = self.followers.values().cloned().collect();
        followers.sort_by_key(|&(_, role)| role == Role::Watching);
        for (caller, role) in followers {
            let request =
                if role == Role::Watching { RoomRequest::Watch } else { RoomRequest::Return };
            self.ask(relayed(&caller, Duration::ZERO, None, request), Asker::Relay(caller));
        }
        for (mut request, asker) in undone {
            if let RelayRequest::Room { read_at, .. } = &mut request {
                // It was in another link's time.
                *read_at = None;
            }
            self.ask(request, asker);
        }
    }

    /// For when the owner cannot be found.
    pub fn refuse_all(&mut self, why: &Error, now: Instant) {
        self.searched = now;
        self.break_off(why);
    }

    pub fn check_owner(&mut self, servers: &[ServerId]) {
        if self.link.as_ref().is_some_and(|link| !servers.contains(&link.owner)) {
            self.break_off(&unreachable());
        }
    }

    /// `false` once nobody here needs the room.
    pub fn wake(&mut self, now: Instant) -> bool {
        if self.waiting > 0 && now >= self.waiting_since + PATIENCE {
            // The link stays: starting another would only add to the work of an owner that is slow.
            self.refuse_those_waiting(&unreachable());
        }
        if now < self.checked + CHECK_INTERVAL {
            return true;
        }
        self.checked = now;
        self.send(Upward::Check { heard: self.link.as_ref().map_or(0, |link| link.heard) });
        self.is_needed()
    }

    pub fn take(&mut self, input: Input, now: Instant) {
        if self.waiting == 0 {
            self.waiting_since = now;
        }
        match input {
            Input::Request(call) => {
                let Arrival { read_at, round_trip } = call.arrival;
                let read_at = self.link.as_ref().and_then(|link| link.owners_time(read_at));
                let request = relayed(&call.caller, round_trip, read_at, call.request);
                self.ask(request, Asker::Connection(call.caller, call.reply));
            }
            Input::Hint(player, reply) => self.ask(RelayRequest::Hint(player), Asker::Hint(reply)),
            Input::Close(reply) => self.ask(RelayRequest::Close, Asker::Close(reply)),
            Input::Disconnected(connection) => {
                self.followers.remove(&connection);
                self.send(Upward::Gone(connection));
            }
            // These are told only to a room's own handle.
            Input::CutOff(_)
            | Input::Delayed(..)
            | Input::Stalled
            | Input::RollCalled(_)
            | Input::StoreFailing
            | Input::TableRemoved
            | Input::Forget(_) => {}
        }
    }

    pub fn hear(&mut self, down: Down, now: Instant) {
        let Some(link) = self.link.as_mut().filter(|link| link.id == down.link) else { return };
        if down.seq != Some(link.heard) {
            return self.break_off(&unreachable());
        }
        link.heard += 1;
        let behind = link.owners_time(now).map(|known| down.time.saturating_sub(known));
        link.times = Some((down.time, now));
        if let Some(behind) = behind.filter(|&behind| behind > JITTER) {
            self.send(Upward::Delayed(behind));
        }
        let (frames, answer) = match down.body {
            Downward::Delivery { frames, answer } => (frames, answer),
            Downward::RollCall => return self.begin_roll_call(),
            Downward::Closed => return self.unlink(),
        };
        if down.epoch < self.epoch {
            return self.break_off(&unreachable());
        }
        self.epoch = down.epoch;
        let asker = answer.as_ref().and_then(|_| self.asks.pop_front()).map(|(_, asker)| asker);
        frames
            .into_iter()
            .for_each(|frame| self.deliver(frame, asker.as_ref().and_then(Asker::caller)));
        if let Some((asker, answer)) = asker.zip(answer) {
            self.waiting_since = now;
            self.waiting -= usize::from(asker.is_waiting());
            self.conclude(asker, answer);
        }
    }

    fn begin_roll_call(&mut self) {
        let (roll_call, answered) = RollCall::new();
        let players = self.followers.values().filter(|(_, role)| *role == Role::Playing);
        players.for_each(|(caller, _)| caller.outbox.roll_call(roll_call.clone()));
        if let Some(link) = &mut self.link {
            link.roll_call = Some(answered);
        }
    }

    /// Tells the owner once the players here have answered. Never returns with no roll call open.
    pub async fn roll_call_answered(&mut self) {
        let Some(Link { roll_call: open @ Some(_), .. }) = &mut self.link else {
            return pending().await;
        };
        OptionFuture::from(open.as_mut()).await;
        *open = None;
        self.send(Upward::RollCalled);
    }

    fn deliver(&self, addressed: AddressedFrame, asker: Option<&Arc<Caller>>) {
        let frame = Frame(addressed.frame.into());
        let post = |caller: &Arc<Caller>| caller.outbox.post(addressed.delivery, frame.clone());
        let asker_of = |connection| asker.filter(|asker| asker.connection == connection);
        if addressed.for_watchers {
            let watchers = self.followers.values().filter(|(_, role)| *role == Role::Watching);
            watchers
                .map(|(caller, _)| caller)
                .filter(|it| asker_of(it.connection).is_none())
                .for_each(post);
        }
        let named = |&connection| {
            asker_of(connection).or_else(|| Some(&self.followers.get(&connection)?.0))
        };
        addressed.also_for.iter().filter_map(named).for_each(post);
    }

    fn conclude(&mut self, asker: Asker, answer: Answer) {
        match (asker, answer) {
            (Asker::Connection(caller, reply), Answer::Room(outcome, role)) => {
                match role {
                    Some(role) => self.followers.insert(caller.connection, (caller, role)),
                    None => self.followers.remove(&caller.connection),
                };
                let _ = reply.send(outcome);
            }
            (Asker::Hint(reply), Answer::Hint(state)) => {
                drop(reply.send(state.map(|state| *state)))
            }
            (Asker::Close(reply), Answer::Close(outcome)) => drop(reply.send(outcome)),
            (Asker::Relay(_), Answer::Room(Ok(()), _)) => {}
            (Asker::Late(Some(caller)), Answer::Room(_, role))
                if role == self.followers.get(&caller.connection).map(|&(_, role)| role) => {}
            (Asker::Late(None), _) => {}
            // The two ends no longer agree on who follows.
            _ => self.break_off(&unreachable()),
        }
    }

    /// Ends the link without knowing what became of its requests.
    fn break_off(&mut self, why: &Error) {
        self.refuse_those_waiting(why);
        self.unlink();
    }

    /// The requests that somebody still waits for are kept for the next link.
    fn unlink(&mut self) {
        self.link = None;
        self.asks.retain(|(_, asker)| asker.is_waiting());
    }

    fn refuse_those_waiting(&mut self, why: &Error) {
        self.asks.iter_mut().for_each(|(_, asker)| asker.refuse(why));
        self.waiting = 0;
    }

    fn ask(&mut self, request: RelayRequest, asker: Asker) {
        self.send(Upward::Ask(request.clone()));
        self.waiting += usize::from(asker.is_waiting());
        self.asks.push_back((request, asker));
    }

    /// With no link it is dropped, and the next `Attach` makes up for that.
    fn send(&mut self, body: Upward) {
        let Some(link) = &mut self.link else { return };
        let up = Up { room: self.room, from: self.server, link: link.id, seq: link.sent, body };
        link.sent += 1;
        self.outgoing.push_back((link.owner, up));
    }

    fn is_needed(&self) -> bool {
        !self.followers.is_empty() || self.waiting > 0
    }

    fn next_search(&self) -> Option<Instant> {
        let pause = if self.waiting == 0 { IDLE } else { EAGER };
        (self.link.is_none() && self.is_needed()).then(|| self.searched + pause)
    }
}

fn relayed(
    caller: &Caller,
    round_trip: Duration,
    read_at: Option<Duration>,
    request: RoomRequest,
) -> RelayRequest {
    let (player, name) = (caller.player.clone(), caller.name.clone());
    RelayRequest::Room { connection: caller.connection, player, name, round_trip, read_at, request }
}
