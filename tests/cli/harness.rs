//! The test harness: a real server, the binary, a proxy that injects faults, and a mock server.

mod director;
mod mock;
mod process;
mod proxy;
#[cfg(unix)]
mod pty;
mod server;

use std::{sync::Arc, time::Duration};

use parlor_cli::{Answer, Client, Event};
use parlor_protocol::{
    Envelope, Request, RoomCode, State,
    request::{Create, InRoom, Join, Say},
};

#[cfg(unix)]
pub use self::pty::{Pty, Terminal, WIDE_SYMBOL};
pub use self::{
    director::Director,
    mock::{MockConnection, MockServer, unknown_game_state},
    process::{Exit, Home, Process},
    proxy::Proxy,
    server::{RestartingServer, TestServer},
};

/// Turns a hang into a failure.
const TIMEOUT: Duration = Duration::from_secs(30);

pub async fn with_timeout<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(TIMEOUT, future).await.expect("waited too long")
}

pub async fn event<T>(client: &Client, mut pick: impl FnMut(Event) -> Option<T>) -> T {
    with_timeout(async {
        loop {
            if let Some(picked) = pick(client.next().await.expect("the client ended")) {
                return picked;
            }
        }
    })
    .await
}

pub async fn state(client: &Client, wanted: impl Fn(&State) -> bool) -> Arc<State> {
    event(client, |event| match event {
        Event::State(state) if wanted(&state) => Some(state),
        _ => None,
    })
    .await
}

pub async fn ask(client: &Client, request: Request) -> Arc<State> {
    match with_timeout(client.request(request)).await.unwrap() {
        Answer::State(state) => state,
        other => panic!("expected a state, got {other:?}"),
    }
}

/// A request from its JSON.
pub fn request(fields: serde_json::Value) -> Request {
    Envelope::decode(&fields.to_string()).unwrap().request
}

pub fn create(game: &str) -> Request {
    Request::Create(Create::builder().game(game).build())
}

pub fn join(room: impl ToString) -> Request {
    Request::Join(Join::builder().room(room.to_string()).build())
}

pub fn watch(room: impl ToString) -> Request {
    Request::Watch(InRoom::builder().room(room.to_string()).build())
}

pub fn say(room: RoomCode, text: &str) -> Request {
    Request::Chat(Say::builder().room(room.as_str()).text(text).build())
}

/// Starts a game of gomoku, and returns it as black sees it.
pub async fn gomoku(black: &Client, white: &Client) -> Arc<State> {
    let room = ask(black, create("gomoku")).await.room;
    ask(white, join(room)).await;
    state(black, |state| state.turn == Some(0)).await
}

#[track_caller]
pub fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| match rest.split_once(part) {
        Some((_, rest)) => rest,
        None => panic!("{part:?} is missing or out of order in:\n{text}"),
    });
}
