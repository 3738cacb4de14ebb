//! Finding, opening and recovering rooms.

mod attending;
mod census;
mod directory;
mod listing;
mod neighbours;
mod pairing;
mod quick;
mod tables;
mod upkeep;

use std::{collections::HashMap, sync::Arc};

use futures::future::join_all;
use parking_lot::Mutex;
use parlor_protocol::{Error, ErrorCode, PlayerId, RoomCode, Seed, Status};
use tokio_util::task::TaskTracker;

use self::{attending::Origin, directory::Directory, tables::Tables};
pub(crate) use self::{neighbours::Neighbours, quick::Wish, tables::Table, upkeep::Lifetimes};
use crate::{
    players::Players,
    room::{ConnectionId, Frame, Names, Opening, Outbox, Room, RoomHandle, Surroundings},
    store::{Append, Journal, StoreError},
    text::{excerpt, text},
    time,
    workers::{Requester, Work},
};

pub(crate) struct Lobby {
    world: Arc<Surroundings>,
    players: Arc<Players>,
    neighbours: Option<Arc<dyn Neighbours>>,
    tables: Tables,
    directory: Mutex<Directory>,
    subscribers: Mutex<HashMap<ConnectionId, Arc<Outbox>>>,
    seekers: Mutex<quick::Seekers>,
    /// The last `lobby` message, and the versions that it shows.
    listed: Mutex<Option<([u64; 4], Frame)>>,
    rooms: TaskTracker,
    most_rooms: usize,
}

impl Lobby {
    pub fn new(
        world: Arc<Surroundings>,
        players: Arc<Players>,
        neighbours: Option<Arc<dyn Neighbours>>,
        tables: Vec<Table>,
        most_rooms: usize,
    ) -> Arc<Self> {
        Arc::new(Self {
            world,
            players,
            neighbours,
            tables: Tables::new(tables),
            directory: Mutex::default(),
            subscribers: Mutex::default(),
            seekers: Mutex::default(),
            listed: Mutex::default(),
            rooms: TaskTracker::new(),
            most_rooms,
        })
    }

    /// Brings back every unfinished game, and lays the standing tables.
    pub async fn recover(self: &Arc<Self>) -> Result<(), StoreError> {
        let rooms = self.take_in(self.world.store.live().await?).await?;
        tracing::info!(rooms, "recovered");
        self.lay_tables().await;
        Ok(())
    }

    /// Runs the rooms that are sound and unfinished, and counts them.
    pub async fn take_in(self: &Arc<Self>, journals: Vec<Journal>) -> Result<usize, StoreError> {
        let store = Arc::clone(&self.world.store);
        let replay = move || {
            let (mut rooms, mut damaged, mut endings) = (Vec::new(), Vec::new(), Vec::new());
            for journal in journals {
                match Room::open(&journal, store.damage()) {
                    Ok(room) if room.status() == Status::Finished => {
                        endings.extend(Room::late_ending(&journal));
                    }
                    Ok(room) => rooms.push(room),
                    Err(_) => damaged.push(journal.room),
                }
            }
            (rooms, damaged, endings)
        };
        let replayed = self.world.workers.run(Work::LoadRoom, Requester::default(), replay).await;
        let (rooms, damaged, endings) = replayed.map_err(StoreError::failed)?;
        for room in damaged {
            self.world.store.set_aside(room).await;
        }
        // Together, so that they share commits. One that fails is tried again at the next start.
        join_all(endings.into_iter().map(|ending| self.world.store.append(ending))).await;
        let names =
            self.players.names(rooms.iter().flat_map(Room::players).cloned().collect()).await?;
        let count = rooms.len();
        for room in rooms {
            let names = room
                .players()
                .filter_map(|id| Some((id.clone(), names.get(id)?.clone())))
                .collect();
            self.resume(room, names).await;
        }
        Ok(count)
    }

    /// Returns once every server can know of the room.
    pub async fn open(
        self: &Arc<Self>,
        opening: &Opening,
        names: Names,
    ) -> Result<RoomCode, Error> {
        let code = self.open_here(opening, names).await?;
        self.catch_up().await;
        Ok(code)
    }

    async fn open_here(
        self: &Arc<Self>,
        opening: &Opening,
        names: Names,
    ) -> Result<RoomCode, Error> {
        loop {
            let (code, seed) = (RoomCode::from_bits(rand::random()), Seed::new(rand::random()));
            let journal = opening.journal(code, &seed, time::now())?;
            match self
                .world
                .store
                .append(Append { journal: journal.clone(), expected_rev: 0, ending: None })
                .await
            {
                Ok(()) => {
                    self.spawn(
                        Room::open(&journal, self.world.store.damage())?,
                        names,
                        Origin::JustOpened,
                    );
                    return Ok(code);
                }
                // The code is in use.
                Err(StoreError::Conflict) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// The room with this code or at this table, from the archive if it has left memory.
    pub async fn find(self: &Arc<Self>, code_or_table: &str) -> Result<RoomHandle, Error> {
        self.catch_up().await;
        let code = match self.tables.room_at(code_or_table) {
            Some(code) => code?,
            None => code_or_table.parse().map_err(|_| no_such_room(code_or_table))?,
        };
        let found = match &self.neighbours {
            Some(neighbours) => neighbours.reach(code).await?,
            None => self.run_here(code).await?,
        };
        found.ok_or_else(|| no_such_room(code_or_table))
    }

    /// The room's own handle, loading the room if need be.
    pub async fn run_here(self: &Arc<Self>, code: RoomCode) -> Result<Option<RoomHandle>, Error> {
        if let Some(handle) = self.directory.lock().handle(code) {
            return Ok(Some(handle));
        }
        let Some((room, names)) = self.load(code).await? else { return Ok(None) };
        if room.status() == Status::Finished {
            self.check_space_for_an_old_game()?;
        }
        Ok(Some(self.resume(room, names).await))
    }

    async fn resume(self: &Arc<Self>, room: Room, names: Names) -> RoomHandle {
        let keeps_its_table = room.status() == Status::Finished
            || self.tables.would_take_back(&room.summary(&names).listing);
        let handle = self.spawn(room, names, Origin::Store);
        if !keeps_its_table {
            handle.table_removed().await;
        }
        handle
    }

    async fn load(&self, code: RoomCode) -> Result<Option<(Room, Names)>, Error> {
        let (store, players) = (Arc::clone(&self.world.store), Arc::clone(&self.players));
        let job = async move {
            let open = |journal| Room::open(&journal, store.damage());
            let opened = store.load(code).await.and_then(|found| found.map(open).transpose());
            if matches!(opened, Err(StoreError::Damaged)) {
                store.set_aside(code).await;
            }
            let Some(room) = opened? else { return Ok(None) };
            let names = players.names(room.players().cloned().collect()).await?;
            Ok(Some((room, names)))
        };
        self.world.workers.run_async(Work::LoadRoom, Requester::default(), job).await
    }

    /// Takes a deleted account's name and chat out of the rooms that are in memory.
    pub async fn forget(&self, player: &PlayerId) {
        let rooms = self.directory.lock().handles();
        for room in rooms {
            room.forget(player).await;
        }
    }

    /// Ends every room's task, once no connection holds its handle.
    pub async fn close(&self) {
        self.directory.lock().close();
        self.rooms.close();
        self.rooms.wait().await;
    }
}

fn no_such_room(asked: &str) -> Error {
    ErrorCode::NoSuchRoom.because(text!(
        "room.not_found",
        "There is no room or table \"{room}\".",
        room = excerpt(asked)
    ))
}
