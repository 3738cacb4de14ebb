//! The routes under `/api/`: games' records, out and in, and players' ratings.

use std::sync::Arc;

use axum::{
    Extension, Json,
    body::{Body, Bytes, HttpBody, to_bytes},
    extract::{Path, Query, State, rejection::QueryRejection},
    http::header,
    response::{IntoResponse, Response},
};
use futures::{StreamExt, TryStreamExt, stream};
use parlor_protocol::{
    Error, ErrorCode, Import, ImportedGame, PlayerId, Profile, SkippedGame, Text,
};
use serde::Deserialize;
use tokio::{sync::Semaphore, task::spawn_blocking};

use super::{Services, Visitor, refusal::Refusal};
use crate::{
    records::{self, Record},
    room::Finished,
    text::{internal_fault, text},
};

/// Enough to share commits, and too few for a move to wait long behind them.
const WRITES_AT_ONCE: usize = 64;
/// Reading costs time even if no game comes of it, so this many bytes count as a game at least.
const BYTES_A_GAME: usize = 4096;
/// Files are checked one at a time, so that they take one core at most.
static CHECKING: Semaphore = Semaphore::const_new(1);

#[derive(Deserialize)]
pub(super) struct Export {
    format: Option<String>,
    ply: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Upload {
    game: Option<String>,
}

impl Services {
    /// An unfinished game gets the same answer as none at all.
    pub(super) async fn finished_game(
        &self,
        visitor: Visitor,
        player: Option<&PlayerId>,
        code: &str,
    ) -> Result<Finished, Error> {
        self.limiter.archive(visitor)?;
        let attempt = self.limiter.room_code(visitor, player)?;
        let game = match code.parse() {
            Ok(code) => self.lobby.finished_game(code).await?,
            Err(_) => None,
        };
        let game = game.ok_or_else(|| {
            ErrorCode::NoSuchRoom
                .because(text!("game.not_found", "No finished game has that code."))
        })?;
        attempt.was_right();
        Ok(game)
    }
}

pub(super) async fn profile(
    State(services): State<Arc<Services>>,
    Extension(visitor): Extension<Visitor>,
    Path(name): Path<String>,
) -> Result<Json<Profile>, Refusal> {
    services.limiter.archive(visitor)?;
    Ok(Json(services.players.profile(services.players.account_called(&name)?, None).await?))
}

pub(super) async fn export(
    State(services): State<Arc<Services>>,
    Extension(visitor): Extension<Visitor>,
    Path(code): Path<String>,
    query: Result<Query<Export>, QueryRejection>,
) -> Result<Response, Refusal> {
    let Export { format: asked, ply } = fields(query)?;
    let replay = services.finished_game(visitor, None, &code).await?.replay();
    let (end, last) = (&replay.end, replay.end.ply);
    let format =
        records::format(&end.game, asked.as_deref().unwrap_or("json")).map_err(bad_message)?;
    if ply.is_some_and(|ply| ply > last) {
        return Err(bad_message(text!(
            "record.no_such_ply",
            "This game has {last} moves.",
            last = last
        ))
        .into());
    }
    let file = format!("attachment; filename=\"{}.{}\"", end.room, format.name);
    let download = asked.map(|_| [(header::CONTENT_DISPOSITION, file)]);
    let kind =
        [(header::CONTENT_TYPE, format.media_type), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];
    Ok((kind, download, (format.write)(&replay, ply.unwrap_or(last))).into_response())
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
    let turn = CHECKING.acquire().await;
    let work = move || {
        let (_turn, limiter) = (turn, &services.limiter);
        let deposit = 1 + bytes.len() / BYTES_A_GAME;
        limiter.imports(visitor, deposit)?;
        let file = records::File::read(&bytes, game.as_deref(), limiter.limits.max_import_games);
        let file = file.map_err(bad_message)?;
        limiter.imports(visitor, file.games().saturating_sub(deposit))?;
        Ok(file.records().collect())
    };
    spawn_blocking(work).await.map_err(|_| internal_fault())?
}

async fn file_away(
    services: &Services,
    index: usize,
    record: Record,
) -> Result<ImportedGame, Error> {
    let room = services.lobby.import(&record).await?;
    let moves = record.plies.into_iter().map(|(_, mv)| mv).collect();
    let game =
        ImportedGame::builder().index(index).room(room).game(record.game.profile.name.to_owned());
    Ok(game.names(record.names).moves(moves).build())
}

fn fields<T>(query: Result<Query<T>, QueryRejection>) -> Result<T, Error> {
    query.map(|Query(fields)| fields).map_err(|fault| {
        bad_message(text!(
            "api.bad_query",
            "The address is wrong. {cause}",
            cause = fault.body_text()
        ))
    })
}

fn bad_message(why: Text) -> Error {
    ErrorCode::BadMessage.because(why)
}
