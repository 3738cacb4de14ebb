//! What `parlor-server check` learns from a store.

use std::fmt::Display;

use super::Journal;

pub(super) const BAD_CHECKSUM: &str = "its checksum does not match";
pub(super) const BAD_ROWS: &str = "a row of its journal is damaged or missing";
pub(super) const BAD_SUMMARY: &str = "its line of history does not match its checksum";
pub(super) const BAD_LISTING: &str = "its line in its players' lists does not match its checksum";

/// A visitor for all that a store holds, called as it is read.
pub(crate) trait Inspector {
    /// A journal whose checksums match. It has not been replayed.
    fn journal(&mut self, journal: Journal);

    /// The same, of a tournament.
    fn tournament(&mut self, journal: Journal);

    /// `what` is a room, a tournament, a table or an index, with its name.
    fn damaged(&mut self, what: &dyn Display, why: &dyn Display);

    /// The data has no checksums yet, or only some.
    fn lacks_checksums(&mut self);

    fn damaged_room(&mut self, room: &str, why: &dyn Display) {
        self.damaged(&format_args!("room {}", room.escape_debug()), why);
    }

    fn damaged_tournament(&mut self, code: &str, why: &dyn Display) {
        self.damaged(&format_args!("tournament {}", code.escape_debug()), why);
    }
}
