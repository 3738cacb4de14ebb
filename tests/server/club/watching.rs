//! Who is watching, previews, and going back through a live game.

use super::*;
use crate::harness::{assert_has, every_setup, strings};

on_one_server!(a_room_names_its_watchers_but_not_the_hidden_or_a_preview);

fn watchers(state: &Value) -> Vec<&str> {
    state["watchers"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

pub fn a_room_names_its_watchers_but_not_the_hidden_or_a_preview(one: &Server, other: &Server) {
    let [mut player] = one.game(json!({"game": "sevens"}));
    let [mut cy, mut di, mut wall] = ["cy", "di", "wall"].map(|name| other.guest(name));
    let mut own_wall = other.returning(&player.token());
    for screen in [&mut wall, &mut own_wall] {
        let state = screen.act("preview", json!({"room": player.room}));
        assert_eq!((&state["you"], state["view"].get("hand")), (&Value::Null, None));
    }
    di.watch(&player.room);
    cy.watch(&player.room);
    assert_eq!(player.until(|state| watchers(state) == ["di", "cy"])["spectators"], 2);
    di.ask("privacy", json!({"hidden": true}));
    assert_eq!(player.until(|state| watchers(state) == ["cy"])["spectators"], 2);

    cy.ask("chat", json!({"text": "hi"}));
    wall.refused("chat", json!({"text": "hi"}), "not_allowed");
    own_wall.refused("resign", json!({}), "not_allowed");
    cy.ask("unfollow", json!({}));
    player.until(|state| watchers(state).is_empty());
    player.act("resign", json!({}));
    wall.until_finished();
    assert_eq!(wall.all("chat").count(), 0);

    let [mut player] = one.game(json!({"game": "othello", "private": true}));
    wall.act("preview", json!({"room": player.room}));
    player.until(|state| watchers(state) == ["wall"]);
}

#[test]
fn views_are_what_a_spectator_saw_at_each_ply_whoever_asks() {
    let server = Server::start(&["--data", ":memory:", "--exempt", "127.0.0.1"]);
    for setup in every_setup(&server) {
        let mut people = server.seat_people(&setup.create, &Vec::from_iter(0..setup.seats));
        let mut spectator = server.spectator(&people[0].room);
        let mut seen = vec![spectator.state()];
        for _ in 0..3 {
            let state = spectator.state();
            let Some(turn) = state["turn"].as_u64() else { break };
            let mover = &mut people[turn as usize];
            let own = mover.until(|own| own["ply"] == state["ply"]);
            let rev = mover.play(strings(&own["legal"])[0])["rev"].take();
            seen.push(spectator.until(|state| state["rev"] == rev));
        }
        people[0].ask("views", json!({}));
        let answer = people[0].latest("views");
        assert_has(&answer, json!({"room": spectator.room, "moves": spectator.state()["moves"]}));
        for state in &seen {
            assert_eq!(answer["views"][state["ply"].as_u64().unwrap() as usize], state["view"]);
        }
        assert!(!answer.to_string().contains("hand"), "{answer}");
    }
}

#[test]
fn views_follow_a_takeback_and_guessing_codes_by_them_is_limited() {
    let server = Server::start(&["--wrong-code-rate", "1/1h"]);
    let [mut aki] = server.game(json!({"game": "gomoku"}));
    aki.play("h8");
    aki.act("offer", json!({"kind": "takeback"}));
    for room in [aki.room.clone(), "Mars".to_owned()] {
        aki.ask("views", json!({"room": room}));
        assert_eq!(aki.latest("views")["views"].as_array().unwrap().len(), 1);
    }
    aki.refused("views", json!({"room": "AAAAAAAA"}), "no_such_room");
    aki.refused("views", json!({"room": "AAAAAAAB"}), "rate_limited");
}
