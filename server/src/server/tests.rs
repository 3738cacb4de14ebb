//! A whole server on real sockets, with faults that only a test inside the crate can arrange.

mod faulty_store;

use std::{sync::Arc, time::Duration};

use futures::{FutureExt, SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::{
    net::{TcpListener, TcpStream},
    task::JoinHandle,
};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async, tungstenite::Message};

use self::faulty_store::{Fault, FaultyStore};
use super::{Backend, Config, Server};
use crate::store::Store;

struct Peer(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Peer {
    async fn send(&mut self, mut request: Value) {
        request["id"] = 1.into();
        self.0.send(Message::text(request.to_string())).await.unwrap();
    }

    async fn receive(&mut self) -> Value {
        loop {
            if let Message::Text(text) = self.0.next().await.unwrap().unwrap() {
                return serde_json::from_str(&text).unwrap();
            }
        }
    }

    /// Everything up to and including the `ok` or `error`.
    async fn answers(&mut self) -> Vec<Value> {
        let mut answers = vec![self.receive().await];
        while !matches!(answers.last().unwrap()["type"].as_str(), Some("ok" | "error")) {
            answers.push(self.receive().await);
        }
        answers
    }

    async fn ask(&mut self, request: Value) -> Vec<Value> {
        self.send(request).await;
        self.answers().await
    }

    async fn state_where(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.receive().await;
            if message["type"] == "state" && wanted(&message) {
                return message;
            }
        }
    }

    /// Whether a move has been sent to this connection before the answer to a ping.
    async fn has_seen_a_move(&mut self) -> bool {
        self.ask(json!({"type": "ping"})).await.iter().any(shows_a_move)
    }
}

fn shows_a_move(message: &Value) -> bool {
    message["ply"].as_u64() > Some(0)
}

/// Gives the server's address, and the task that accepts connections and wakes rooms.
async fn serve(store: &Arc<FaultyStore>) -> (String, JoinHandle<()>) {
    let (listener, backend) =
        (TcpListener::bind("127.0.0.1:0").await.unwrap(), Backend::single(store.clone()));
    let server = Server::assemble(&Config::default(), listener, None, backend).await.unwrap();
    (format!("ws://{}/ws", server.local_addr()), tokio::spawn(server.run(std::future::pending())))
}

/// A game of othello on a clock, with black to make the first move.
struct Fixture {
    store: Arc<FaultyStore>,
    black: Peer,
    white: Peer,
    spectator: Peer,
    first_move: Value,
}

impl Fixture {
    async fn new() -> Self {
        let store = Arc::new(FaultyStore::new());
        let (url, _) = serve(&store).await;
        let connect = async || {
            let mut peer = Peer(connect_async(&url).await.unwrap().0);
            peer.ask(json!({"type": "hello", "protocol": 1})).await;
            peer
        };
        let (mut black, mut white, mut spectator) =
            (connect().await, connect().await, connect().await);
        let create =
            json!({"type": "create", "game": "othello", "clock": {"initial_ms": 3_600_000}});
        let room = black.ask(create).await[0]["room"].clone();
        white.ask(json!({"type": "join", "room": room})).await;
        spectator.ask(json!({"type": "watch", "room": room})).await;
        let first_move = json!({"type": "move", "room": room, "ply": 0, "move": "f5"});
        Self { store, black, white, spectator, first_move }
    }

    async fn try_first_move(&mut self) -> Value {
        self.black.ask(self.first_move.clone()).await.pop().unwrap()
    }

    async fn anybody_else_has_seen_a_move(&mut self) -> bool {
        self.white.has_seen_a_move().await || self.spectator.has_seen_a_move().await
    }

    async fn assert_played_once(&mut self) {
        assert_eq!(self.white.state_where(shows_a_move).await["moves"], json!(["f5"]));
        assert_eq!(self.try_first_move().await["code"], "stale_move");
    }
}

#[tokio::test]
async fn nobody_sees_a_move_until_its_commit_returns() {
    let mut fixture = Fixture::new().await;
    fixture.store.inject([Fault::HoldBack]);
    fixture.black.send(fixture.first_move.clone()).await;
    fixture.store.holding.notified().await;

    assert!(!fixture.anybody_else_has_seen_a_move().await);
    while let Some(message) = fixture.black.receive().now_or_never() {
        assert!(message["type"] == "state" && !shows_a_move(&message), "{message}");
    }

    fixture.store.release.notify_one();
    assert!(fixture.black.answers().await.iter().any(shows_a_move));
    fixture.assert_played_once().await;
}

#[tokio::test]
async fn a_failed_commit_refuses_the_move_and_stops_the_clock_until_writes_work() {
    let mut fixture = Fixture::new().await;
    fixture.store.inject([Fault::Fail]);
    let refusal = fixture.try_first_move().await;
    assert_eq!((&refusal["code"], &refusal["retry_ms"]), (&json!("unavailable"), &json!(1000)));
    let stopped = fixture.white.state_where(|state| state["clock"]["running"] == false).await;
    assert!(!fixture.anybody_else_has_seen_a_move().await);

    let later = fixture.spectator.ask(json!({"type": "watch", "room": stopped["room"]})).await;
    assert_eq!(later[0]["clock"], stopped["clock"]);

    fixture.store.health.send_replace(true);
    fixture.white.state_where(|state| state["clock"]["running"] == true).await;
    assert_eq!(fixture.try_first_move().await["type"], "ok");
    fixture.assert_played_once().await;
}

#[tokio::test]
async fn a_commit_whose_acknowledgement_is_lost_counts_once() {
    let mut fixture = Fixture::new().await;
    fixture.store.inject([Fault::LoseAcknowledgement]);
    assert_eq!(fixture.try_first_move().await["type"], "ok");
    fixture.assert_played_once().await;
}

#[tokio::test]
async fn a_room_that_cannot_tell_whether_it_committed_finds_out_by_itself() {
    let mut fixture = Fixture::new().await;
    fixture.store.inject([Fault::LoseAcknowledgement, Fault::Fail]);
    assert_eq!(fixture.try_first_move().await["code"], "unavailable");
    fixture.store.health.send_replace(true);
    fixture.assert_played_once().await;
}

#[tokio::test]
async fn a_room_that_panics_is_rebuilt_with_its_followers() {
    let mut fixture = Fixture::new().await;
    fixture.store.inject([Fault::Panic]);
    assert_eq!(fixture.try_first_move().await["type"], "ok");
    fixture.assert_played_once().await;
}

#[tokio::test]
async fn a_half_open_socket_is_dropped_within_45_seconds_and_a_quiet_one_is_not() {
    let Fixture { black: _never_read_again, mut white, mut spectator, .. } = Fixture::new().await;
    tokio::time::pause();
    let went_silent = tokio::time::Instant::now();
    let is_dropped = |state: &Value| state["seats"][0]["connected"] == false;
    let (state, _) = tokio::join!(white.state_where(is_dropped), spectator.state_where(is_dropped));
    assert!(went_silent.elapsed() <= Duration::from_secs(45), "{:?}", went_silent.elapsed());
    assert_eq!((&state["seats"][1]["connected"], &state["spectators"]), (&json!(true), &json!(1)));
}

#[tokio::test]
async fn a_rematch_opens_one_room_whichever_of_its_writes_goes_wrong() {
    use Fault::{Fail, LoseAcknowledgement, None};
    // The last offer, the new room, and the old room's pointer to it.
    for faults in [[None, LoseAcknowledgement, None], [None, None, Fail]] {
        let Fixture { store, mut black, mut white, first_move, .. } = Fixture::new().await;
        let rematch = json!({"type": "offer", "kind": "rematch", "room": first_move["room"]});
        black.ask(json!({"type": "resign", "room": first_move["room"]})).await;
        black.ask(rematch.clone()).await;
        store.inject(faults);
        white.ask(rematch).await;
        store.health.send_replace(true);
        let next =
            black.state_where(|state| state["next_room"].is_string()).await["next_room"].take();
        let stored: Vec<_> =
            store.live_journals().await.unwrap().into_iter().map(|it| it.room).collect();
        assert_eq!(stored.len(), 1 + Config::default().tables.len());
        let joined = white.ask(json!({"type": "join", "room": next})).await;
        assert_eq!(joined.last().unwrap()["room"], next);
    }
}

#[tokio::test]
async fn a_series_goes_on_by_itself_after_a_stop_before_or_after_its_next_room_was_opened() {
    for faults in [&[Fault::None, Fault::Hang][..], &[Fault::None, Fault::None, Fault::Hang]] {
        let store = Arc::new(FaultyStore::new());
        let (url, server) = serve(&store).await;
        let mut aki = Peer(connect_async(&url).await.unwrap().0);
        let token = aki.ask(json!({"type": "hello", "protocol": 1})).await[0]["token"].take();
        let room =
            aki.ask(json!({"type": "create", "game": "gomoku", "series": 3})).await[0]["room"]
                .take();
        aki.ask(json!({"type": "start", "room": room})).await;
        server.abort();
        store.inject(faults.iter().copied());
        aki.send(json!({"type": "resign", "room": room})).await;
        store.holding.notified().await;

        let (url, _) = serve(&store).await;
        let mut aki = Peer(connect_async(&url).await.unwrap().0);
        aki.ask(json!({"type": "hello", "protocol": 1, "token": token})).await;
        let next = loop {
            if let Some(next) = aki.ask(json!({"type": "mine"})).await[0]["rooms"].get(0) {
                break next.clone();
            }
        };
        assert_eq!(next["series"]["scores"], json!([1.0, 0.0]));
        aki.send(json!({"type": "watch", "room": room})).await;
        aki.state_where(|state| state["next_room"] == next["room"]).await;
    }
}

#[tokio::test]
async fn a_running_room_that_finds_its_journal_damaged_leaves_the_lobby() {
    let mut fixture = Fixture::new().await;
    fixture.white.ask(json!({"type": "list", "subscribe": true})).await;
    fixture.store.inject([Fault::Damaged; 2]);
    assert_eq!(fixture.try_first_move().await["key"], "room.damaged");
    let room = fixture.first_move["room"].as_str().unwrap();
    loop {
        let message = fixture.white.receive().await;
        if message["type"] == "lobby" && !message.to_string().contains(room) {
            break;
        }
    }
    assert_eq!(fixture.white.ask(json!({"type": "mine"})).await[0]["rooms"], json!([]));
}
