//! A server's lease, which covers all of its rooms. It runs on the database's clock.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use parlor_protocol::RoomCode;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{PostgresStore, each, number};
use crate::{store::StoreError, time};

const LENGTH: Duration = Duration::from_secs(5);

/// Drawn at random when a server starts.
pub(crate) type ServerId = i64;

/// A server whose lease is in force.
pub(crate) struct Fellow {
    pub server: ServerId,
    pub online: u64,
}

/// Counts a server's leases.
pub(super) type Term = u64;

pub(super) struct Lease {
    pub server: ServerId,
    version: i32,
    pub health: watch::Sender<bool>,
    pub holdings: Mutex<Holdings>,
}

#[derive(Default)]
pub(super) struct Holdings {
    term: Term,
    /// By this machine's clock, and never later than by the database's.
    until: Option<Instant>,
    pub rooms: HashMap<RoomCode, Held>,
    /// Rooms that the database may have down as ours, though we do not run them.
    pub strays: Vec<RoomCode>,
}

#[derive(Default)]
pub(super) struct Held {
    pub epoch: i64,
    /// A write has failed, and may yet happen.
    pub is_unsettled: bool,
    pub lost: CancellationToken,
}

impl Lease {
    pub fn new(version: i32) -> Self {
        let server = rand::random_range(1..ServerId::MAX);
        Self { server, version, health: watch::Sender::new(false), holdings: Mutex::default() }
    }

    /// To be noted before a claim is sent, and shown to `hold` when its answer has come.
    pub fn term(&self) -> Term {
        self.holdings.lock().term
    }

    /// Refuses if the lease that the room was claimed under has been abandoned since.
    pub fn hold(&self, term: Term, room: RoomCode, epoch: i64) -> Result<(), StoreError> {
        let mut holdings = self.holdings.lock();
        if holdings.term != term || holdings.until.is_none() {
            holdings.strays.push(room);
            return Err(lapsed());
        }
        let held = holdings.rooms.entry(room).or_default();
        held.epoch = held.epoch.max(epoch);
        Ok(())
    }

    /// For a room that is not ours, one that no room has.
    pub fn epoch(&self, room: RoomCode) -> i64 {
        self.holdings.lock().rooms.get(&room).map_or(0, |held| held.epoch)
    }

    pub fn write_failed(&self, room: RoomCode, error: &StoreError) {
        let mut holdings = self.holdings.lock();
        match holdings.rooms.get_mut(&room) {
            Some(held) => held.is_unsettled = true,
            None => holdings.strays.push(room),
        }
        if *error != StoreError::Conflict {
            self.report(false);
        }
    }

    fn report(&self, is_healthy: bool) {
        self.health.send_if_modified(|was| std::mem::replace(was, is_healthy) != is_healthy);
    }

    fn prolong(&self, asked: Instant) {
        self.holdings.lock().until = Some(asked + LENGTH);
        self.report(true);
    }
}

impl PostgresStore {
    pub fn server(&self) -> ServerId {
        self.lease.server
    }

    pub fn is_leased(&self) -> bool {
        self.lease.holdings.lock().until.is_some_and(|until| time::now() < until)
    }

    /// Takes a new lease, which covers nothing yet.
    pub async fn enrol(&self) -> Result<(), StoreError> {
        self.resign().await?;
        let (asked, Lease { server, version, .. }) = (time::now(), &*self.lease);
        let insert = "INSERT INTO servers (id, version, lease_until)
            VALUES ($1, $2, now() + make_interval(secs => $3))";
        self.for_lease.run(insert, &[server, version, &LENGTH.as_secs_f64()]).await?;
        self.lease.prolong(asked);
        Ok(())
    }

    /// Gives all servers, this one too. If the lease turns out to have lapsed, it is abandoned.
    pub async fn renew(&self, online: usize) -> Result<Vec<Fellow>, StoreError> {
        let renew = "WITH own AS (
                UPDATE servers SET lease_until = now() + make_interval(secs => $2), online = $3
                WHERE id = $1 AND lease_until > clock_timestamp() RETURNING id
            ) SELECT id, online FROM servers WHERE lease_until > now() AND EXISTS (SELECT FROM own)";
        let asked = time::now();
        let renewing = async {
            self.for_lease
                .query(renew, &[&self.server(), &LENGTH.as_secs_f64(), &(online as i64)])
                .await
        };
        let rows = tokio::time::timeout(LENGTH / 2, renewing)
            .await
            .unwrap_or_else(|late| Err(late.into()));
        let rows = rows.inspect_err(|_| self.suspend())?;
        if rows.is_empty() {
            self.abandon_lease();
            return Err(lapsed());
        }
        self.lease.prolong(asked);
        each(&rows, |row| Ok(Fellow { server: row.try_get(0)?, online: number(row, 1)? }))
    }

    /// Stops the clocks until the next renewal.
    pub fn suspend(&self) {
        self.lease.report(false);
    }

    /// Tells every room that it is lost. The database learns of it by `resign`, or in time.
    pub fn abandon_lease(&self) {
        let mut holdings = self.lease.holdings.lock();
        holdings.rooms.values().for_each(|held| held.lost.cancel());
        *holdings = Holdings { term: holdings.term + 1, ..Holdings::default() };
        self.suspend();
    }

    /// Frees at once all that this server held.
    pub async fn resign(&self) -> Result<(), StoreError> {
        self.abandon_lease();
        self.for_lease.run("DELETE FROM servers WHERE id = $1", &[&self.server()]).await
    }

    /// Frees what was held under leases that have lapsed, and counts those.
    pub async fn reap(&self) -> Result<usize, StoreError> {
        let reap = "WITH stale AS (DELETE FROM notices WHERE (kind, subject) IN (
                SELECT kind, subject FROM notices WHERE expires < now() FOR UPDATE SKIP LOCKED
            )) DELETE FROM servers WHERE id IN (
                SELECT id FROM servers WHERE lease_until <= now() FOR UPDATE SKIP LOCKED
            ) RETURNING id";
        Ok(self.for_upkeep.query(reap, &[]).await?.len())
    }
}

fn lapsed() -> StoreError {
    StoreError::failed("this server's lease has lapsed")
}
