//! The connections that follow a room: what each is shown, and what they say to each other.

use std::{sync::Arc, time::Instant};

use foldhash::{HashMap, HashSet};
use parlor_protocol::{Error, ErrorCode, Person, PlayerId};

use super::{
    Names, Room,
    frames::Frames,
    presence::Role,
    updates::{Broadcast, Updates},
};
use crate::{
    games::{PointSet, SeatId},
    pubsub::{Caller, ConnectionId, Reader, RecentChat, RollCall, Topic, chat_line},
    text::text,
};

const MAX_WATCHERS_NAMED: usize = 20;

#[derive(Default)]
pub(super) struct Followers {
    by_connection: HashMap<ConnectionId, Follower>,
    /// What an update would follow from.
    last_broadcast: Option<Broadcast>,
    recent_chat: RecentChat,
    added: u64,
}

struct Follower {
    caller: Arc<Caller>,
    role: Role,
    /// Higher for one that came later.
    serial: u64,
    /// The `rev` that it was last sent, if it takes updates.
    rev: Option<u64>,
    /// Its last `legal` that was not empty since its last whole state, if that was a set of points.
    legal: Option<PointSet>,
}

impl Follower {
    fn seat(&self, room: &Room) -> Option<SeatId> {
        match self.role {
            Role::Playing => room.seat_of(&self.caller.player),
            Role::Watching | Role::Previewing => None,
        }
    }

    fn send_state(&mut self, room: &Room, frames: &mut Frames) {
        let seat = self.seat(room);
        self.caller.outbox.send_latest(Topic::Room(room.code), frames.of(seat));
        if self.caller.takes_updates {
            self.legal = None;
            self.note_sent(room, seat);
        }
    }

    /// `false` if the follower has fallen behind.
    fn send_update(&mut self, room: &Room, updates: &mut Updates) -> bool {
        let seat = self.seat(room);
        let frame = updates.of(seat, self.legal);
        self.note_sent(room, seat);
        self.caller.outbox.send_update(Topic::Room(room.code), frame) == Reader::KeepsUp
    }

    fn note_sent(&mut self, room: &Room, seat: Option<SeatId>) {
        self.rev = Some(room.rev);
        if seat.is_some_and(|seat| room.may_move(seat)) {
            self.legal = room.position.legal_points();
        }
    }
}

impl Followers {
    pub fn role_of(&self, connection: ConnectionId) -> Option<Role> {
        self.by_connection.get(&connection).map(|follower| follower.role)
    }

    /// Whether the connection follows, and not only for a preview.
    pub fn is_in_audience(&self, connection: ConnectionId) -> bool {
        self.role_of(connection).is_some_and(|role| role != Role::Previewing)
    }

    fn audience(&self) -> impl Iterator<Item = &Follower> {
        self.by_connection.values().filter(|follower| follower.role != Role::Previewing)
    }

    /// The earliest of those in the audience who have no seat, each once.
    pub fn watchers(&self, room: &Room, is_hidden: impl Fn(&PlayerId) -> bool) -> Vec<Person> {
        let mut unseated: Vec<_> =
            self.audience().filter(|it| room.seat_of(&it.caller.player).is_none()).collect();
        unseated.sort_unstable_by_key(|follower| follower.serial);
        let mut seen = HashSet::default();
        (unseated.into_iter().map(|follower| &follower.caller))
            .filter(|caller| seen.insert(&caller.player) && !is_hidden(&caller.player))
            .take(MAX_WATCHERS_NAMED)
            .map(|caller| {
                Person::builder().player(caller.player.clone()).name(caller.name.get()).build()
            })
            .collect()
    }

    pub fn plays_on_another_device(&self, caller: &Caller) -> bool {
        self.playing_as(&caller.player).any(|other| other.device != caller.device)
    }

    fn playing_as(&self, player: &PlayerId) -> impl Iterator<Item = &Caller> {
        let playing = self.by_connection.values().filter(|it| it.role == Role::Playing);
        playing.map(|it| &*it.caller).filter(move |caller| caller.player == *player)
    }

    /// Adds a follower, or changes its role.
    pub fn add(&mut self, room: &mut Room, caller: &Arc<Caller>, role: Role, now: Instant) {
        self.remove(room, caller.connection, now);
        room.add_connection(&caller.player, role);
        self.added += 1;
        let follower = Follower {
            caller: Arc::clone(caller),
            role,
            serial: self.added,
            rev: None,
            legal: None,
        };
        self.by_connection.insert(caller.connection, follower);
    }

    pub fn remove(&mut self, room: &mut Room, connection: ConnectionId, now: Instant) {
        if let Some(Follower { caller, role, .. }) = self.by_connection.remove(&connection) {
            room.remove_connection(&caller.player, role, now);
        }
    }

    /// Sends every follower its state, or an update where that will do. Each is encoded once,
    /// however many share it.
    pub fn show_all(&mut self, room: &Room, names: &Names, with_presence: bool, now: Instant) {
        let last = self.last_broadcast.replace(Broadcast::of(room));
        let (mut frames, mut updates) = (Frames::new(room, names, now), None);
        // Players first, so that a running clock does not wait for the spectators' writes.
        for role in [Role::Playing, Role::Watching, Role::Previewing] {
            for follower in self.by_connection.values_mut().filter(|it| it.role == role) {
                let updates = last.filter(|last| follower.rev == Some(last.rev)).and_then(|last| {
                    let build = || Updates::new(room, names, last, with_presence, now);
                    updates.get_or_insert_with(build).as_mut()
                });
                if !updates.is_some_and(|updates| follower.send_update(room, updates)) {
                    follower.send_state(room, &mut frames);
                }
            }
        }
    }

    /// Sends one connection its state, whether it follows the room or not.
    pub fn show(&mut self, room: &Room, names: &Names, caller: &Caller, now: Instant) {
        let mut frames = Frames::new(room, names, now);
        match self.by_connection.get_mut(&caller.connection) {
            Some(follower) => follower.send_state(room, &mut frames),
            None => {
                let state = frames.of(room.seat_of(&caller.player));
                caller.outbox.send_latest(Topic::Room(room.code), state);
            }
        }
    }

    /// Calls the connections that could move for the player.
    pub fn roll_call(&self, player: &PlayerId, roll_call: &RollCall) {
        self.playing_as(player).for_each(|caller| caller.outbox.roll_call(roll_call.clone()));
    }

    /// `blocks` says whether the caller blocks that speaker.
    pub fn send_recent_chat(
        &self,
        room: &Room,
        caller: &Caller,
        blocks: impl Fn(&PlayerId) -> bool,
    ) {
        let hears = |from: &_| room.delivers_chat(from, &caller.player) && !blocks(from);
        self.recent_chat.send_to(caller, hears);
    }

    pub fn forget_chat_of(&mut self, player: &PlayerId) {
        self.recent_chat.forget(player);
    }

    /// `is_blocked_by` says whether that listener blocks the caller.
    pub fn chat(
        &mut self,
        room: &Room,
        caller: &Caller,
        typed: &str,
        unix_ms: u64,
        is_blocked_by: impl Fn(&PlayerId) -> bool,
    ) -> Result<(), Error> {
        let line = chat_line(room.code, caller, typed, unix_ms)?;
        if !self.is_in_audience(caller.connection) {
            return Err(ErrorCode::NotAllowed
                .because(text!("chat.not_following", "Join or watch a room to chat in it.")));
        }
        let frame = self.recent_chat.add(line);
        (self.audience().map(|follower| &follower.caller))
            .filter(|to| {
                room.delivers_chat(&caller.player, &to.player) && !is_blocked_by(&to.player)
            })
            .for_each(|to| to.outbox.send_unless_behind(frame.clone()));
        Ok(())
    }
}
