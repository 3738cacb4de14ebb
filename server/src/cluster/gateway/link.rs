//! One server's followers of a room, each of whom the room takes for a connection of its own.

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
    cluster::wire::{AddressedFrame, Answer, Down, Downward, Role},
    pubsub::{Caller, ConnectionId, Delivery, Forwarded, Frame, Outbox, RollCall},
    room::{Action, Arrival, RoomHandle, RoomRequest},
    text::internal_error,
};

/// A room sends out no more different frames at a time than it has seats and spectators.
const LOOK_BACK: usize = 8;

pub(super) struct Link {
    epoch: i64,
    /// `None` until a relay attaches.
    id: Option<u64>,
    /// Closed, it keeps its followers for the relay's next link.
    is_open: bool,
    heard: u64,
    sent: u64,
    pub last_heard: Instant,
    followers: HashMap<ConnectionId, (Arc<Caller>, Role)>,
    /// Those who are sure to have been sent nothing but what every spectator may see.
    watchers: HashSet<ConnectionId>,
    posts: Arc<Mutex<Vec<Post>>>,
    /// Those that are yet to be passed to the relay, and those that wait for its answer.
    new_roll_calls: Arc<Mutex<Vec<RollCall>>>,
    open_roll_calls: Vec<RollCall>,
    posted: Arc<Notify>,
}

struct Post {
    delivery: Delivery,
    frame: Frame,
    to: Vec<ConnectionId>,
}

impl Link {
    pub fn new(epoch: i64, posted: &Arc<Notify>, now: Instant) -> Self {
        Self {
            epoch,
            id: None,
            is_open: false,
            heard: 0,
            sent: 0,
            last_heard: now,
            followers: HashMap::new(),
            watchers: HashSet::new(),
            posts: Arc::default(),
            new_roll_calls: Arc::default(),
            open_roll_calls: Vec::new(),
            posted: Arc::clone(posted),
        }
    }

    pub fn is_older_than(&self, id: u64) -> bool {
        self.id < Some(id)
    }

    pub fn is_open_as(&self, id: u64) -> bool {
        self.is_open && self.id == Some(id)
    }

    pub fn open(&mut self, id: u64, now: Instant) {
        (self.id, self.is_open, self.heard, self.sent, self.last_heard) =
            (Some(id), true, 1, 0, now);
        self.watchers.clear();
        self.end_roll_call();
    }

    /// Counts the message, if none before it is missing.
    pub fn is_next(&mut self, seq: u64, now: Instant) -> bool {
        (self.heard, self.last_heard) = (self.heard + 1, now);
        seq + 1 == self.heard
    }

    pub fn close(&mut self) -> Option<Down> {
        let last = self.number(Downward::Closed);
        self.is_open = false;
        last
    }

    /// One more message shows a relay whether those that it lacks are lost or only late.
    pub fn reassure(&mut self, heard: u64) -> Option<Down> {
        let nothing = Downward::Delivery { frames: Vec::new(), answer: None };
        if heard == self.sent { None } else { self.number(nothing) }
    }

    pub fn news(&mut self) -> Option<Down> {
        let frames = Some(self.frames()).filter(|frames| !frames.is_empty())?;
        self.number(Downward::Delivery { frames, answer: None })
    }

    pub fn roll_call(&mut self) -> Option<Down> {
        let new =
            Some(std::mem::take(&mut *self.new_roll_calls.lock())).filter(|new| !new.is_empty())?;
        self.open_roll_calls.extend(new);
        self.number(Downward::RollCall)
    }

    pub fn end_roll_call(&mut self) {
        self.open_roll_calls.clear();
    }

    /// Each once, however many connections they have.
    pub fn players(&self) -> HashSet<PlayerId> {
        let players = self.followers.values().filter(|(_, role)| *role == Role::Playing);
        players.map(|(caller, _)| caller.player.clone()).collect()
    }

    pub fn answer(&mut self, answer: Answer) -> Option<Down> {
        let frames = self.frames();
        self.number(Downward::Delivery { frames, answer: Some(answer) })
    }

    pub async fn request(
        &mut self,
        room: &RoomHandle,
        connection: ConnectionId,
        who: (PlayerId, String),
        arrival: Arrival,
        request: RoomRequest,
    ) -> [Option<Down>; 2] {
        let known = self.followers.get(&connection).cloned();
        let before = known.as_ref().map(|&(_, role)| role);
        let caller = known.map_or_else(|| self.stand_in(connection, who), |(caller, _)| caller);
        let after = match request {
            RoomRequest::Watch => Some(Role::Watching),
            RoomRequest::Action(Action::Leave) => None,
            _ if request.follows() => Some(Role::Playing),
            _ => before,
        };
        // Until the answer is out, what it is sent may be for its eyes alone.
        self.watchers.remove(&connection);
        let Ok(outcome) = room.ask(&caller, arrival, request).await else {
            self.followers.remove(&connection);
            room.disconnected(caller.connection).await;
            // A request that made the room panic must not be sent again, as an unanswered one is.
            let fault = Answer::Room(Err(internal_error()), before);
            return [if room.has_ended() { None } else { self.answer(fault) }, self.close()];
        };
        let role = if outcome.is_ok() { after } else { before };
        let answer = self.answer(Answer::Room(outcome, role));
        match role {
            Some(role) => self.followers.insert(connection, (caller, role)),
            None => self.followers.remove(&connection),
        };
        self.watchers.extend((role == Some(Role::Watching)).then_some(connection));
        [answer, None]
    }

    /// For when the followers' server has gone, which is not their doing.
    pub async fn cut_off(mut self, room: &RoomHandle) {
        let players = self.players();
        self.drop_all_but(&HashSet::new(), room).await;
        for player in players {
            room.cut_off(player).await;
        }
    }

    pub async fn drop_follower(&mut self, connection: ConnectionId, room: &RoomHandle) {
        self.watchers.remove(&connection);
        if let Some((caller, _)) = self.followers.remove(&connection) {
            room.disconnected(caller.connection).await;
        }
    }

    pub async fn drop_all_but(&mut self, following: &HashSet<ConnectionId>, room: &RoomHandle) {
        let gone: Vec<_> =
            self.followers.keys().filter(|it| !following.contains(it)).copied().collect();
        for connection in gone {
            self.drop_follower(connection, room).await;
        }
    }

    fn stand_in(
        &self,
        connection: ConnectionId,
        (player, name): (PlayerId, String),
    ) -> Arc<Caller> {
        // Two servers give their connections the same numbers.
        static MADE: AtomicU64 = AtomicU64::new(0);
        let (posts, posted) = (Arc::clone(&self.posts), Arc::clone(&self.posted));
        let roll_calls = Arc::clone(&self.new_roll_calls);
        let outbox = Outbox::forwarding(move |forwarded| {
            match forwarded {
                Forwarded::Frame(delivery, frame) => {
                    gather(&mut posts.lock(), delivery, frame, connection)
                }
                Forwarded::RollCall(roll_call) => roll_calls.lock().push(roll_call),
            }
            posted.notify_one();
        });
        let connection = ConnectionId(MADE.fetch_add(1, Ordering::Relaxed));
        Arc::new(Caller {
            connection,
            player,
            name,
            token: String::new(),
            outbox: Arc::new(outbox),
        })
    }

    fn frames(&self) -> Vec<AddressedFrame> {
        let wrap = |Post { delivery, frame, mut to }| {
            let watching = to.iter().filter(|it| self.watchers.contains(it)).count();
            let for_watchers = watching > 0 && watching == self.watchers.len();
            to.retain(|it| !(for_watchers && self.watchers.contains(it)));
            AddressedFrame {
                frame: frame.0.as_str().to_owned(),
                delivery,
                for_watchers,
                also_for: to,
            }
        };
        let posts = std::mem::take(&mut *self.posts.lock());
        posts.into_iter().map(wrap).collect()
    }

    /// `None` on a closed link, which says nothing more. The gateway adds the time as it sends.
    fn number(&mut self, body: Downward) -> Option<Down> {
        let link = self.id.filter(|_| self.is_open)?;
        self.sent += 1;
        Some(Down { epoch: self.epoch, link, seq: Some(self.sent - 1), time: Duration::ZERO, body })
    }
}

/// A room encodes a frame once for all who get it, so its address tells whom else it is for.
fn gather(posts: &mut Vec<Post>, delivery: Delivery, frame: Frame, to: ConnectionId) {
    let is_same = |post: &&mut Post| {
        // What is sent to one alone is sent again to the next, and must keep its place.
        delivery != Delivery::Always && std::ptr::eq(post.frame.0.as_str(), frame.0.as_str())
    };
    match posts.iter_mut().rev().take(LOOK_BACK).find(is_same) {
        Some(post) => post.to.push(to),
        None => posts.push(Post { delivery, frame, to: vec![to] }),
    }
}
