//! `POST /api/import`.
//!
//! A file's games are counted and paid for before any is stored. All of the work is cut into short
//! jobs, between which other addresses have their turns.

mod reply;
mod upload;

use std::{
    mem,
    ops::Range,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Extension,
    body::{Body, HttpBody},
    extract::{Query, State, rejection::QueryRejection},
    response::{IntoResponse, Response},
};
use futures::future::try_join_all;
use parlor_protocol::{Error, ImportWarning, ImportedGame, RoomCode, SkippedGame};
use serde::Deserialize;

use self::reply::Reply;
use super::{
    ClientAddress, Services,
    api::{bad_message, fields},
    http_error::HttpError,
    limiter::Limiter,
};
use crate::{
    records::{CheckedGame, Record, RecordFile},
    room,
    store::Append,
    workers::Work,
};

/// A job takes no further step after this long.
const JOB_TIME: Duration = Duration::from_millis(5);
/// Games and moves to store at once: enough to share commits, and too few for a live move to wait
/// long behind them.
const GAMES_A_BATCH: usize = 64;
const MOVES_A_BATCH: usize = 4000;
/// Reading costs time even if no game comes of it, so this many bytes count as a game at least.
const BYTES_A_GAME: usize = 4096;

#[derive(Deserialize)]
pub(super) struct Upload {
    game: Option<String>,
}

pub(super) async fn import(
    State(services): State<Arc<Services>>,
    Extension(client): Extension<ClientAddress>,
    query: Result<Query<Upload>, QueryRejection>,
    body: Body,
) -> Result<Response, HttpError> {
    let Upload { game } = fields(query)?;
    let Services { limiter, workers, archive, .. } = &*services;
    upload::check_length(&body, &limiter.limits)?;
    let _permits = limiter.upload(client, body.size_hint().upper())?;
    let bytes = upload::receive(body, &limiter.limits).await?;

    let shared = Arc::clone(&services);
    let open = move || Import::open(shared, client, bytes, game.as_deref());
    let mut import = workers.run(Work::Import, client.requester(None), open).await??;
    while !import.is_done() {
        let job = move || import.advance().map(|writes| (import, writes));
        let writes;
        (import, writes) = workers.run(Work::Import, client.requester(None), job).await??;
        import.rooms = try_join_all(writes.into_iter().map(|game| archive.import(game))).await?;
    }
    Ok(import.reply.into_response())
}

/// One file on its way in, which is passed from each job to the next.
struct Import {
    services: Arc<Services>,
    client: ClientAddress,
    file: RecordFile,
    /// `None` until the games are counted.
    unchecked: Option<Range<usize>>,
    /// Games that are checked and not yet in the reply, with their indexes.
    batch: Vec<(usize, Record)>,
    /// Their writes until the batch is full, and then the codes that they were stored under.
    writes: Vec<Append>,
    rooms: Vec<RoomCode>,
    /// What the games cost as far as is known, and what has been taken from `import-rate`.
    cost: usize,
    paid: usize,
    reply: Reply,
}

impl Import {
    fn open(
        services: Arc<Services>,
        client: ClientAddress,
        bytes: Vec<u8>,
        game: Option<&str>,
    ) -> Result<Self, Error> {
        let (limiter, deposit) = (&services.limiter, 1 + bytes.len() / BYTES_A_GAME);
        limiter.imports(client, 0, deposit)?;
        let file =
            RecordFile::open(bytes, game, limiter.limits.max_import_games).map_err(bad_message)?;
        Ok(Self {
            services,
            client,
            file,
            unchecked: None,
            batch: Vec::new(),
            writes: Vec::new(),
            rooms: Vec::new(),
            cost: 0,
            paid: deposit,
            reply: Reply::default(),
        })
    }

    fn is_done(&self) -> bool {
        self.is_all_checked() && self.batch.is_empty()
    }

    fn is_all_checked(&self) -> bool {
        self.unchecked.as_ref().is_some_and(Range::is_empty)
    }

    /// One job. The games that it gives must be stored, and `rooms` set, before the next.
    fn advance(&mut self) -> Result<Vec<Append>, Error> {
        let deadline = Instant::now() + JOB_TIME;
        if !self.rooms.is_empty() {
            self.report_batch();
        }
        while self.unchecked.is_none() {
            if let Some(games) = self.file.count_step().map_err(bad_message)? {
                self.services.limiter.imports(self.client, self.paid, games)?;
                (self.cost, self.paid) = (games, games.max(self.paid));
                self.unchecked = Some(0..games);
            } else if Instant::now() >= deadline {
                return Ok(Vec::new());
            }
        }
        self.check_games(deadline);
        let is_ready = self.is_batch_full() || self.is_all_checked();
        Ok(if is_ready { mem::take(&mut self.writes) } else { Vec::new() })
    }

    fn is_batch_full(&self) -> bool {
        let moves: usize = self.batch.iter().map(|(_, record)| record.plies.len()).sum();
        self.batch.len() >= GAMES_A_BATCH || moves >= MOVES_A_BATCH
    }

    fn check_games(&mut self, deadline: Instant) {
        while let Some(index) = self.unchecked.as_mut().and_then(Range::next) {
            let CheckedGame { record, work } = self.file.check(index);
            self.cost += Limiter::import_surcharge(work);
            match record {
                Ok(record) => {
                    self.writes.push(room::imported(&record));
                    self.batch.push((index, record));
                }
                Err(why) => self.reply.skip(&SkippedGame::builder().index(index).text(why).build()),
            }
            if self.is_batch_full() || Instant::now() >= deadline {
                break;
            }
        }
        // Charged by each job, so that hanging up does not save the cost.
        self.services.limiter.settle_imports(self.client, self.paid, self.cost);
        self.paid = self.paid.max(self.cost);
    }

    fn report_batch(&mut self) {
        for ((index, record), room) in self.batch.drain(..).zip(self.rooms.drain(..)) {
            let game = ImportedGame::builder()
                .index(index)
                .room(room)
                .game(record.game.meta.name.to_owned())
                .names(record.names.to_vec())
                .moves(record.plies.into_iter().map(|(_, mv)| mv).collect());
            self.reply.add(&game.build());
            for text in record.warnings {
                self.reply.warn(&ImportWarning::builder().index(index).text(text).build());
            }
        }
    }
}
