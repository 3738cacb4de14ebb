//! Who stays off the lists, and who blocks whom.

use std::collections::HashMap;

use async_trait::async_trait;
use parlor_protocol::PlayerId;
use rusqlite::{Connection, Row, params_from_iter};

use super::{SqliteStore, reader::Lane};
use crate::store::{DataPart, Privacy, PrivacyChange, PrivacyStore, StoreError, privacy};

#[async_trait]
impl PrivacyStore for SqliteStore {
    async fn privacy(
        &self,
        players: Option<Vec<PlayerId>>,
    ) -> Result<HashMap<PlayerId, Privacy>, StoreError> {
        let read = move |connection: &Connection| match players {
            None => rows(connection, None),
            Some(players) => {
                let each = players.iter().map(|player| rows(connection, Some(player)));
                Ok(each.collect::<rusqlite::Result<Vec<_>>>()?.concat())
            }
        };
        self.read(Lane::Short, DataPart::Players, read).await.map(privacy::collect)
    }

    async fn change_privacy(
        &self,
        player: PlayerId,
        change: PrivacyChange,
    ) -> Result<(), StoreError> {
        let (statement, other) = match change {
            PrivacyChange::Hide => ("INSERT OR IGNORE INTO hidden_players VALUES (?1)", None),
            PrivacyChange::Show => ("DELETE FROM hidden_players WHERE player = ?1", None),
            PrivacyChange::Block(other) => (
                "INSERT OR IGNORE INTO blocks SELECT ?1, id FROM players WHERE id = ?2",
                Some(other),
            ),
            PrivacyChange::Unblock(other) => {
                ("DELETE FROM blocks WHERE player = ?1 AND blocked = ?2", Some(other))
            }
        };
        self.transact(DataPart::Players, move |connection| {
            let ids = [&player].into_iter().chain(&other).map(PlayerId::as_str);
            connection.execute(statement, params_from_iter(ids)).map(drop)
        })
        .await
    }
}

fn rows(
    connection: &Connection,
    player: Option<&PlayerId>,
) -> rusqlite::Result<Vec<(PlayerId, Option<PlayerId>)>> {
    let only = if player.is_some() { "WHERE player = ?1" } else { "" };
    let select = format!(
        "SELECT player, NULL FROM hidden_players {only} UNION ALL SELECT player, blocked FROM blocks {only} ORDER BY 1"
    );
    let read = |row: &Row| {
        Ok((row.get_ref(0)?.as_str()?.into(), row.get_ref(1)?.as_str_or_null()?.map(Into::into)))
    };
    let mut select = connection.prepare_cached(&select)?;
    select.query_map(params_from_iter(player.map(PlayerId::as_str)), read)?.collect()
}
