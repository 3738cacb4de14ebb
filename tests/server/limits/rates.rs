//! What may be done only so often. The periods are long, so that nothing comes back in mid-test.

use serde_json::{Value, json};

use super::{behind_proxy, connect_from, guest_from};
use crate::harness::{Peer, Server, eventually, play_out};

#[track_caller]
fn assert_limited(peer: &mut Peer, kind: &str, fields: Value, key: &str) {
    let error = peer.refused(kind, fields, "rate_limited");
    assert!(error["key"] == key && error["retry_ms"].as_u64() > Some(0), "{error}");
}

#[test]
fn messages_are_limited_by_connection_and_moves_that_are_played_are_free() {
    let server = Server::start(&["--message-rate", "10/10h"]);
    let mut players: [_; 2] = server.game(json!({"game": "othello"}));
    assert!(play_out(&mut players)["ply"].as_u64() > Some(20));
    // Its hello and create count too.
    (0..8).for_each(|_| players[0].catch_up());
    assert_limited(&mut players[0], "ping", json!({}), "limit.messages");
    players[1].catch_up();
}

#[test]
fn a_flood_is_refused_message_by_message_and_then_forgiven() {
    let server = Server::start(&[]);
    let mut flooder = server.any_guest();
    for _ in 0..10 {
        (0..99).for_each(|_| flooder.send(r#"{"type": "ping", "id": 0}"#));
        (0..99).for_each(|_| drop(flooder.receive()));
    }
    assert!(flooder.all("ok").count() >= 199);
    assert_eq!(flooder.latest("error")["code"], "rate_limited");
    eventually(|| (flooder.try_ask("ping", json!({}))?["type"] == "ok").then_some(()));
}

#[test]
fn chat_is_limited_by_player_across_connections() {
    let server = Server::start(&["--chat-rate", "2/h", "--max-chat-length", "3"]);
    let [mut aki, mut ben] = [server.spectator("Mars"), server.spectator("Mars")];
    aki.refused("chat", json!({"text": "four"}), "bad_message");
    aki.ask("chat", json!({"text": "one"}));
    aki.ask("chat", json!({"text": "two"}));
    let mut again = server.returning(&aki.token());
    again.watch("Mars");
    assert_limited(&mut again, "chat", json!({"text": "3"}), "limit.chat");
    ben.ask("chat", json!({"text": "hi"}));
    assert_eq!(ben.all("chat").count(), 3);
}

#[test]
fn an_address_has_forty_players_allowances() {
    let server = behind_proxy(&["--chat-rate", "1/d", "--data", ":memory:"]);
    let say = |address| {
        let mut peer = guest_from(&server, address);
        peer.watch("Mars");
        peer.try_ask("chat", json!({"text": "hi"})).unwrap()["type"].clone()
    };
    (0..40).for_each(|_| assert_eq!(say("192.0.2.1"), "ok"));
    assert_eq!([say("192.0.2.1"), say("192.0.2.2")], ["error", "ok"]);
}

#[test]
fn new_identities_are_limited_and_known_ones_are_not() {
    let server = behind_proxy(&["--identity-rate", "2/h"]);
    let connect = || connect_from(&server, "192.0.2.1").unwrap();
    let aki = connect().hello(json!({"name": "aki"}));
    connect().refused("hello", json!({"protocol": 1, "name": "aki"}), "name_taken");
    connect().hello(json!({}));
    assert_limited(&mut connect(), "hello", json!({"protocol": 1}), "limit.identities");
    connect().hello(json!({"token": aki.token()}));
    guest_from(&server, "192.0.2.2");
}

#[test]
fn new_rooms_and_rematches_are_limited() {
    let server = Server::start(&["--room-rate", "2/h"]);
    let [mut aki] = server.game(json!({"game": "othello"}));
    aki.act("resign", json!({}));
    aki.act("offer", json!({"kind": "rematch"}));
    assert_limited(&mut aki, "offer", json!({"kind": "rematch"}), "limit.new_rooms");
    assert_limited(
        &mut server.any_guest(),
        "create",
        json!({"game": "othello"}),
        "limit.new_rooms",
    );
}

#[test]
fn a_guesser_learns_nothing_more_and_keeps_the_rooms_that_it_knows() {
    let server = Server::start(&["--wrong-code-rate", "2/h"]);
    let private = json!({"game": "othello", "private": true});
    let ([public], [secret]) =
        (server.game(json!({"game": "othello"})), server.game(private.clone()));
    let [mut guesser] = server.game(private);
    let own = guesser.room.clone();
    for wrong in ["00000000", "00000001"] {
        guesser.watch(&secret.room);
        guesser.ask("leave", json!({}));
        guesser.refused("resign", json!({"room": wrong}), "no_such_room");
    }
    let mut guesser = server.returning(&guesser.token());
    for code in ["00000002", &secret.room] {
        assert_limited(&mut guesser, "watch", json!({"room": code}), "limit.codes");
    }
    for known in ["Mars", &public.room, &own] {
        guesser.watch(known);
    }
    server.spectator(&secret.room);
}

#[test]
fn the_api_limits_requests_and_wrong_codes() {
    for (flags, allowed) in [(["--api-rate", "3/h"], 3), (["--wrong-code-rate", "1/d"], 40)] {
        let server = Server::start(&flags);
        (0..allowed).for_each(|_| assert_eq!(server.get("/api/games/00000000").0, 404));
        assert_eq!(server.get("/api/games/00000000").0, 429);
        assert_eq!(server.get("/healthz").0, 200);
    }
}

#[test]
fn wrong_passwords_lock_out_an_address_but_not_its_returning_players() {
    let server =
        behind_proxy(&["--server-password", "sesame", "--wrong-server-password-rate", "2/h"]);
    let connect = || connect_from(&server, "192.0.2.1").unwrap();
    let hello = |password| json!({"protocol": 1, "server_password": password});
    connect().refused("hello", hello("barley"), "bad_password");
    let aki = connect().hello(hello("sesame"));
    connect().refused("hello", hello("wheat"), "bad_password");
    assert_limited(&mut connect(), "hello", hello("sesame"), "limit.passwords");
    connect_from(&server, "192.0.2.2").unwrap().hello(hello("sesame"));

    let returning =
        |password| json!({"protocol": 1, "token": aki.token(), "server_password": password});
    connect().hello(returning("sesame"));
    (0..2).for_each(|_| drop(connect().refused("hello", returning("oats"), "bad_password")));
    assert_limited(&mut connect(), "hello", returning("sesame"), "limit.passwords");
}
