//! Who stays off the lists, and who blocks whom.

use std::collections::HashMap;

use async_trait::async_trait;
use parlor_protocol::PlayerId;

use super::{Notice, PostgresStore, ids, map_rows, player};
use crate::store::{Privacy, PrivacyChange, PrivacyStore, StoreError, privacy};

#[async_trait]
impl PrivacyStore for PostgresStore {
    async fn privacy(
        &self,
        players: Option<Vec<PlayerId>>,
    ) -> Result<HashMap<PlayerId, Privacy>, StoreError> {
        let all =
            "SELECT player, NULL FROM hidden_players UNION ALL SELECT player, blocked FROM blocks";
        let rows = match players {
            None => self.background.query(all, &[]).await?,
            Some(players) => {
                let some = format!("SELECT * FROM ({all}) AS own WHERE player = ANY($1)");
                self.background.query(&some, &[&ids(&players)]).await?
            }
        };
        map_rows(&rows, |row| {
            Ok((player(row, 0)?, row.try_get::<_, Option<&str>>(1)?.map(Into::into)))
        })
        .map(privacy::collect)
    }

    async fn change_privacy(
        &self,
        player: PlayerId,
        change: PrivacyChange,
    ) -> Result<(), StoreError> {
        let hide = "INSERT INTO hidden_players VALUES ($1) ON CONFLICT DO NOTHING";
        let show = "DELETE FROM hidden_players WHERE player = $1";
        let block =
            "INSERT INTO blocks SELECT $1, id FROM players WHERE id = $2 ON CONFLICT DO NOTHING";
        let unblock = "DELETE FROM blocks WHERE player = $1 AND blocked = $2";
        let (own, mut database) = (player.as_str(), self.pool.begin().await?);
        match change {
            PrivacyChange::Hide => database.run(hide, &[&own]).await?,
            PrivacyChange::Show => database.run(show, &[&own]).await?,
            PrivacyChange::Block(other) => database.run(block, &[&own, &other.as_str()]).await?,
            PrivacyChange::Unblock(other) => {
                database.run(unblock, &[&own, &other.as_str()]).await?
            }
        }
        database.commit_with(&Notice::Account(player)).await
    }
}
