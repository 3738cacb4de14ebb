//! Standing tables: names that always lead to a room.

use std::{collections::BTreeSet, sync::Arc};

use parking_lot::Mutex;
use parlor_protocol::{Error, Listing, RoomCode, Status};

use super::Lobby;
use crate::{
    players::fold,
    room::{Names, Opening},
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

#[derive(Clone, Default)]
struct Place {
    /// The unfinished rooms at the table. If a crash has left two, every server offers the first.
    rooms: BTreeSet<RoomCode>,
    /// Where the table's name leads until it has another room.
    last: Option<RoomCode>,
    changes: u64,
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
        let place = &self.places.lock()[self.find(name)?];
        Some(place.rooms.first().copied().or(place.last).ok_or_else(|| StoreError::Conflict.into()))
    }

    /// The rooms on offer, in the tables' order.
    pub fn rooms(&self) -> Vec<RoomCode> {
        self.places.lock().iter().filter_map(|place| place.rooms.first().copied()).collect()
    }

    /// Rises whenever a table gets a room, or is left by one.
    pub fn version(&self) -> u64 {
        self.places.lock().iter().map(|place| place.changes).sum()
    }

    /// `false` if a room from the store names a table that it cannot have back.
    pub fn would_take_back(&self, room: &Listing) -> bool {
        let is_free = |table: usize| {
            let taken = &self.places.lock()[table].rooms;
            taken.is_empty() || taken.contains(&room.room)
        };
        room.table.is_none() || self.table_of(room).is_some_and(is_free)
    }

    /// Follows a room's comings and goings, and tells whether it has just left a table.
    pub fn note(&self, room: &Listing) -> bool {
        let table = self.table_of(room).filter(|_| room.status != Status::Finished);
        let mut has_left = false;
        for (index, place) in self.places.lock().iter_mut().enumerate() {
            if table == Some(index) {
                place.changes += u64::from(place.rooms.insert(room.room));
            } else if place.rooms.remove(&room.room) {
                (place.last, place.changes, has_left) = (Some(room.room), place.changes + 1, true);
            }
        }
        has_left
    }

    fn table_of(&self, room: &Listing) -> Option<usize> {
        self.find(room.table.as_ref()?).filter(|&it| self.tables[it].opening.is_played_in(room))
    }

    fn find(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        self.tables.iter().position(|table| table.folded_name == name)
    }

    fn bare(&self) -> Vec<&Table> {
        let places = self.places.lock();
        let bare = self.tables.iter().zip(&*places).filter(|(_, place)| place.rooms.is_empty());
        bare.map(|(table, _)| table).collect()
    }
}

impl Lobby {
    /// Opens a room at each table that lacks one. What fails is tried again by the upkeep.
    pub(super) async fn lay_tables(self: &Arc<Self>) {
        let _laying = self.tables.laying.lock().await;
        let lay = async {
            for table in self.tables.bare() {
                let _ = self.open(&table.opening, Names::new()).await;
            }
        };
        match &self.neighbours {
            Some(_) if self.tables.bare().is_empty() => {}
            Some(neighbours) => neighbours.in_turn(Box::pin(lay)).await,
            None => lay.await,
        }
    }
}
