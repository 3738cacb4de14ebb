//! Advisory locks, for work that only one server may do at a time.

use super::{PostgresStore, connection::Connection};
use crate::store::StoreError;

/// The numbers name locks, so all versions must agree on them.
#[derive(Clone, Copy)]
pub(super) enum AdvisoryLock {
    Schema = 0,
    StandingTables = 1,
    Pairing = 2,
}

impl AdvisoryLock {
    /// Takes the lock until the transaction ends. The first number spells "Prlr".
    pub const ACQUIRE: &str = "SELECT pg_advisory_xact_lock(1349676146, $1)";
}

impl PostgresStore {
    pub async fn exclusively(&self, work: impl Future<Output = ()>) -> Result<(), StoreError> {
        let transaction = self.begin_locked(AdvisoryLock::StandingTables).await?;
        work.await;
        transaction.commit().await
    }

    pub(super) async fn begin_locked(&self, lock: AdvisoryLock) -> Result<Connection, StoreError> {
        let mut database = self.pool.begin().await?;
        database.run(AdvisoryLock::ACQUIRE, &[&(lock as i32)]).await?;
        Ok(database)
    }
}
