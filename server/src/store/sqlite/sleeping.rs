//! When sleeping rooms must wake, and the heartbeat that their dates follow from.

use async_trait::async_trait;
use parlor_protocol::{PlayerId, RoomCode};
use rusqlite::{Connection, params};

use super::{SqliteStore, correspondence, corruption, reader::Lane};
use crate::{
    store::{DataPart, SleepingStore, StoreError},
    time::Heartbeat,
};

#[async_trait]
impl SleepingStore for SqliteStore {
    async fn take_due(
        &self,
        now_ms: u64,
        again_ms: u64,
        most: usize,
    ) -> Result<Vec<RoomCode>, StoreError> {
        let take = "UPDATE wakeups SET at_ms = ?2
            WHERE room IN (SELECT room FROM wakeups WHERE at_ms <= ?1 ORDER BY at_ms LIMIT ?3)
            RETURNING room";
        self.transact(DataPart::Journal, move |connection| {
            let limits = params![now_ms.cast_signed(), again_ms.cast_signed(), most as u32];
            let mut take = connection.prepare_cached(take)?;
            let rooms = take.query_map(limits, |row| Ok(corruption::code(row, 0)))?;
            rooms.filter_map(Result::transpose).collect()
        })
        .await
    }

    /// A single server adopts no rooms after its start, so there is nothing to mark.
    async fn put_to_sleep(&self, _: RoomCode) -> Result<(), StoreError> {
        Ok(())
    }

    async fn correspondence_of(
        &self,
        player: PlayerId,
        most: usize,
    ) -> Result<Vec<(RoomCode, Vec<u8>)>, StoreError> {
        let damage = self.damage.clone();
        self.read(Lane::Short, DataPart::Journal, move |connection| {
            correspondence::of_player(connection, &damage, &player, most)
        })
        .await
    }

    async fn count_correspondence(&self, player: Option<PlayerId>) -> Result<usize, StoreError> {
        let count = move |connection: &Connection| match player {
            None => {
                connection.query_row("SELECT count(*) FROM correspondence", [], |row| row.get(0))
            }
            Some(player) => connection.query_row(
                "SELECT count(*) FROM correspondence_seats WHERE player = ?1",
                [player.as_str()],
                |row| row.get(0),
            ),
        };
        self.read(Lane::Long, DataPart::Journal, count).await.map(|count: u32| count as usize)
    }

    async fn last_heartbeat(&self) -> Result<Heartbeat, StoreError> {
        self.read(Lane::Short, DataPart::Journal, last_heartbeat).await
    }

    async fn add_heartbeat(&self, unix_ms: i64) -> Result<Heartbeat, StoreError> {
        self.transact(DataPart::Journal, move |connection| {
            let next = last_heartbeat(connection)?.next(unix_ms);
            let save = "UPDATE heartbeat SET unix_ms = ?1, downtime_ms = ?2";
            connection.execute(save, [next.unix_ms, next.downtime_ms]).map(|_| next)
        })
        .await
    }
}

pub(super) fn set_wakeup(
    connection: &Connection,
    room: RoomCode,
    at_ms: Option<u64>,
) -> rusqlite::Result<()> {
    match at_ms.map(u64::cast_signed) {
        Some(at_ms) => (connection.prepare_cached("REPLACE INTO wakeups VALUES (?1, ?2)")?)
            .execute(params![room.as_str(), at_ms]),
        None => connection
            .prepare_cached("DELETE FROM wakeups WHERE room = ?1")?
            .execute([room.as_str()]),
    }
    .map(drop)
}

fn last_heartbeat(connection: &Connection) -> rusqlite::Result<Heartbeat> {
    connection.query_row("SELECT unix_ms, downtime_ms FROM heartbeat", [], |row| {
        Ok(Heartbeat { unix_ms: row.get(0)?, downtime_ms: row.get(1)? })
    })
}
