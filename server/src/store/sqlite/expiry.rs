//! Deleting expired data. SQLite reuses the pages, so the file stops growing.

use parlor_protocol::PlayerId;
use rusqlite::{Connection, params};

use crate::{store::Expiry, time};

/// The most rows in one transaction, few enough that a move behind it is not noticeably delayed.
pub(super) const BATCH: usize = 200;

/// Marks as seen those of the players who would otherwise expire.
pub(super) fn mark_seen(
    connection: &mut Connection,
    players: &[PlayerId],
    before: u64,
) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    let seen = time::unix_ms().max(before).cast_signed();
    for player in players {
        (transaction
            .prepare_cached("UPDATE players SET seen_ms = ?2 WHERE id = ?1 AND seen_ms < ?3")?)
        .execute(params![player.as_str(), seen, before.cast_signed()])?;
    }
    transaction.commit()
}

/// Deletes up to a batch of rows, and returns how many.
pub(super) type DeleteBatch = fn(&Connection, &Expiry) -> rusqlite::Result<usize>;

pub(super) fn delete_guests(connection: &Connection, expiry: &Expiry) -> rusqlite::Result<usize> {
    connection.execute(
        "DELETE FROM players WHERE +is_kept = 0 AND id IN
            (SELECT id FROM players WHERE is_kept = 0 AND seen_ms < ?1 LIMIT ?2)",
        params![expiry.guests_before.cast_signed(), BATCH as u32],
    )
}

pub(super) fn delete_games(connection: &Connection, expiry: &Expiry) -> rusqlite::Result<usize> {
    for (retention, before) in expiry.games() {
        // SQLite uses a partial index only if the query repeats its condition. The row itself is
        // asked too, in case a damaged index leads to a game that is kept.
        let deleted = connection.execute(
            "DELETE FROM archive WHERE +retention = ?1 AND id IN
                (SELECT id FROM archive WHERE retention <> 0 AND retention = ?1 AND finished_ms < ?2 LIMIT ?3)",
            params![retention as u8, before.cast_signed(), BATCH as u32],
        )?;
        if deleted > 0 {
            return Ok(deleted);
        }
    }
    Ok(0)
}

pub(super) fn delete_sanctions(connection: &Connection) -> rusqlite::Result<usize> {
    connection.execute("DELETE FROM sanctions WHERE until_ms < ?1", [time::unix_ms().cast_signed()])
}
