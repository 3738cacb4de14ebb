//! A wall of live boards: which of the rooms on offer it shows, each in a place that it keeps.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_protocol::{RoomCode, State, Status};

pub(crate) const MAX_BOARDS: usize = 16;
/// How long a result shows at least, and how long a room that was refused is left alone.
const PAUSE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Wall {
    /// The rooms to show, the most wanted first. Whoever opens the wall keeps this up to date.
    pub(super) rooms: Vec<RoomCode>,
    /// How many boards the front end has room for.
    pub(crate) capacity: usize,
    slots: Vec<Slot>,
}

struct Slot {
    room: RoomCode,
    /// `None` until the server has sent one.
    state: Option<Arc<State>>,
    phase: Phase,
}

#[derive(PartialEq)]
enum Phase {
    Live,
    /// The game has ended or was refused, and keeps its place until then.
    Paused(Instant),
    Replaceable,
}

/// The rooms to stop following, and those to start.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) dropped: Vec<RoomCode>,
    pub(super) added: Vec<RoomCode>,
}

impl Wall {
    pub(crate) fn boards(&self) -> impl Iterator<Item = &Arc<State>> {
        self.slots.iter().filter_map(|slot| slot.state.as_ref())
    }

    /// How many of the rooms on offer have no place.
    pub(crate) fn left_out(&self) -> usize {
        self.rooms.iter().filter(|&&room| !self.shows(room)).count()
    }

    pub(super) fn shows(&self, room: RoomCode) -> bool {
        self.slots.iter().any(|slot| slot.room == room)
    }

    /// Those that it follows.
    pub(super) fn into_rooms(self) -> impl Iterator<Item = RoomCode> {
        self.slots.into_iter().map(|slot| slot.room)
    }

    /// Returns the state that this one replaces.
    pub(super) fn update(&mut self, state: Arc<State>, now: Instant) -> Option<Arc<State>> {
        let slot = self.slots.iter_mut().find(|slot| slot.room == state.room)?;
        if state.status == Status::Finished && slot.phase == Phase::Live {
            slot.phase = Phase::Paused(now + PAUSE);
        }
        slot.state.replace(state)
    }

    /// Blanks a room that the server will not show.
    pub(super) fn lose(&mut self, room: RoomCode, now: Instant) {
        if let Some(slot) = self.slots.iter_mut().find(|slot| slot.room == room) {
            (slot.state, slot.phase) = (None, Phase::Paused(now + PAUSE));
        }
    }

    pub(super) fn next_alarm(&self) -> Option<Instant> {
        let until = |slot: &Slot| if let Phase::Paused(at) = slot.phase { Some(at) } else { None };
        self.slots.iter().filter_map(until).min()
    }

    /// Fills the free places. A result stays until there is a game to put in its place.
    pub(super) fn arrange(&mut self, now: Instant) -> Changes {
        let mut changes = Changes::default();
        for slot in &mut self.slots {
            if matches!(slot.phase, Phase::Paused(until) if until <= now) {
                slot.phase = Phase::Replaceable;
            }
        }
        self.slots.retain(|slot| slot.state.is_some() || slot.phase != Phase::Replaceable);
        while self.slots.len() > self.capacity {
            changes.dropped.extend(self.slots.pop().map(|slot| slot.room));
        }
        let waiting: Vec<_> = self.rooms.iter().copied().filter(|&it| !self.shows(it)).collect();
        for room in waiting {
            let slot = Slot { room, state: None, phase: Phase::Live };
            if let Some(old) = self.slots.iter_mut().find(|it| it.phase == Phase::Replaceable) {
                let ended = std::mem::replace(old, slot).room;
                self.rooms.retain(|&room| room != ended);
                changes.dropped.push(ended);
            } else if self.slots.len() < self.capacity {
                self.slots.push(slot);
            } else {
                break;
            }
            changes.added.push(room);
        }
        changes
    }
}
