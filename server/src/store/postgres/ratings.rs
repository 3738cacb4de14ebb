//! Each account's rating at each game, and how it came to be.

use std::time::Duration;

use parlor_protocol::{Leader, PlayerId, Rating, RatingChange, RoomCode};
use tokio_postgres::Row;

use super::{
    code,
    connection::{Connection, Pool},
    map_rows, number, player,
};
use crate::store::{RatedResult, Skill, StoreError, accounts};

/// Moves the players' ratings for the game that has just been archived as `archived`.
pub(super) async fn apply(
    database: &mut Connection,
    archived: i64,
    now_ms: i64,
    players: &[PlayerId],
    rated: &RatedResult,
) -> Result<(), StoreError> {
    let select = "SELECT rating, deviation, volatility, greatest($3 - moved_ms, 0)
        FROM ratings WHERE player = $1 AND game = $2";
    let read = |row: &Row| {
        let skill = Skill {
            rating: row.try_get(0)?,
            deviation: row.try_get(1)?,
            volatility: row.try_get(2)?,
        };
        Ok((skill, Duration::from_millis(number(row, 3)?)))
    };
    let mut before = Vec::new();
    for player in players {
        let rows = database.query(select, &[&player.as_str(), &rated.game, &now_ms]).await?;
        before.push(map_rows(&rows, read)?.pop());
    }
    // An account that has been deleted meanwhile gets no row, and must not keep the game from ending.
    let update = "WITH noted AS (
            INSERT INTO rating_changes SELECT player, $2, $7, $8, $9 FROM accounts WHERE player = $1
        ) INSERT INTO ratings SELECT player, $2, $3, $4, $5, 1, $6 FROM accounts WHERE player = $1
        ON CONFLICT (player, game) DO UPDATE
        SET rating = $3, deviation = $4, volatility = $5, moved_ms = $6, games = ratings.games + 1";
    for (player, (old, new)) in players.iter().zip((rated.rate)(&before, &rated.ranks)) {
        let [shown, change] = <[i32; 2]>::from(old.shown_change(new)).map(i64::from);
        let (player, Skill { rating, deviation, volatility }) = (player.as_str(), &new);
        database
            .run(
                update,
                &[
                    &player,
                    &rated.game,
                    rating,
                    deviation,
                    volatility,
                    &now_ms,
                    &archived,
                    &shown,
                    &change,
                ],
            )
            .await?;
    }
    Ok(())
}

pub(super) async fn of(
    pool: &Pool,
    player: &PlayerId,
    max_changes: usize,
    with_private: bool,
) -> Result<Vec<(String, Rating)>, StoreError> {
    let select = "SELECT rating, games, game FROM ratings WHERE player = $1";
    let rows = pool.query(select, &[&player.as_str()]).await?;
    let mut ratings: Vec<(String, Rating)> =
        map_rows(&rows, |row| Ok((row.try_get(2)?, rating(row)?)))?;
    let select = "SELECT room, finished_ms, rating::integer, change::integer FROM rating_changes AS own
        JOIN history ON (history.player, history.game) = (own.player, archived) JOIN archive ON id = archived
        WHERE own.player = $1 AND own.game = $2 AND ($3 OR NOT is_private) ORDER BY archived DESC LIMIT $4";
    for (game, rating) in &mut ratings {
        let rows = pool
            .query(select, &[&player.as_str(), game, &with_private, &(max_changes as i64)])
            .await?;
        rating.changes = map_rows(&rows, |row| {
            let change = RatingChange::builder().room(code(row, 0)?).finished_ms(number(row, 1)?);
            Ok(change.rating(row.try_get(2)?).change(row.try_get(3)?).build())
        })?;
        rating.changes.reverse();
    }
    Ok(ratings)
}

pub(super) async fn change(
    pool: &Pool,
    player: &PlayerId,
    game: &str,
    room: RoomCode,
) -> Result<Option<(i32, i32)>, StoreError> {
    let select = "SELECT rating::integer, change::integer FROM rating_changes
        WHERE player = $1 AND game = $2 AND archived = (SELECT id FROM archive WHERE room = $3)";
    let rows = pool.query(select, &[&player.as_str(), &game, &room.as_str()]).await?;
    Ok(map_rows(&rows, |row| Ok((row.try_get(0)?, row.try_get(1)?)))?.pop())
}

pub(super) async fn leaders(
    pool: &Pool,
    game: &str,
    most: usize,
) -> Result<Vec<Leader>, StoreError> {
    let select = "SELECT rating, games, name, is_bot, id FROM ratings JOIN accounts USING (player) JOIN players ON id = player
        WHERE game = $1 ORDER BY games < 10, rating DESC LIMIT $2";
    let rows = pool.query(select, &[&game, &(most as i64)]).await?;
    map_rows(&rows, |row| {
        Ok(Leader::builder()
            .player(player(row, 4)?)
            .rating(rating(row)?)
            .name(row.try_get(2)?)
            .bot(row.try_get(3)?)
            .build())
    })
}

/// From a row that begins with `rating` and `games`.
fn rating(row: &Row) -> Result<Rating, StoreError> {
    Ok(accounts::rating(row.try_get(0)?, number(row, 1)? as u32))
}
