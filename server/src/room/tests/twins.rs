//! Pairs of connections that differ only in whether they take updates.

use std::{collections::VecDeque, sync::Arc, time::Instant};

use parlor_protocol::{PlayerId, State};
use rand::{RngExt, rngs::StdRng};

use super::{Names, Role, Room, UpdateReader};
use crate::{
    pubsub::{Caller, ConnectionId, SharedName},
    room::followers::Followers,
};

#[derive(Default)]
pub(super) struct Twins {
    followers: Followers,
    pairs: Vec<Pair>,
    opened: u64,
    presence_has_changed: bool,
}

/// How much of the updates' work a run has exercised.
#[derive(Debug, Default)]
pub(super) struct Coverage {
    pub updates: usize,
    pub endings_by_update: usize,
    pub skipped_states: usize,
}

struct Pair {
    /// The one with whole states, and the one with updates.
    callers: [Arc<Caller>; 2],
    reader: UpdateReader,
    /// What the first has been sent and the second has yet to reach.
    expected: VecDeque<State>,
    /// The chance that the second reads after a broadcast.
    diligence: f64,
}

impl Twins {
    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    pub fn connect(&mut self, room: &mut Room, who: &PlayerId, role: Role, now: Instant) {
        let callers = [false, true].map(|takes_updates| {
            self.opened += 1;
            let caller = Arc::new(Caller {
                connection: ConnectionId(self.opened),
                player: who.clone(),
                name: SharedName::new(String::new()),
                device: 0,
                token: String::new(),
                takes_updates,
                outbox: Arc::default(),
            });
            self.followers.add(room, &caller, role, now);
            caller
        });
        let diligence = [1.0, 0.5, 0.05][self.pairs.len() % 3];
        let (reader, expected) = Default::default();
        self.pairs.push(Pair { callers, reader, expected, diligence });
        self.presence_has_changed = true;
    }

    pub fn disconnect(&mut self, room: &mut Room, index: usize, now: Instant) {
        for caller in self.pairs.swap_remove(index).callers {
            self.followers.remove(room, caller.connection, now);
        }
        self.presence_has_changed = true;
    }

    /// Broadcasts, and checks that updates give the states of the other twin, in order.
    pub fn check(&mut self, room: &Room, now: Instant, rng: &mut StdRng, seen: &mut Coverage) {
        let (names, with_presence) = (Names::new(), std::mem::take(&mut self.presence_has_changed));
        self.followers.show_all(room, &names, with_presence, now);
        for Pair { callers, reader, expected, diligence } in &mut self.pairs {
            let whole = callers[0].outbox.pop().unwrap();
            expected.push_back(UpdateReader::default().read(&whole.0).unwrap().clone());
            if rng.random_bool(0.03) {
                // As after a request that changes nothing.
                self.followers.show(room, &names, &callers[1], now);
            }
            if !rng.random_bool(*diligence) {
                continue;
            }
            let frames = Vec::from_iter(std::iter::from_fn(|| callers[1].outbox.pop()));
            assert!(!frames.is_empty());
            // A whole state replaces all before it, so any that were skipped are the earliest.
            seen.skipped_states += expected.drain(..expected.len() - frames.len()).count();
            for (frame, expected) in frames.iter().zip(expected.drain(..)) {
                assert_eq!(reader.read(&frame.0), Some(&expected), "after {}", frame.0);
                let is_update = frame.0.starts_with(r#"{"type":"update""#);
                seen.updates += usize::from(is_update);
                seen.endings_by_update += usize::from(is_update && frame.0.contains("\"result\""));
            }
        }
    }
}
