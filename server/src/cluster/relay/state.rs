//! The relay's state: a room's followers here, and their requests in flight. No I/O, and no clock.

use std::{
    collections::{HashMap, HashSet, VecDeque},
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

use super::{HEARTBEAT_INTERVAL, reply_to::ReplyTo};
use crate::{
    cluster::{
        adoption::unreachable,
        wire::{
            AddressedFrame, FollowMode, RelayRequest, RelayResponse, RemoteCaller, ToGateway,
            ToGatewayBody, ToRelay, ToRelayBody,
        },
    },
    pubsub::{Caller, ConnectionId, Delivery, Frame, Reader, RollCall},
    room::{Arrival, Input, RoomRequest},
    store::postgres::ServerId,
};

/// Waiting requests are refused once the owner has answered none for this long.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(3);
/// The least time between two lookups of the owner while a request waits, and while none does.
const BUSY_LOOKUP_INTERVAL: Duration = Duration::from_millis(50);
const IDLE_LOOKUP_INTERVAL: Duration = Duration::from_millis(500);
/// A delay in the owner's messages up to this long is not reported to it.
const TOLERATED_DELAY: Duration = Duration::from_millis(50);

pub(in crate::cluster) struct Relay {
    room: RoomCode,
    server: ServerId,
    followers: HashMap<ConnectionId, (Arc<Caller>, FollowMode)>,
    /// Followers who may have missed a frame, and so can use no update until they have a state.
    awaiting_state: HashSet<ConnectionId>,
    /// Requests with no response yet, in the order in which responses will come.
    in_flight: VecDeque<(RelayRequest, ReplyTo)>,
    /// How many of those have a caller waiting.
    waiting: usize,
    link: Option<RelayLink>,
    /// The highest epoch seen. A lower one is a former owner's.
    epoch: i64,
    outgoing: VecDeque<(ServerId, ToGateway)>,
    /// When the last response came, or the first request since it was made.
    waiting_since: Instant,
    last_lookup: Instant,
    last_heartbeat: Instant,
}

struct RelayLink {
    id: u64,
    owner: ServerId,
    sent: u64,
    received: u64,
    /// The owner's time in its last message, and ours when that came.
    times: Option<(Duration, Instant)>,
    roll_call: Option<oneshot::Receiver<()>>,
}

impl RelayLink {
    /// Converts one of our instants to the owner's time. The result is early by the last message's
    /// transit time and by our stalls since, so that a move which is stamped with it is charged for
    /// neither.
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
            awaiting_state: HashSet::new(),
            in_flight: VecDeque::new(),
            waiting: 0,
            link: None,
            epoch: 0,
            outgoing: VecDeque::new(),
            waiting_since: now,
            last_lookup: now,
            last_heartbeat: now,
        }
    }

    pub fn poll_message(&mut self) -> Option<(ServerId, ToGateway)> {
        self.outgoing.pop_front()
    }

    /// When to call [`handle_timeout`](Self::handle_timeout).
    pub fn deadline(&self) -> Instant {
        let overdue = (self.waiting > 0).then(|| self.waiting_since + REQUEST_TIMEOUT);
        [overdue, self.next_lookup()]
            .into_iter()
            .flatten()
            .fold(self.last_heartbeat + HEARTBEAT_INTERVAL, Instant::min)
    }

    pub fn needs_lookup(&self, now: Instant) -> bool {
        self.next_lookup().is_some_and(|at| at <= now)
    }

    /// Starts a new link: every follower rejoins, and then the waiting requests are sent again.
    pub fn attach(&mut self, owner: ServerId, now: Instant) {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let id = STARTED.fetch_add(1, Ordering::Relaxed);
        (self.link, self.last_lookup) = (
            Some(RelayLink { id, owner, sent: 0, received: 0, times: None, roll_call: None }),
            now,
        );
        self.send(ToGatewayBody::Attach { following: self.followers.keys().copied().collect() });
        self.awaiting_state = self.followers.keys().copied().collect();
        let mut unanswered = std::mem::take(&mut self.in_flight);
        unanswered.retain(|(_, reply_to)| reply_to.is_waiting());
        self.waiting = 0;
        let mut followers: Vec<_> = self.followers.values().cloned().collect();
        followers.sort_by_key(|&(_, mode)| mode != FollowMode::Playing);
        for (caller, mode) in followers {
            let request = match mode {
                FollowMode::Playing => RoomRequest::FollowAgain,
                FollowMode::Watching => RoomRequest::Watch,
                FollowMode::Previewing => RoomRequest::Preview,
            };
            self.send_request(
                room_request(&caller, Duration::ZERO, None, request),
                ReplyTo::Relay(caller),
            );
        }
        for (mut request, reply_to) in unanswered {
            if let RelayRequest::Room { read_at, .. } = &mut request {
                // It was measured by the previous link's clock.
                *read_at = None;
            }
            self.send_request(request, reply_to);
        }
    }

    /// Refuses all waiting requests, after a failed lookup of the owner.
    pub fn refuse_all(&mut self, why: &Error, now: Instant) {
        self.last_lookup = now;
        self.abort_link(why);
    }

    pub fn check_owner(&mut self, servers: &[ServerId]) {
        if self.link.as_ref().is_some_and(|link| !servers.contains(&link.owner)) {
            self.abort_link(&unreachable());
        }
    }

    /// Refuses overdue requests, and sends any heartbeat due. `false` once nobody needs the room.
    pub fn handle_timeout(&mut self, now: Instant) -> bool {
        if self.waiting > 0 && now >= self.waiting_since + REQUEST_TIMEOUT {
            // The link stays: starting another would only add to the work of an owner that is slow.
            self.refuse_those_waiting(&unreachable());
        }
        if now < self.last_heartbeat + HEARTBEAT_INTERVAL {
            return true;
        }
        self.last_heartbeat = now;
        self.send(ToGatewayBody::Heartbeat {
            received: self.link.as_ref().map_or(0, |link| link.received),
        });
        self.is_needed()
    }

    pub fn handle_input(&mut self, input: Input, now: Instant) {
        if self.waiting == 0 {
            self.waiting_since = now;
        }
        match input {
            Input::Request(call) => {
                let Arrival { read_at, round_trip } = call.arrival;
                let read_at = self.link.as_ref().and_then(|link| link.owners_time(read_at));
                let request = room_request(&call.caller, round_trip, read_at, call.request);
                self.send_request(request, ReplyTo::Connection(call.caller, call.reply));
            }
            Input::Hint(player, reply) => {
                self.send_request(RelayRequest::Hint(player), ReplyTo::Hint(reply))
            }
            Input::Close(reply) => self.send_request(RelayRequest::Close, ReplyTo::Close(reply)),
            Input::Disconnected(connection) => {
                self.followers.remove(&connection);
                self.awaiting_state.remove(&connection);
                self.send(ToGatewayBody::Disconnected(connection));
            }
            // These are sent only to the room itself, never to a relay.
            Input::CutOff(_)
            | Input::Delayed(..)
            | Input::Stalled
            | Input::RollCallDone(_)
            | Input::StoreFailing
            | Input::TableRemoved
            | Input::Renamed(_)
            | Input::WatchersChanged(_)
            | Input::Forget(_) => {}
        }
    }

    pub fn handle_message(&mut self, message: ToRelay, now: Instant) {
        let Some(link) = self.link.as_mut().filter(|link| link.id == message.link) else { return };
        if message.seq != Some(link.received) {
            return self.abort_link(&unreachable());
        }
        link.received += 1;
        let behind = link.owners_time(now).map(|known| message.time.saturating_sub(known));
        link.times = Some((message.time, now));
        if let Some(behind) = behind.filter(|&behind| behind > TOLERATED_DELAY) {
            self.send(ToGatewayBody::Delayed(behind));
        }
        let (frames, response) = match message.body {
            ToRelayBody::Delivery { frames, response } => (frames, response),
            ToRelayBody::RollCall => return self.begin_roll_call(),
            ToRelayBody::Closed => return self.close_link(),
        };
        if message.epoch < self.epoch {
            return self.abort_link(&unreachable());
        }
        self.epoch = message.epoch;
        let reply_to = response
            .as_ref()
            .and_then(|_| self.in_flight.pop_front())
            .map(|(_, reply_to)| reply_to);
        frames
            .into_iter()
            .for_each(|frame| self.deliver(frame, reply_to.as_ref().and_then(ReplyTo::caller)));
        if let Some((reply_to, response)) = reply_to.zip(response) {
            self.waiting_since = now;
            self.waiting -= usize::from(reply_to.is_waiting());
            self.complete(reply_to, response);
        }
    }

    fn begin_roll_call(&mut self) {
        let (roll_call, answered) = RollCall::new();
        let players = self.followers.values().filter(|(_, mode)| *mode == FollowMode::Playing);
        players.for_each(|(caller, _)| caller.outbox.roll_call(roll_call.clone()));
        if let Some(link) = &mut self.link {
            link.roll_call = Some(answered);
        }
    }

    /// Tells the owner once the players here have answered. Never returns with no roll call open.
    pub async fn roll_call_answered(&mut self) {
        let Some(RelayLink { roll_call: open @ Some(_), .. }) = &mut self.link else {
            return pending().await;
        };
        OptionFuture::from(open.as_mut()).await;
        *open = None;
        self.send(ToGatewayBody::RollCallDone);
    }

    fn deliver(&mut self, addressed: AddressedFrame, requester: Option<&Arc<Caller>>) {
        let (frame, delivery) = (Frame(addressed.frame.into()), addressed.delivery);
        let requester_of =
            |connection| requester.filter(|requester| requester.connection == connection);
        let spectators = (addressed.for_spectators.then(|| self.followers.values()).into_iter())
            .flatten()
            .filter(|(it, mode)| {
                *mode == FollowMode::Watching && requester_of(it.connection).is_none()
            });
        let named = addressed.also_for.iter().filter_map(|&connection| {
            requester_of(connection).or_else(|| Some(&self.followers.get(&connection)?.0))
        });
        let mut behind = Vec::new();
        for caller in spectators.map(|(caller, _)| caller).chain(named) {
            let is_update = matches!(delivery, Delivery::Update(_));
            if is_update && self.awaiting_state.contains(&caller.connection) {
                continue;
            }
            // Only the answer to its own request shows that the owner knows it again.
            if matches!(delivery, Delivery::Latest(_)) && requester_of(caller.connection).is_some()
            {
                self.awaiting_state.remove(&caller.connection);
            }
            if caller.outbox.post(delivery, frame.clone()) == Reader::HasFallenBehind && is_update {
                behind.push(Arc::clone(caller));
            }
        }
        for caller in behind {
            let request = room_request(&caller, Duration::ZERO, None, RoomRequest::WholeState);
            self.send_request(request, ReplyTo::Relay(caller));
        }
    }

    fn complete(&mut self, reply_to: ReplyTo, response: RelayResponse) {
        match (reply_to, response) {
            (ReplyTo::Connection(caller, reply), RelayResponse::Room(outcome, mode)) => {
                match mode {
                    Some(mode) => self.followers.insert(caller.connection, (caller, mode)),
                    None => self.followers.remove(&caller.connection),
                };
                let _ = reply.send(outcome);
            }
            (ReplyTo::Hint(reply), RelayResponse::Hint(state)) => {
                drop(reply.send(state.map(|state| *state)))
            }
            (ReplyTo::Close(reply), RelayResponse::Close(outcome)) => drop(reply.send(outcome)),
            (ReplyTo::Relay(_), RelayResponse::Room(Ok(()), _)) => {}
            (ReplyTo::AlreadyRefused(Some(caller)), RelayResponse::Room(_, mode))
                if mode == self.followers.get(&caller.connection).map(|&(_, mode)| mode) => {}
            (ReplyTo::AlreadyRefused(None), _) => {}
            // The two ends no longer agree on who follows.
            _ => self.abort_link(&unreachable()),
        }
    }

    /// Ends the link without knowing what became of its requests.
    fn abort_link(&mut self, why: &Error) {
        self.refuse_those_waiting(why);
        self.close_link();
    }

    /// The requests that somebody still waits for are kept for the next link.
    fn close_link(&mut self) {
        self.link = None;
        self.in_flight.retain(|(_, reply_to)| reply_to.is_waiting());
    }

    fn refuse_those_waiting(&mut self, why: &Error) {
        self.in_flight.iter_mut().for_each(|(_, reply_to)| reply_to.refuse(why));
        self.waiting = 0;
    }

    fn send_request(&mut self, request: RelayRequest, reply_to: ReplyTo) {
        self.send(ToGatewayBody::Request(request.clone()));
        self.waiting += usize::from(reply_to.is_waiting());
        self.in_flight.push_back((request, reply_to));
    }

    /// With no link the message is dropped; the next `attach` sends whatever still matters.
    fn send(&mut self, body: ToGatewayBody) {
        let Some(link) = &mut self.link else { return };
        let message =
            ToGateway { room: self.room, from: self.server, link: link.id, seq: link.sent, body };
        link.sent += 1;
        self.outgoing.push_back((link.owner, message));
    }

    fn is_needed(&self) -> bool {
        !self.followers.is_empty() || self.waiting > 0
    }

    fn next_lookup(&self) -> Option<Instant> {
        let pause = if self.waiting == 0 { IDLE_LOOKUP_INTERVAL } else { BUSY_LOOKUP_INTERVAL };
        (self.link.is_none() && self.is_needed()).then(|| self.last_lookup + pause)
    }
}

fn room_request(
    caller: &Caller,
    round_trip: Duration,
    read_at: Option<Duration>,
    request: RoomRequest,
) -> RelayRequest {
    let (player, name) = (caller.player.clone(), caller.name.get());
    let Caller { connection, device, takes_updates, .. } = *caller;
    let caller = RemoteCaller { connection, player, name, device, takes_updates };
    RelayRequest::Room { caller, round_trip, read_at, request }
}
