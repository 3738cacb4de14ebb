//! Who holds how many rooms, for the limits to go by.

use std::collections::{HashMap, hash_map::Entry};

use parlor_protocol::{Error, ErrorCode, PlayerId, RoomCode, Status};

use super::Lobby;
use crate::{
    room::Summary,
    text::{CROWD_WAIT, later, text},
};

#[derive(Default)]
pub(super) struct Census {
    unfinished: usize,
    by_player: HashMap<PlayerId, usize>,
    /// What each unfinished room keeps from being dropped.
    charges: HashMap<RoomCode, Box<dyn Send>>,
}

impl Census {
    pub fn update(&mut self, before: Option<&Summary>, after: &Summary) {
        self.unfinished += usize::from(!after.is_finished());
        self.unfinished -= usize::from(before.is_some_and(|before| !before.is_finished()));
        for player in after.holders() {
            *self.by_player.entry(player.clone()).or_default() += 1;
        }
        for player in before.into_iter().flat_map(Summary::holders) {
            if let Entry::Occupied(mut count) = self.by_player.entry(player.clone()) {
                *count.get_mut() -= 1;
                if *count.get() == 0 {
                    count.remove();
                }
            }
        }
        if after.is_finished() {
            self.charges.remove(&after.listing.room);
        }
    }
}

impl Lobby {
    /// How many unfinished rooms the player sits in or owns.
    pub fn rooms_held_by(&self, player: &PlayerId) -> usize {
        self.directory.lock().census.by_player.get(player).copied().unwrap_or_default()
    }

    /// The games in which the player is in the middle of a rated one.
    pub async fn rated_games_of(&self, player: &PlayerId) -> Vec<String> {
        self.catch_up().await;
        let (codes, directory) = (self.players.rooms_of(player), self.directory.lock());
        let rooms = codes.into_iter().filter_map(|code| Some(&directory.summary(code)?.listing));
        let rated = rooms.filter(|room| room.rated && room.status == Status::Playing);
        rated.map(|room| room.game.clone()).collect()
    }

    /// Whether a seat in this room would add to those.
    pub fn would_be_new_to(&self, player: &PlayerId, room: RoomCode) -> bool {
        let directory = self.directory.lock();
        directory.summary(room).is_some_and(|room| !room.is_finished() && !holds(player, room))
    }

    /// Whether the player could name this room without having been told its code.
    pub fn is_known_to(&self, player: &PlayerId, code_or_table: &str) -> bool {
        let is_known =
            |room: &Summary| holds(player, room) || !(room.private || room.is_finished());
        self.tables.room_at(code_or_table).is_some()
            || code_or_table
                .parse()
                .is_ok_and(|code| self.directory.lock().summary(code).is_some_and(is_known))
    }

    pub fn check_space_for_a_game(&self) -> Result<(), Error> {
        let tables = self.tables.rooms().len();
        self.check_space(self.directory.lock().census.unfinished.saturating_sub(tables))
    }

    /// Finished rooms in memory have as much space again.
    pub(super) fn check_space_for_an_old_game(&self) -> Result<(), Error> {
        let directory = self.directory.lock();
        self.check_space(directory.len().saturating_sub(directory.census.unfinished))
    }

    fn check_space(&self, rooms: usize) -> Result<(), Error> {
        if rooms < self.most_rooms {
            return Ok(());
        }
        let text =
            text!("limit.no_space", "The server has no space for another room. Try again later.");
        Err(later(ErrorCode::Unavailable, text, CROWD_WAIT))
    }

    /// Of these rooms, the finished one that came into memory first.
    pub fn oldest_finished(&self, rooms: impl Iterator<Item = RoomCode>) -> Option<RoomCode> {
        let directory = self.directory.lock();
        let finished =
            rooms.filter(|&code| directory.summary(code).is_none_or(Summary::is_finished));
        finished.min_by_key(|&code| directory.serial(code))
    }

    /// Has the room keep something until its game is over, unless it already keeps one.
    pub fn charge<T: Send + 'static>(&self, room: RoomCode, share: impl FnOnce() -> Option<T>) {
        let mut directory = self.directory.lock();
        if directory.summary(room).is_some_and(|room| !room.is_finished())
            && let Entry::Vacant(charge) = directory.census.charges.entry(room)
            && let Some(share) = share()
        {
            charge.insert(Box::new(share));
        }
    }
}

fn holds(player: &PlayerId, room: &Summary) -> bool {
    room.holders().any(|holder| holder == player)
}
