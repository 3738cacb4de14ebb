//! The JSON of an [`Import`](parlor_protocol::Import), encoded a game at a time.

use std::{convert::Infallible, mem};

use axum::{
    body::{Body, Bytes},
    http::header,
    response::{IntoResponse, Response},
};
use futures::stream;
use parlor_protocol::{ImportWarning, ImportedGame, SkippedGame};
use serde::Serialize;

/// The reply is kept in pieces, since one buffer would be copied each time that it doubled.
const PIECE_BYTES: usize = 32 * 1024;

#[derive(Default)]
pub(super) struct Reply {
    games: Items,
    skipped: Items,
    warnings: Items,
}

/// The inside of a JSON array.
#[derive(Default)]
struct Items {
    full: Vec<Bytes>,
    last: Vec<u8>,
}

impl Reply {
    pub fn add(&mut self, game: &ImportedGame) {
        self.games.push(game);
    }

    pub fn skip(&mut self, game: &SkippedGame) {
        self.skipped.push(game);
    }

    pub fn warn(&mut self, warning: &ImportWarning) {
        self.warnings.push(warning);
    }
}

impl Items {
    fn push(&mut self, item: &impl Serialize) {
        if !self.last.is_empty() {
            self.last.push(b',');
        }
        if self.last.len() >= PIECE_BYTES {
            self.full.push(Bytes::copy_from_slice(&mem::take(&mut self.last)));
        }
        // Serializing fails only for a map whose keys are not strings, and there is none.
        let _ = serde_json::to_writer(&mut self.last, item);
    }

    fn pieces(self) -> impl Iterator<Item = Bytes> {
        self.full.into_iter().chain([self.last.into()])
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let mut pieces = vec![Bytes::from(r#"{"games":["#)];
        pieces.extend(self.games.pieces().chain([r#"],"skipped":["#.into()]));
        pieces.extend(self.skipped.pieces().chain([r#"],"warnings":["#.into()]));
        pieces.extend(self.warnings.pieces().chain(["]}".into()]));
        let length = [(header::CONTENT_LENGTH, pieces.iter().map(Bytes::len).sum::<usize>())];
        let body = Body::from_stream(stream::iter(pieces.into_iter().map(Ok::<_, Infallible>)));
        ([(header::CONTENT_TYPE, "application/json")], length, body).into_response()
    }
}
