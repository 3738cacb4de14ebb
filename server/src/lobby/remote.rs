//! Listing the rooms that run on other servers.

use std::collections::HashSet;

use parlor_protocol::RoomCode;

use super::Lobby;
use crate::room::RoomSummary;

impl Lobby {
    /// Lists a room that runs elsewhere.
    pub fn update_remote(&self, summary: RoomSummary) {
        if self.directory.lock().add_remote(summary.listing.room) {
            self.record(summary);
        }
    }

    pub fn remove_remote(&self, room: RoomCode) {
        let Some(summary) = self.directory.lock().remote(room).cloned() else { return };
        self.delist(summary);
        self.directory.lock().remove(room);
    }

    pub fn retain_remote(&self, unfinished: &HashSet<RoomCode>) {
        let rooms = self.directory.lock().codes();
        rooms
            .into_iter()
            .filter(|it| !unfinished.contains(it))
            .for_each(|it| self.remove_remote(it));
    }

    /// Goes on listing a room that no longer runs here; `false` if there is nothing to list.
    pub fn make_remote(&self, room: RoomCode) -> bool {
        self.directory.lock().make_remote(room)
    }
}
