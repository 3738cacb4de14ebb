//! Which finished games each player had a seat in.

use parlor_protocol::PlayerId;
use rusqlite::{Connection, OptionalExtension, params};

use super::corruption;
use crate::store::{DamageLog, DataPart, Ending, HistoryEntry, StoredSummary, check::BAD_SUMMARY};

/// Adds a game that is kept for good to its players' history, and keeps them from expiring.
/// An account that was deleted while a bot played for it gets no row.
pub(super) fn add(connection: &Connection, game: i64, ending: &Ending) -> rusqlite::Result<()> {
    for player in ending.players.iter().map(PlayerId::as_str) {
        (connection.prepare_cached(
            "INSERT INTO history (player, game, is_private) SELECT id, ?2, ?3 FROM players WHERE id = ?1",
        )?)
        .execute(params![player, game, ending.is_private])?;
        (connection
            .prepare_cached("UPDATE players SET is_kept = 1 WHERE id = ?1 AND is_kept = 0")?)
        .execute([player])?;
    }
    Ok(())
}

pub(super) fn page(
    connection: &Connection,
    damage: &DamageLog,
    player: &PlayerId,
    with_private: bool,
    before: Option<u64>,
    most: usize,
) -> rusqlite::Result<Vec<HistoryEntry>> {
    let snapshot = connection.unchecked_transaction()?;
    let mut select = snapshot.prepare_cached(
        "SELECT game FROM history
         WHERE player = ?1 AND game < ?2 AND (?4 OR NOT is_private) ORDER BY game DESC LIMIT ?3",
    )?;
    let before = before.and_then(|before| i64::try_from(before).ok()).unwrap_or(i64::MAX);
    let games =
        select.query_map(params![player.as_str(), before, most as u32, with_private], |row| {
            let game: i64 = row.get(0)?;
            let summary = match summary(&snapshot, game) {
                Err(error) if corruption::is_corrupt(&error) => None,
                summary => summary?,
            };
            if summary.is_none() {
                damage.report_part(DataPart::History, format_args!("game {game}: {BAD_SUMMARY}"));
            }
            Ok(HistoryEntry { cursor: game.cast_unsigned(), summary })
        })?;
    games.collect()
}

pub(super) fn together(
    connection: &Connection,
    [one, other]: &[PlayerId; 2],
    latest: usize,
) -> rusqlite::Result<Vec<StoredSummary>> {
    let mut select = connection.prepare_cached(
        "SELECT game FROM (SELECT game FROM history WHERE player = ?1 ORDER BY game DESC LIMIT ?3)
         CROSS JOIN history USING (game) WHERE player = ?2",
    )?;
    let games = select.query_map(params![one.as_str(), other.as_str(), latest as u32], |row| {
        summary(connection, row.get(0)?)
    })?;
    games.filter_map(Result::transpose).collect()
}

/// `None` if it is missing, or fails its checksum.
pub(super) fn summary(
    connection: &Connection,
    game: i64,
) -> rusqlite::Result<Option<StoredSummary>> {
    let select =
        "SELECT room, finished_ms, summary, summary_checksum FROM archive_meta WHERE game = ?1";
    let summary = connection.prepare_cached(select)?.query_row([game], |row| {
        Ok(StoredSummary::verified(
            row.get_ref(0)?.as_str()?,
            row.get(1)?,
            row.get(2)?,
            row.get(3)?,
        ))
    });
    Ok(summary.optional()?.flatten())
}
