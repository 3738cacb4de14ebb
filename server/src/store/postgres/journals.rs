//! Rooms' events. Every write checks the lease, the epoch and the `rev` in its own transaction.

use std::{collections::HashSet, sync::Arc};

use parlor_protocol::RoomCode;
use tokio::sync::{mpsc, oneshot};

use super::{
    Notice, PostgresStore, archive, code, codes,
    connection::{Connection, Pool},
    lease::Lease,
    sleeping, verify,
};
use crate::store::{Append, Journal, StoreError, checksum};

const MAX_BATCH: usize = 1024;

pub(super) struct PendingAppend {
    append: Append,
    epoch: i64,
    reply: oneshot::Sender<Result<(), StoreError>>,
}

impl PostgresStore {
    /// Those of the rooms that exist, oldest first, each with its journal unless it is damaged.
    pub(super) async fn journals(
        &self,
        rooms: &[RoomCode],
    ) -> Result<Vec<(RoomCode, Result<Journal, StoreError>)>, StoreError> {
        if rooms.is_empty() {
            return Ok(Vec::new());
        }
        let rows = self.background.query(verify::SELECT, &[&codes(rooms)]).await?;
        super::map_rows(&rows, |row| {
            let room = code(row, 0)?;
            let journal = verify::journal(room, row);
            Ok((room, journal.map_err(|(part, why)| self.damage.report_room(part, room, why))))
        })
    }

    pub(super) async fn append_first(&self, journal: &Journal) -> Result<(), StoreError> {
        let generation = self.lease.generation();
        if !insert_room(&mut self.pool.get().await?, Some(self.server()), journal).await? {
            return Err(StoreError::Conflict);
        }
        self.lease.add_room(generation, journal.room, 1)
    }

    pub(super) async fn append_batched(&self, append: Append) -> Result<(), StoreError> {
        let (reply, answer) = oneshot::channel();
        let epoch = self.lease.epoch(append.journal.room);
        let _ = self.appends.send(PendingAppend { append, epoch, reply });
        answer.await.map_err(|_| StoreError::closed())?
    }

    /// For a write that also ends the game, or changes the room's index.
    pub(super) async fn append_in_transaction(&self, append: &Append) -> Result<(), StoreError> {
        let Append { journal, expected_rev, ending, index } = append;
        let (room, generation) = (journal.room, self.lease.generation());
        let mut database = self.pool.begin().await?;
        let is_written = if *expected_rev == 0 {
            insert_room(&mut database, ending.is_none().then(|| self.server()), journal).await?
        } else {
            let only = [(append, self.lease.epoch(room))];
            write(&mut database, &self.lease, &only).await?.contains(&room)
        };
        if !is_written {
            return Err(StoreError::Conflict);
        }
        if let Some(index) = index {
            sleeping::save_index(&mut database, room, index).await?;
        }
        if let Some(ending) = ending {
            archive::add(&mut database, journal, ending).await?;
            return database.commit_with(&Notice::Ended(room)).await;
        }
        database.commit().await?;
        if *expected_rev == 0 { self.lease.add_room(generation, room, 1) } else { Ok(()) }
    }
}

/// Group commit: the appends that queue up during one commit share the next.
pub(super) async fn write_in_batches(
    pool: Pool,
    lease: Arc<Lease>,
    mut pending: mpsc::UnboundedReceiver<PendingAppend>,
) {
    let mut batch = Vec::new();
    while pending.recv_many(&mut batch, MAX_BATCH).await > 0 {
        // A room waits for each write, so a second one in a batch can only be a repeat.
        let mut rooms = HashSet::new();
        let firsts = batch.iter().filter(|it| rooms.insert(it.append.journal.room));
        let appends: Vec<_> = firsts.map(|it| (&it.append, it.epoch)).collect();
        let mut written = async { write(&mut pool.get().await?, &lease, &appends).await }.await;
        for PendingAppend { append, reply, .. } in batch.drain(..) {
            let _ = reply.send(match written.as_mut().map(|it| it.remove(&append.journal.room)) {
                Ok(true) => Ok(()),
                Ok(false) => Err(StoreError::Conflict),
                Err(error) => Err(error.clone()),
            });
        }
    }
}

/// `false` if the code is in use.
async fn insert_room(
    database: &mut Connection,
    owner: Option<i64>,
    journal: &Journal,
) -> Result<bool, StoreError> {
    let insert = "WITH opened AS (
            INSERT INTO rooms (code, rev, owner) SELECT $1, $2, $3 WHERE $3::bigint IS NULL OR holds_lease($3)
            ON CONFLICT DO NOTHING RETURNING code, rev
        ) INSERT INTO journal SELECT code, rev, $4, $5 FROM opened RETURNING rev";
    let Journal { room, rev, events } = journal;
    Ok(!database
        .query(insert, &[&room.as_str(), &rev.cast_signed(), &owner, events, &checksum_of(journal)])
        .await?
        .is_empty())
}

/// Takes each append with its room's epoch, and gives the rooms that were written to.
async fn write(
    database: &mut Connection,
    lease: &Lease,
    appends: &[(&Append, i64)],
) -> Result<HashSet<RoomCode>, StoreError> {
    let insert = "WITH moved AS (
            UPDATE rooms SET rev = asked.rev
            FROM unnest($2::text[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bytea[], $7::bigint[])
                AS asked (code, epoch, expected, rev, events, checksum)
            WHERE holds_lease($1) AND rooms.code = asked.code AND owner IS NOT DISTINCT FROM $1
                AND (rooms.epoch, rooms.rev) = (asked.epoch, expected)
            RETURNING asked.code, asked.rev, events, checksum
        ), added AS (INSERT INTO journal SELECT * FROM moved WHERE events <> '')
        SELECT code FROM moved";
    let rooms: Vec<_> = appends.iter().map(|(it, _)| it.journal.room.as_str()).collect();
    let epochs: Vec<_> = appends.iter().map(|&(_, epoch)| epoch).collect();
    let expected: Vec<_> = appends.iter().map(|(it, _)| it.expected_rev.cast_signed()).collect();
    let revs: Vec<_> = appends.iter().map(|(it, _)| it.journal.rev.cast_signed()).collect();
    let events: Vec<_> = appends.iter().map(|(it, _)| &it.journal.events).collect();
    let checksums: Vec<_> = appends.iter().map(|(it, _)| checksum_of(&it.journal)).collect();
    let rows = database
        .query(insert, &[&lease.server, &rooms, &epochs, &expected, &revs, &events, &checksums])
        .await?;
    rows.iter().map(|row| code(row, 0)).collect()
}

fn checksum_of(Journal { room, rev, events }: &Journal) -> i64 {
    checksum::of_row(room.as_str(), rev.cast_signed(), events)
}
