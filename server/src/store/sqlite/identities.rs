//! Players and their tokens.

use parlor_protocol::PlayerId;
use rusqlite::{Connection, OptionalExtension, params};

use super::corruption;
use crate::store::{DamageLog, DataPart, Identity};

pub(super) fn save(connection: &Connection, identity: &Identity) -> rusqlite::Result<()> {
    let player = identity.player.as_str();
    connection
        .prepare_cached(
            "INSERT INTO players (id, name, seen_ms) VALUES (?1, ?2, ?3)
             ON CONFLICT (id) DO UPDATE SET name = ?2, seen_ms = ?3",
        )?
        .execute(params![player, identity.name, identity.seen_ms.cast_signed()])?;
    (connection.prepare_cached("INSERT OR IGNORE INTO tokens (sha256, player) VALUES (?1, ?2)")?)
        .execute(params![identity.token_hash, player])
        .map(drop)
}

pub(super) fn by_token(
    connection: &Connection,
    token_hash: [u8; 32],
) -> rusqlite::Result<Option<Identity>> {
    connection
        .prepare_cached(
            "SELECT id, name, seen_ms FROM tokens JOIN players ON id = player WHERE sha256 = ?1",
        )?
        .query_row([token_hash], |row| {
            Ok(Identity {
                player: row.get_ref(0)?.as_str()?.into(),
                name: row.get(1)?,
                token_hash,
                seen_ms: row.get(2).map(i64::cast_unsigned)?,
            })
        })
        .optional()
}

/// A name on a corrupt page counts as unknown, so that its rooms still open.
pub(super) fn names(
    connection: &Connection,
    damage: &DamageLog,
    players: Vec<PlayerId>,
) -> rusqlite::Result<Vec<(PlayerId, String)>> {
    // One read transaction for all, rather than one each.
    let transaction = connection.unchecked_transaction()?;
    let mut select = transaction.prepare_cached("SELECT name FROM players WHERE id = ?1")?;
    let mut names = Vec::with_capacity(players.len());
    for player in players {
        match select.query_row([player.as_str()], |row| row.get(0)).optional() {
            Err(error) if corruption::is_corrupt(&error) => {
                drop(damage.report_part(DataPart::Players, error))
            }
            name => names.extend(name?.map(|name| (player, name))),
        }
    }
    Ok(names)
}
