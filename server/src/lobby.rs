//! Finding and opening rooms, and doing for them what they cannot do alone.

mod archive;
mod census;
mod directory;
mod pairing;
mod quick;
mod tables;
mod upkeep;

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use parlor_protocol::{Error, ErrorCode, Message, Mine, PlayerId, RoomCode, Seed};
use tokio_util::task::TaskTracker;
use tracing::Instrument;

use self::{directory::Directory, tables::Tables};
pub(crate) use self::{tables::Table, upkeep::Lifetimes};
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
    tables: Tables,
    directory: Mutex<Directory>,
    subscribers: Mutex<HashMap<ConnectionId, Arc<Outbox>>>,
    seekers: Mutex<quick::Seekers>,
    /// The last `lobby` message, and the versions that it shows.
    listed: Mutex<Option<([u64; 3], Frame)>>,
    rooms: TaskTracker,
    most_rooms: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    JustOpened,
    Store,
}

impl Lobby {
    /// Brings back every unfinished game, and lays the standing tables.
    pub async fn recover(
        world: Arc<Surroundings>,
        players: Arc<Players>,
        tables: Vec<Table>,
        most_rooms: usize,
    ) -> Result<Arc<Self>, StoreError> {
        let lobby = Arc::new(Self {
            world,
            players,
            tables: Tables::new(tables),
            directory: Mutex::default(),
            subscribers: Mutex::default(),
            seekers: Mutex::default(),
            listed: Mutex::default(),
            rooms: TaskTracker::new(),
            most_rooms,
        });
        let journals = lobby.world.store.live().await?;
        let rooms: Vec<_> =
            journals.into_iter().filter_map(|journal| replay(&journal).ok()).collect();
        let names =
            lobby.players.names(rooms.iter().flat_map(Room::players).cloned().collect()).await?;
        tracing::info!(rooms = rooms.len(), "recovered");
        for room in rooms {
            let names = room
                .players()
                .filter_map(|id| Some((id.clone(), names.get(id)?.clone())))
                .collect();
            let keeps_its_table = lobby.tables.take_back(&room);
            let handle = lobby.spawn(room, names, Origin::Store);
            if !keeps_its_table {
                handle.table_removed().await;
            }
        }
        lobby.lay_tables().await;
        Ok(lobby)
    }

    pub async fn open(
        self: &Arc<Self>,
        opening: &Opening,
        names: Names,
    ) -> Result<RoomHandle, Error> {
        loop {
            let (code, seed) = (RoomCode::from_bits(rand::random()), Seed::new(rand::random()));
            let journal = opening.journal(code, &seed, time::now())?;
            match self
                .world
                .store
                .append(Append { journal: journal.clone(), expected_rev: 0, ending: None })
                .await
            {
                Ok(()) => return Ok(self.spawn(replay(&journal)?, names, Origin::JustOpened)),
                // The code is in use.
                Err(StoreError::Conflict) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// The room with this code or at this table, from the archive if it has left memory.
    pub async fn find(self: &Arc<Self>, code_or_table: &str) -> Result<RoomHandle, Error> {
        let code = match self.tables.room_at(code_or_table) {
            Some(code) => code?,
            None => code_or_table.parse().map_err(|_| no_such_room(code_or_table))?,
        };
        if let Some(handle) = self.directory.lock().handle(code) {
            return Ok(handle);
        }
        let (room, names) = self.load(code).await?.ok_or_else(|| no_such_room(code_or_table))?;
        self.check_space_for_an_old_game()?;
        Ok(self.spawn(room, names, Origin::Store))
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
            let lobby = self.directory.lock().listing(&tables, online);
            (versions, Message::Lobby(lobby).into())
        });
        frame.clone()
    }

    /// Changes whenever the `lobby` message may have.
    fn versions(&self) -> [u64; 3] {
        let directory = self.directory.lock().version();
        [directory, self.tables.version(), self.players.online_version()]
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
        self.note(summary);
        if origin == Origin::Store {
            task.await_reconnection();
        }
        let span = tracing::info_span!(parent: None, "room", code = %logged);
        self.rooms.spawn(Arc::clone(self).attend(code, task).instrument(span));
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
                let freed_a_table = self.tables.free_if_left(&summary.listing);
                self.note(summary);
                if freed_a_table {
                    self.lay_tables().await;
                }
            }
            Effect::Rematch(opening, names) => {
                let opened = self.open(&opening, names).await;
                task.lead_to(opened.map(|room| room.code())).await;
            }
        }
    }

    /// Files a room's summary, and tells the roster who has sat down or got up.
    fn note(&self, summary: Summary) {
        let code = summary.listing.room;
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
