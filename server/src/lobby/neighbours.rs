//! What a lobby needs of the others, when several servers share the rooms.

use std::{collections::HashSet, sync::Arc, time::Duration};

use async_trait::async_trait;
use futures::future::BoxFuture;
use parlor_protocol::{Error, RoomCode, Status};
use tokio::task::AbortHandle;

use super::Lobby;
use crate::room::{RoomHandle, Summary};

#[async_trait]
pub(crate) trait Neighbours: Send + Sync {
    /// Opens a room that has begun to run here to everybody. Its task is aborted if it has to move.
    fn host(&self, room: RoomHandle, task: AbortHandle);

    /// The way into a room, wherever it runs now or later.
    async fn reach(&self, room: RoomCode) -> Result<Option<RoomHandle>, Error>;

    /// The others hear of it soon, and at the latest by the end of the next `catch_up`.
    fn announce(&self, summary: &Summary);

    /// Tells the others what is new here, and learns what is new with them.
    async fn catch_up(&self);

    /// Catches up and does the work while no other server does, or else leaves it undone.
    async fn in_turn(&self, work: BoxFuture<'_, ()>);

    /// One round of quick match, among those who wait at any server.
    async fn pair(&self, lobby: &Arc<Lobby>, patience: Duration);

    /// How many players are connected to the others.
    fn online(&self) -> usize;
}

impl Lobby {
    /// For before an answer that must reflect all that has been done at any server.
    pub async fn catch_up(&self) {
        if let Some(neighbours) = &self.neighbours {
            neighbours.catch_up().await;
        }
    }

    /// Lists a room that runs elsewhere.
    pub fn hear_of(&self, summary: Summary) {
        if self.directory.lock().add_foreign(summary.listing.room) {
            self.note(summary);
        }
    }

    pub fn hear_ended(&self, room: RoomCode) {
        let Some(mut summary) = self.directory.lock().foreign(room).cloned() else { return };
        summary.listing.status = Status::Finished;
        self.note(summary);
        self.directory.lock().remove(room);
    }

    pub fn hear_all_ended_but(&self, unfinished: &HashSet<RoomCode>) {
        let rooms = self.directory.lock().codes();
        rooms.into_iter().filter(|it| !unfinished.contains(it)).for_each(|it| self.hear_ended(it));
    }

    /// Goes on listing a room that no longer runs here; `false` if there is nothing to list.
    pub fn let_go(&self, room: RoomCode) -> bool {
        self.directory.lock().make_foreign(room)
    }
}
