//! Reading the whole `journal` table, and telling the sound rooms from the damaged.

use std::{
    collections::{HashMap, HashSet},
    ops::ControlFlow,
};

use parlor_protocol::RoomCode;
use rusqlite::{Connection, Row};

use super::{corruption, migration, tally::Tally};
use crate::store::{Journal, checksum};

pub(super) struct JournalScan {
    /// Oldest first, each with the ids of its rows.
    pub sound: Vec<(Journal, Vec<i64>)>,
    pub damaged: HashSet<RoomCode>,
    /// The ids of all rows that could be read, sound or not.
    pub readable: Vec<i64>,
    pub unsound_rows: usize,
    pub has_corrupt_pages: bool,
    pub tally: Tally,
    pub is_tally_lost: bool,
}

impl JournalScan {
    /// Format 1 has no checksums and no tally, so its rows are taken on trust.
    pub fn of(connection: &Connection) -> rusqlite::Result<Self> {
        let has_checksums = migration::format(connection)? > 1;
        let columns = match has_checksums {
            true => "id, room, rev, events, checksum",
            false => "id, room, rev, events",
        };
        let (mut rooms, mut indexes) = (Vec::<(Journal, Vec<i64>)>::new(), HashMap::new());
        let (mut readable, mut unsound, mut unsound_rows) = (Vec::new(), Vec::new(), 0);
        let is_whole = corruption::scan(connection, "journal", columns, i64::MIN, |id, row| {
            readable.push(id);
            let room = corruption::code(row, 1);
            match room.and_then(|room| Some((room, verified(row, room, has_checksums)?))) {
                Some((room, (rev, events))) => {
                    let index = *indexes.entry(room).or_insert_with(|| {
                        rooms.push((Journal { room, rev, events: Vec::new() }, Vec::new()));
                        rooms.len() - 1
                    });
                    let (journal, ids) = &mut rooms[index];
                    // A row that is out of order counts as missing.
                    if ids.is_empty() || rev > journal.rev {
                        journal.rev = rev;
                        journal.events.extend_from_slice(events);
                        ids.push(id);
                    }
                }
                None => {
                    unsound.extend(room);
                    unsound_rows += 1;
                }
            }
            ControlFlow::Continue(())
        })?;
        let counts = Vec::from_iter(rooms.iter().map(|(it, ids)| (it.room, ids.len() as i32)));
        let stored = match has_checksums.then(|| Tally::load(connection)) {
            Some(Err(error)) if !corruption::is_corrupt(&error) => return Err(error),
            stored => stored.and_then(Result::ok).flatten(),
        };
        let is_tally_lost = has_checksums && stored.is_none();
        let mut tally = stored.unwrap_or_else(|| Tally::rebuilt(&counts, &unsound));
        let damaged = tally.reconcile(&counts, &unsound);
        rooms.retain(|(journal, _)| !damaged.contains(&journal.room));
        Ok(Self {
            sound: rooms,
            damaged,
            readable,
            unsound_rows,
            has_corrupt_pages: !is_whole,
            tally,
            is_tally_lost,
        })
    }
}

/// The `rev` and events of a row with `id, room, rev, events, checksum`, if it is sound and that
/// room's.
pub(super) fn verified<'a>(
    row: &'a Row,
    room: RoomCode,
    has_checksum: bool,
) -> Option<(u64, &'a [u8])> {
    let (rev, events) = (row.get(2).ok()?, row.get_ref(3).ok()?.as_blob().ok()?);
    let is_sound = !has_checksum || row.get(4) == Ok(checksum::of_row(room.as_str(), rev, events));
    is_sound.then_some((rev.cast_unsigned(), events))
}
