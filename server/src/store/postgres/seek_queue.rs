//! The queue for quick match, which one server at a time locks.

use std::time::Duration;

use parlor_protocol::{PlayerId, RoomCode};

use super::{
    PostgresStore, ServerId, advisory_lock::AdvisoryLock, code, connection::Connection, ids,
    map_rows,
};
use crate::store::StoreError;

pub(crate) struct SeekRow {
    pub ticket: i64,
    pub player: PlayerId,
    pub pool: String,
    /// The serialized seek, which the store does not parse.
    pub seek: String,
    pub waited: Duration,
}

pub(crate) struct SeekQueue {
    database: Connection,
    server: ServerId,
}

impl PostgresStore {
    /// The other servers' seeks that have no room yet.
    pub async fn seeks_elsewhere(&self) -> Result<Vec<String>, StoreError> {
        let select = "SELECT seek FROM seekers WHERE room IS NULL AND server <> $1";
        map_rows(
            &self.background.query(select, &[&self.server()]).await?,
            |row| Ok(row.try_get(0)?),
        )
    }

    /// Waits for the queue's lock, and replaces this server's seeks with these.
    pub async fn lock_seek_queue(&self, own: &[SeekRow]) -> Result<SeekQueue, StoreError> {
        let (mut database, server) =
            (self.begin_locked(AdvisoryLock::Pairing).await?, self.server());
        let replace = "WITH gone AS (DELETE FROM seekers WHERE server = $1 AND ticket <> ALL($2))
            INSERT INTO seekers SELECT ticket, $1, player, pool, seek, now() - make_interval(secs => waited)
            FROM unnest($2::bigint[], $3::text[], $4::text[], $5::text[], $6::float8[])
                AS own (ticket, player, pool, seek, waited)
            ON CONFLICT (ticket) DO UPDATE SET pool = excluded.pool, seek = excluded.seek
            WHERE seekers.pool <> excluded.pool";
        let tickets: Vec<_> = own.iter().map(|it| it.ticket).collect();
        let players: Vec<_> = own.iter().map(|it| it.player.as_str()).collect();
        let pools: Vec<_> = own.iter().map(|it| &it.pool).collect();
        let seeks: Vec<_> = own.iter().map(|it| &it.seek).collect();
        let waits: Vec<_> = own.iter().map(|it| it.waited.as_secs_f64()).collect();
        database.run(replace, &[&server, &tickets, &players, &pools, &seeks, &waits]).await?;
        Ok(SeekQueue { database, server })
    }
}

impl SeekQueue {
    /// The seeks that have no room yet, each with how long it has waited, the oldest first.
    pub async fn waiting(&mut self) -> Result<Vec<(String, Duration)>, StoreError> {
        let select = "SELECT seek, extract(epoch FROM now() - since)::float8 FROM seekers
            WHERE room IS NULL ORDER BY since";
        map_rows(&self.database.query(select, &[]).await?, |row| {
            Ok((row.try_get(0)?, Duration::try_from_secs_f64(row.try_get(1)?).unwrap_or_default()))
        })
    }

    pub async fn assign_room(
        &mut self,
        pool: &str,
        players: &[PlayerId],
        room: RoomCode,
    ) -> Result<(), StoreError> {
        let grant =
            "UPDATE seekers SET room = $3 WHERE pool = $1 AND player = ANY($2) AND room IS NULL";
        self.database.run(grant, &[&pool, &ids(players), &room.as_str()]).await
    }

    /// Commits and unlocks. Returns this server's tickets that have a room.
    pub async fn finish(mut self) -> Result<Vec<(i64, RoomCode)>, StoreError> {
        let select = "SELECT ticket, room FROM seekers WHERE server = $1 AND room IS NOT NULL";
        let rows = self.database.query(select, &[&self.server]).await?;
        self.database.commit().await?;
        map_rows(&rows, |row| Ok((row.try_get(0)?, code(row, 1)?)))
    }
}
