use std::time::{Duration, SystemTime};

use super::*;
use crate::{
    data_file::execute,
    harness::{DATA, assert_has, command, eventually},
};

const DAY_MS: u64 = 86_400_000;
/// A game sleeps as soon as nobody follows it, and would be lost to absence at once if it could be.
pub const HASTY: [&str; 8] = [
    "--unload-after",
    "1ms",
    "--away-after",
    "1ms",
    "--idle-after",
    "1ms",
    "--abandon-after",
    "1ms",
];

on_one_server!(&HASTY; a_game_sleeps_between_moves_and_its_players_hear_of_each);

fn over_days(days: u64) -> Value {
    json!({"game": "gomoku", "days": days})
}

pub fn mine(peer: &mut Peer) -> Vec<Value> {
    peer.ask("mine", json!({}));
    peer.latest("mine")["rooms"].as_array().unwrap().clone()
}

/// The lobby lists a public game only while it is awake.
pub fn until_asleep(peer: &mut Peer, room: &str) {
    eventually(|| (!peer.lobby()["rooms"].to_string().contains(room)).then_some(()));
}

/// A game that has started, and that nobody follows.
pub fn sleeping(create: Value, owner: &mut Peer, other: &mut Peer) -> String {
    start(create, owner, other);
    for player in [&mut *owner, other] {
        player.ask("unfollow", json!({}));
    }
    owner.room.clone()
}

pub fn a_game_sleeps_between_moves_and_its_players_hear_of_each(one: &Server, other: &Server) {
    let (mut aki, mut ben) = (one.guest("aki"), other.guest("ben"));
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap();
    let room = sleeping(over_days(3), &mut aki, &mut ben);
    let deadline = Duration::from_millis(aki.state()["deadline_ms"].as_u64().unwrap() - 3 * DAY_MS);
    assert!(deadline.abs_diff(now) < Duration::from_secs(20), "{deadline:?} {now:?}");

    for (ply, mv) in ["h8", "a1", "h9"].into_iter().enumerate() {
        let [mover, waiter] =
            if ply % 2 == 0 { [&mut aki, &mut ben] } else { [&mut ben, &mut aki] };
        until_asleep(mover, &room);
        assert_has(&mine(mover)[0], json!({"room": room, "days": 3, "turn": ply % 2}));
        assert_eq!(mover.refused("claim", json!({}), "not_allowed")["key"], "claim.nobody_away");
        let state = mover.act("move", json!({"ply": ply, "move": mv}));
        let listing =
            waiter.until_latest("listing", |it| it["deadline_ms"] == state["deadline_ms"]);
        assert_has(&listing, json!({"room": room, "turn": 1 - ply % 2}));
    }
    until_asleep(&mut aki, &room);
    assert_eq!(other.returning(&aki.token()).latest("welcome")["rooms"], json!([room]));
    assert_eq!(mine(&mut ben)[0]["seats"][0]["name"], "aki");

    assert_eq!(ben.act("resign", json!({}))["moves"], json!(["h8", "a1", "h9"]));
    aki.until_latest("listing", |it| it["status"] == "finished");
    assert_eq!(mine(&mut aki), [] as [Value; 0]);
    aki.ask("history", json!({}));
    assert_has(&aki.latest("history")["games"][0], json!({"room": room, "days": 3, "ply": 3}));
}

#[test]
fn deadlines_survive_a_kill_are_not_charged_for_downtime_and_fall_with_nobody_there() {
    let server = Server::start(&HASTY);
    let (mut aki, mut ben) = (server.guest("aki"), server.guest("ben"));
    let rooms = [3, 1].map(|days| sleeping(over_days(days), &mut aki, &mut ben));
    let theirs = sleeping(over_days(2), &mut ben, &mut aki);
    let live = aki.act("create", json!({"game": "othello", "invite": ["ben"]}))["room"].take();
    let before = mine(&mut aki);
    let order = Vec::from_iter(before.iter().map(|game| game["room"].clone()));
    assert_eq!(order, [json!(rooms[1]), json!(rooms[0]), live, json!(theirs)]);
    let deadline = |server: &Server| {
        mine(&mut server.returning(&aki.token()))[0]["deadline_ms"].as_u64().unwrap()
    };
    let first = before[0]["deadline_ms"].as_u64().unwrap();

    let server = Server::start_in(server.kill(), &HASTY);
    assert_eq!(deadline(&server), first);

    // As if the server had stopped five days ago.
    let folder = server.kill();
    execute(folder.path(), &format!("UPDATE heartbeat SET unix_ms = unix_ms - {}", 5 * DAY_MS));
    let server = Server::start_in(folder, &HASTY);
    let moved = deadline(&server) - first;
    assert!((5 * DAY_MS - 60_000..=5 * DAY_MS).contains(&moved), "{moved}");

    // The first game had six days to go. Now it is as if the server had run for six and a half.
    let folder = server.kill();
    execute(
        folder.path(),
        &format!("UPDATE heartbeat SET downtime_ms = downtime_ms - {}", 13 * DAY_MS / 2),
    );
    let server = Server::start_in(folder, &HASTY);
    let (_, game) = eventually(|| {
        Some(server.get(&format!("/api/games/{}", rooms[1]))).filter(|it| it.0 == 200)
    });
    assert_eq!(
        game.parse::<Value>().unwrap()["result"],
        json!({"ranks": [2, 1], "reason": "timeout"})
    );
    assert_eq!(mine(&mut server.returning(&ben.token())).len(), 2);
}

#[test]
fn a_bot_that_was_to_move_at_a_kill_moves_with_nobody_there() {
    let server = Server::start(&["--bot-delay", "1h"]);
    let [mut aki] = server.game(over_days(1));
    aki.play("h8");
    let server = Server::start_in(server.kill(), &[]);
    let mut aki = server.returning(&aki.token());
    eventually(|| (mine(&mut aki)[0]["turn"] == 0).then_some(()));
}

#[test]
fn the_next_game_of_a_series_starts_without_its_players() {
    let server = Server::start(&HASTY);
    let (mut aki, mut ben) = (server.guest("aki"), server.guest("ben"));
    sleeping(json!({"game": "othello", "days": 1, "series": 3}), &mut aki, &mut ben);
    let next = aki.act("resign", json!({}))["next_room"].take();
    ben.catch_up();
    assert!(ben.all("listing").any(|it| it["room"] == next));
    let server = Server::start_in(server.kill(), &[]);
    let game = mine(&mut server.returning(&ben.token())).remove(0);
    assert_has(&game, json!({"room": next, "status": "playing", "turn": 0}));
    assert_eq!(game["series"]["scores"], json!([1.0, 0.0]));
}

#[test]
fn they_have_limits_of_their_own_and_bad_terms_are_refused() {
    let limits = ["--max-rooms", "1", "--max-rooms-per-player", "1"];
    let server = Server::start(
        &[&limits[..], &["--max-days-games", "3", "--max-days-games-per-player", "2"]].concat(),
    );
    let (mut aki, mut ben, mut cy) =
        (server.account("aki"), server.guest("ben"), server.guest("cy"));
    for (create, code, key) in [
        (over_days(0), "bad_message", "days.out_of_range"),
        (over_days(15), "bad_message", "days.out_of_range"),
        (
            json!({"game": "othello", "days": 1, "clock": {"initial_ms": 60_000}}),
            "bad_message",
            "days.with_clock",
        ),
        (json!({"game": "sevens", "days": 1}), "bad_rules", "days.board_only"),
        (json!({"game": "othello", "days": 1, "rated": true}), "bad_rules", "days.unrated"),
    ] {
        assert_eq!(aki.refused("create", create, code)["key"], key);
    }
    for _ in 0..2 {
        sleeping(over_days(1), &mut aki, &mut ben);
    }
    assert_eq!(aki.refused("create", over_days(1), "not_allowed")["key"], "limit.days_games");
    cy.act("create", over_days(1));
    assert_eq!(
        ben.refused("join", json!({"room": cy.room}), "not_allowed")["key"],
        "limit.days_games"
    );
    cy.act("start", json!({}));
    assert_eq!(cy.refused("create", over_days(1), "unavailable")["key"], "limit.no_space_for_days");
    let refusal = aki.refused("delete_account", json!({"password": PASSWORD}), "not_allowed");
    assert_eq!(refusal["key"], "account.still_playing");
    aki.act("create", json!({"game": "othello"}));
}

#[test]
fn bots_cannot_play_one_alone() {
    let server = Server::start(&[]);
    let mut host = server.any_guest();
    host.act("create", json!({"game": "othello", "days": 1, "seat": null}));
    assert_eq!(host.refused("start", json!({}), "not_allowed")["key"], "days.needs_a_person");
}

#[test]
fn wrong_codes_keep_nobody_from_their_own_sleeping_game() {
    let server = Server::start(&[&HASTY[..], &["--wrong-code-rate", "1/1h"]].concat());
    let (mut aki, mut ben) = (server.guest("aki"), server.guest("ben"));
    let room = sleeping(over_days(1), &mut aki, &mut ben);
    until_asleep(&mut aki, &room);
    for code in ["no_such_room", "rate_limited"] {
        aki.refused("watch", json!({"room": "AAAAAAAA"}), code);
    }
    aki.act("move", json!({"ply": 0, "move": "h8"}));
}

#[test]
fn a_damaged_one_is_refused_and_named_by_check_and_harms_no_other() {
    let server = Server::start(&[]);
    let (mut aki, mut ben) = (server.guest("aki"), server.guest("ben"));
    let [changed, lost, sound] = [(); 3].map(|()| sleeping(over_days(1), &mut aki, &mut ben));
    let folder = server.kill();
    let damage = format!(
        "UPDATE correspondence SET events = CAST(replace(CAST(events AS TEXT), 'at_ms\":1', 'at_ms\":2') AS BLOB)
         WHERE room = '{changed}'; DELETE FROM correspondence WHERE room = '{lost}'"
    );
    execute(folder.path(), &damage);
    let report = command(folder.path(), &["check", "--data", DATA]).output().unwrap();
    let report = String::from_utf8(report.stdout).unwrap();
    assert_eq!(
        [&changed, &lost, &sound].map(|room| report.contains(room)),
        [true, true, false],
        "{report}"
    );

    let server = Server::start_in(folder, &[]);
    let mut aki = server.returning(&aki.token());
    assert_eq!(aki.refused("join", json!({"room": changed}), "unavailable")["key"], "room.damaged");
    aki.join(&sound);
    aki.play("h8");
}
