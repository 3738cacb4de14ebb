//! Which server runs each room.

use std::collections::HashMap;

use parlor_protocol::RoomCode;
use tokio_postgres::Row;
use tokio_util::sync::CancellationToken;

use super::{Notice, PostgresStore, ServerId, code, codes, lease::Term};
use crate::store::{Journal, Part, Store, StoreError};

/// Few enough that the servers who are left share a dead one's rooms.
const ADOPTED_AT_ONCE: i64 = 100;

impl PostgresStore {
    /// For a room that is ours: its epoch, and what is cancelled when it no longer is.
    pub fn tenure(&self, room: RoomCode) -> Option<(i64, CancellationToken)> {
        self.lease.holdings.lock().rooms.get(&room).map(|held| (held.epoch, held.lost.clone()))
    }

    /// Takes those of the rooms that no other server has, and gives the owner of each that exists.
    pub async fn claim(
        &self,
        rooms: &[RoomCode],
    ) -> Result<HashMap<RoomCode, Option<ServerId>>, StoreError> {
        let claim = "UPDATE rooms SET owner = $1, epoch = epoch + 1, is_damaged = false
            WHERE holds_lease($1) AND code IN (
                SELECT code FROM rooms WHERE code = ANY($2) AND coalesce(owner, $1) = $1
                FOR NO KEY UPDATE SKIP LOCKED
            ) RETURNING code, epoch";
        let term = self.lease.term();
        let claimed = self.for_upkeep.query(claim, &[&self.server(), &codes(rooms)]).await;
        self.hold(
            term,
            &claimed.inspect_err(|_| self.lease.holdings.lock().strays.extend(rooms))?,
        )?;
        let select = "SELECT code, owner FROM rooms WHERE code = ANY($1)";
        let owners = self.for_upkeep.query(select, &[&codes(rooms)]).await;
        let owners = owners.inspect_err(|_| rooms.iter().for_each(|&room| self.release(room)))?;
        owners.iter().map(|row| Ok((code(row, 0)?, row.try_get(1)?))).collect()
    }

    /// Takes some of the unfinished rooms that have no owner, oldest first. Any that are damaged
    /// are set aside.
    pub async fn adopt_orphans(&self) -> Result<Vec<Journal>, StoreError> {
        let claim =
            "UPDATE rooms SET owner = $1, epoch = epoch + 1 WHERE holds_lease($1) AND code IN (
                SELECT code FROM rooms WHERE owner IS NULL AND NOT is_finished AND NOT is_damaged
                ORDER BY serial LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED
            ) RETURNING code, epoch";
        // In a transaction, so that a commit with no answer leaves us knowing which rooms it was for.
        let (term, mut database) = (self.lease.term(), self.for_upkeep.begin().await?);
        let rooms =
            self.hold(term, &database.query(claim, &[&self.server(), &ADOPTED_AT_ONCE]).await?)?;
        let journals = async {
            database.commit().await?;
            self.journals(&rooms).await
        };
        let journals =
            journals.await.inspect_err(|_| rooms.iter().for_each(|&room| self.release(room)))?;
        let mut sound = Vec::new();
        for (room, journal) in journals {
            match journal {
                Ok(journal) => sound.push(journal),
                Err(_) => self.set_aside(room).await,
            }
        }
        Ok(sound)
    }

    /// Frees a room of ours at once, so that any server that is asked for it can see the damage
    /// for itself, and takes it off every lobby.
    pub(super) async fn mark_damaged(&self, room: RoomCode) -> Result<(), StoreError> {
        let mark = "UPDATE rooms SET owner = NULL, is_damaged = true WHERE owner = $1 AND code = $2
            RETURNING code";
        let mut database = self.for_upkeep.begin().await?;
        match database.query(mark, &[&self.server(), &room.as_str()]).await?.is_empty() {
            true => database.commit().await,
            false => database.commit_with(&Notice::Ended(room)).await,
        }
    }

    /// The database learns of it by `free_released`.
    pub fn release(&self, room: RoomCode) {
        let mut holdings = self.lease.holdings.lock();
        if let Some(held) = holdings.rooms.remove(&room) {
            held.lost.cancel();
        }
        holdings.strays.push(room);
    }

    /// Not to be called during a claim, which it could undo.
    pub async fn free_released(&self) -> Result<(), StoreError> {
        let strays = {
            let mut holdings = self.lease.holdings.lock();
            let mut strays = std::mem::take(&mut holdings.strays);
            strays.retain(|room| !holdings.rooms.contains_key(room));
            strays
        };
        if strays.is_empty() {
            return Ok(());
        }
        let free = "UPDATE rooms SET owner = NULL WHERE owner = $1 AND code = ANY($2)";
        let freed = self.for_upkeep.run(free, &[&self.server(), &codes(&strays)]).await;
        freed.inspect_err(|_| self.lease.holdings.lock().strays.extend(strays))
    }

    /// After a failed write, moves to a new epoch, so that the write cannot still happen.
    pub(super) async fn settle(&self, room: RoomCode) -> Result<(), StoreError> {
        if !self.lease.holdings.lock().rooms.get(&room).is_some_and(|held| held.is_unsettled) {
            return Ok(());
        }
        let fence =
            "UPDATE rooms SET epoch = epoch + 1 WHERE owner = $1 AND code = $2 RETURNING epoch";
        let Some(row) =
            self.for_upkeep.query(fence, &[&self.server(), &room.as_str()]).await?.pop()
        else {
            self.release(room);
            return Err(StoreError::failed("the room has gone to another server"));
        };
        if let Some(held) = self.lease.holdings.lock().rooms.get_mut(&room) {
            (held.epoch, held.is_unsettled) = (held.epoch.max(row.try_get(0)?), false);
        }
        Ok(())
    }

    fn hold(&self, term: Term, claimed: &[Row]) -> Result<Vec<RoomCode>, StoreError> {
        let mut rooms = Vec::new();
        for row in claimed {
            match code(row, 0) {
                Ok(room) => {
                    rooms.push(self.lease.hold(term, room, row.try_get(1)?).map(|()| room)?)
                }
                // It stays down as ours, and keeps no other room from being adopted.
                Err(why) => drop(self.damage.part(Part::Journal, why)),
            }
        }
        Ok(rooms)
    }
}
