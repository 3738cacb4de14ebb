//! Standing tables: names that always lead to a room.

use std::sync::Arc;

use parking_lot::Mutex;
use parlor_protocol::{Error, Listing, RoomCode, Status};

use super::Lobby;
use crate::{
    players::fold,
    room::{Names, Opening, Room},
    store::StoreError,
};

/// A table's name, and the room that it offers again and again.
pub(crate) struct Table {
    folded_name: String,
    opening: Opening,
}

impl Table {
    pub fn new(name: &str, opening: Opening) -> Self {
        Self { folded_name: fold(name), opening: opening.at_table(name) }
    }
}

pub(super) struct Tables {
    tables: Vec<Table>,
    /// By table.
    places: Mutex<Vec<Place>>,
    /// Held while rooms are opened, so that no table gets two.
    laying: tokio::sync::Mutex<()>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    room: Option<RoomCode>,
    /// The room is done with the table, whose name leads there only until it has another.
    is_left: bool,
    /// How many rooms have been opened there.
    laid: u64,
}

impl Tables {
    pub fn new(tables: Vec<Table>) -> Self {
        Self {
            places: Mutex::new(vec![Place::default(); tables.len()]),
            tables,
            laying: Default::default(),
        }
    }

    /// `None` if there is no such table; an error if it has no room, since none could be saved.
    pub fn room_at(&self, name: &str) -> Option<Result<RoomCode, Error>> {
        let room = self.places.lock()[self.find(name)?].room;
        Some(room.ok_or_else(|| StoreError::Conflict.into()))
    }

    /// The rooms on offer, in the tables' order.
    pub fn rooms(&self) -> Vec<RoomCode> {
        self.places
            .lock()
            .iter()
            .filter(|place| !place.is_left)
            .filter_map(|place| place.room)
            .collect()
    }

    /// Rises whenever a table gets a room, or is left by one.
    pub fn version(&self) -> u64 {
        self.places.lock().iter().map(|place| 2 * place.laid + u64::from(place.is_left)).sum()
    }

    /// Puts a recovered room back at its table; `false` if it names one that it cannot have.
    pub fn take_back(&self, room: &Room) -> bool {
        let Some(name) = room.table() else { return true };
        let mut places = self.places.lock();
        let is_fit = |&table: &usize| {
            self.tables[table].opening.is_played_in(room) && places[table].room.is_none()
        };
        self.find(name).filter(is_fit).map(|table| places[table].room = Some(room.code())).is_some()
    }

    /// Whether this room has just left a table in need of another.
    pub fn free_if_left(&self, listing: &Listing) -> bool {
        if listing.table.is_some() && listing.status != Status::Finished {
            return false;
        }
        let mut places = self.places.lock();
        places
            .iter_mut()
            .find(|place| place.room == Some(listing.room))
            .map(|place| place.is_left = true)
            .is_some()
    }

    fn find(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        self.tables.iter().position(|table| table.folded_name == name)
    }
}

impl Lobby {
    /// Opens a room at each table that lacks one. What fails is tried again by the upkeep.
    pub(super) async fn lay_tables(self: &Arc<Self>) {
        let _laying = self.tables.laying.lock().await;
        for (index, table) in self.tables.tables.iter().enumerate() {
            let place = self.tables.places.lock()[index];
            if (place.room.is_none() || place.is_left)
                && let Ok(room) = self.open(&table.opening, Names::new()).await
            {
                self.tables.places.lock()[index] =
                    Place { room: Some(room.code()), is_left: false, laid: place.laid + 1 };
            }
        }
    }
}
