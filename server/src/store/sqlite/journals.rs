//! Rooms' events: appended a row at a time while a game lasts, and folded into one row at its end.

use std::collections::{HashMap, hash_map::Entry};

use parlor_protocol::RoomCode;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{history, ratings};
use crate::{
    store::{Append, Ending, Journal, Retention, StoreError},
    time,
};

/// Which rows of the `journal` table belong to which live room.
pub(super) struct Journals {
    live: HashMap<RoomCode, Rows>,
}

#[derive(Default)]
struct Rows {
    rev: u64,
    ids: Vec<i64>,
}

/// The appends of one transaction, which count only if it commits.
pub(super) struct Batch<'a> {
    journals: &'a mut Journals,
    written: HashMap<RoomCode, Written>,
}

enum Written {
    Row { id: i64, rev: u64 },
    Archived,
}

impl Journals {
    pub fn index(connection: &Connection) -> rusqlite::Result<Self> {
        let mut live: HashMap<_, Rows> = HashMap::new();
        each_row(connection, |id, room, rev, _| {
            let rows = live.entry(room).or_default();
            rows.rev = rev;
            rows.ids.push(id);
        })?;
        Ok(Self { live })
    }

    pub fn load(
        &self,
        connection: &Connection,
        room: RoomCode,
    ) -> rusqlite::Result<Option<Journal>> {
        if let Some(rows) = self.live.get(&room) {
            return Ok(Some(Journal { room, rev: rows.rev, events: rows.events(connection)? }));
        }
        (connection.prepare_cached("SELECT rev, events FROM archive WHERE room = ?1")?)
            .query_row([room.as_str()], |row| {
                Ok(Journal { room, rev: rev(row, 0)?, events: row.get(1)? })
            })
            .optional()
    }

    pub fn batch(&mut self) -> Batch<'_> {
        Batch { journals: self, written: HashMap::new() }
    }
}

impl Rows {
    fn events(&self, connection: &Connection) -> rusqlite::Result<Vec<u8>> {
        let mut select = connection.prepare_cached("SELECT events FROM journal WHERE id = ?1")?;
        let mut events = Vec::new();
        for id in &self.ids {
            select.query_row([id], |row| {
                events.extend_from_slice(row.get_ref(0)?.as_bytes()?);
                Ok(())
            })?;
        }
        Ok(events)
    }
}

impl Batch<'_> {
    /// The outer error spoils the transaction; the inner one concerns this append alone.
    pub fn append(
        &mut self,
        connection: &Connection,
        append: Append,
    ) -> rusqlite::Result<Result<(), StoreError>> {
        let Append { journal, expected_rev, ending } = append;
        // A room waits for each write, so a second one in a batch can only be a repeat.
        let Entry::Vacant(slot) = self.written.entry(journal.room) else {
            return Ok(Err(StoreError::Conflict));
        };
        let none = Rows::default();
        let rows = match self.journals.live.get(&journal.room) {
            Some(rows) if rows.rev == expected_rev => rows,
            Some(_) => return Ok(Err(StoreError::Conflict)),
            None => match self.journals.load(connection, journal.room)? {
                None if expected_rev == 0 => &none,
                Some(archived) if archived.rev == expected_rev => {
                    return extend_archived(connection, archived, &journal).map(Ok);
                }
                _ => return Ok(Err(StoreError::Conflict)),
            },
        };
        slot.insert(match ending {
            Some(ending) => {
                archive(connection, rows, &journal, &ending).map(|()| Written::Archived)?
            }
            None => Written::Row { id: insert(connection, &journal)?, rev: journal.rev },
        });
        Ok(Ok(()))
    }

    pub fn committed(self) {
        for (room, written) in self.written {
            match written {
                Written::Row { id, rev } => {
                    let rows = self.journals.live.entry(room).or_default();
                    rows.rev = rev;
                    rows.ids.push(id);
                }
                Written::Archived => drop(self.journals.live.remove(&room)),
            }
        }
    }
}

pub(super) fn live(connection: &Connection) -> rusqlite::Result<Vec<Journal>> {
    let (mut journals, mut places) = (Vec::new(), HashMap::new());
    each_row(connection, |_, room, rev, events| {
        let place = *places.entry(room).or_insert_with(|| {
            journals.push(Journal { room, rev, events: Vec::new() });
            journals.len() - 1
        });
        journals[place].rev = rev;
        journals[place].events.extend_from_slice(events);
    })?;
    Ok(journals)
}

/// Visits the `journal` table in the order written. A row that cannot be read is passed over,
/// which spoils only its own room.
fn each_row(
    connection: &Connection,
    mut visit: impl FnMut(i64, RoomCode, u64, &[u8]),
) -> rusqlite::Result<()> {
    let mut select = connection.prepare("SELECT id, room, rev, events FROM journal ORDER BY id")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let id = row.get(0)?;
        let room = row.get_ref(1)?.as_str().ok().and_then(|code| code.parse().ok());
        match (room, rev(row, 2), row.get_ref(3)?.as_bytes()) {
            (Some(room), Ok(rev), Ok(events)) => visit(id, room, rev, events),
            _ => tracing::error!(id, "a row of the journal is damaged"),
        }
    }
    Ok(())
}

fn insert(connection: &Connection, journal: &Journal) -> rusqlite::Result<i64> {
    (connection.prepare_cached("INSERT INTO journal (room, rev, events) VALUES (?1, ?2, ?3)")?)
        .insert(params![journal.room.as_str(), journal.rev.cast_signed(), journal.events])
}

fn archive(
    connection: &Connection,
    rows: &Rows,
    last: &Journal,
    ending: &Ending,
) -> rusqlite::Result<()> {
    let mut events = rows.events(connection)?;
    events.extend_from_slice(&last.events);
    let (now, retention) = (time::unix_ms().cast_signed(), ending.retention as u8);
    let game = connection
        .prepare_cached("INSERT INTO archive (room, rev, finished_ms, retention, events) VALUES (?1, ?2, ?3, ?4, ?5)")?
        .insert(params![last.room.as_str(), last.rev.cast_signed(), now, retention, events])?;

    let mut delete = connection.prepare_cached("DELETE FROM journal WHERE id = ?1")?;
    rows.ids.iter().try_for_each(|id| delete.execute([id]).map(drop))?;
    if ending.retention == Retention::Kept {
        history::add(connection, game, ending)?;
    }
    if let Some(rated) = &ending.rated {
        ratings::apply(connection, game, now, &ending.players, rated)?;
    }
    Ok(())
}

/// For the little that happens after a game, such as a rematch.
fn extend_archived(
    connection: &Connection,
    mut archived: Journal,
    more: &Journal,
) -> rusqlite::Result<()> {
    archived.events.extend_from_slice(&more.events);
    (connection.prepare_cached("UPDATE archive SET rev = ?2, events = ?3 WHERE room = ?1")?)
        .execute(params![more.room.as_str(), more.rev.cast_signed(), archived.events])
        .map(drop)
}

fn rev(row: &Row<'_>, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}
