//! Which finished games each player had a seat in.

use parlor_protocol::PlayerId;
use rusqlite::{Connection, params};

use crate::store::{Archived, Ending, Journal};

/// Files a game that is kept for good under each of its players, who are then kept too.
pub(super) fn add(connection: &Connection, game: i64, ending: &Ending) -> rusqlite::Result<()> {
    for player in ending.players.iter().map(PlayerId::as_str) {
        (connection.prepare_cached(
            "INSERT INTO history (player, game, is_private) VALUES (?1, ?2, ?3)",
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
    player: &PlayerId,
    with_private: bool,
    before: Option<u64>,
    most: usize,
) -> rusqlite::Result<Vec<Archived>> {
    let mut select = connection.prepare_cached(
        "SELECT id, finished_ms, room, rev, events FROM history JOIN archive ON id = game
         WHERE player = ?1 AND game < ?2 AND (?4 OR NOT is_private) ORDER BY game DESC LIMIT ?3",
    )?;
    let before = before.and_then(|before| i64::try_from(before).ok()).unwrap_or(i64::MAX);
    let rows =
        select.query_map(params![player.as_str(), before, most as u32, with_private], |row| {
            let number = |column| row.get(column).map(i64::cast_unsigned);
            let Ok(room) = row.get_ref(2)?.as_str()?.parse() else { return Ok(None) };
            let journal = Journal { room, rev: number(3)?, events: row.get(4)? };
            Ok(Some(Archived { place: number(0)?, finished_ms: number(1)?, journal }))
        })?;
    rows.filter_map(Result::transpose).collect()
}
