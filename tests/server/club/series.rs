use super::*;
use crate::harness::{assert_has, eventually};

on_one_server!(the_score_follows_the_players_round_until_one_cannot_be_caught);

#[track_caller]
pub fn next_room(peer: &mut Peer) -> String {
    peer.until(|state| state["next_room"].is_string())["next_room"].as_str().unwrap().to_owned()
}

pub fn go_on(players: [&mut Peer; 2]) -> Value {
    let [_, state] = players.map(|player| {
        let next = next_room(player);
        player.join(&next)
    });
    state
}

pub fn the_score_follows_the_players_round_until_one_cannot_be_caught(
    one: &Server,
    other: &Server,
) {
    let (mut aki, mut ben) = (one.guest("aki"), other.guest("ben"));
    start(json!({"game": "gomoku", "series": 4}), &mut aki, &mut ben);
    let (first, mut spectator) = (aki.room.clone(), other.spectator(&aki.room));
    assert_has(&aki.state()["series"], json!({"number": 1, "games": 4, "scores": [0.0, 0.0]}));
    assert_eq!(ben.act("resign", json!({}))["series"]["scores"], json!([1.0, 0.0]));

    one.any_guest().refused("join", json!({"room": next_room(&mut spectator)}), "room_full");
    let state = go_on([&mut aki, &mut ben]);
    assert_has(&state, json!({"status": "playing", "you": 0}));
    assert_has(&state["series"], json!({"first": first, "number": 2, "scores": [0.0, 1.0]}));
    for player in [&mut aki, &mut ben] {
        player.act("offer", json!({"kind": "draw"}));
    }
    go_on([&mut aki, &mut ben]);
    let end = ben.act("resign", json!({}));
    assert_has(&end["series"], json!({"number": 3, "scores": [2.5, 0.5], "ranks": [1, 2]}));
    assert_eq!(end["series"]["played"][0], json!({"room": first, "points": [1.0, 0.0]}));
    assert_eq!(end.get("next_room"), None);

    ben.ask("history", json!({}));
    let games = ben.latest("history")["games"].take();
    assert_has(&games[0]["series"], json!({"first": first, "number": 3, "ranks": [1, 2]}));
    assert_has(&games[2]["series"], json!({"first": first, "number": 1, "scores": [1.0, 0.0]}));

    for player in [&mut aki, &mut ben] {
        player.act("offer", json!({"kind": "rematch"}));
    }
    let again = go_on([&mut aki, &mut ben]);
    assert_has(
        &again["series"],
        json!({"first": aki.room, "number": 1, "games": 4, "scores": [0.0, 0.0]}),
    );
}

#[test]
fn sevens_plays_every_deal_with_bots_alone_or_beside_a_person() {
    let (server, create) = (Server::start(&[]), json!({"game": "sevens", "series": 3}));
    let [person] = server.game(create.clone());
    for (mut peer, enter) in [(person, "join"), (server.bots_game(&create), "watch")] {
        for _ in 0..2 {
            peer.play_on(0);
            let next = next_room(&mut peer);
            peer.act(enter, json!({"room": next}));
        }
        let series = peer.play_on(0).unwrap()["series"].take();
        let total: f64 = series["scores"].as_array().unwrap().iter().flat_map(Value::as_f64).sum();
        assert_eq!((total, &series["number"], series["ranks"].is_array()), (18.0, &json!(3), true));
    }
}

#[test]
fn one_between_bots_counts_against_its_owner_to_its_end() {
    let server = Server::start(&["--max-rooms-per-player", "1", "--bot-delay", "10ms"]);
    let mut owner = server.bots_game(&json!({"game": "sevens", "series": 25}));
    next_room(&mut owner);
    owner.refused("create", json!({"game": "othello"}), "not_allowed");
}

#[test]
fn it_ends_as_it_stands_when_somebody_leaves_or_does_not_come() {
    for (away_after, leaves) in [("1h", true), ("2s", false)] {
        let server = Server::start(&["--away-after", away_after]);
        let [mut aki, mut ben] = server.game(json!({"game": "gomoku", "series": 5}));
        ben.act("resign", json!({}));
        let next = next_room(&mut aki);
        aki.join(&next);
        if leaves {
            ben.ask("leave", json!({"room": next}));
        }
        let end = aki.until_finished();
        assert_eq!((&end["result"]["reason"], end.get("next_room")), (&json!("abandoned"), None));
        assert_has(&end["series"], json!({"scores": [0.0, 1.0], "ranks": [2, 1]}));
    }
}

/// The kill comes at once, at the game's end, or once the next room is open.
#[test]
fn a_kill_around_the_end_of_a_game_loses_no_score_and_opens_one_next_room() {
    let mut server = Server::start(&[]);
    let mut players = server.game::<2>(json!({"game": "gomoku", "series": 25}));
    for round in 0..9 {
        let (room, loser) = (players[0].room.clone(), round % 2);
        players[loser].send(json!({"type": "resign", "room": room}).to_string());
        match round % 3 {
            0 => {}
            1 => eventually(|| server.log().contains("game over").then_some(())),
            _ => drop(next_room(&mut players[0])),
        }
        server = Server::start_in(server.kill(), &[]);
        players = players.map(|player| server.returning(&player.token()));
        // The first resignation may have been lost with the connection.
        if players[loser].latest("welcome")["rooms"] == json!([room]) {
            players[loser].ask("resign", json!({"room": room}));
        }
        let next = eventually(|| {
            players[0].ask("mine", json!({}));
            let mine = players[0].latest("mine")["rooms"].take();
            assert!(mine[1].is_null(), "{mine}");
            mine[0]["room"].as_str().filter(|&next| next != room).map(str::to_owned)
        });
        let [state, _] = players.each_mut().map(|player| player.join(&next));
        assert_eq!(
            state["series"]["scores"][state["you"].as_u64().unwrap() as usize],
            round.div_ceil(2) as f64
        );
        assert_eq!(state["series"]["number"], round + 2);
    }
}

#[test]
fn a_series_that_cannot_be_is_refused() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    for games in [json!(0), json!(26), json!(1_000_000), json!(-1), json!(2.5)] {
        let error =
            aki.refused("create", json!({"game": "othello", "series": games}), "bad_message");
        assert!(error["message"].as_str().unwrap().contains("series"), "{error}");
    }
    aki.refused("create", json!({"game": "paper", "series": 3}), "bad_rules");
}
