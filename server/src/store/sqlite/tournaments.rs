//! Tournaments' journals, and the lists that find them.

use async_trait::async_trait;
use parlor_protocol::RoomCode;
use rusqlite::{Connection, OptionalExtension, Params, params};

use super::{SqliteStore, reader::Lane};
use crate::{
    store::{
        DataPart, Journal, StoreError, StoredTournament, TournamentAppend, TournamentQuery,
        TournamentStore, checksum, tournaments,
    },
    time,
};

#[async_trait]
impl TournamentStore for SqliteStore {
    async fn append_tournament(&self, append: TournamentAppend) -> Result<(), StoreError> {
        let is_written = self.transact(DataPart::Tournaments, move |it| save(it, &append)).await?;
        if is_written { Ok(()) } else { Err(StoreError::Conflict) }
    }

    async fn load_tournament(
        &self,
        code: RoomCode,
        after: u64,
    ) -> Result<Option<Journal>, StoreError> {
        let read = move |connection: &Connection| {
            let snapshot = connection.unchecked_transaction()?;
            journal(&snapshot, code, after)
        };
        let found = self.read(Lane::Long, DataPart::Tournaments, read).await?.transpose();
        found.map_err(|why| self.damage.report_room(DataPart::Tournaments, code, why))
    }

    async fn tournaments(
        &self,
        query: TournamentQuery,
    ) -> Result<Vec<StoredTournament>, StoreError> {
        let read = move |connection: &Connection| match query {
            TournamentQuery::Unfinished => summaries(connection, "WHERE NOT is_finished", []),
            TournamentQuery::Codes(codes) => {
                let each =
                    codes.iter().map(|it| summaries(connection, "WHERE code = ?1", [it.as_str()]));
                Ok(each.collect::<rusqlite::Result<Vec<_>>>()?.concat())
            }
            TournamentQuery::OfPlayer { player, only_finished, with_private, most } => summaries(
                connection,
                "JOIN tournament_players ON tournament = code
                 WHERE player = ?1 AND (is_finished OR NOT ?2) AND (?3 OR NOT is_private)
                 ORDER BY is_finished, created_ms DESC LIMIT ?4",
                params![player.as_str(), only_finished, with_private, most],
            ),
        };
        let rows = self.read(Lane::Short, DataPart::Tournaments, read).await?;
        Ok(rows.into_iter().filter_map(|row| tournaments::verified(row, &self.damage)).collect())
    }
}

/// `false` if the tournament is not at the expected `rev`.
fn save(connection: &mut Connection, append: &TournamentAppend) -> rusqlite::Result<bool> {
    let TournamentAppend { journal, is_finished, summary, .. } = append;
    let (code, rev) = (journal.room.as_str(), journal.rev.cast_signed());
    let (transaction, sum) = (connection.transaction()?, checksum::of_listing(code, summary));
    let changed = match append.expected_rev.cast_signed() {
        0 => transaction.execute(
            "INSERT OR IGNORE INTO tournaments VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
            params![
                code,
                rev,
                time::unix_ms().cast_signed(),
                append.is_private,
                is_finished,
                sum,
                summary
            ],
        ),
        expected => transaction.execute(
            "UPDATE tournaments SET rev = ?2, is_finished = ?3, summary_checksum = ?4, summary = ?5
             WHERE code = ?1 AND rev = ?6",
            params![code, rev, is_finished, sum, summary, expected],
        ),
    }?;
    if changed == 0 {
        return Ok(false);
    }
    transaction.execute(
        "INSERT INTO tournament_journal VALUES (?1, ?2, ?3, ?4)",
        params![code, rev, journal.events, checksum::of_row(code, rev, &journal.events)],
    )?;
    for player in &append.added {
        let add =
            "INSERT OR IGNORE INTO tournament_players SELECT id, ?2 FROM players WHERE id = ?1";
        transaction.execute(add, [player.as_str(), code])?;
        transaction.execute("UPDATE players SET is_kept = 1 WHERE id = ?1", [player.as_str()])?;
    }
    for player in &append.removed {
        let remove = "DELETE FROM tournament_players WHERE player = ?1 AND tournament = ?2";
        transaction.execute(remove, [player.as_str(), code])?;
    }
    transaction.commit().map(|()| true)
}

/// The inner error says how the tournament is damaged. It must be called within a transaction.
pub(super) fn journal(
    connection: &Connection,
    code: RoomCode,
    after: u64,
) -> rusqlite::Result<Option<Result<Journal, &'static str>>> {
    let select = "SELECT rev FROM tournaments WHERE code = ?1";
    let Some(last) = connection.query_row(select, [code.as_str()], |row| row.get(0)).optional()?
    else {
        return Ok(None);
    };
    let mut select = connection.prepare_cached(
        "SELECT rev, events, checksum FROM tournament_journal WHERE tournament = ?1 AND rev > ?2 ORDER BY rev",
    )?;
    let rows =
        select.query_map(params![code.as_str(), after.cast_signed()], |row| row.try_into())?;
    Ok(Some(tournaments::joined(code, after, last, rows.collect::<Result<_, _>>()?)))
}

/// The code, summary and checksum of each tournament that the end of the query selects.
pub(super) fn summaries(
    connection: &Connection,
    selection: &str,
    parameters: impl Params,
) -> rusqlite::Result<Vec<(String, Vec<u8>, i64)>> {
    let select = format!("SELECT code, summary, summary_checksum FROM tournaments {selection}");
    connection.prepare_cached(&select)?.query_map(parameters, |row| row.try_into())?.collect()
}
