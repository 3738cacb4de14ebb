//! What `parlor-server check` learns from a store.

use std::fmt::Display;

use super::Journal;

pub(super) const BAD_CHECKSUM: &str = "its checksum does not match";
pub(super) const BAD_ROWS: &str = "a row of its journal is damaged or missing";
pub(super) const BAD_SUMMARY: &str = "its line of history does not match its checksum";

/// Is told of all that a store holds, as it is read.
pub(crate) trait Inspector {
    /// A journal that the store has no fault to find with.
    fn journal(&mut self, journal: Journal);

    /// `what` is a room, a table or an index, with its name.
    fn damaged(&mut self, what: &dyn Display, why: &dyn Display);

    /// The data has no checksums yet, or only some.
    fn lacks_checksums(&mut self);

    fn damaged_room(&mut self, room: &str, why: &dyn Display) {
        self.damaged(&format_args!("room {}", room.escape_debug()), why);
    }
}
