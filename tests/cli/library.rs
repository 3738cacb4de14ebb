//! The library on a connection that stays up.

use parlor_cli::{Answer, Client, Error, Event, Options};
use parlor_protocol::{ErrorCode, Request};
use serde_json::json;

use crate::harness::*;

#[tokio::test]
async fn each_request_gets_its_own_answer_after_its_state() {
    let server = TestServer::start().await;
    let client = server.client("aki").await;
    let (othello, nowhere, games, sevens) = tokio::join!(
        ask(&client, create("othello")),
        client.request(watch("Pluto")),
        client.request(Request::Games),
        ask(&client, create("sevens")),
    );
    assert_eq!((othello.game.as_str(), sevens.game.as_str()), ("othello", "sevens"));
    assert!(matches!(nowhere, Err(Error::Refused(why)) if why.code == ErrorCode::NoSuchRoom));
    assert!(matches!(games, Ok(Answer::Games(_))));

    let events: Vec<Event> = std::iter::from_fn(|| client.try_next()).collect();
    for opened in [othello, sevens] {
        assert!(events.iter().any(|event| matches!(event, Event::State(it) if *it == opened)));
    }
}

#[tokio::test]
async fn a_request_too_long_to_send_costs_no_connection() {
    let server = TestServer::start().await;
    let client = server.client("aki").await;
    let room = ask(&client, create("othello")).await.room;
    assert!(matches!(client.request(say(room, &"a".repeat(20_000))).await, Err(Error::TooLong)));
    client.request(Request::Ping).await.unwrap();
    assert!(std::iter::from_fn(|| client.try_next()).all(|event| matches!(event, Event::State(_))));
}

#[tokio::test]
async fn closing_or_dropping_a_client_ends_its_connection() {
    let server = TestServer::start().await;
    let (aki, bo, cy) =
        (server.client("aki").await, server.client("bo").await, server.client("cy").await);
    ask(&cy, watch(gomoku(&aki, &bo).await.room)).await;

    aki.clone().close().await;
    assert!(matches!(aki.request(Request::Ping).await, Err(Error::Closed)));
    while with_timeout(aki.next()).await.is_some() {}
    drop(bo);
    state(&cy, |state| state.seats.iter().flatten().all(|seat| seat.connected == Some(false)))
        .await;
}

async fn seated_at_a_mock() -> (Client, MockConnection) {
    let mock = MockServer::listen().await;
    let address = mock.addr.to_string().parse().unwrap();
    let (client, mut peer) =
        tokio::join!(Client::connect(&address, Options::default()), mock.welcome());
    let (client, room) = (client.unwrap(), unknown_game_state());
    tokio::join!(ask(&client, join("K7Q2M9XD")), peer.answer("join", &room));
    (client, peer)
}

#[tokio::test]
async fn a_move_that_the_server_cannot_take_yet_is_offered_again() {
    let (client, mut peer) = seated_at_a_mock().await;
    let position = state(&client, |_| true).await;
    let server = async {
        let first = peer.expect("move").await;
        let refused = tokio::time::Instant::now();
        peer.send(json!({
            "type": "error", "id": first["id"], "code": "unavailable", "message": "Disk full.",
            "retry_ms": 100,
        }))
        .await;
        let second = peer.answer("move", &unknown_game_state()).await;
        assert!(refused.elapsed().as_millis() >= 100);
        assert_eq!(json!([second["move"], second["ply"], second["rev"]]), json!(["7g7f", 0, 3]));
    };
    tokio::join!(with_timeout(client.play(&position, "7g7f")), server).0.unwrap();
    assert!(matches!(client.try_next(), Some(Event::Delayed(why)) if why.retry_ms == Some(100)));
}

#[tokio::test]
async fn the_socket_is_read_while_nobody_takes_events() {
    let (client, mut peer) = seated_at_a_mock().await;
    let server = async {
        let ping = peer.expect("ping").await;
        let mut room = unknown_game_state();
        for rev in 4..=3000 {
            room["rev"] = rev.into();
            peer.send(&room).await;
        }
        peer.send(json!({"type": "ok", "id": ping["id"]})).await;
    };
    tokio::join!(with_timeout(client.request(Request::Ping)), server).0.unwrap();

    let events: Vec<Event> = std::iter::from_fn(|| client.try_next()).collect();
    assert!(events.len() < 1000);
    assert!(matches!(events.last(), Some(Event::State(state)) if state.rev == 3000));
}
