//! Finding a room, sitting down, getting up, and seating bots.

use serde_json::json;

use crate::harness::{Server, assert_has};

#[test]
fn a_code_is_crockford_and_is_read_without_case_or_hyphens() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    aki.act("create", json!({"game": "gomoku", "private": true}));
    let code = aki.room.clone();
    assert_eq!(code.len(), 8);
    assert!(code.chars().all(|c| "0123456789ABCDEFGHJKMNPQRSTVWXYZ".contains(c)), "{code}");
    let typed = format!("{}-{}", &code[..4], &code[4..]).to_lowercase();
    assert_has(&server.any_guest().join(&typed), json!({"room": code, "private": true, "you": 1}));
    for unknown in ["", "Pluto", "ZZZZZZZZ", &code[..7]] {
        aki.refused("join", json!({"room": unknown}), "no_such_room");
    }
}

#[test]
fn a_taken_seat_a_full_room_and_a_finished_one_are_all_full() {
    let server = Server::start(&[]);
    let [mut aki, mut ben, mut late] = [(); 3].map(|()| server.any_guest());
    let room = aki.act("create", json!({"game": "othello", "seat": 1}))["room"].clone();
    ben.refused("join", json!({"room": room, "seat": 1}), "room_full");
    assert_has(&ben.join(&aki.room), json!({"you": 0, "owner": 1, "status": "playing"}));
    late.refused("join", json!({"room": room}), "room_full");
    assert_eq!(aki.act("join", json!({}))["you"], 1);
    aki.act("resign", json!({}));
    late.refused("join", json!({"room": room}), "room_full");
}

#[test]
fn only_the_owner_seats_bots_and_only_before_the_game() {
    let server = Server::start(&[]);
    let [mut aki, mut ben] = [(); 2].map(|()| server.any_guest());
    aki.act("create", json!({"game": "sevens"}));
    ben.join(&aki.room);
    ben.refused("start", json!({}), "not_allowed");
    aki.refused("start", json!({"level": "grandmaster"}), "bad_message");
    aki.refused("start", json!({"seat": 1}), "room_full");
    let state = aki.act("start", json!({"seat": 3, "level": "easy"}));
    assert_eq!(state["status"], "waiting");
    assert_eq!(state["seats"][2], json!(null));
    assert_eq!(state["seats"][3], json!({"name": "Bot 1", "bot": "easy"}));
    assert_eq!(aki.act("start", json!({}))["status"], "playing");
    aki.refused("start", json!({}), "not_allowed");
}

#[test]
fn leaving_frees_a_seat_before_the_game_and_keeps_it_afterwards() {
    let server = Server::start(&[]);
    let [mut aki, mut ben] = [(); 2].map(|()| server.any_guest());
    aki.act("create", json!({"game": "sevens"}));
    ben.join(&aki.room);
    aki.ask("leave", json!({}));
    assert_eq!(ben.until(|state| state["seats"][0].is_null())["owner"], 1);

    aki.act("join", json!({}));
    let rev = ben.act("start", json!({}))["rev"].clone();
    aki.ask("leave", json!({}));
    let received = aki.received.len();
    assert_eq!(ben.until(|state| state["seats"][0]["connected"] == false)["rev"], rev);
    aki.catch_up();
    assert_eq!(aki.received.len(), received + 1, "one who has left hears no more");
    assert_eq!(aki.act("join", json!({}))["you"], 0);
}

#[test]
fn a_player_who_watches_is_a_spectator_until_they_join_again() {
    let server = Server::start(&[]);
    let [mut aki] = server.game(json!({"game": "sevens"}));
    let playing = aki.state();
    let watching = aki.act("watch", json!({}));
    assert_has(
        &watching,
        json!({"you": null, "legal": [], "spectators": 1, "rev": playing["rev"]}),
    );
    assert_eq!(watching["view"].get("hand"), None);
    aki.refused("move", json!({"ply": 0, "move": "pass"}), "not_seated");
    assert_eq!(aki.act("join", json!({})), playing);
}

#[test]
fn players_see_spectators_come_and_go() {
    let server = Server::start(&[]);
    let [mut aki] = server.game(json!({"game": "othello"}));
    let rev = aki.state()["rev"].clone();
    let spectators = [(); 2].map(|()| server.spectator(&aki.room));
    aki.until(|state| state["spectators"] == 2);
    drop(spectators);
    assert_eq!(aki.until(|state| state["spectators"] == 0)["rev"], rev);
}
