//! Archiving finished games, and deleting expired data.

use tokio_postgres::types::ToSql;

use super::{
    connection::{Connection, Pool},
    ids, ratings,
};
use crate::{
    store::{
        Ending, Expiry, Journal, Retention, StoreError,
        backfill::{ArchiveRow, MetaRow},
    },
    time,
};

/// The most rows that one statement touches.
const BATCH: usize = 1000;

/// Takes [`meta_columns`].
pub(super) const INSERT_METAS: &str = "INSERT INTO archive_meta
        (game, room, rev, finished_ms, summary, summary_checksum, game_checksum)
    SELECT * FROM unnest(
        $1::bigint[], $2::text[], $3::bigint[], $4::bigint[], $5::bytea[], $6::bigint[], $7::bigint[]
    )";

type Column<'a> = Box<dyn ToSql + Send + Sync + 'a>;

pub(super) fn meta_columns(metas: &[MetaRow]) -> [Column<'_>; 7] {
    let numbers = |of: fn(&MetaRow) -> i64| Box::new(Vec::from_iter(metas.iter().map(of)));
    [
        numbers(|meta| meta.game),
        Box::new(Vec::from_iter(metas.iter().map(|meta| &meta.room))),
        numbers(|meta| meta.rev),
        numbers(|meta| meta.finished_ms),
        Box::new(Vec::from_iter(metas.iter().map(|meta| &meta.summary))),
        numbers(|meta| meta.summary_checksum),
        numbers(|meta| meta.game_checksum),
    ]
}

pub(super) fn as_parameters<'a>(columns: &'a [Column]) -> Vec<&'a (dyn ToSql + Sync)> {
    columns.iter().map(|column| &**column as _).collect()
}

/// Moves a finished game to the archive, and updates its players' history and ratings.
pub(super) async fn add(
    database: &mut Connection,
    last: &Journal,
    ending: &Ending,
) -> Result<(), StoreError> {
    let fold = "WITH ended AS (UPDATE rooms SET is_finished = true WHERE code = $1),
            folded AS (DELETE FROM journal WHERE room = $1)
        INSERT INTO archive (room, finished_ms, retention, events)
        VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING id";
    let (room, now) = (last.room.to_string(), time::unix_ms().cast_signed());
    let (retention, events) = (ending.retention as i64, ending.events.clone());
    let rows = database.query(fold, &[&room, &now, &retention, &events]).await?;
    let game: i64 = rows.first().ok_or(StoreError::Conflict)?.try_get(0)?;
    let row = ArchiveRow {
        id: game,
        room,
        rev: last.rev.cast_signed(),
        finished_ms: now,
        retention,
        events,
    };
    let meta = [row.meta(&ending.summary)];
    database.run(INSERT_METAS, &as_parameters(&meta_columns(&meta))).await?;
    if ending.retention != Retention::Kept {
        return Ok(());
    }
    let players = ids(&ending.players);
    // Locked in a fixed order, so that two games that end at once update a rating in turn.
    let lock = "SELECT FROM players WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE";
    database.run(lock, &[&players]).await?;
    let file = "WITH kept AS (UPDATE players SET is_kept = true WHERE id = ANY($1) AND NOT is_kept)
        INSERT INTO history SELECT id, $2, $3 FROM players WHERE id = ANY($1)";
    database.run(file, &[&players, &game, &ending.is_private]).await?;
    match &ending.rated {
        Some(rated) => ratings::apply(database, game, now, &ending.players, rated).await,
        None => Ok(()),
    }
}

pub(super) async fn expire(pool: &Pool, expiry: &Expiry) -> Result<usize, StoreError> {
    let (now, guests_before) = (time::unix_ms().cast_signed(), expiry.guests_before.cast_signed());
    let spare =
        "UPDATE players SET seen_ms = greatest($2::bigint, $3) WHERE id = ANY($1) AND seen_ms < $3";
    for players in expiry.in_use.chunks(BATCH) {
        pool.run(spare, &[&ids(players), &now, &guests_before]).await?;
    }
    let guests = "DELETE FROM players WHERE id IN (
            SELECT id FROM players WHERE NOT is_kept AND seen_ms < $1
                AND NOT EXISTS (SELECT FROM presence WHERE player = id)
            LIMIT $2 FOR UPDATE SKIP LOCKED
        ) RETURNING 1";
    let games = "DELETE FROM rooms WHERE code IN (
            SELECT room FROM archive WHERE retention <> 0 AND retention = $3 AND finished_ms < $1
            LIMIT $2 FOR UPDATE SKIP LOCKED
        ) RETURNING 1";
    let sanctions = "DELETE FROM sanctions WHERE until_ms < $1 RETURNING 1";
    let (mut total, batch) = (pool.query(sanctions, &[&now]).await?.len(), BATCH as i64);
    loop {
        let mut deleted = pool.query(guests, &[&guests_before, &batch]).await?.len();
        for (retention, before) in expiry.games() {
            deleted += pool
                .query(games, &[&before.cast_signed(), &batch, &(retention as i64)])
                .await?
                .len();
        }
        if deleted == 0 {
            return Ok(total);
        }
        total += deleted;
    }
}
