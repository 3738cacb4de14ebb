//! Each account's rating at each game, and how it came to be.

use std::time::Duration;

use parlor_protocol::{Leader, PlayerId, Rating, RatingChange, RoomCode};
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::store::{RatedResult, Skill, accounts};

/// The order is spelled as in the index `ratings_by_rank`, or SQLite would sort every rating.
pub(super) const LEADERS: &str = "SELECT rating, games, name, is_bot, id
    FROM ratings JOIN accounts USING (player) JOIN players ON id = player
    WHERE game = ?1 ORDER BY games < 10, rating DESC LIMIT ?2";

/// Moves the players' ratings for the game that has just been archived as `archived`.
pub(super) fn apply(
    connection: &Connection,
    archived: i64,
    now_ms: i64,
    players: &[PlayerId],
    rated: &RatedResult,
) -> rusqlite::Result<()> {
    let mut select = connection.prepare_cached(
        "SELECT rating, deviation, volatility, moved_ms FROM ratings WHERE player = ?1 AND game = ?2",
    )?;
    let read = |row: &Row| {
        let skill = Skill { rating: row.get(0)?, deviation: row.get(1)?, volatility: row.get(2)? };
        let idle_ms = now_ms.saturating_sub(row.get(3)?).max(0);
        Ok((skill, Duration::from_millis(idle_ms.cast_unsigned())))
    };
    let before = players
        .iter()
        .map(|player| select.query_row([player.as_str(), rated.game], read).optional());
    let before: Vec<_> = before.collect::<Result<_, _>>()?;
    // An account that has been deleted meanwhile gets no row, and must not keep the game from ending.
    let mut update = connection.prepare_cached(
        "INSERT INTO ratings (player, game, rating, deviation, volatility, moved_ms, games)
         SELECT player, ?2, ?3, ?4, ?5, ?6, 1 FROM accounts WHERE player = ?1
         ON CONFLICT DO UPDATE SET rating = ?3, deviation = ?4, volatility = ?5, moved_ms = ?6, games = games + 1",
    )?;
    let mut note = connection.prepare_cached(
        "INSERT INTO rating_changes (player, game, archived, rating, change)
         SELECT player, ?2, ?3, ?4, ?5 FROM accounts WHERE player = ?1",
    )?;
    for (player, (old, new)) in players.iter().zip((rated.rate)(&before, &rated.ranks)) {
        update.execute(params![
            player.as_str(),
            rated.game,
            new.rating,
            new.deviation,
            new.volatility,
            now_ms
        ])?;
        let (rating, change) = old.shown_change(new);
        note.execute(params![player.as_str(), rated.game, archived, rating, change])?;
    }
    Ok(())
}

pub(super) fn of(
    connection: &Connection,
    player: &PlayerId,
    max_changes: usize,
    with_private: bool,
) -> rusqlite::Result<Vec<(String, Rating)>> {
    let mut ratings: Vec<(String, Rating)> = (connection
        .prepare_cached("SELECT rating, games, game FROM ratings WHERE player = ?1")?)
    .query_map([player.as_str()], |row| Ok((row.get(2)?, rating(row)?)))?
    .collect::<Result<_, _>>()?;
    let mut select = connection.prepare_cached(
        "SELECT room, finished_ms, rating, change FROM rating_changes AS own
         JOIN history ON (history.player, history.game) = (own.player, archived) 
         JOIN archive_meta ON archive_meta.game = archived
         WHERE own.player = ?1 AND own.game = ?2 AND (?3 OR NOT is_private) ORDER BY archived DESC LIMIT ?4",
    )?;
    for (game, rating) in &mut ratings {
        let changes = select.query_map(
            params![player.as_str(), *game, with_private, max_changes as u32],
            |row| {
                let Ok(room) = row.get_ref(0)?.as_str()?.parse() else { return Ok(None) };
                let change = RatingChange::builder()
                    .room(room)
                    .finished_ms(row.get(1).map(i64::cast_unsigned)?);
                Ok(Some(change.rating(row.get(2)?).change(row.get(3)?).build()))
            },
        )?;
        rating.changes = changes.filter_map(Result::transpose).collect::<Result<_, _>>()?;
        rating.changes.reverse();
    }
    Ok(ratings)
}

pub(super) fn change(
    connection: &Connection,
    player: &PlayerId,
    game: &str,
    room: RoomCode,
) -> rusqlite::Result<Option<(i32, i32)>> {
    let mut select = connection.prepare_cached(
        "SELECT rating, change FROM rating_changes
         WHERE player = ?1 AND game = ?2 AND archived = (SELECT id FROM archive WHERE room = ?3)",
    )?;
    select.query_row([player.as_str(), game, room.as_str()], |row| row.try_into()).optional()
}

pub(super) fn leaders(
    connection: &Connection,
    game: &str,
    most: usize,
) -> rusqlite::Result<Vec<Leader>> {
    (connection.prepare_cached(LEADERS)?)
        .query_map(params![game, most as u32], |row| {
            Ok(Leader::builder()
                .player(row.get_ref(4)?.as_str()?.into())
                .rating(rating(row)?)
                .name(row.get(2)?)
                .bot(row.get(3)?)
                .build())
        })?
        .collect()
}

/// From a row that begins with `rating` and `games`.
fn rating(row: &Row) -> rusqlite::Result<Rating> {
    Ok(accounts::rating(row.get(0)?, row.get(1)?))
}
