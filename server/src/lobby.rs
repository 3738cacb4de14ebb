//! Finding and opening rooms, and doing for them what they cannot do alone.

mod archive;
mod census;
mod directory;
mod neighbours;
mod pairing;
mod quick;
mod tables;
mod upkeep;

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use parlor_protocol::{Error, ErrorCode, Message, Mine, PlayerId, RoomCode, Seed, Status};
use tokio_util::task::TaskTracker;
use tracing::Instrument;

use self::{directory::Directory, tables::Tables};
pub(crate) use self::{neighbours::Neighbours, quick::Wish, tables::Table, upkeep::Lifetimes};
use crate::{
    metrics::Readings,
    players::Players,
    room::{
        ConnectionId, Effect, Frame, Names, Opening, Outbox, Room, RoomHandle, RoomTask, Summary,
        Surroundings, code_for_log,
    },
    store::{Append, Journal, StoreError},
    text::{excerpt, text},
    time,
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

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    JustOpened,
    Store,
}

#[derive(PartialEq)]
enum Change {
    FreedATable,
    Seats,
    Slight,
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

    /// Runs the rooms, and counts those that are not damaged.
    pub async fn take_in(self: &Arc<Self>, journals: Vec<Journal>) -> Result<usize, StoreError> {
        let rooms: Vec<_> =
            journals.into_iter().filter_map(|journal| replay(&journal).ok()).collect();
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
                    self.spawn(replay(&journal)?, names, Origin::JustOpened);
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
        let Some(journal) = self.world.store.load(code).await? else { return Ok(None) };
        let room = replay(&journal)?;
        let names = self.players.names(room.players().cloned().collect()).await?;
        Ok(Some((room, names)))
    }

    /// The `lobby` message, which is encoded once for all who ask until it changes.
    pub fn listing(&self) -> Frame {
        let mut listed = self.listed.lock();
        let versions = self.versions();
        listed.take_if(|(shown, _)| *shown != versions);
        let (_, frame) = listed.get_or_insert_with(|| {
            let (tables, online) = (self.tables.rooms(), self.players.online());
            let online = online + self.online_elsewhere();
            let lobby = self.directory.lock().listing(&tables, online);
            (versions, Message::Lobby(lobby).into())
        });
        frame.clone()
    }

    /// Changes whenever the `lobby` message may have.
    fn versions(&self) -> [u64; 4] {
        let directory = self.directory.lock().version();
        [
            directory,
            self.tables.version(),
            self.players.online_version(),
            self.online_elsewhere() as u64,
        ]
    }

    fn online_elsewhere(&self) -> usize {
        self.neighbours.as_ref().map_or(0, |neighbours| neighbours.online())
    }

    /// The `mine` message.
    pub fn rooms_of(&self, player: &PlayerId) -> Frame {
        let codes = self.players.rooms_of(player);
        let rooms = self.directory.lock().listings(codes.iter().rev());
        Message::Mine(Mine::builder().rooms(rooms).build()).into()
    }

    /// For the host alone, since it has the private rooms' codes.
    pub fn unfinished_rooms(&self) -> Vec<Summary> {
        self.directory.lock().unfinished()
    }

    pub fn readings(&self) -> Readings {
        let (public_rooms_waiting, public_rooms_playing) = self.directory.lock().public_counts();
        Readings {
            players_online: self.players.online(),
            public_rooms_waiting,
            public_rooms_playing,
            bots_queued: self.world.bots.queued(),
        }
    }

    pub fn subscribe(&self, connection: ConnectionId, outbox: &Arc<Outbox>) {
        self.subscribers.lock().insert(connection, Arc::clone(outbox));
    }

    pub fn unsubscribe(&self, connection: ConnectionId) {
        self.subscribers.lock().remove(&connection);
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

    /// Starts the room's task, unless somebody else just has.
    fn spawn(self: &Arc<Self>, room: Room, names: Names, origin: Origin) -> RoomHandle {
        let (code, summary) = (room.code(), room.summary(&names));
        let (mut task, handle) = RoomTask::new(room, names, Arc::clone(&self.world));
        if let Some(running) = self.directory.lock().add(&handle) {
            return running;
        }
        let logged = code_for_log(code, summary.private);
        self.announce(&summary);
        self.note(summary);
        if origin == Origin::Store {
            task.await_reconnection();
        }
        let span = tracing::info_span!(parent: None, "room", code = %logged);
        let task = self.rooms.spawn(Arc::clone(self).attend(code, task).instrument(span));
        if let Some(neighbours) = &self.neighbours {
            neighbours.host(handle.clone(), task.abort_handle());
        }
        handle
    }

    async fn attend(self: Arc<Self>, code: RoomCode, mut task: RoomTask) {
        while let Some(effect) = task.next_effect().await {
            // Boxed, so that every room does not carry the space for what it seldom does.
            Box::pin(self.carry_out(effect, &mut task)).await;
        }
        self.directory.lock().remove(code);
    }

    async fn carry_out(self: &Arc<Self>, effect: Effect, task: &mut RoomTask) {
        match effect {
            Effect::Changed(summary) => {
                self.announce(&summary);
                let change = self.note(summary);
                if change == Change::FreedATable {
                    self.lay_tables().await;
                } else if change == Change::Seats {
                    // Wherever the players connect next, this room must be known as theirs.
                    self.catch_up().await;
                }
            }
            Effect::Rematch(opening, names) => {
                task.lead_to(self.open(&opening, names).await).await;
            }
        }
    }

    fn announce(&self, summary: &Summary) {
        if let Some(neighbours) = &self.neighbours {
            neighbours.announce(summary);
        }
    }

    /// Files a room's summary, and tells the roster who has sat down or got up.
    fn note(&self, summary: Summary) -> Change {
        let code = summary.listing.room;
        let freed_a_table = self.tables.note(&summary.listing);
        let seated = summary.seated();
        let were_seated =
            self.directory.lock().update(summary).map(|before| before.seated()).unwrap_or_default();
        for (player, name) in seated.iter().filter(|(player, _)| !were_seated.contains_key(player))
        {
            self.players.sit(player, name, code);
        }
        for player in were_seated.keys().filter(|player| !seated.contains_key(player)) {
            self.players.rise(player, code);
        }
        match (freed_a_table, seated == were_seated) {
            (true, _) => Change::FreedATable,
            (false, false) => Change::Seats,
            (false, true) => Change::Slight,
        }
    }
}

fn replay(journal: &Journal) -> Result<Room, Error> {
    Room::replay(journal, time::now()).map_err(|error| {
        // It may have been private.
        let room = code_for_log(journal.room, true);
        tracing::error!(%room, %error, "a room cannot be opened, and is left as it is");
        ErrorCode::Unavailable.because(text!(
            "room.damaged",
            "That room's record is damaged, so it cannot be opened."
        ))
    })
}

fn no_such_room(asked: &str) -> Error {
    ErrorCode::NoSuchRoom.because(text!(
        "room.not_found",
        "There is no room or table \"{room}\".",
        room = excerpt(asked)
    ))
}
