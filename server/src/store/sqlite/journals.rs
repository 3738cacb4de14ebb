//! Rooms' events: appended a row at a time while a game lasts, and moved to the archive at its end.
//! A game of days moves to [`correspondence`] when it starts.

use std::collections::{HashSet, hash_map::Entry};

use foldhash::HashMap;
use parlor_protocol::RoomCode;
use rusqlite::{Connection, OptionalExtension, params};

use super::{
    archive::{self, Lookup},
    correspondence, corruption,
    journal_scan::{self, JournalScan},
    sleeping,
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
    /// In the archive or among the games of days, if the room exists at all.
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
    Row {
        id: i64,
        rev: u64,
    },
    /// Its rows have left the `journal` table.
    Moved,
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
        // One snapshot, since the game may be moving from one table to another.
        let snapshot = connection.unchecked_transaction()?;
        Ok(match self {
            Self::Live(rows) => rows.read(&snapshot, room)?.map(Some).ok_or(BAD_ROWS),
            Self::Damaged => Err(BAD_ROWS),
            Self::Archive => match archive::find(&snapshot, room)? {
                Lookup::Nothing => correspondence::find(&snapshot, room)?,
                Lookup::Sound(game) => Ok(game.journal()),
                Lookup::Damaged => Err(BAD_CHECKSUM),
            },
        })
    }
}

impl Rows {
    /// `None` if a row is gone, or not sound.
    fn read(&self, connection: &Connection, room: RoomCode) -> rusqlite::Result<Option<Journal>> {
        let select = "SELECT id, room, rev, events, checksum FROM journal WHERE id = ?1";
        let mut select = connection.prepare_cached(select)?;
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
        let written = self.append_events(connection, append, avoids_archive)?;
        if let (Ok(()), Some(index)) = (&written, &append.index) {
            sleeping::set_wakeup(connection, append.journal.room, index.wake_ms)?;
        }
        Ok(written)
    }

    fn append_events(
        &mut self,
        connection: &Connection,
        append: &Append,
        avoids_archive: bool,
    ) -> rusqlite::Result<Result<(), StoreError>> {
        let Append { journal, expected_rev, ending, .. } = append;
        let room = journal.room;
        // A room waits for each write, so a second one in a batch can only be a repeat.
        let Entry::Vacant(slot) = self.written.entry(room) else {
            return Ok(Err(StoreError::Conflict));
        };
        let rows = match self.journals.live.get(&room) {
            Some(rows) if rows.rev == *expected_rev => rows,
            Some(_) => return Ok(Err(StoreError::Conflict)),
            None if self.journals.damaged.contains(&room) => return Ok(Err(StoreError::Conflict)),
            None if *expected_rev > 0 => return extend_moved(connection, append, self.damage),
            None if !avoids_archive
                && (archive::has(connection, room)? || correspondence::has(connection, room)?) =>
            {
                return Ok(Err(StoreError::Conflict));
            }
            None => &Rows::default(),
        };
        // Only a game with rows in `journal`, and new events for it, can stay there. An import has
        // no rows, and an ending that is archived late has no events.
        let can_stay = !rows.ids.is_empty() && !journal.events.is_empty();
        if let Some(ending) = ending.as_ref().filter(|_| !(avoids_archive && can_stay)) {
            archive::add(connection, journal, ending)?;
        } else if let Some(game) = append.correspondence() {
            let Some(earlier) = rows.read(connection, room)? else {
                return Ok(Err(self.damage.report_room(DataPart::Journal, room, BAD_ROWS)));
            };
            correspondence::save(connection, &earlier.events, journal, game)?;
        } else {
            slot.insert(Appended::Row { id: insert(connection, journal)?, rev: journal.rev });
            self.tally.add(room, 1);
            return Ok(Ok(()));
        }
        // The id of a row that was lost may be another room's by now.
        let mut delete =
            connection.prepare_cached("DELETE FROM journal WHERE id = ?1 AND room = ?2")?;
        rows.ids.iter().try_for_each(|id| delete.execute(params![id, room.as_str()]).map(drop))?;
        self.tally.add(room, -(rows.ids.len() as i32));
        slot.insert(Appended::Moved);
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
                Appended::Moved => drop(self.journals.live.remove(&room)),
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

/// For a room whose rows have left the `journal` table.
fn extend_moved(
    connection: &Connection,
    append: &Append,
    damage: &DamageLog,
) -> rusqlite::Result<Result<(), StoreError>> {
    let Append { journal, expected_rev, ending, .. } = append;
    let earlier = match archive::find(connection, journal.room)? {
        Lookup::Sound(game) if game.rev == expected_rev.cast_signed() => {
            return archive::extend(connection, game, journal).map(Ok);
        }
        Lookup::Sound(_) => Ok(None),
        Lookup::Damaged => Err(BAD_CHECKSUM),
        Lookup::Nothing => correspondence::find(connection, journal.room)?,
    };
    Ok(match (earlier, ending, append.correspondence()) {
        (Err(why), ..) => Err(damage.report_room(DataPart::Archive, journal.room, why)),
        (Ok(Some(earlier)), Some(ending), _) if earlier.rev == *expected_rev => {
            archive::add(connection, journal, ending)?;
            Ok(correspondence::delete(connection, journal.room, &ending.players)?)
        }
        (Ok(Some(earlier)), None, Some(game)) if earlier.rev == *expected_rev => {
            Ok(correspondence::save(connection, &earlier.events, journal, game)?)
        }
        _ => Err(StoreError::Conflict),
    })
}
