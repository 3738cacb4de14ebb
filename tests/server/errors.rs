//! How requests are answered, and how bad ones are refused without changing anything.

use serde_json::{Value, json};

use crate::harness::{Server, assert_has, strings};

const MAX_MESSAGE: usize = 16 * 1024;

#[test]
fn each_ok_follows_its_answer_and_only_a_request_with_an_id_gets_one() {
    let server = Server::start(&[]);
    let mut peer = server.connect();
    for request in [
        json!({"type": "hello", "protocol": 1, "id": 7, "from_a_later_client": true}),
        json!({"type": "list"}),
        json!({"type": "watch", "room": "Mars", "id": -1}),
        json!({"type": "chat", "room": "Mars", "text": "hi", "id": 7}),
        json!({"type": "watch", "room": "Pluto"}),
        json!({"type": "leave", "room": "Mars", "id": 0}),
    ] {
        peer.send(request.to_string());
    }
    peer.receive_until(|message| message["id"] == 0);
    let received = peer.received.iter().map(|message| json!([message["type"], message["id"]]));
    let expected = json!([
        ["welcome", 7],
        ["ok", 7],
        ["lobby", null],
        ["state", null],
        ["ok", -1],
        ["chat", null],
        ["ok", 7],
        ["error", null],
        ["ok", 0],
    ]);
    assert_eq!(Value::from_iter(received), expected);
}

#[test]
fn hello_comes_first_and_once() {
    let server = Server::start(&[]);
    let mut peer = server.connect();
    peer.refused("list", json!({}), "hello_first");
    peer.refused("hello", json!({}), "bad_message");
    peer.refused("hello", json!({"protocol": 2, "name": ""}), "unsupported_protocol");
    peer.refused("hello", json!({"protocol": 1, "name": "aki", "token": "x"}), "bad_token");
    peer.refused("join", json!({"room": "Mars"}), "hello_first");
    peer.hello(json!({"name": "aki"})).refused("hello", json!({"protocol": 1}), "not_allowed");
}

#[test]
fn a_frame_that_is_no_request_is_a_bad_message() {
    let server = Server::start(&[]);
    let [mut black, _white] = server.game(json!({"game": "othello"}));
    let rev = black.state()["rev"].clone();
    let nested = "[".repeat(10_000);
    for frame in ["", "{", "null", "[]", "{}", r#"{"type": "ping", "id": 1.5}"#, &nested] {
        black.send(frame);
        let error = black.receive_until(|message| message["type"] != "state");
        assert_eq!((&error["code"], error.get("id")), (&json!("bad_message"), None), "{frame}");
    }
    let play = json!({"type": "move", "room": black.room, "ply": 0, "move": "f5"});
    black.send(play.to_string().into_bytes());
    assert_eq!(black.receive_until(|message| message["type"] != "state")["code"], "bad_message");

    for (kind, fields, culprit) in [
        ("dance", json!({}), "dance"),
        ("move", json!({"move": "f5"}), "ply"),
        ("move", json!({"ply": "0", "move": "f5"}), "ply"),
        ("move", json!({"ply": -1, "move": "f5"}), "ply"),
        ("move", json!({"ply": 0, "move": 37}), "move"),
        ("resign", json!({"room": null}), "room"),
        ("list", json!({"subscribe": "yes"}), "subscribe"),
        ("create", json!({"game": "othello", "rules": []}), "rules"),
        ("create", json!({"game": "othello", "seat": 2}), "seat"),
        (
            "create",
            json!({"game": "othello", "clock": {"initial_ms": 0, "increment_ms": 0}}),
            "clock",
        ),
        ("join", json!({"seat": 2}), "seat"),
        ("offer", json!({"kind": "bribe"}), "offer"),
    ] {
        let error = black.refused(kind, fields, "bad_message");
        assert!(error["message"].as_str().unwrap().contains(culprit), "{error}");
    }
    assert_eq!(black.act("join", json!({}))["rev"], rev);
}

#[test]
fn a_message_over_the_limit_ends_its_connection_and_changes_nothing() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(json!({"game": "othello"}));
    let padded = |request: Value, length| format!("{:length$}", request.to_string());
    black.send(padded(json!({"type": "ping", "id": 99}), MAX_MESSAGE));
    assert_eq!(black.receive_until(|message| message["id"] == 99)["type"], "ok");
    black.send(padded(json!({"type": "resign", "room": black.room}), MAX_MESSAGE + 1));
    black.receive_to_end();
    assert_eq!(black.latest("error")["code"], "bad_message");
    assert_eq!(black.close_code, Some(1009));
    assert_eq!(white.act("join", json!({}))["status"], "playing");
}

#[test]
fn a_move_is_checked_for_seat_then_ply_then_turn_then_rules() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(json!({"game": "othello"}));
    let mut spectator = server.spectator(&black.room);
    let before = spectator.state();
    spectator.refused("move", json!({"room": "ZZZZZZZZ", "ply": 9, "move": "?"}), "no_such_room");
    spectator.refused("move", json!({"ply": 9, "move": "?"}), "not_seated");
    spectator.refused("move", json!({"ply": 0, "move": "f5"}), "not_seated");
    spectator.refused("resign", json!({}), "not_allowed");
    white.refused("move", json!({"ply": 9, "move": "?"}), "stale_move");
    white.refused("move", json!({"ply": 0, "move": "?"}), "not_your_turn");
    for illegal in ["?", "", "a1", "d4", "i9", "pass", "8S"] {
        black.refused("move", json!({"ply": 0, "move": illegal}), "illegal_move");
    }
    assert_eq!(spectator.act("watch", json!({})), before);

    black.play("f5");
    black.refused("move", json!({"ply": 0, "move": "f5"}), "stale_move");
    assert_eq!(white.act("join", json!({}))["moves"], json!(["f5"]));
}

#[test]
fn before_and_after_the_game_it_is_nobodys_turn() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    let waiting = aki.act("create", json!({"game": "othello"}));
    assert_has(&waiting, json!({"status": "waiting", "turn": null, "legal": []}));
    aki.refused("move", json!({"ply": 0, "move": "f5"}), "not_your_turn");
    aki.refused("resign", json!({}), "not_allowed");
    aki.act("start", json!({}));
    aki.act("resign", json!({}));
    aki.refused("move", json!({"ply": 0, "move": "f5"}), "not_your_turn");
}

#[test]
fn a_refused_card_does_not_tell_who_holds_it() {
    let server = Server::start(&[]);
    let [mut first, second, third, _fourth] = server.game(json!({"game": "sevens"}));
    let [one, other] = [second, third].map(|holder| {
        let view = &holder.state()["view"];
        let is_closed = |card: &&str| !strings(&view["open"]).contains(card);
        let card = strings(&view["hand"]).into_iter().find(is_closed).unwrap();
        let error = first.refused("move", json!({"ply": 0, "move": card}), "illegal_move");
        (error["key"].clone(), error["args"].as_object().unwrap().len())
    });
    assert_eq!(one, other);
}

#[test]
fn bad_rules_open_no_room() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    let before = aki.lobby();
    let won = ["a1", "a2", "b1", "b2", "c1", "c2", "d1", "d2", "e1"];
    for create in [
        json!({"game": "chess"}),
        json!({"game": "othello", "rules": {"size": 10}}),
        json!({"game": "gomoku", "rules": {"variant": "caro"}}),
        json!({"game": "gomoku", "rules": {"variant": 1}}),
        json!({"game": "gomoku", "moves": ["h8", "h8"]}),
        json!({"game": "gomoku", "moves": won}),
        json!({"game": "othello", "moves": ["pass"]}),
        json!({"game": "sevens", "moves": ["pass"]}),
    ] {
        aki.refused("create", create, "bad_rules");
    }
    assert_eq!(aki.lobby(), before);
}
