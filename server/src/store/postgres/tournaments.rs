//! Tournaments' journals, and the lists that find them.

use async_trait::async_trait;
use parlor_protocol::RoomCode;
use tokio_postgres::Row;

use super::{Notice, PostgresStore, codes, ids, map_rows};
use crate::{
    store::{
        DataPart, Journal, StoreError, StoredTournament, TournamentAppend, TournamentQuery,
        TournamentStore, checksum, tournaments,
    },
    time,
};

/// The events of tournament `$1` after the `rev` in `$2`, for [`journal`]. It is one statement, and
/// so one snapshot.
pub(super) const SELECT_JOURNAL: &str = "SELECT tournaments.rev, added.rev, events, checksum
    FROM tournaments LEFT JOIN tournament_journal added ON tournament = code AND added.rev > $2
    WHERE code = $1 ORDER BY added.rev";

#[async_trait]
impl TournamentStore for PostgresStore {
    async fn append_tournament(&self, append: TournamentAppend) -> Result<(), StoreError> {
        let TournamentAppend { journal, is_finished, is_private, summary, .. } = &append;
        let (code, rev) = (journal.room.as_str(), journal.rev.cast_signed());
        let (mut database, sum) = (self.pool.begin().await?, checksum::of_listing(code, summary));
        let insert = "INSERT INTO tournaments VALUES ($1, $2, $3, $4, $5, $6, $7)
            ON CONFLICT DO NOTHING RETURNING code";
        let update =
            "UPDATE tournaments SET rev = $2, is_finished = $3, summary_checksum = $4, summary = $5
            WHERE code = $1 AND rev = $6 RETURNING code";
        let now = time::unix_ms().cast_signed();
        let changed = match append.expected_rev.cast_signed() {
            0 => {
                database
                    .query(insert, &[&code, &rev, &now, is_private, is_finished, &sum, summary])
                    .await
            }
            expected => {
                database.query(update, &[&code, &rev, is_finished, &sum, summary, &expected]).await
            }
        }?;
        if changed.is_empty() {
            return database.commit().await.and(Err(StoreError::Conflict));
        }
        // Players are locked in the same order as at the end of a game.
        let save = "WITH saved AS (INSERT INTO tournament_journal VALUES ($1, $2, $3, $4)),
                known AS (SELECT id FROM players WHERE id = ANY($5) ORDER BY id FOR NO KEY UPDATE),
                kept AS (UPDATE players SET is_kept = true WHERE id IN (SELECT id FROM known) AND NOT is_kept),
                added AS (INSERT INTO tournament_players SELECT id, $1 FROM known ON CONFLICT DO NOTHING)
            DELETE FROM tournament_players WHERE tournament = $1 AND player = ANY($6)";
        let (added, removed) = (ids(&append.added), ids(&append.removed));
        let sum = checksum::of_row(code, rev, &journal.events);
        database.run(save, &[&code, &rev, &journal.events, &sum, &added, &removed]).await?;
        database.commit_with(&Notice::Tournament(journal.room)).await
    }

    async fn load_tournament(
        &self,
        code: RoomCode,
        after: u64,
    ) -> Result<Option<Journal>, StoreError> {
        let rows = self.pool.query(SELECT_JOURNAL, &[&code.as_str(), &after.cast_signed()]).await?;
        let found = journal(code, after, &rows)?.transpose();
        found.map_err(|why| self.damage.report_room(DataPart::Tournaments, code, why))
    }

    async fn tournaments(
        &self,
        query: TournamentQuery,
    ) -> Result<Vec<StoredTournament>, StoreError> {
        let select = |selection| {
            format!("SELECT code, summary, summary_checksum FROM tournaments {selection}")
        };
        let rows = match query {
            TournamentQuery::Unfinished => {
                self.background.query(&select("WHERE NOT is_finished"), &[]).await
            }
            TournamentQuery::Codes(wanted) => {
                self.background.query(&select("WHERE code = ANY($1)"), &[&codes(&wanted)]).await
            }
            TournamentQuery::OfPlayer { player, only_finished, with_private, most } => {
                let own = select(
                    "JOIN tournament_players ON tournament = code
                     WHERE player = $1 AND (is_finished OR NOT $2) AND ($3 OR NOT is_private)
                     ORDER BY is_finished, created_ms DESC LIMIT $4",
                );
                let most = i64::from(most);
                self.pool
                    .query(&own, &[&player.as_str(), &only_finished, &with_private, &most])
                    .await
            }
        }?;
        let rows = map_rows(&rows, |row| Ok((row.try_get(0)?, row.try_get(1)?, row.try_get(2)?)))?;
        Ok(rows.into_iter().filter_map(|row| tournaments::verified(row, &self.damage)).collect())
    }
}

/// The inner error says how the tournament is damaged.
pub(super) fn journal(
    code: RoomCode,
    after: u64,
    rows: &[Row],
) -> Result<Option<Result<Journal, &'static str>>, StoreError> {
    let Some(first) = rows.first() else { return Ok(None) };
    let has_events = first.try_get::<_, Option<i64>>(1)?.is_some();
    let added = map_rows(if has_events { rows } else { &[] }, |row| {
        Ok((row.try_get(1)?, row.try_get(2)?, row.try_get(3)?))
    })?;
    Ok(Some(tournaments::joined(code, after, first.try_get(0)?, added)))
}
