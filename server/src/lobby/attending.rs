//! Running a room, and doing for it what it cannot do alone.

use std::sync::Arc;

use parlor_protocol::RoomCode;
use tracing::Instrument;

use super::Lobby;
use crate::room::{Effect, Names, Room, RoomHandle, RoomTask, Summary, code_for_log};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    JustOpened,
    Store,
}

#[derive(PartialEq)]
pub(super) enum Change {
    FreedATable,
    /// Who sits in it, or its status.
    Seats,
    Slight,
}

impl Lobby {
    /// Starts the room's task, unless somebody else just has.
    pub(super) fn spawn(self: &Arc<Self>, room: Room, names: Names, origin: Origin) -> RoomHandle {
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
    pub(super) fn note(&self, summary: Summary) -> Change {
        let code = summary.listing.room;
        let freed_a_table = self.tables.note(&summary.listing);
        let seated = summary.seated();
        let status = summary.listing.status;
        let before = self.directory.lock().update(summary);
        let has_same_status = before.as_ref().is_some_and(|it| it.listing.status == status);
        let were_seated = before.map(|before| before.seated()).unwrap_or_default();
        for (player, name) in seated.iter().filter(|(player, _)| !were_seated.contains_key(player))
        {
            self.players.sit(player, name, code);
        }
        for player in were_seated.keys().filter(|player| !seated.contains_key(player)) {
            self.players.rise(player, code);
        }
        match (freed_a_table, seated == were_seated && has_same_status) {
            (true, _) => Change::FreedATable,
            (false, false) => Change::Seats,
            (false, true) => Change::Slight,
        }
    }
}
