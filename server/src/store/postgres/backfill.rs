//! The long part of a migration. Each batch commits with how far it has come, so a kill loses at
//! most one, and servers that start together take turns. None takes a lease until all is done.

use tokio_postgres::{Client, Transaction};

use super::{advisory_lock::AdvisoryLock, archive};
use crate::store::{
    StoreError, Summarize,
    backfill::{self, ArchiveRow, BATCH_BYTES, BATCH_GAMES, Progress},
    checksum,
};

const BATCH_ROOMS: i64 = 200;

pub(super) async fn run(client: &mut Client, summarize: Summarize) -> Result<(), StoreError> {
    let mut progress = Progress::default();
    loop {
        let database = client.transaction().await?;
        database.execute(AdvisoryLock::ACQUIRE, &[&(AdvisoryLock::Schema as i32)]).await?;
        let next = "SELECT task, done_to FROM backfills ORDER BY task LIMIT 1";
        let Some(next) = database.query_opt(next, &[]).await? else {
            return Ok(database.commit().await?);
        };
        let (task, done_to): (&str, i64) = (next.try_get(0)?, next.try_get(1)?);
        // Each gives the last id that it took, or `None` if there are no more.
        let reached = match task {
            "archive" => {
                let last = database.query_one("SELECT coalesce(max(id), 0) FROM archive", &[]);
                progress.report(task, done_to, last.await?.try_get(0)?);
                backfill_metas(&database, done_to, summarize).await?
            }
            "rooms" => checksum_journals(&database, done_to).await?,
            _ => return Err(StoreError::failed("a later version is migrating it; upgrade")),
        };
        let advance = "UPDATE backfills SET done_to = $2 WHERE task = $1";
        match reached {
            Some(id) => database.execute(advance, &[&task, &id]).await?,
            None => database.execute("DELETE FROM backfills WHERE task = $1", &[&task]).await?,
        };
        database.commit().await?;
    }
}

async fn backfill_metas(
    database: &Transaction<'_>,
    after: i64,
    summarize: Summarize,
) -> Result<Option<i64>, StoreError> {
    // A server of the last release may still be deleting old games.
    database.batch_execute("LOCK archive IN SHARE MODE").await?;
    let select =
        "SELECT id, room, (SELECT rev FROM rooms WHERE code = room), finished_ms, retention, events
        FROM (
            SELECT *, sum(length(events)) OVER (ORDER BY id) - length(events) AS bytes_before
            FROM (SELECT * FROM archive WHERE id > $1 ORDER BY id LIMIT $2) AS next
        ) AS sized WHERE bytes_before < $3 ORDER BY id";
    let rows =
        database.query(select, &[&after, &(BATCH_GAMES as i64), &(BATCH_BYTES as i64)]).await?;
    let games = super::map_rows(&rows, |row| {
        Ok(ArchiveRow {
            id: row.try_get(0)?,
            room: row.try_get(1)?,
            rev: row.try_get::<_, Option<i64>>(2)?.unwrap_or_default(),
            finished_ms: row.try_get(3)?,
            retention: row.try_get(4)?,
            events: row.try_get(5)?,
        })
    })?;
    let metas = tokio::task::spawn_blocking(move || backfill::meta_rows(&games, summarize));
    let metas = metas.await.map_err(StoreError::failed)?;
    let columns = archive::meta_columns(&metas);
    database.execute(archive::INSERT_METAS, &archive::as_parameters(&columns)).await?;
    Ok(metas.last().map(|meta| meta.game))
}

async fn checksum_journals(
    database: &Transaction<'_>,
    after: i64,
) -> Result<Option<i64>, StoreError> {
    // No room has an owner now, so the index of orphans has all that are unfinished.
    let select = "SELECT serial, code, journal.rev, events FROM (
            SELECT serial, code FROM rooms WHERE owner IS NULL AND NOT is_finished AND serial > $1
            ORDER BY serial LIMIT $2
        ) AS next LEFT JOIN journal ON room = code ORDER BY serial";
    let rows = database.query(select, &[&after, &BATCH_ROOMS]).await?;
    let (mut rooms, mut revs, mut checksums) = (Vec::new(), Vec::new(), Vec::new());
    for row in &rows {
        let (room, Some(rev)) = (row.try_get::<_, &str>(1)?, row.try_get(2)?) else { continue };
        rooms.push(room);
        revs.push(rev);
        checksums.push(checksum::of_row(room, rev, row.try_get(3)?));
    }
    let update = "UPDATE journal SET checksum = made.checksum
        FROM unnest($1::text[], $2::bigint[], $3::bigint[]) AS made (room, rev, checksum)
        WHERE (journal.room, journal.rev) = (made.room, made.rev)";
    database.execute(update, &[&rooms, &revs, &checksums]).await?;
    Ok(rows.last().map(|row| row.try_get(0)).transpose()?)
}
