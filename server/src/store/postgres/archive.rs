//! Filing finished games, and deleting what nobody wants.

use parlor_protocol::RoomCode;

use super::{
    connection::{Connection, Pool},
    ids, ratings,
};
use crate::{
    store::{Ending, Expiry, Retention, StoreError},
    time,
};

/// Rows a statement.
const BATCH: usize = 1000;

/// Gathers the journal into one row, and does all else that the end of a game brings.
pub(super) async fn fold(
    database: &mut Connection,
    room: RoomCode,
    ending: &Ending,
) -> Result<(), StoreError> {
    let fold = "WITH ended AS (UPDATE rooms SET is_finished = true WHERE code = $1),
            folded AS (DELETE FROM journal WHERE room = $1 RETURNING rev, events)
        INSERT INTO archive (room, finished_ms, retention, events)
        SELECT $1, $2, $3, string_agg(events, '' ORDER BY rev) FROM folded RETURNING id";
    let now = time::unix_ms().cast_signed();
    let rows = database.query(fold, &[&room.as_str(), &now, &(ending.retention as i64)]).await?;
    let game: i64 = rows.first().ok_or(StoreError::Conflict)?.try_get(0)?;
    if ending.retention != Retention::Kept {
        return Ok(());
    }
    let players = ids(&ending.players);
    // In one order, so that two games that end at once move a player's rating one after the other.
    let lock = "SELECT FROM players WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE";
    database.run(lock, &[&players]).await?;
    let file = "WITH kept AS (UPDATE players SET is_kept = true WHERE id = ANY($1) AND NOT is_kept)
        INSERT INTO history SELECT unnest($1::text[]), $2, $3";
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
