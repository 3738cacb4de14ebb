//! Whole games, and the states that they pass through.

use serde_json::{Value, json};

use crate::harness::{Peer, Server, assert_has, every_setup, play_out, strings};

/// Plays a game to its end with a spectator, and checks every state that anybody was sent.
fn play_and_watch(server: &Server, create: &Value, seats: &[usize]) {
    let mut people = server.seat_people(create, seats);
    let mut spectator = server.spectator(&people[0].room);
    play_out(&mut people);
    let end = spectator.until_finished();
    assert_has(&end, create.clone());
    assert_has(&end, json!({"you": null, "turn": null, "legal": []}));
    let ranks = end["result"]["ranks"].as_array().unwrap();
    assert_eq!(ranks.len(), end["seats"].as_array().unwrap().len());
    for (seat, occupant) in end["seats"].as_array().unwrap().iter().enumerate() {
        assert_eq!(occupant["bot"] == "easy", !seats.contains(&seat), "{end}");
    }
    assert_led_to(&spectator, None, &end);
    for (person, &seat) in people.iter().zip(seats) {
        assert_led_to(person, Some(seat), &end);
    }
}

fn assert_led_to(peer: &Peer, seat: Option<usize>, end: &Value) {
    for state in peer.all("state") {
        let moves = strings(&state["moves"]);
        assert!(strings(&end["moves"]).starts_with(&moves), "{state} does not lead to {end}");
        assert_has(state, json!({"you": seat, "ply": moves.len()}));
        let is_to_move = seat.is_some_and(|seat| state["turn"] == seat);
        assert_eq!(state["legal"] != json!([]), is_to_move, "{state}");
        assert!(seat.is_some() || state["view"].get("hand").is_none(), "{state}");
    }
    assert_has(&peer.state(), json!({"moves": end["moves"], "result": end["result"]}));
}

#[test]
fn people_play_every_game_to_its_end() {
    let server = Server::start(&[]);
    for kind in every_setup(&server) {
        play_and_watch(&server, &kind.create, &Vec::from_iter(0..kind.seats));
    }
}

#[test]
fn one_person_plays_every_game_against_bots_from_every_seat() {
    let server = Server::start(&[]);
    for kind in every_setup(&server) {
        (0..kind.seats).for_each(|seat| play_and_watch(&server, &kind.create, &[seat]));
    }
}

#[test]
fn two_people_and_two_bots_play_sevens() {
    play_and_watch(&Server::start(&[]), &json!({"game": "sevens"}), &[3, 1]);
}

#[test]
fn bots_play_every_game_alone() {
    let server = Server::start(&[]);
    for kind in every_setup(&server).iter().filter(|kind| kind.seats > 1) {
        let mut host = server.bots_game(&kind.create);
        let end = host.until_finished();
        assert!(end["result"]["ranks"].as_array().unwrap().contains(&json!(1)), "{end}");
        assert_led_to(&host, None, &end);
    }
}

#[test]
fn a_state_has_the_documented_fields() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(json!({"game": "othello"}));
    black.play(" Ｆ５ ");
    white.play("4f");
    let state = black.until(|state| state["ply"] == 2);
    assert_has(
        &state,
        json!({
            "game": "othello", "rules": {"opening": "none"}, "private": false, "status": "playing",
            "owner": 0, "you": 0, "turn": 0, "moves": ["f5", "f4"],
            "legal": ["c3", "d3", "e3", "f3", "g3"], "spectators": 0, "clock": null, "result": null,
        }),
    );
    let empty = "........";
    let board = [empty, empty, empty, "...ooo..", "...xxx..", empty, empty, empty];
    assert_has(&state["view"], json!({"board": board, "discs": [3, 3], "flipped": ["e4"]}));
    let welcome = black.latest("welcome");
    let seat = json!({"player": welcome["player"], "name": welcome["name"], "connected": true});
    assert_eq!(state["seats"][0], seat);
    assert_eq!(server.spectator(&black.room).state()["view"], state["view"]);
}

#[test]
fn five_in_a_row_wins_and_is_marked() {
    let server = Server::start(&[]);
    let moves = ["a1", "a15", "b1", "b15", "c1", "c15", "d1", "d15"];
    let [mut black, _white] = server.game(json!({"game": "gomoku", "moves": moves}));
    assert_eq!(black.state()["rules"]["variant"], "freestyle");
    let end = black.play("e1");
    assert_eq!(end["result"], json!({"ranks": [1, 2], "reason": "five"}));
    let line = ["a1", "b1", "c1", "d1", "e1"];
    assert_has(&end["view"], json!({"black": 0, "forbidden": [], "line": line}));
    assert_eq!(end["view"]["board"][0], "oooo...........");
    assert_eq!(end["view"]["board"][14], "xxxxx..........");
}

#[test]
fn starting_moves_may_hold_a_forced_pass_or_leave_it_out() {
    let server = Server::start(&[]);
    let before_the_pass = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"];
    let whole = [&before_the_pass[..], &["pass"]].concat();
    for moves in [&before_the_pass[..], &whole] {
        let [black, _white] = server.game(json!({"game": "othello", "moves": moves}));
        assert_has(&black.state(), json!({"moves": whole, "turn": 1}));
    }
    let [_black, mut white] = server.game(json!({"game": "othello", "moves": whole[..7]}));
    assert_has(&white.play("c1"), json!({"moves": whole, "turn": 1}));
}

#[test]
fn resigning_loses_a_board_game_even_out_of_turn() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(json!({"game": "gomoku"}));
    white.act("resign", json!({}));
    assert_eq!(black.until_finished()["result"], json!({"ranks": [1, 2], "reason": "resignation"}));
    black.refused("resign", json!({}), "not_allowed");
}

#[test]
fn those_who_resign_at_sevens_rank_last_and_the_earliest_lowest() {
    let server = Server::start(&[]);
    let mut people: [Peer; 4] = server.game(json!({"game": "sevens"}));
    let state = people[2].act("resign", json!({}));
    assert_eq!(state["status"], "playing");
    assert_has(&state["seats"][2], json!({"resigned": true, "stand_in": true}));
    people[2].refused("resign", json!({}), "not_allowed");
    people[0].act("resign", json!({}));
    let end = play_out(&mut people);
    let ranks = &end["result"]["ranks"];
    assert_eq!((&ranks[0], &ranks[2]), (&json!(3), &json!(4)), "{end}");
    assert!(ranks[1] == 1 || ranks[3] == 1, "{end}");
}
