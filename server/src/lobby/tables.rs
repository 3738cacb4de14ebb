//! Standing tables: names that always lead to a room.

use std::{collections::BTreeSet, sync::Arc};

use parking_lot::Mutex;
use parlor_protocol::{Error, Listing, RoomCode, Status};

use super::Lobby;
use crate::{
    players::fold,
    room::{Codes, Names, RoomSpec},
    store::StoreError,
};

/// A table's name, and the room that it offers again and again.
pub(crate) struct Table {
    folded_name: String,
    spec: RoomSpec,
}

impl Table {
    pub fn new(name: &str, spec: RoomSpec) -> Self {
        Self { folded_name: fold(name), spec: spec.at_table(name) }
    }
}

pub(super) struct Tables {
    tables: Vec<Table>,
    /// By table.
    rooms_by_table: Mutex<Vec<TableRooms>>,
    /// Held while rooms are opened, so that no table gets two.
    refilling: tokio::sync::Mutex<()>,
}

#[derive(Clone, Default)]
struct TableRooms {
    /// The unfinished rooms at the table. If a crash has left two, every server offers the first.
    rooms: BTreeSet<RoomCode>,
    /// Where the table's name leads until it has another room.
    last: Option<RoomCode>,
    changes: u64,
}

impl Tables {
    pub fn new(tables: Vec<Table>) -> Self {
        Self {
            rooms_by_table: Mutex::new(vec![TableRooms::default(); tables.len()]),
            tables,
            refilling: Default::default(),
        }
    }

    /// `None` if there is no such table; an error if it has no room, since none could be saved.
    pub fn room_at(&self, name: &str) -> Option<Result<RoomCode, Error>> {
        let at_table = &self.rooms_by_table.lock()[self.find(name)?];
        Some(
            at_table
                .rooms
                .first()
                .copied()
                .or(at_table.last)
                .ok_or_else(|| StoreError::Conflict.into()),
        )
    }

    /// The rooms on offer, in the tables' order.
    pub fn rooms(&self) -> Vec<RoomCode> {
        self.rooms_by_table
            .lock()
            .iter()
            .filter_map(|at_table| at_table.rooms.first().copied())
            .collect()
    }

    /// Rises whenever a table gets a room, or is left by one.
    pub fn version(&self) -> u64 {
        self.rooms_by_table.lock().iter().map(|at_table| at_table.changes).sum()
    }

    /// `false` if a room from the store names a table that it cannot have back.
    pub fn can_restore(&self, room: &Listing) -> bool {
        let is_free = |table: usize| {
            let taken = &self.rooms_by_table.lock()[table].rooms;
            taken.is_empty() || taken.contains(&room.room)
        };
        room.table.is_none() || self.table_of(room).is_some_and(is_free)
    }

    /// Records which table the room is at, and tells whether it has just left one.
    pub fn record(&self, room: &Listing) -> bool {
        let table = self.table_of(room).filter(|_| room.status != Status::Finished);
        let mut has_left = false;
        for (index, at_table) in self.rooms_by_table.lock().iter_mut().enumerate() {
            if table == Some(index) {
                at_table.changes += u64::from(at_table.rooms.insert(room.room));
            } else if at_table.rooms.remove(&room.room) {
                (at_table.last, at_table.changes, has_left) =
                    (Some(room.room), at_table.changes + 1, true);
            }
        }
        has_left
    }

    fn table_of(&self, room: &Listing) -> Option<usize> {
        self.find(room.table.as_ref()?).filter(|&it| self.tables[it].spec.is_played_in(room))
    }

    fn find(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        self.tables.iter().position(|table| table.folded_name == name)
    }

    fn without_room(&self) -> Vec<&Table> {
        let rooms_by_table = self.rooms_by_table.lock();
        let without_room = self
            .tables
            .iter()
            .zip(&*rooms_by_table)
            .filter(|(_, at_table)| at_table.rooms.is_empty());
        without_room.map(|(table, _)| table).collect()
    }
}

impl Lobby {
    /// Opens a room at each table that lacks one. What fails is tried again within a second.
    pub(super) async fn refill_tables(self: &Arc<Self>) {
        let _refilling = self.tables.refilling.lock().await;
        let refill = async {
            for table in self.tables.without_room() {
                let _ = self.open(&table.spec, Codes::random(), Names::new()).await;
            }
        };
        if !self.tables.without_room().is_empty() {
            self.coordinator.exclusively(Box::pin(refill)).await;
        }
    }
}
