//! The connections that follow a room: what each is shown, and what they say to each other.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::Instant,
};

use parlor_protocol::{Chat, Error, ErrorCode, Message, PlayerId, is_invisible_control};

use super::{Names, Room, frames::Frames, presence::Role};
use crate::{
    games::SeatId,
    pubsub::{Caller, ConnectionId, Frame, RollCall, Topic},
    text::text,
};

/// How many lines a newcomer is sent.
const RECENT_CHAT: usize = 20;

#[derive(Default)]
pub(super) struct Followers {
    by_connection: HashMap<ConnectionId, (Arc<Caller>, Role)>,
    recent_chat: VecDeque<(PlayerId, Frame)>,
    last_chat_ms: u64,
}

impl Followers {
    pub fn role_of(&self, connection: ConnectionId) -> Option<Role> {
        self.by_connection.get(&connection).map(|&(_, role)| role)
    }

    pub fn plays_on_another_device(&self, caller: &Caller) -> bool {
        self.by_connection.values().any(|(other, role)| {
            *role == Role::Playing && other.player == caller.player && other.device != caller.device
        })
    }

    /// Adds a follower, or changes its role.
    pub fn add(&mut self, room: &mut Room, caller: &Arc<Caller>, role: Role, now: Instant) {
        self.remove(room, caller.connection, now);
        room.add_connection(&caller.player, role);
        self.by_connection.insert(caller.connection, (Arc::clone(caller), role));
    }

    pub fn remove(&mut self, room: &mut Room, connection: ConnectionId, now: Instant) {
        if let Some((caller, role)) = self.by_connection.remove(&connection) {
            room.remove_connection(&caller.player, role, now);
        }
    }

    /// Sends every follower its state. Each view is encoded once, however many share it.
    pub fn show_all(&self, room: &Room, names: &Names, now: Instant) {
        let mut frames = Frames::new(room, names, now);
        let with_role =
            |wanted| self.by_connection.values().filter(move |(_, role)| *role == wanted);
        // Players first, so that a running clock does not wait for the spectators' writes.
        for (caller, role) in with_role(Role::Playing).chain(with_role(Role::Watching)) {
            caller
                .outbox
                .send_latest(Topic::Room(room.code), frames.of(shown_seat(room, caller, *role)));
        }
    }

    /// Sends one connection its state, whether it follows the room or not.
    pub fn show(&self, room: &Room, names: &Names, caller: &Caller, now: Instant) {
        let seat =
            shown_seat(room, caller, self.role_of(caller.connection).unwrap_or(Role::Playing));
        caller.outbox.send_latest(Topic::Room(room.code), Frames::new(room, names, now).of(seat));
    }

    /// Calls the connections that could move for the player.
    pub fn roll_call(&self, player: &PlayerId, roll_call: &RollCall) {
        (self.by_connection.values())
            .filter(|(caller, role)| caller.player == *player && *role == Role::Playing)
            .for_each(|(caller, _)| caller.outbox.roll_call(roll_call.clone()));
    }

    pub fn send_recent_chat(&self, room: &Room, caller: &Caller) {
        let lines =
            self.recent_chat.iter().filter(|(from, _)| room.delivers_chat(from, &caller.player));
        lines.for_each(|(_, line)| caller.outbox.send(line.clone()));
    }

    pub fn forget_chat_of(&mut self, player: &PlayerId) {
        self.recent_chat.retain(|(from, _)| from != player);
    }

    pub fn chat(
        &mut self,
        room: &Room,
        caller: &Caller,
        typed: &str,
        unix_ms: u64,
    ) -> Result<(), Error> {
        let text = sanitize_chat(typed)?;
        if self.role_of(caller.connection).is_none() {
            return Err(ErrorCode::NotAllowed
                .because(text!("chat.not_following", "Join or watch a room to chat in it.")));
        }
        self.last_chat_ms = unix_ms.max(self.last_chat_ms + 1);
        let line =
            Chat::builder().room(room.code).player(caller.player.clone()).from(caller.name.get());
        let frame = Frame::from(Message::Chat(line.text(text).at_ms(self.last_chat_ms).build()));
        self.by_connection
            .values()
            .filter(|(follower, _)| room.delivers_chat(&caller.player, &follower.player))
            .for_each(|(follower, _)| follower.outbox.send_unless_behind(frame.clone()));
        if self.recent_chat.len() == RECENT_CHAT {
            self.recent_chat.pop_front();
        }
        self.recent_chat.push_back((caller.player.clone(), frame));
        Ok(())
    }
}

fn shown_seat(room: &Room, caller: &Caller, role: Role) -> Option<SeatId> {
    match role {
        Role::Playing => room.seat_of(&caller.player),
        Role::Watching => None,
    }
}

/// The text on one line, without anything that could act on a terminal.
fn sanitize_chat(typed: &str) -> Result<String, Error> {
    let harmless =
        |c| if is_invisible_control(c) { c.is_whitespace().then_some(' ') } else { Some(c) };
    match typed.chars().filter_map(harmless).collect::<String>().trim() {
        "" => Err(ErrorCode::BadMessage.because(text!("chat.empty", "There is nothing to say."))),
        line => Ok(line.to_owned()),
    }
}
