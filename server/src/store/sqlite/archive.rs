//! Finished games: each one's journal in one row, and its checksum and summary in another.

use parlor_protocol::RoomCode;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{history, ratings};
use crate::{
    store::{
        Ending, Journal, Retention,
        backfill::{ArchiveRow, MetaRow},
    },
    time,
};

pub(super) const COLUMNS: &str = "id, room, rev, finished_ms, retention, events";

pub(super) enum Lookup {
    Nothing,
    Sound(ArchiveRow),
    Damaged,
}

/// From a row of [`COLUMNS`]; `None` if a value is not of its column's type.
pub(super) fn read(row: &Row) -> Option<ArchiveRow> {
    let (id, room, rev, finished_ms, retention, events) = row.try_into().ok()?;
    Some(ArchiveRow { id, room, rev, finished_ms, retention, events })
}

pub(super) fn has(connection: &Connection, room: RoomCode) -> rusqlite::Result<bool> {
    connection.prepare_cached("SELECT 1 FROM archive WHERE room = ?1")?.exists([room.as_str()])
}

pub(super) fn finished_ms(
    connection: &Connection,
    room: RoomCode,
) -> rusqlite::Result<Option<u64>> {
    let mut select =
        connection.prepare_cached("SELECT finished_ms FROM archive WHERE room = ?1")?;
    select.query_row([room.as_str()], |row| row.get(0).map(i64::cast_unsigned)).optional()
}

pub(super) fn find(connection: &Connection, room: RoomCode) -> rusqlite::Result<Lookup> {
    let mut select = connection.prepare_cached(
        "SELECT id, archive.room, rev, archive.finished_ms, retention, events, game_checksum
         FROM archive LEFT JOIN archive_meta ON game = id WHERE archive.room = ?1",
    )?;
    let found = select.query_row([room.as_str()], |row| {
        // With the code that was asked for, since the index may lead to another room's row.
        let game = read(row).map(|game| ArchiveRow { room: room.to_string(), ..game });
        let sound = game.filter(|game| row.get(6) == Ok(game.checksum()));
        Ok(sound.map_or(Lookup::Damaged, Lookup::Sound))
    });
    Ok(found.optional()?.unwrap_or(Lookup::Nothing))
}

/// Archives the game, and updates its players' history and ratings.
pub(super) fn add(
    connection: &Connection,
    last: &Journal,
    ending: &Ending,
) -> rusqlite::Result<()> {
    let mut game = ArchiveRow {
        id: 0,
        room: last.room.to_string(),
        rev: last.rev.cast_signed(),
        finished_ms: time::unix_ms().cast_signed(),
        retention: ending.retention as i64,
        events: ending.events.clone(),
    };
    game.id = connection
        .prepare_cached("INSERT INTO archive (room, rev, finished_ms, retention, events) VALUES (?1, ?2, ?3, ?4, ?5)")?
        .insert(params![game.room, game.rev, game.finished_ms, game.retention, game.events])?;
    insert_meta(connection, &game.meta(&ending.summary))?;
    if ending.retention == Retention::Kept {
        history::add(connection, game.id, ending)?;
    }
    if let Some(rated) = &ending.rated {
        ratings::apply(connection, game.id, game.finished_ms, &ending.players, rated)?;
    }
    Ok(())
}

pub(super) fn insert_meta(connection: &Connection, meta: &MetaRow) -> rusqlite::Result<()> {
    let MetaRow { game, room, finished_ms, summary, summary_checksum, game_checksum, .. } = meta;
    let insert = "INSERT INTO archive_meta (game, room, finished_ms, summary, summary_checksum, game_checksum)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
    let row = params![game, room, finished_ms, summary, summary_checksum, game_checksum];
    connection.prepare_cached(insert)?.execute(row).map(drop)
}

/// Appends events that follow a game's end, such as a rematch. Its checksum must have been
/// verified.
pub(super) fn extend(
    connection: &Connection,
    mut game: ArchiveRow,
    more: &Journal,
) -> rusqlite::Result<()> {
    game.events.extend_from_slice(&more.events);
    game.rev = more.rev.cast_signed();
    (connection.prepare_cached("UPDATE archive SET rev = ?2, events = ?3 WHERE id = ?1")?)
        .execute(params![game.id, game.rev, game.events])?;
    (connection.prepare_cached("UPDATE archive_meta SET game_checksum = ?2 WHERE game = ?1")?)
        .execute([game.id, game.checksum()])
        .map(drop)
}
