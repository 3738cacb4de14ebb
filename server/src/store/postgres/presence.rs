//! Who is online at any server, and so which names are taken.

use parlor_protocol::PlayerId;
use sha2::{Digest, Sha256};

use super::{PostgresStore, connection::Connection, map_rows, player};
use crate::store::{OnlineConnection, Renaming, StoreError};

/// One connection's hold on a name.
#[derive(Clone)]
pub(crate) struct PresenceRow {
    pub ticket: i64,
    pub online: OnlineConnection,
    /// The same for names that count as one.
    pub folded: String,
    /// The same for names that look alike.
    pub skeleton: String,
}

fn key(text: &str) -> i64 {
    Sha256::digest(text).iter().take(8).fold(0, |key, &byte| key << 8 | i64::from(byte))
}

/// Moves the holds of all of the player's connections to the new name.
pub(super) async fn rename(
    database: &mut Connection,
    renaming: &Renaming,
) -> Result<(), StoreError> {
    let (Renaming { name, folded, skeleton, .. }, player) = (renaming, renaming.player.as_str());
    // The lock of `hold_name`, so that no new connection slips in under the old name.
    let lock = "SELECT pg_advisory_xact_lock(folded) FROM presence WHERE player = $1";
    database.run(lock, &[&player]).await?;
    let rename = "UPDATE presence SET name = $2, folded = $3, skeleton = $4 WHERE player = $1";
    database.run(rename, &[&player, name, &key(folded), &key(skeleton)]).await
}

/// Whether the player is online, and not under this name.
pub(super) async fn is_called_otherwise(
    database: &mut Connection,
    player: &PlayerId,
    name: &str,
) -> Result<bool, StoreError> {
    let select = "SELECT FROM presence WHERE player = $1 HAVING bool_and(name <> $2)";
    Ok(!database.query(select, &[&player.as_str(), &name]).await?.is_empty())
}

impl PostgresStore {
    /// Returns the name that the player is now online under; `None` if the wanted one is taken.
    pub async fn hold_name(
        &self,
        presence: &PresenceRow,
        is_theirs: bool,
    ) -> Result<Option<String>, StoreError> {
        let hold = "SELECT hold_name($1, $2, $3, $4, $5, $6, $7, $8)";
        let PresenceRow { ticket, online: OnlineConnection { player, name, address }, .. } =
            presence;
        let (server, folded, skeleton) =
            (self.server(), key(&presence.folded), key(&presence.skeleton));
        let rows = self
            .pool
            .query(
                hold,
                &[ticket, &server, &player.as_str(), name, &folded, address, &is_theirs, &skeleton],
            )
            .await?;
        Ok(map_rows(&rows, |row| Ok(row.try_get(0)?))?.pop().flatten())
    }

    /// Writes again the rows that were deleted with a lapsed lease. Their players keep their names,
    /// even if others have taken them since.
    pub async fn restore_names(&self, all: &[PresenceRow]) -> Result<(), StoreError> {
        let insert = "INSERT INTO presence (server, ticket, player, name, folded, address, skeleton)
            SELECT $1, * FROM unnest($2::bigint[], $3::text[], $4::text[], $5::bigint[], $6::inet[], $7::bigint[])
            ON CONFLICT DO NOTHING";
        let tickets: Vec<_> = all.iter().map(|it| it.ticket).collect();
        let players: Vec<_> = all.iter().map(|it| it.online.player.as_str()).collect();
        let names: Vec<_> = all.iter().map(|it| &it.online.name).collect();
        let keys: Vec<_> = all.iter().map(|it| key(&it.folded)).collect();
        let skeletons: Vec<_> = all.iter().map(|it| key(&it.skeleton)).collect();
        let addresses: Vec<_> = all.iter().map(|it| it.online.address).collect();
        self.background
            .run(
                insert,
                &[&self.server(), &tickets, &players, &names, &keys, &addresses, &skeletons],
            )
            .await
    }

    pub async fn release_names(&self, tickets: &[i64]) -> Result<(), StoreError> {
        self.background.run("DELETE FROM presence WHERE ticket = ANY($1)", &[&tickets]).await
    }

    pub async fn names_with_skeleton(&self, skeleton: &str) -> Result<Vec<String>, StoreError> {
        let select = "SELECT DISTINCT name FROM presence WHERE skeleton = $1";
        map_rows(&self.pool.query(select, &[&key(skeleton)]).await?, |row| Ok(row.try_get(0)?))
    }

    /// The players who are online, with their names: all, or those whose name folds to this.
    pub async fn online_players(
        &self,
        folded: Option<&str>,
    ) -> Result<Vec<(PlayerId, String)>, StoreError> {
        let all = "SELECT DISTINCT ON (player) player, name FROM presence";
        let rows = match folded.map(key) {
            None => self.background.query(all, &[]).await?,
            Some(key) => self.pool.query(&format!("{all} WHERE folded = $1"), &[&key]).await?,
        };
        map_rows(&rows, |row| Ok((player(row, 0)?, row.try_get(1)?)))
    }

    pub async fn online(&self) -> Result<Vec<OnlineConnection>, StoreError> {
        let rows = self.pool.query("SELECT player, name, address FROM presence", &[]).await?;
        map_rows(&rows, |row| {
            Ok(OnlineConnection {
                player: player(row, 0)?,
                name: row.try_get(1)?,
                address: row.try_get(2)?,
            })
        })
    }
}
