//! `POST /api/import`.

use std::sync::Arc;

use axum::{
    Extension, Json,
    body::{Body, Bytes, HttpBody, to_bytes},
    extract::{Query, State, rejection::QueryRejection},
};
use futures::{StreamExt, TryStreamExt, stream};
use parlor_protocol::{Error, Import, ImportedGame, SkippedGame, Text};
use serde::Deserialize;

use super::{
    Services, Visitor,
    api::{bad_message, fields},
    refusal::Refusal,
};
use crate::{
    records::{self, Record},
    room,
    text::text,
    workers::Work,
};

/// Enough to share commits, and too few for a move to wait long behind them.
const WRITES_AT_ONCE: usize = 64;
/// Reading costs time even if no game comes of it, so this many bytes count as a game at least.
const BYTES_A_GAME: usize = 4096;

#[derive(Deserialize)]
pub(super) struct Upload {
    game: Option<String>,
}

pub(super) async fn import(
    State(services): State<Arc<Services>>,
    Extension(visitor): Extension<Visitor>,
    query: Result<Query<Upload>, QueryRejection>,
    body: Body,
) -> Result<Json<Import>, Refusal> {
    let Upload { game } = fields(query)?;
    let most = services.limiter.limits.max_import_size;
    let too_large = || {
        bad_message(text!("record.too_large", "A file may have at most {most} bytes.", most = most))
    };
    if body.size_hint().lower() > most as u64 {
        return Err(too_large().into());
    }
    let _space = services.limiter.upload(visitor, body.size_hint().upper())?;
    let bytes = to_bytes(body, most).await.map_err(|_| too_large())?;
    let checked = check(Arc::clone(&services), visitor, bytes, game).await?;

    let (mut records, mut skipped) = (Vec::new(), Vec::new());
    for (index, record) in checked.into_iter().enumerate() {
        match record {
            Ok(record) => records.push((index, record)),
            Err(text) => skipped.push(SkippedGame::builder().index(index).text(text).build()),
        }
    }
    let file = |(index, record)| file_away(&services, index, record);
    let games = stream::iter(records).map(file).buffered(WRITES_AT_ONCE).try_collect().await?;
    Ok(Json(Import::builder().games(games).skipped(skipped).build()))
}

async fn check(
    services: Arc<Services>,
    visitor: Visitor,
    bytes: Bytes,
    game: Option<String>,
) -> Result<Vec<Result<Record, Text>>, Error> {
    let workers = Arc::clone(&services.workers);
    let work = move || {
        let limiter = &services.limiter;
        let deposit = 1 + bytes.len() / BYTES_A_GAME;
        limiter.imports(visitor, deposit)?;
        let file = records::File::read(&bytes, game.as_deref(), limiter.limits.max_import_games);
        let file = file.map_err(bad_message)?;
        limiter.imports(visitor, file.games().saturating_sub(deposit))?;
        Ok(file.records().collect())
    };
    workers.run(Work::Import, visitor.requester(None), work).await?
}

async fn file_away(
    services: &Services,
    index: usize,
    record: Record,
) -> Result<ImportedGame, Error> {
    let room = services.archive.import(room::imported(&record)).await?;
    let moves = record.plies.into_iter().map(|(_, mv)| mv).collect();
    let game =
        ImportedGame::builder().index(index).room(room).game(record.game.profile.name.to_owned());
    Ok(game.names(record.names).moves(moves).build())
}
