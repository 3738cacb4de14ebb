//! Who is connected to a room, and since when they have not been.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use foldhash::HashMap;
use parlor_protocol::{Person, PlayerId};

use super::{Room, clock::Stopwatch};
use crate::games::{BySeat, SeatId};

/// The most of a connection's round trip that a clock forgives. A peer can feign a slow link.
const MAX_LAG: Duration = Duration::from_millis(500);

/// How one connection follows a room.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// By `join`: it is shown its player's seat, for as long as they have one.
    Playing,
    /// By `watch`: it is shown what a spectator is.
    Watching,
    /// By `preview`: the same, but it is no part of the audience.
    Previewing,
}

#[derive(Debug, Clone)]
pub(super) struct Presence {
    /// Each player's connections, by role.
    connections: HashMap<PlayerId, [u32; 3]>,
    followers: usize,
    previews: usize,
    /// As they were last shown.
    pub watchers: Vec<Person>,
    seats: BySeat<SeatPresence>,
    pub owner_seen: Instant,
    pub anyone_seen: Instant,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct SeatPresence {
    /// The last sign of the seat's person, which matters while they are not connected.
    pub seen: Instant,
    pub came_back: Instant,
    pub lag: Duration,
}

impl Presence {
    pub fn new(seats: usize, now: Instant) -> Self {
        let seats =
            BySeat::new(vec![
                SeatPresence { seen: now, came_back: now, lag: Duration::ZERO };
                seats
            ]);
        Self {
            connections: HashMap::default(),
            followers: 0,
            previews: 0,
            watchers: Vec::new(),
            seats,
            owner_seen: now,
            anyone_seen: now,
        }
    }

    pub fn of(&self, seat: SeatId) -> &SeatPresence {
        &self.seats[seat]
    }

    pub fn mark_seen(&mut self, seat: SeatId, now: Instant) {
        self.seats[seat].seen = now;
    }

    pub fn came_back(&mut self, seat: SeatId, now: Instant) {
        self.seats[seat].came_back = now;
        self.mark_seen(seat, now);
    }

    pub fn is_empty(&self) -> bool {
        self.followers == 0
    }

    pub fn follows(&self, player: &PlayerId) -> bool {
        self.connections.contains_key(player)
    }

    pub fn follows_any(&self, players: &HashSet<PlayerId>) -> bool {
        self.connections.keys().any(|player| players.contains(player))
    }

    pub fn is_playing(&self, player: &PlayerId) -> bool {
        self.playing(player) > 0
    }

    /// How many of the player's connections follow by `join`.
    pub fn playing(&self, player: &PlayerId) -> usize {
        self.connections.get(player).map_or(0, |by_role| by_role[Role::Playing as usize] as usize)
    }
}

impl Room {
    pub(super) fn add_connection(&mut self, player: &PlayerId, role: Role) {
        self.presence.connections.entry(player.clone()).or_default()[role as usize] += 1;
        self.presence.followers += 1;
        self.presence.previews += usize::from(role == Role::Previewing);
    }

    /// Undoes one [`add_connection`](Self::add_connection).
    pub(super) fn remove_connection(&mut self, player: &PlayerId, role: Role, now: Instant) {
        let Some(by_role) = self.presence.connections.get_mut(player) else { return };
        by_role[role as usize] -= 1;
        if *by_role == [0; 3] {
            self.presence.connections.remove(player);
        }
        self.presence.followers -= 1;
        self.presence.previews -= usize::from(role == Role::Previewing);
        self.presence.anyone_seen = now;
        if self.is_owner(player) {
            self.presence.owner_seen = now;
        }
        if let (Role::Playing, Some(seat)) = (role, self.seat_of(player)) {
            self.presence.mark_seen(seat, now);
        }
    }

    /// Starts every timeout afresh. Nobody may be following the room yet.
    pub(super) fn restart_timers(&mut self, now: Instant) {
        self.presence = Presence::new(self.seats.len(), now);
        self.turn_timer = Stopwatch::started(now);
    }

    /// Notes the round trip to a player, for their clock to allow for.
    pub(super) fn note_lag(&mut self, player: &PlayerId, round_trip: Duration) {
        if let Some(seat) = self.seat_of(player) {
            self.presence.seats[seat].lag = round_trip.min(MAX_LAG);
        }
    }

    /// The connections that are shown no seat, previews aside.
    pub(super) fn spectators(&self) -> usize {
        let seated: usize = self.players().map(|player| self.presence.playing(player)).sum();
        self.presence.followers.saturating_sub(seated + self.presence.previews)
    }
}
