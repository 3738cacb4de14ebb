//! Servers that are killed at any moment of a tournament.

use std::collections::HashSet;

use super::*;
use crate::{
    data_file::{damage::check, execute},
    harness::strings,
};

pub const BOTS: usize = 8;
pub const ROUNDS: usize = 6;

/// It needs nobody, and its rounds follow each other at once.
pub fn among_bots(server: &Server) -> Event {
    let mut event =
        Event::create(server, json!({"game": "gomoku", "rounds": ROUNDS, "auto": {"pause_ms": 0}}));
    (0..BOTS).for_each(|_| event.direct("add_bot", json!({"level": "normal"})));
    event.direct("start", json!({}));
    event
}

/// Checks that the later state has all of the earlier one's pairings, rooms and results.
pub fn assert_follows(earlier: &Value, later: &Value) {
    for (round, boards) in earlier["rounds"].as_array().unwrap().iter().enumerate() {
        for (number, board) in boards.as_array().unwrap().iter().enumerate() {
            assert_has(&later["rounds"][round][number], board.clone());
        }
    }
}

/// Checks that each board has a game of its own, with that game's result.
pub fn assert_is_whole(end: &Value, server: &Server) {
    let rounds = end["rounds"].as_array().unwrap();
    let mut rooms = HashSet::new();
    for (boards, round) in rounds.iter().zip(1..) {
        for (board, number) in boards.as_array().unwrap().iter().zip(1..) {
            let room = board["room"].as_str().unwrap();
            let game: Value = server.get(&format!("/api/games/{room}")).1.parse().unwrap();
            assert_has(&game["tournament"], json!({"round": round, "board": number}));
            assert_eq!(game["result"]["ranks"], board["ranks"]);
            assert_eq!(
                [0, 1].map(|seat| game["seats"][seat]["name"].as_str().unwrap()),
                *strings(&board["names"])
            );
            rooms.insert(room);
        }
    }
    assert_eq!(rooms.len(), ROUNDS * BOTS / 2);
}

#[test]
fn kills_at_any_moment_lose_and_double_nothing() {
    let mut server = Server::start(&["--exempt", "127.0.0.1"]);
    let event = among_bots(&server);
    let (mut seen, mut kills) = (event.at(&server), 0);
    while seen["status"] != "finished" {
        // A request for its state makes it take results and go on, so every other kill falls into that.
        let next = event.until(&server, |it| it["rev"] != seen["rev"]);
        if kills % 2 == 0 {
            let request =
                format!("GET {} HTTP/1.1\r\nHost: {}\r\n\r\n", event.path(), server.address);
            std::io::Write::write_all(&mut server.dial(), request.as_bytes()).unwrap();
        }
        assert_follows(&seen, &next);
        (server, seen, kills) =
            (Server::start_in(server.kill(), &["--exempt", "127.0.0.1"]), next, kills + 1);
    }
    assert!(kills >= ROUNDS, "{kills}");
    assert_eq!(event.at(&server), seen);
    assert_is_whole(&seen, &server);
    let data = rusqlite::Connection::open(server.folder.path().join(crate::harness::DATA)).unwrap();
    let games: u32 = data.query_row("SELECT count(*) FROM archive", [], |row| row.get(0)).unwrap();
    assert_eq!(games as usize, ROUNDS * BOTS / 2);
    assert_eq!(server.admin(&["rooms"]).matches("playing").count(), 0);
}

#[test]
fn rooms_that_were_opened_just_before_a_kill_are_found_again() {
    let server = Server::start(&[]);
    let mut event = Event::create(&server, json!({}));
    let players = ["aki", "ben", "cy", "dee"].map(|name| event.enter(server.guest(name)));
    event.direct("pair", json!({}));
    event.direct("start", json!({}));
    let (before, folder) = (event.at(&server), server.kill());
    // The last write, which noted the rooms' codes, never happened.
    execute(
        folder.path(),
        "DELETE FROM tournament_journal WHERE rev = (SELECT rev FROM tournaments)",
    );
    execute(folder.path(), "UPDATE tournaments SET rev = rev - 1");

    let server = Server::start_in(folder, &[]);
    assert_eq!(event.until(&server, |it| it["rev"] == before["rev"]), before);
    for player in players {
        assert_eq!(strings(&server.returning(&player.token()).latest("welcome")["rooms"]).len(), 1);
    }
}

#[test]
fn a_damaged_tournament_is_refused_and_named_and_the_others_go_on() {
    let server = Server::start(&[]);
    let events = [(); 3].map(|()| {
        let mut event = Event::create(&server, json!({}));
        ["aki", "ben"].into_iter().for_each(|name| event.direct("add", json!({"name": name})));
        event
    });
    let (folder, [changed, shortened, sound]) = (server.kill(), &events);
    assert!(check(folder.path(), &[]).0);
    let row = |event: &Event| format!("WHERE tournament = '{}' AND rev = 2", event.code);
    let change =
        "UPDATE tournament_journal SET events = CAST(replace(events, 'aki', 'eve') AS BLOB)";
    execute(folder.path(), &format!("{change} {}", row(changed)));
    execute(folder.path(), &format!("DELETE FROM tournament_journal {}", row(shortened)));

    let (server, damaged) = (Server::start_in(folder, &[]), [changed, shortened]);
    let (is_sound, report) = check(server.folder.path(), &[]);
    assert!(
        !is_sound && damaged.iter().all(|it| report.contains(&format!("tournament {}", it.code))),
        "{report}"
    );
    for event in damaged {
        assert_eq!(
            server.any_guest().refused("watch_tournament", event.named(), "unavailable")["key"],
            "tournament.damaged"
        );
    }
    assert_eq!(points(&sound.at(&server)).len(), 2);
}
