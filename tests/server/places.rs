//! Sevens goes on without those who have resigned or have their places. A public function takes one
//! server twice, or two of a cluster.

use serde_json::{Value, json};

use crate::harness::{PASSWORD, Peer, Server, assert_has, play_out};

/// A rated game of Japanese sevens, with the players in the order that they move.
fn four_accounts(servers: [&Server; 2]) -> [Peer; 4] {
    let mut people = [0, 1, 2, 3].map(|it| servers[it % 2].account(&format!("player {it}")));
    let clock = json!({"initial_ms": 600_000, "increment_ms": 0});
    let rules = json!({"variant": "japanese"});
    people[0]
        .act("create", json!({"game": "sevens", "rules": rules, "rated": true, "clock": clock}));
    let room = people[0].room.clone();
    people[1..].iter_mut().for_each(|person| drop(person.join(&room)));
    let first = people[3].state()["turn"].as_u64().unwrap();
    people.rotate_left(first as usize);
    people
}

fn use_up_passes(people: &mut [Peer]) {
    for left in [2, 1, 0] {
        for person in &mut *people {
            assert_eq!(person.play("pass")["view"]["passes_left"], left);
        }
    }
}

fn seat_of(peer: &Peer) -> usize {
    peer.state()["you"].as_u64().unwrap() as usize
}

fn is_playing(server: &Server, peer: &Peer) -> bool {
    let mut again = server.returning(&peer.token());
    again.ask("mine", json!({}));
    let is_listed = again.latest("mine")["rooms"] != json!([]);
    assert_eq!(again.latest("welcome")["rooms"] != json!([]), is_listed);
    is_listed
}

pub fn a_placed_or_resigned_player_is_free_while_the_others_play(one: &Server, other: &Server) {
    let mut people = four_accounts([one, other]);
    let seats = people.each_ref().map(seat_of);
    use_up_passes(&mut people);
    let [first_out, second_out, quitter, stayer] = &mut people;
    first_out.refused("delete_account", json!({"password": PASSWORD}), "not_allowed");
    assert_eq!(first_out.play("pass")["seats"][seats[0]]["placed"], true);
    let placed = second_out.play("pass");
    assert_has(
        &second_out.act("resign", json!({})),
        json!({"rev": placed["rev"], "seats": placed["seats"]}),
    );
    assert_eq!(stayer.act("resign", json!({}))["seats"][seats[3]]["resigned"], true);
    for server in [one, other] {
        let playing = [&*first_out, second_out, quitter, stayer].map(|it| is_playing(server, it));
        assert_eq!(playing, [false, false, true, false]);
    }
    stayer.ask("delete_account", json!({"password": PASSWORD}));
    first_out.until(|state| state["seats"][seats[3]]["name"] == "?");

    quitter.act("resign", json!({}));
    let end = second_out.until_finished();
    assert_eq!(seats.map(|seat| end["result"]["ranks"][seat].clone()), [2, 1, 3, 4]);
    let marks = |seat: usize| ["resigned", "placed"].map(|it| end["seats"][seat][it] == true);
    assert_eq!(seats.map(marks), [[false; 2], [false; 2], [true, false], [true, false]]);
    second_out.ask("profile", json!({}));
    assert!(second_out.latest("profile")["ratings"]["sevens"]["rating"].as_i64() > Some(1500));
    second_out.ask("history", json!({}));
    assert_has(
        &second_out.latest("history")["games"][0],
        json!({"rated": true, "result": end["result"]}),
    );
}

#[test]
fn those_who_play_no_more_are_free() {
    let server = Server::start(&[]);
    a_placed_or_resigned_player_is_free_while_the_others_play(&server, &server);
}

#[test]
fn a_place_survives_a_kill_and_everybody_staying_away() {
    let server = Server::start(&[]);
    let mut people = four_accounts([&server; 2]);
    use_up_passes(&mut people);
    people[0].play("pass");
    let server = Server::start_in(server.kill(), &[]);
    assert_eq!(people.each_ref().map(|it| is_playing(&server, it)), [false, true, true, true]);

    let flags = ["--away-after", "200ms", "--abandon-after", "100ms"];
    let server = Server::start_in(server.kill(), &flags);
    let (mut spectator, seat) = (server.spectator(&people[0].room), seat_of(&people[0]));
    assert_eq!(spectator.until_finished()["result"]["ranks"][seat], 4);
    assert!(spectator.all("state").all(|state| state["seats"][seat].get("away").is_none()));
}

#[test]
fn a_game_that_one_has_resigned_counts_against_no_limit_and_can_still_be_followed() {
    let limits = ["--max-rooms-per-player", "1", "--max-rooms-per-address", "1"];
    let server = Server::start(&[&limits[..], &["--bot-delay", "1h"]].concat());
    let [mut aki] = server.game(json!({"game": "sevens"}));
    let (resigned, seat) = (aki.room.clone(), seat_of(&aki));
    aki.refused("create", json!({"game": "gomoku"}), "not_allowed");
    aki.act("resign", json!({}));
    aki.act("create", json!({"game": "gomoku"}));
    let mut again = server.returning(&aki.token());
    assert_has(&again.join(&resigned), json!({"status": "playing", "you": seat}));
    assert_eq!(again.watch(&resigned)["you"], Value::Null);
}

#[test]
fn a_placed_player_gets_a_rematch() {
    let server = Server::start(&[]);
    let mut people = four_accounts([&server; 2]);
    use_up_passes(&mut people);
    people[0].play("pass");
    play_out(&mut people);
    people.iter_mut().for_each(|it| drop(it.act("offer", json!({"kind": "rematch"}))));
    let next = people[0].until(|state| state["next_room"].is_string())["next_room"].take();
    assert!(people[0].join(next.as_str().unwrap())["you"].is_u64());
}

#[test]
fn only_a_player_of_the_japanese_game_is_told_of_passes_left() {
    let server = Server::start(&[]);
    for variant in ["simple", "western", "japanese"] {
        let [aki] = server.game(json!({"game": "sevens", "rules": {"variant": variant}}));
        let expected = (variant == "japanese").then_some(json!(3));
        assert_eq!(aki.state()["view"].get("passes_left"), expected.as_ref());
        assert_eq!(server.spectator(&aki.room).state()["view"].get("passes_left"), None);
    }
}
