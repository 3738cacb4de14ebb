//! Rooms' events: appended a row at a time while a game lasts, and moved to the archive at its end.

use std::collections::{HashSet, hash_map::Entry};

use foldhash::HashMap;
use parlor_protocol::RoomCode;
use rusqlite::{Connection, OptionalExtension, params};

use super::{
    archive::{self, Lookup},
    corruption,
    journal_scan::{self, JournalScan},
    tally::Tally,
};
use crate::store::{
    Append, DamageLog, DataPart, Journal, StoreError,
    check::{BAD_CHECKSUM, BAD_ROWS},
    checksum,
};

/// Which rows of the `journal` table belong to which live room.
pub(super) struct Journals {
    live: HashMap<RoomCode, Rows>,
    damaged: HashSet<RoomCode>,
    tally: Tally,
    /// What was read at the start, until it is taken or out of date.
    pub recovered: Option<Vec<Journal>>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Rows {
    rev: u64,
    ids: Vec<i64>,
}

/// Where a room's journal is to be read.
#[derive(Clone, PartialEq)]
pub(super) enum Location {
    Live(Rows),
    Damaged,
    /// In the archive, if the room exists at all.
    Archive,
}

/// The appends of one transaction, which count only if it commits.
pub(super) struct Batch<'a> {
    journals: &'a mut Journals,
    damage: &'a DamageLog,
    written: HashMap<RoomCode, Appended>,
    tally: Tally,
}

enum Appended {
    Row { id: i64, rev: u64 },
    Archived,
}

impl Journals {
    pub fn index(connection: &mut Connection, damage: &DamageLog) -> rusqlite::Result<Self> {
        let scan = JournalScan::of(connection)?;
        if scan.has_corrupt_pages {
            damage.report_part(DataPart::Journal, "a page of the table `journal` is corrupt");
            corruption::replace_table(connection, "journal", &scan.readable)?;
        }
        if scan.is_tally_lost {
            damage.report_part(DataPart::Journal, "the table `journal_tally` is corrupt");
            if scan.tally.save(connection).is_err_and(|error| corruption::is_corrupt(&error)) {
                corruption::replace_table(connection, "journal_tally", &[])?;
                scan.tally.save(connection)?;
            }
        }
        for &room in &scan.damaged {
            damage.report_room(DataPart::Journal, room, BAD_ROWS);
        }
        let (live, recovered) = (scan.sound.into_iter())
            .map(|(journal, ids)| ((journal.room, Rows { rev: journal.rev, ids }), journal))
            .unzip();
        Ok(Self { live, damaged: scan.damaged, tally: scan.tally, recovered: Some(recovered) })
    }

    pub fn locate(&self, room: RoomCode) -> Location {
        match self.live.get(&room) {
            Some(rows) => Location::Live(rows.clone()),
            None if self.damaged.contains(&room) => Location::Damaged,
            None => Location::Archive,
        }
    }

    /// Oldest first.
    pub fn rooms(&self) -> Vec<RoomCode> {
        let mut rooms = Vec::from_iter(self.live.iter().map(|(&it, rows)| (rows.ids.first(), it)));
        rooms.sort_unstable();
        rooms.into_iter().map(|(_, room)| room).collect()
    }

    pub fn batch<'a>(&'a mut self, damage: &'a DamageLog) -> Batch<'a> {
        self.recovered = None;
        Batch { tally: self.tally.clone(), journals: self, damage, written: HashMap::default() }
    }
}

impl Location {
    pub fn part(&self) -> DataPart {
        if *self == Self::Archive { DataPart::Archive } else { DataPart::Journal }
    }

    /// The inner error says how the room is damaged.
    pub fn read(
        &self,
        connection: &Connection,
        room: RoomCode,
    ) -> rusqlite::Result<Result<Option<Journal>, &'static str>> {
        Ok(match self {
            Self::Live(rows) => rows.read(connection, room)?.map(Some).ok_or(BAD_ROWS),
            Self::Damaged => Err(BAD_ROWS),
            Self::Archive => match archive::find(connection, room)? {
                Lookup::Nothing => Ok(None),
                Lookup::Sound(game) => Ok(game.journal()),
                Lookup::Damaged => Err(BAD_CHECKSUM),
            },
        })
    }
}

impl Rows {
    /// `None` if a row is gone, or not sound.
    fn read(&self, connection: &Connection, room: RoomCode) -> rusqlite::Result<Option<Journal>> {
        let snapshot = connection.unchecked_transaction()?;
        let select = "SELECT id, room, rev, events, checksum FROM journal WHERE id = ?1";
        let mut select = snapshot.prepare_cached(select)?;
        let mut journal = Journal { room, rev: 0, events: Vec::new() };
        for id in &self.ids {
            let rev = select.query_row([id], |row| {
                Ok(journal_scan::verified(row, room, true).map(|(rev, events)| {
                    journal.events.extend_from_slice(events);
                    rev
                }))
            });
            match rev.optional()?.flatten() {
                Some(rev) if rev > journal.rev => journal.rev = rev,
                _ => return Ok(None),
            }
        }
        Ok(Some(journal).filter(|journal| journal.rev == self.rev))
    }
}

impl Batch<'_> {
    /// The outer error spoils the transaction; the inner one concerns this append alone.
    ///
    /// With `avoids_archive`, a new code is taken to be free, and a game that ends stays in the
    /// `journal` table, so that play goes on while the archive is corrupt.
    pub fn append(
        &mut self,
        connection: &Connection,
        append: &Append,
        avoids_archive: bool,
    ) -> rusqlite::Result<Result<(), StoreError>> {
        let Append { journal, expected_rev, ending } = append;
        let room = journal.room;
        // A room waits for each write, so a second one in a batch can only be a repeat.
        let Entry::Vacant(slot) = self.written.entry(room) else {
            return Ok(Err(StoreError::Conflict));
        };
        let ids = match self.journals.live.get(&room) {
            Some(rows) if rows.rev == *expected_rev => &rows.ids[..],
            Some(_) => return Ok(Err(StoreError::Conflict)),
            None if self.journals.damaged.contains(&room) => return Ok(Err(StoreError::Conflict)),
            None if *expected_rev > 0 => return extend_archived(connection, append, self.damage),
            None if !avoids_archive && archive::has(connection, room)? => {
                return Ok(Err(StoreError::Conflict));
            }
            None => &[],
        };
        // Only a game with rows in `journal`, and new events for it, can stay there. An import has
        // no rows, and an ending that is archived late has no events.
        let can_stay = !ids.is_empty() && !journal.events.is_empty();
        slot.insert(match ending.as_ref().filter(|_| !(avoids_archive && can_stay)) {
            Some(ending) => {
                archive::add(connection, journal, ending)?;
                // The id of a row that was lost may be another room's by now.
                let delete = "DELETE FROM journal WHERE id = ?1 AND room = ?2";
                let mut delete = connection.prepare_cached(delete)?;
                ids.iter()
                    .try_for_each(|id| delete.execute(params![id, room.as_str()]).map(drop))?;
                self.tally.add(room, -(ids.len() as i32));
                Appended::Archived
            }
            None => {
                let id = insert(connection, journal)?;
                self.tally.add(room, 1);
                Appended::Row { id, rev: journal.rev }
            }
        });
        Ok(Ok(()))
    }

    pub fn commit(self, connection: &Connection) -> rusqlite::Result<()> {
        if !self.written.is_empty() {
            self.tally.save(connection)?;
        }
        connection.prepare_cached("COMMIT")?.execute([])?;
        self.journals.tally = self.tally;
        for (room, written) in self.written {
            match written {
                Appended::Row { id, rev } => {
                    let rows = self.journals.live.entry(room).or_default();
                    rows.rev = rev;
                    rows.ids.push(id);
                }
                Appended::Archived => drop(self.journals.live.remove(&room)),
            }
        }
        Ok(())
    }
}

fn insert(connection: &Connection, journal: &Journal) -> rusqlite::Result<i64> {
    let (room, rev, events) = (journal.room.as_str(), journal.rev.cast_signed(), &journal.events);
    let insert = "INSERT INTO journal (room, rev, events, checksum) VALUES (?1, ?2, ?3, ?4)";
    let row = params![room, rev, events, checksum::of_row(room, rev, events)];
    connection.prepare_cached(insert)?.insert(row)
}

fn extend_archived(
    connection: &Connection,
    Append { journal, expected_rev, .. }: &Append,
    damage: &DamageLog,
) -> rusqlite::Result<Result<(), StoreError>> {
    Ok(match archive::find(connection, journal.room)? {
        Lookup::Sound(game) if game.rev == expected_rev.cast_signed() => {
            Ok(archive::extend(connection, game, journal)?)
        }
        Lookup::Damaged => Err(damage.report_room(DataPart::Archive, journal.room, BAD_CHECKSUM)),
        _ => Err(StoreError::Conflict),
    })
}
