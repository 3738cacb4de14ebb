//! Opening rules, random openings and set positions, in every kind of room.

use super::{
    quick::matched_room,
    series::{go_on, next_room},
    tournaments::Event,
    *,
};
use crate::harness::{assert_has, play_out, strings};

on_one_server!(a_random_opening_is_kept_for_each_second_game_and_for_a_rematch);

/// White is to move, and has no move.
const WHITE_MUST_PASS: &str = "XOO-------------XOO-------------XO--------------X-OO------------ O";

fn renju(rule: &str) -> Value {
    json!({"game": "gomoku", "rules": {"variant": "renju", "opening": rule}, "clock": {"initial_ms": 600_000, "increment_ms": 1000}})
}

fn random(more: Value) -> Value {
    let mut create = json!({"game": "othello", "rules": {"opening": "random"}});
    create.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    create
}

/// The state that the mover gets.
fn play(players: &mut [Peer; 2], mv: &str) -> Value {
    players.iter_mut().for_each(Peer::catch_up);
    let turn = players[0].state()["turn"].as_u64().unwrap();
    players[turn as usize].play(mv)
}

#[test]
fn every_step_of_renjus_openings_can_be_taken_back_replayed_and_outlives_a_kill() {
    for (rule, moves) in [
        ("soosyrv8", "h8 h9 j10 black g7 n:2 white offer:i9 offer:a1 keep:a1 i9 pass j9 pass"),
        ("taraguchi10", "h8 black i9 black i7 white k11 white l4 black a1 pass"),
    ] {
        let mut server = Server::start(&[]);
        let mut players: [Peer; 2] = server.game(renju(rule));
        let (room, tokens) = (players[0].room.clone(), players.each_ref().map(Peer::token));
        let mut views = vec![players[0].state()["view"].clone()];
        for mv in moves.split(' ') {
            let after = play(&mut players, mv);
            let mover = after["you"].as_u64().unwrap() as usize;
            for seat in [mover, 1 - mover] {
                players[seat].act("offer", json!({"kind": "takeback"}));
            }
            assert_eq!(players[1 - mover].state()["view"], views[views.len() - 1], "{mv}");
            assert_eq!(play(&mut players, mv)["view"], after["view"]);

            server = Server::start_in(server.kill(), &[]);
            players = tokens.each_ref().map(|token| server.returning(token));
            let [_, again] = players.each_mut().map(|player| player.join(&room));
            assert_has(&again, json!({"view": after["view"], "turn": after["turn"]}));
            assert_eq!(again["clock"]["running"], true);
            views.push(after["view"].clone());
        }
        let end = play(&mut players, "pass");
        assert_eq!(end["result"], json!({"ranks": [1, 1], "reason": "passes"}));
        players[0].ask("replay", json!({}));
        let replay = players[0].latest("replay");
        assert_eq!(replay["views"].as_array().unwrap()[..views.len()], views);
        assert_eq!(replay["formats"], json!(["json", "sgf", "svg"]));
        assert_eq!(server.get(&format!("/api/games/{room}?format=psq")).0, 400);
        for format in ["json", "sgf"] {
            let back = server.round_trip(&end["room"], format);
            for field in ["rules", "moves", "movers", "view", "result"] {
                assert_eq!(back[field], end[field], "{format}");
            }
        }
    }
}

#[test]
fn an_old_client_is_told_of_no_new_requirement_and_a_new_one_of_each() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    aki.ask("games", json!({}));
    let games = aki.latest("games")["games"].take();
    let needs = json!({"soosyrv8": {"variant": "renju"}, "taraguchi10": {"variant": "renju"}});
    let opening = &games[2]["rules"][1];
    assert_eq!((opening.get("requires"), &opening["choice_requires"]), (None, &needs));
    assert_eq!([&games[1]["setup"], &games[2]["setup"]], [&json!(true), &Value::Null]);
    let create = json!({"game": "gomoku", "rules": {"opening": "soosyrv8"}});
    assert_eq!(aki.refused("create", create, "bad_rules")["key"], "rules.requires");
}

pub fn a_random_opening_is_kept_for_each_second_game_and_for_a_rematch(
    one: &Server,
    other: &Server,
) {
    let (mut aki, mut ben) = (one.guest("aki"), other.guest("ben"));
    start(random(json!({"series": 3})), &mut aki, &mut ben);
    let mut starts = Vec::new();
    for game in 0..4 {
        let state = ben.until(|state| state["status"] == "playing");
        assert_has(&state, json!({"ply": 8, "preset": 8, "you": (game + 1) % 2}));
        ben.refused("offer", json!({"kind": "takeback"}), "not_allowed");
        starts.push(state["moves"].clone());
        for kind in ["draw", "rematch"].into_iter().take(if game == 2 { 2 } else { 1 }) {
            for player in [&mut aki, &mut ben] {
                player.act("offer", json!({"kind": kind}));
            }
        }
        next_room(&mut ben);
        go_on([&mut aki, &mut ben]);
    }
    // Two draws of some twenty thousand agree too seldom to matter.
    assert!(
        starts[0] == starts[1] && starts[1] != starts[2] && starts[2] == starts[3],
        "{starts:?}"
    );
}

#[test]
fn a_random_opening_is_rated_in_a_room_a_quick_match_and_a_tournament_unless_a_start_is_given() {
    let server = Server::start(&[]);
    let (mut aki, mut ben) = (server.account("aki"), server.account("ben"));
    start(random(rated("othello")), &mut aki, &mut ben);
    let mut players = [aki, ben];
    assert!(play_out(&mut players)["seats"][0]["rating_change"].is_i64());

    players.iter_mut().for_each(|player| drop(player.ask("seek", random(json!({})))));
    let [_, state] = players.each_mut().map(|player| {
        let room = matched_room(player);
        player.join(&room)
    });
    assert_has(&state, json!({"rated": true, "preset": 8}));
    assert_eq!(players[0].act("resign", json!({}))["unrated"], true);

    let mut event = Event::create(&server, random(json!({})));
    let [mut aki, _ben] = players.map(|player| event.enter(player));
    event.start(json!([["aki", "ben"]]));
    let room = aki.until_latest("listing", |it| it["tournament"].is_object())["room"].take();
    assert_eq!(aki.join(room.as_str().unwrap())["preset"], 8);

    assert_eq!(aki.act("create", random(json!({"moves": ["f5"]})))["moves"], json!(["f5"]));
    let set = random(json!({"setup": WHITE_MUST_PASS.replace(" O", " X")}));
    assert_eq!(aki.act("create", set)["moves"], json!([]));
}

#[test]
fn a_set_position_is_private_and_unrated_and_everything_works_from_it() {
    let server = Server::start(&[]);
    let mut aki = server.account("aki");
    let mut create = rated("othello");
    create["setup"] = WHITE_MUST_PASS.to_lowercase().replace('-', ".").into();
    assert_eq!(aki.refused("create", create.clone(), "bad_rules")["key"], "rated.terms");
    for (setup, key) in [(&WHITE_MUST_PASS[1..], "setup.count"), (&"X".repeat(65), "setup.over")] {
        let refused =
            aki.refused("create", json!({"game": "othello", "setup": setup}), "bad_rules");
        assert_eq!(refused["key"], key);
    }
    aki.refused("create", json!({"game": "gomoku", "setup": WHITE_MUST_PASS}), "bad_rules");

    (create["rated"], create["private"]) = (false.into(), false.into());
    let opened = aki.act("create", create.clone());
    assert_has(&opened, json!({"setup": WHITE_MUST_PASS, "private": true, "moves": ["pass"]}));
    let before = aki.act("start", json!({"level": "expert"}));
    let (room, token) = (aki.room.clone(), aki.token());
    let server = Server::start_in(server.kill(), &[]);
    let mut aki = server.returning(&token);
    assert_has(&aki.join(&room), json!({"view": before["view"], "legal": before["legal"]}));
    aki.ask("hint", json!({}));
    assert!(strings(&before["legal"]).contains(&aki.latest("hint")["move"].as_str().unwrap()));

    let end = aki.play_on(1).unwrap();
    aki.ask("review", json!({}));
    aki.until_latest("review", |it| it["scores"].as_array().unwrap().iter().all(Value::is_number));
    aki.ask("replay", json!({}));
    let replay = aki.latest("replay");
    assert_eq!(replay["views"][0]["board"], before["view"]["board"]);
    for format in strings(&replay["formats"]).into_iter().filter(|&format| format != "svg") {
        let back = server.round_trip(&end["room"], format);
        for field in ["setup", "moves", "movers", "view", "result"] {
            assert_eq!(back[field], end[field], "{format}");
        }
    }
    aki.act("offer", json!({"kind": "rematch"}));
    let rematch = next_room(&mut aki);
    assert_has(&aki.join(&rematch), json!({"setup": WHITE_MUST_PASS, "preset": 1, "you": 1}));

    create["moves"] = json!(["d1"]);
    assert_eq!(strings(&aki.act("create", create)["moves"])[..2], ["pass", "d1"]);
}
