//! How many rooms may be held, and followed.

use serde_json::{Value, json};

use super::{behind_proxy, guest_from};
use crate::harness::Server;

fn othello() -> Value {
    json!({"game": "othello"})
}

#[test]
fn a_player_holds_so_many_rooms_seated_or_not_even_after_a_restart() {
    let flags = ["--max-rooms-per-player", "2"];
    let server = Server::start(&flags);
    let [mut aki] = server.game(othello());
    let playing = aki.room.clone();
    aki.act("create", json!({"game": "othello", "seat": null}));
    let owned = aki.room.clone();

    let server = Server::start_in(server.kill(), &flags);
    let mut aki = server.returning(&aki.token());
    assert_eq!(aki.refused("create", othello(), "not_allowed")["key"], "limit.rooms");
    aki.refused("join", json!({"room": "Mars"}), "not_allowed");
    aki.watch("Mars");
    aki.join(&owned);
    aki.join(&playing);
    aki.act("resign", json!({}));
    aki.join("Mars");
    aki.ask("leave", json!({"room": owned}));
    aki.act("create", othello());
}

#[test]
fn an_address_holds_so_many_rooms_and_a_rematch_is_one() {
    let server = behind_proxy(&["--max-rooms-per-address", "1"]);
    let [mut aki, mut ben] = ["192.0.2.1"; 2].map(|address| guest_from(&server, address));
    aki.act("create", othello());
    assert_eq!(ben.refused("create", othello(), "not_allowed")["key"], "limit.address_rooms");
    guest_from(&server, "192.0.2.2").act("create", othello());

    aki.act("start", json!({"level": "easy"}));
    aki.act("resign", json!({}));
    aki.act("offer", json!({"kind": "rematch"}));
    let rematch = aki.until(|state| state["next_room"].is_string())["next_room"].clone();
    aki.act("join", json!({"room": rematch}));
    ben.refused("create", othello(), "not_allowed");
    aki.act("resign", json!({}));
    ben.act("create", othello());
}

#[test]
fn a_full_server_opens_no_room_but_its_tables_go_on() {
    let server = Server::start(&["--max-rooms", "1", "--exempt", "127.0.0.1"]);
    let ([mut aki], mut ben) = (server.game(othello()), server.any_guest());
    assert!(ben.refused("create", othello(), "unavailable")["retry_ms"].is_u64());
    ben.join("Mars");
    aki.act("resign", json!({}));
    ben.act("create", othello());
}

#[test]
fn only_so_many_old_games_are_brought_back_into_memory() {
    let server = Server::start(&[]);
    let [first, second] = [(); 2].map(|()| {
        let [mut aki] = server.game(othello());
        aki.act("resign", json!({}))["room"].clone()
    });
    let server = Server::start_in(server.kill(), &["--max-rooms", "1"]);
    let mut spectator = server.any_guest();
    spectator.act("watch", json!({"room": first}));
    spectator.refused("watch", json!({"room": second}), "unavailable");
}

#[test]
fn a_connection_follows_so_many_rooms_and_lets_finished_ones_go() {
    let server = Server::start(&["--max-rooms-followed", "2"]);
    let [mut aki] = server.game(othello());
    let playing = aki.room.clone();
    aki.watch("Mars");
    aki.watch("Mars");
    for (kind, fields) in [("watch", json!({"room": "Venus"})), ("create", othello())] {
        assert_eq!(aki.refused(kind, fields, "not_allowed")["key"], "limit.followed");
    }
    aki.ask("resign", json!({"room": playing}));
    aki.watch("Venus");
    aki.ask("leave", json!({"room": "Mars"}));
    aki.watch("Saturn");
}

#[test]
fn rooms_that_are_asked_for_at_once_meet_the_players_limit() {
    let server = Server::start(&["--max-rooms-per-player", "2"]);
    let token = server.any_guest().token();
    let mut peers: Vec<_> = (0..12).map(|_| server.returning(&token)).collect();
    let create = json!({"type": "create", "game": "othello", "id": 0}).to_string();
    peers.iter_mut().for_each(|peer| peer.send(create.clone()));
    let replies = peers.iter_mut().map(|peer| peer.receive_until(|message| message["id"] == 0));
    assert!((1..=2).contains(&replies.filter(|reply| reply["type"] == "ok").count()));
}
