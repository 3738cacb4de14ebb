//! Work that only one server may do at a time.

use super::{PostgresStore, connection::Connection};
use crate::store::StoreError;

/// The numbers name locks, so all versions must agree on them.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    Schema = 0,
    Tables = 1,
    Pairing = 2,
}

impl Turn {
    /// Holds it until the transaction ends. The first number spells "Prlr".
    pub const TAKE: &str = "SELECT pg_advisory_xact_lock(1349676146, $1)";
}

impl PostgresStore {
    pub async fn while_laying_tables(
        &self,
        work: impl Future<Output = ()>,
    ) -> Result<(), StoreError> {
        let turn = self.take_turn(Turn::Tables).await?;
        work.await;
        turn.commit().await
    }

    pub(super) async fn take_turn(&self, turn: Turn) -> Result<Connection, StoreError> {
        let mut database = self.pool.begin().await?;
        database.run(Turn::TAKE, &[&(turn as i32)]).await?;
        Ok(database)
    }
}
