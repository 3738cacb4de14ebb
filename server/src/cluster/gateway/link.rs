//! The gateway's end of a link: one server's followers, whom the room sees as connections.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use parlor_protocol::PlayerId;
use tokio::sync::Notify;

use crate::{
    cluster::wire::{
        AddressedFrame, FollowMode, RelayResponse, RemoteCaller, ToRelay, ToRelayBody,
    },
    pubsub::{Caller, ConnectionId, Delivery, Forwarded, Frame, Outbox, RollCall, SharedName},
    room::{Action, Arrival, Input, RoomHandle, RoomRequest},
    text::internal_error,
};

/// How many queued frames are searched for a duplicate: enough for each seat's and spectators'.
const MERGE_WINDOW: usize = 8;

pub(super) struct GatewayLink {
    epoch: i64,
    /// `None` until a relay attaches.
    id: Option<u64>,
    /// A closed link keeps its followers for the relay's next one.
    is_open: bool,
    received: u64,
    sent: u64,
    pub last_received: Instant,
    followers: HashMap<ConnectionId, (Arc<Caller>, FollowMode)>,
    /// Followers with only spectators' frames queued, who can be addressed as a group.
    spectators: HashSet<ConnectionId>,
    queued: Arc<Mutex<Vec<QueuedFrame>>>,
    /// Not yet sent to the relay. Once sent, they wait in `open_roll_calls` for its answer.
    new_roll_calls: Arc<Mutex<Vec<RollCall>>>,
    open_roll_calls: Vec<RollCall>,
    has_output: Arc<Notify>,
}

struct QueuedFrame {
    delivery: Delivery,
    frame: Frame,
    to: Vec<ConnectionId>,
}

impl GatewayLink {
    pub fn new(epoch: i64, has_output: &Arc<Notify>, now: Instant) -> Self {
        Self {
            epoch,
            id: None,
            is_open: false,
            received: 0,
            sent: 0,
            last_received: now,
            followers: HashMap::new(),
            spectators: HashSet::new(),
            queued: Arc::default(),
            new_roll_calls: Arc::default(),
            open_roll_calls: Vec::new(),
            has_output: Arc::clone(has_output),
        }
    }

    pub fn is_older_than(&self, id: u64) -> bool {
        self.id < Some(id)
    }

    pub fn is_open_as(&self, id: u64) -> bool {
        self.is_open && self.id == Some(id)
    }

    pub fn open(&mut self, id: u64, now: Instant) {
        (self.id, self.is_open, self.received, self.sent, self.last_received) =
            (Some(id), true, 1, 0, now);
        self.spectators.clear();
        self.end_roll_call();
    }

    /// Counts a message from the relay. `false` if an earlier one is missing.
    pub fn accept_seq(&mut self, seq: u64, now: Instant) -> bool {
        (self.received, self.last_received) = (self.received + 1, now);
        seq + 1 == self.received
    }

    pub fn close(&mut self) -> Option<ToRelay> {
        let last = self.sequenced(ToRelayBody::Closed);
        self.is_open = false;
        last
    }

    /// If the relay has received less than was sent, an empty delivery shows it any gap.
    pub fn answer_heartbeat(&mut self, received: u64) -> Option<ToRelay> {
        let nothing = ToRelayBody::Delivery { frames: Vec::new(), response: None };
        if received == self.sent { None } else { self.sequenced(nothing) }
    }

    pub fn take_delivery(&mut self) -> Option<ToRelay> {
        let frames = Some(self.frames()).filter(|frames| !frames.is_empty())?;
        self.sequenced(ToRelayBody::Delivery { frames, response: None })
    }

    pub fn roll_call(&mut self) -> Option<ToRelay> {
        let new =
            Some(std::mem::take(&mut *self.new_roll_calls.lock())).filter(|new| !new.is_empty())?;
        self.open_roll_calls.extend(new);
        self.sequenced(ToRelayBody::RollCall)
    }

    pub fn end_roll_call(&mut self) {
        self.open_roll_calls.clear();
    }

    /// The players among the followers, each once however many connections they have.
    pub fn players(&self) -> HashSet<PlayerId> {
        let players = self.followers.values().filter(|(_, mode)| *mode == FollowMode::Playing);
        players.map(|(caller, _)| caller.player.clone()).collect()
    }

    pub fn respond(&mut self, response: RelayResponse) -> Option<ToRelay> {
        let frames = self.frames();
        self.sequenced(ToRelayBody::Delivery { frames, response: Some(response) })
    }

    pub async fn request(
        &mut self,
        room: &RoomHandle,
        who: RemoteCaller,
        arrival: Arrival,
        request: RoomRequest,
    ) -> [Option<ToRelay>; 2] {
        let (connection, name) = (who.connection, who.name.clone());
        let known = self.followers.get(&connection).cloned();
        let before = known.as_ref().map(|&(_, mode)| mode);
        let caller = known.map_or_else(|| self.local_caller(who), |(caller, _)| caller);
        caller.name.set(name);
        let after = match request {
            RoomRequest::Watch => Some(FollowMode::Watching),
            RoomRequest::Preview => Some(FollowMode::Previewing),
            RoomRequest::Unfollow | RoomRequest::Action(Action::Leave) => None,
            _ if request.follows() => Some(FollowMode::Playing),
            _ => before,
        };
        // Until the response is sent, this connection's frames may hold a player's private view.
        self.spectators.remove(&connection);
        let Ok(outcome) = room.ask(&caller, arrival, request).await else {
            self.followers.remove(&connection);
            room.tell(Input::Disconnected(caller.connection)).await;
            // A request that made the room panic must not be sent again, as an unanswered one is.
            let fault = RelayResponse::Room(Err(internal_error()), before);
            return [if room.has_ended() { None } else { self.respond(fault) }, self.close()];
        };
        let mode = if outcome.is_ok() { after } else { before };
        let response = self.respond(RelayResponse::Room(outcome, mode));
        match mode {
            Some(mode) => self.followers.insert(connection, (caller, mode)),
            None => self.followers.remove(&connection),
        };
        self.spectators.extend((mode == Some(FollowMode::Watching)).then_some(connection));
        [response, None]
    }

    /// Drops the followers of a server that has gone, and tells the room that they are not at
    /// fault.
    pub async fn cut_off(mut self, room: &RoomHandle) {
        let players = self.players();
        self.drop_all_but(&HashSet::new(), room).await;
        for player in players {
            room.tell(Input::CutOff(player)).await;
        }
    }

    pub async fn drop_follower(&mut self, connection: ConnectionId, room: &RoomHandle) {
        self.spectators.remove(&connection);
        if let Some((caller, _)) = self.followers.remove(&connection) {
            room.tell(Input::Disconnected(caller.connection)).await;
        }
    }

    pub async fn drop_all_but(&mut self, following: &HashSet<ConnectionId>, room: &RoomHandle) {
        let gone: Vec<_> =
            self.followers.keys().filter(|it| !following.contains(it)).copied().collect();
        for connection in gone {
            self.drop_follower(connection, room).await;
        }
    }

    fn local_caller(&self, who: RemoteCaller) -> Arc<Caller> {
        let RemoteCaller { connection, player, name, device, takes_updates } = who;
        // Connection ids are unique only within a server, so the room is given new ones.
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let (queued, has_output) = (Arc::clone(&self.queued), Arc::clone(&self.has_output));
        let roll_calls = Arc::clone(&self.new_roll_calls);
        let outbox = Outbox::forwarding(move |forwarded| {
            match forwarded {
                Forwarded::Frame(delivery, frame) => {
                    queue_frame(&mut queued.lock(), delivery, frame, connection)
                }
                Forwarded::RollCall(roll_call) => roll_calls.lock().push(roll_call),
            }
            has_output.notify_one();
        });
        let connection = ConnectionId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
        Arc::new(Caller {
            connection,
            player,
            name: SharedName::new(name),
            device,
            takes_updates,
            token: String::new(),
            outbox: Arc::new(outbox),
        })
    }

    fn frames(&self) -> Vec<AddressedFrame> {
        let wrap = |QueuedFrame { delivery, frame, mut to }| {
            let watching = to.iter().filter(|it| self.spectators.contains(it)).count();
            let for_spectators = watching > 0 && watching == self.spectators.len();
            to.retain(|it| !(for_spectators && self.spectators.contains(it)));
            AddressedFrame {
                frame: frame.0.as_str().to_owned(),
                delivery,
                for_spectators,
                also_for: to,
            }
        };
        let queued = std::mem::take(&mut *self.queued.lock());
        queued.into_iter().map(wrap).collect()
    }

    /// Adds the next sequence number; `None` on a closed link. The gateway sets `time` as it sends.
    fn sequenced(&mut self, body: ToRelayBody) -> Option<ToRelay> {
        let link = self.id.filter(|_| self.is_open)?;
        self.sent += 1;
        Some(ToRelay {
            epoch: self.epoch,
            link,
            seq: Some(self.sent - 1),
            time: Duration::ZERO,
            body,
        })
    }
}

/// Queues a frame. A room encodes a frame once for all who get it, so equal pointers mean one frame
/// with several recipients.
fn queue_frame(queued: &mut Vec<QueuedFrame>, delivery: Delivery, frame: Frame, to: ConnectionId) {
    let is_same = |entry: &&mut QueuedFrame| {
        // Merging a frame that must always be delivered would move it ahead of others.
        delivery != Delivery::Always && std::ptr::eq(entry.frame.0.as_str(), frame.0.as_str())
    };
    match queued.iter_mut().rev().take(MERGE_WINDOW).find(is_same) {
        Some(entry) => entry.to.push(to),
        None => queued.push(QueuedFrame { delivery, frame, to: vec![to] }),
    }
}
