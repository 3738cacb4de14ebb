//! Lost connections, lost messages and restarts.

use std::time::Duration;

use parlor_cli::{Client, Error, Event, Options};
use parlor_protocol::{ErrorCode, Message, Request, request::List};
use serde_json::json;

use crate::harness::*;

async fn reconnected(client: &Client) -> parlor_protocol::Welcome {
    event(client, |event| matches!(event, Event::Disconnected).then_some(())).await;
    event(client, |event| match event {
        Event::Reconnected(welcome) => Some(welcome),
        _ => None,
    })
    .await
}

#[tokio::test]
async fn a_move_whose_acknowledgement_is_dropped_counts_once() {
    let server = TestServer::start().await;
    let proxy = Proxy::to(server.addr).await;
    let mut options = Options::named("aki");
    options.frames = true;
    let (aki, bo) = (proxy.client(options).await, server.client("bo").await);
    let position = gomoku(&aki, &bo).await;

    proxy.drop_answers();
    let meanwhile = async {
        bo.play(&*state(&bo, |state| state.ply == 1).await, "a1").await.unwrap();
        proxy.cut();
    };
    tokio::join!(with_timeout(aki.play(&position, "8H")), meanwhile).0.unwrap();

    let resend = event(&aki, |event| match event {
        Event::Frame(frame) => match serde_json::from_str(&frame).unwrap() {
            Message::Error(refusal) => Some(refusal.code),
            _ => None,
        },
        _ => None,
    });
    assert_eq!(resend.await, ErrorCode::StaleMove);
    assert_eq!(json!(ask(&bo, watch(position.room)).await.moves), json!(["h8", "a1"]));
}

#[tokio::test]
async fn a_lost_move_is_stale_if_another_was_played_in_its_place() {
    let server = TestServer::start().await;
    let proxy = Proxy::to(server.addr).await;
    let aki = proxy.client(Options::named("aki")).await;
    let bo = server.client("bo").await;
    let position = gomoku(&aki, &bo).await;
    let mut options = Options::default();
    options.token = Some(aki.welcome().token);
    let phone = Client::connect(&server.addr.to_string().parse().unwrap(), options).await.unwrap();

    proxy.drop_requests();
    let meanwhile = async {
        proxy.dropped().await;
        phone.play(&*ask(&phone, join(position.room)).await, "a1").await.unwrap();
        proxy.cut();
    };
    let (outcome, ()) = tokio::join!(with_timeout(aki.play(&position, "h8")), meanwhile);
    assert!(matches!(outcome, Err(Error::Refused(why)) if why.code == ErrorCode::StaleMove));
}

#[tokio::test]
async fn a_half_open_socket_is_found_dead_and_the_move_is_sent_again() {
    let server = TestServer::start().await;
    let proxy = Proxy::to(server.addr).await;
    let mut options = Options::named("aki");
    options.dead_after = Duration::from_secs(2);
    let (aki, bo) = (proxy.client(options).await, server.client("bo").await);
    let position = gomoku(&aki, &bo).await;

    proxy.drop_requests();
    proxy.drop_answers();
    with_timeout(aki.play(&position, "h8")).await.unwrap();
    assert_eq!(reconnected(&aki).await.player, aki.welcome().player);
    assert_eq!(json!(state(&bo, |state| state.ply > 0).await.moves), json!(["h8"]));
}

#[tokio::test]
async fn by_default_a_silent_server_is_given_up_within_45_seconds() {
    let mock = MockServer::listen().await;
    let address = mock.addr.to_string().parse().unwrap();
    let (client, _silent) =
        tokio::join!(Client::connect(&address, Options::default()), mock.welcome());
    tokio::time::pause();
    let began = tokio::time::Instant::now();
    assert!(matches!(client.unwrap().next().await, Some(Event::Disconnected)));
    assert!((30..45).contains(&began.elapsed().as_secs()), "{:?}", began.elapsed());
}

#[tokio::test]
async fn a_quiet_server_that_answers_pings_is_kept() {
    let server = TestServer::start().await;
    let mut options = Options::default();
    options.dead_after = Duration::from_secs(1);
    let client = Client::connect(&server.addr.to_string().parse().unwrap(), options).await.unwrap();
    let event = tokio::time::timeout(Duration::from_millis(2500), client.next()).await;
    assert!(event.is_err(), "{event:?}");
}

#[tokio::test]
async fn create_is_never_sent_twice() {
    let server = TestServer::start().await;
    let proxy = Proxy::to(server.addr).await;
    let aki = proxy.client(Options::named("aki")).await;

    let onlooker = server.guest().await;
    onlooker.request(Request::List(List::builder().subscribe(true).build())).await.unwrap();

    proxy.drop_answers();
    let meanwhile = async {
        // The first thing dropped may be the server's ping, so wait for the room itself.
        event(&onlooker, |event| match event {
            Event::Lobby(lobby) => lobby.rooms.into_iter().find(|room| room.table.is_none()),
            _ => None,
        })
        .await;
        proxy.cut();
    };
    let (outcome, ()) = tokio::join!(with_timeout(aki.request(create("othello"))), meanwhile);
    assert!(matches!(outcome, Err(Error::Interrupted)));
    aki.request(Request::Ping).await.unwrap();
    reconnected(&aki).await;
    proxy.cut();
    assert_eq!(reconnected(&aki).await.rooms.len(), 1);
}

#[tokio::test]
async fn a_spectator_returns_as_one_and_hears_no_line_twice() {
    let server = TestServer::start().await;
    let proxy = Proxy::to(server.addr).await;
    let (aki, cy) = (server.client("aki").await, proxy.client(Options::named("cy")).await);
    let room = ask(&aki, join("Mars")).await.room;
    ask(&cy, watch("mars")).await;
    let next_line = || {
        event(&cy, |event| match event {
            Event::Chat(chat) => Some(chat.text),
            Event::State(state) if state.you.is_some() => panic!("took a seat"),
            _ => None,
        })
    };
    aki.request(say(room, "one")).await.unwrap();
    assert_eq!(next_line().await, "one");

    proxy.drop_answers();
    aki.request(say(room, "two")).await.unwrap();
    proxy.cut();
    assert_eq!(next_line().await, "two");
    assert_eq!(ask(&cy, say(room, "three")).await.you, None);
    assert_eq!(next_line().await, "three");
}

#[tokio::test]
async fn a_game_goes_on_across_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("parlor.db");
    let start = || TestServer::with(|config| config.data = Some(file.to_str().unwrap().into()));
    let server = start().await;
    let proxy = Proxy::to(server.addr).await;
    let (black, white) = (Home::at(proxy.addr), Home::at(proxy.addr));
    let mut aki = black.spawn("play gomoku --wait --name aki");
    let mut bo = white.spawn(&format!("join {} --name bo", aki.link().await));
    aki.write_stdin("a1\na2\na3\na4\na5\n").await;
    bo.write_stdin("b1\nb2\n").await;
    bo.until("aki plays a3.").await;

    server.shut_down().await;
    bo.until("The connection is lost.").await;
    bo.write_stdin("b3\nb4\n").await;
    let server = start().await;
    proxy.redirect_to(server.addr);

    let shown = bo.finish().await.success();
    assert_in_order(&shown, &["Connected again.", "bo plays b3.", "aki wins with five in a row"]);
    assert!(!aki.finish().await.success().contains("Refused"));
}

#[tokio::test]
async fn a_server_that_forgot_everything_costs_the_room_but_not_the_name() {
    let (first, second) = (TestServer::start().await, TestServer::start().await);
    let proxy = Proxy::to(first.addr).await;
    let home = Home::at(proxy.addr);
    let mut aki = home.spawn("play othello --name aki");
    aki.until("Your turn").await;

    proxy.redirect_to(second.addr);
    proxy.cut();
    assert_in_order(&aki.exit().await.failure(), &["Cannot return to room", "parlor play"]);
    assert!(home.run("list", "").await.success().contains("You are aki."));
}

#[tokio::test]
async fn a_client_that_is_refused_for_good_says_so_and_ends() {
    let (first, second) = (TestServer::start().await, TestServer::start().await);
    let proxy = Proxy::to(first.addr).await;
    let (aki, _other) = (proxy.client(Options::named("aki")).await, second.client("aki").await);
    proxy.redirect_to(second.addr);
    proxy.cut();
    let refusal = event(&aki, |event| match event {
        Event::Failed(Error::Refused(why)) => Some(why.code),
        _ => None,
    });
    assert_eq!(refusal.await, ErrorCode::NameTaken);
    assert!(with_timeout(aki.next()).await.is_none());
}

#[tokio::test]
async fn a_move_into_a_dead_link_is_played_on_a_new_one_long_before_a_heartbeat() {
    let server = TestServer::start().await;
    let proxy = Proxy::to(server.addr).await;
    let (aki, bo) = (proxy.client(Options::named("aki")).await, server.client("bo").await);
    let position = gomoku(&aki, &bo).await;
    proxy.drop_requests();
    proxy.drop_answers();
    tokio::time::timeout(Duration::from_secs(10), aki.play(&position, "h8"))
        .await
        .unwrap()
        .unwrap();
    assert_eq!(json!(state(&bo, |state| state.ply > 0).await.moves), json!(["h8"]));
}

#[tokio::test]
async fn a_link_that_was_slow_from_the_start_is_given_longer_for_a_move() {
    let mock = MockServer::listen().await;
    let address = mock.addr.to_string().parse().unwrap();
    let mut options = Options::default();
    options.dead_after_move = Duration::from_millis(50);
    // These waits are the link's delay.
    let round_trip = || tokio::time::sleep(Duration::from_millis(400));
    let server = async {
        let mut peer = mock.accept_hello().await;
        round_trip().await;
        peer.send(json!({
            "type": "welcome", "protocol": 1, "features": [], "player": "p1", "name": "aki",
            "token": "secret", "rooms": [],
        }))
        .await;
        let id = peer.expect("move").await["id"].take();
        round_trip().await;
        peer.send(json!({"type": "ok", "id": id})).await;
        peer
    };
    let play = async {
        let client = Client::connect(&address, options).await.unwrap();
        client.play(&serde_json::from_value(unknown_game_state()).unwrap(), "7g7f").await.unwrap();
        assert!(client.try_next().is_none());
    };
    tokio::join!(with_timeout(play), server);
}
