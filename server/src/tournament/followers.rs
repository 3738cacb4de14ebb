//! The connections that follow a tournament. Its message can be large and its audience too, so it
//! goes out a slice at a time, and leaves the socket threads free for moves in between.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_protocol::Chat;

use super::handle::Snapshot;
use crate::{
    players::Players,
    pubsub::{Caller, ConnectionId, RecentChat, Topic},
};

/// However often a tournament changes, everybody is sent it at most this often.
const BROADCAST_INTERVAL: Duration = Duration::from_millis(250);
/// Together, about 13 MB a second at most.
const SLICE_BYTES: usize = 64 * 1024;
const SLICE_INTERVAL: Duration = Duration::from_millis(5);
/// A short message costs about as much as one of this length.
const MIN_FRAME_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct Followers {
    /// Each with the version that it was last sent.
    by_connection: HashMap<ConnectionId, (Arc<Caller>, u64)>,
    /// Those whom the broadcast under way has yet to reach, the next last.
    waiting: Vec<ConnectionId>,
    /// The version of the last broadcast, or of a follower who began behind that.
    oldest_shown: u64,
    next_broadcast: Option<Instant>,
    next_slice: Option<Instant>,
    pub recent_chat: RecentChat,
}

impl Followers {
    pub fn is_empty(&self) -> bool {
        self.by_connection.is_empty()
    }

    pub fn add(&mut self, caller: Arc<Caller>, shown: u64, players: &Players) {
        if !self.has(caller.connection) {
            self.recent_chat.send_to(&caller, |speaker| !players.blocks(&caller.player, speaker));
        }
        self.oldest_shown = if self.is_empty() { shown } else { self.oldest_shown.min(shown) };
        self.by_connection.insert(caller.connection, (caller, shown));
    }

    pub fn has(&self, connection: ConnectionId) -> bool {
        self.by_connection.contains_key(&connection)
    }

    pub fn remove(&mut self, connection: ConnectionId) {
        self.by_connection.remove(&connection);
    }

    pub fn chat(&mut self, line: Chat, players: &Players) {
        let (speaker, frame) = (line.player.clone(), self.recent_chat.add(line));
        let listeners =
            self.by_connection.values().filter(|(to, _)| !players.blocks(&to.player, &speaker));
        listeners.for_each(|(to, _)| to.outbox.send_unless_behind(frame.clone()));
    }

    /// Sends the snapshot, unless the connection has it or follows no more. Gives the bytes sent.
    pub fn show(&mut self, connection: ConnectionId, snapshot: &Snapshot) -> usize {
        let behind =
            self.by_connection.get_mut(&connection).filter(|(_, shown)| *shown < snapshot.version);
        let Some((caller, shown)) = behind else { return 0 };
        let frame = snapshot.frame_for(Some(&caller.player));
        let length = frame.0.len();
        caller.outbox.send_latest(Topic::Tournament(snapshot.tournament.code), frame);
        *shown = snapshot.version;
        length.max(MIN_FRAME_BYTES)
    }

    /// When a broadcast of that version may begin, if anybody lacks it and none is under way.
    pub fn broadcast_due(&self, version: u64, now: Instant) -> Option<Instant> {
        let is_needed = !self.is_empty() && self.waiting.is_empty() && self.oldest_shown < version;
        is_needed.then(|| self.next_broadcast.unwrap_or(now))
    }

    /// Directors come first, and then entrants.
    pub fn begin_broadcast(
        &mut self,
        Snapshot { tournament, version, .. }: &Snapshot,
        now: Instant,
    ) {
        let entrants: HashSet<_> =
            tournament.entrants.iter().filter_map(|it| it.player()).collect();
        let mut callers = Vec::from_iter(self.by_connection.values().map(|(caller, _)| caller));
        callers.sort_by_cached_key(|it| {
            (tournament.directors.contains(&it.player), entrants.contains(&it.player))
        });
        self.waiting = callers.into_iter().map(|caller| caller.connection).collect();
        (self.oldest_shown, self.next_broadcast) = (*version, Some(now + BROADCAST_INTERVAL));
    }

    /// Goes on with the broadcast, and says when to be called again.
    pub fn send_slice(&mut self, snapshot: &Snapshot, now: Instant) -> Option<Instant> {
        if self.next_slice.is_none_or(|at| at <= now) {
            let mut sent = 0;
            while sent < SLICE_BYTES
                && let Some(connection) = self.waiting.pop()
            {
                sent += self.show(connection, snapshot);
            }
            self.next_slice = Some(now + SLICE_INTERVAL.mul_f64(sent as f64 / SLICE_BYTES as f64));
        }
        self.next_slice.filter(|_| !self.waiting.is_empty())
    }
}
