//! Bringing a data file up to date. The schema changes in one transaction. What takes long follows
//! in batches, each of which commits with how far it has come, so a kill loses at most one.

use std::ops::ControlFlow;

use rusqlite::{Connection, OptionalExtension, params};

use super::{archive, corruption, file::APPLICATION_ID, tally::Tally};
use crate::store::{
    Summarize,
    backfill::{self, BATCH_BYTES, BATCH_GAMES, Progress},
    checksum,
};

pub(super) struct Migration {
    pub script: &'static str,
    /// Runs after the script, in its transaction.
    pub then: fn(&Connection) -> rusqlite::Result<()>,
}

/// Entry `n` takes the schema from version `n` to the next. Never change one that is released.
const MIGRATIONS: &[Migration] = &[
    Migration { script: include_str!("schema-1.sql"), then: |_| Ok(()) },
    Migration { script: include_str!("schema-2.sql"), then: checksum_journal },
];

pub(super) const FORMAT: usize = MIGRATIONS.len();

/// A script asks for a backfill by adding a row to `backfills`, whose `task` is the table to go
/// through.
const BACKFILLS: &[(&str, BackfillStep)] = &[("archive", backfill_metas)];

/// Deals with some rows above an id, and commits that with [`advance`]. Gives the last id that it
/// took, or `None` if there are no more.
type BackfillStep = fn(&mut Connection, i64, Summarize) -> rusqlite::Result<Option<i64>>;

pub(super) fn run(connection: &mut Connection, summarize: Summarize) -> rusqlite::Result<()> {
    change_schema(connection, MIGRATIONS)?;
    for (task, batch) in BACKFILLS {
        let select = "SELECT done_to FROM backfills WHERE task = ?1";
        let mut done_to = match connection.query_row(select, [task], |row| row.get(0)).optional() {
            // The table is empty in all but the rarest case, and then games are refused as damaged.
            Err(error) if corruption::is_corrupt(&error) => {
                tracing::error!(%error, "the table `backfills` is corrupt; run `parlor-server check`");
                None
            }
            done_to => done_to?,
        };
        if done_to.is_none() {
            continue;
        }
        // This is only for reporting progress, so damage at the table's end is no reason to stop.
        let last = connection.query_row(&format!("SELECT max(id) FROM {task}"), [], |it| it.get(0));
        let (last, mut progress) = (last.unwrap_or(0), Progress::default());
        while let Some(id) = done_to {
            progress.report(task, id, last);
            done_to = batch(connection, id, summarize)?;
        }
        connection.execute("DELETE FROM backfills WHERE task = ?1", [task])?;
    }
    Ok(())
}

pub(super) fn format(connection: &Connection) -> rusqlite::Result<usize> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0).map(|it: u32| it as usize))
}

#[cfg(feature = "cluster")]
pub(super) fn is_complete(connection: &Connection) -> rusqlite::Result<bool> {
    let is_idle = "SELECT NOT EXISTS (SELECT 1 FROM backfills)";
    Ok(format(connection)? == FORMAT && connection.query_row(is_idle, [], |row| row.get(0))?)
}

pub(super) fn change_schema(
    connection: &mut Connection,
    migrations: &[Migration],
) -> rusqlite::Result<()> {
    let found = format(connection)?;
    let Some(pending @ [_, ..]) = migrations.get(found..) else { return Ok(()) };
    if found > 0 {
        tracing::info!(from = found, to = migrations.len(), "changing the data file's format");
    }
    let transaction = connection.transaction()?;
    for migration in pending {
        transaction.execute_batch(migration.script)?;
        (migration.then)(&transaction)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", migrations.len() as u32)?;
    transaction.commit()
}

fn advance(connection: &Connection, task: &str, done_to: i64) -> rusqlite::Result<()> {
    let update = "UPDATE backfills SET done_to = ?2 WHERE task = ?1";
    connection.execute(update, params![task, done_to]).map(drop)
}

/// A corrupt page fails it, since nothing in format 1 says whose rows were there.
fn checksum_journal(connection: &Connection) -> rusqlite::Result<()> {
    let (mut tally, mut checksums) = (Tally::default(), Vec::new());
    let mut select = connection.prepare("SELECT id, room, rev, events FROM journal")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let room = corruption::code(row, 1);
        if let (Some(room), Ok(rev), Ok(events)) = (room, row.get(2), row.get_ref(3)?.as_bytes()) {
            checksums.push((row.get::<_, i64>(0)?, checksum::of_row(room.as_str(), rev, events)));
            tally.add(room, 1);
        }
    }
    let mut update = connection.prepare("UPDATE journal SET checksum = ?2 WHERE id = ?1")?;
    checksums.into_iter().try_for_each(|row| update.execute(row).map(drop))?;
    tally.save(connection)
}

/// A game that cannot be read gets no row in `archive_meta`, and so is refused as damaged.
fn backfill_metas(
    connection: &mut Connection,
    after: i64,
    summarize: Summarize,
) -> rusqlite::Result<Option<i64>> {
    let (mut games, mut bytes, mut last) = (Vec::new(), 0, None);
    let first = after.saturating_add(1);
    let is_whole = corruption::scan(connection, "archive", archive::COLUMNS, first, |id, row| {
        last = Some(id.max(first));
        games.extend(archive::read(row).inspect(|game| bytes += game.events.len()));
        match games.len() < BATCH_GAMES && bytes < BATCH_BYTES {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    })?;
    if !is_whole {
        tracing::error!("some of the archive is damaged; run `parlor-server check`");
    }
    let Some(last) = last else { return Ok(None) };
    let transaction = connection.transaction()?;
    for meta in backfill::meta_rows(&games, summarize) {
        match archive::insert_meta(&transaction, &meta) {
            // The row's id is damaged.
            Err(error) if corruption::is_violation(&error) => {}
            inserted => inserted?,
        }
    }
    advance(&transaction, "archive", last)?;
    transaction.commit()?;
    Ok(Some(last).filter(|&last| last < i64::MAX))
}
