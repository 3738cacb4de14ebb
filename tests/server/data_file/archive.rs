//! What is kept of a finished game, and what a page of history reads.

use rusqlite::Connection;
use serde_json::{Value, json};

use super::execute;
use crate::harness::{DATA, Server, play_out};

#[test]
fn undone_moves_are_not_archived_and_the_game_is_the_same_without_them() {
    let server = Server::start(&["--exempt", "127.0.0.1"]);
    let clock = json!({"initial_ms": 600_000, "increment_ms": 1000});
    let [mut aki] = server.game(json!({"game": "gomoku", "clock": clock}));
    aki.play("h8");
    for _ in 0..300 {
        let state = aki.until(|state| state["ply"] == 2);
        aki.play(state["legal"][0].as_str().unwrap());
        aki.until(|state| state["ply"] == 4);
        aki.act("offer", json!({"kind": "takeback"}));
    }
    let end = aki.act("resign", json!({}));
    assert!(end["rev"].as_u64() > Some(900), "{end}");
    let record = server.get(&format!("/api/games/{}", aki.room));

    let folder = server.kill();
    let stored = "SELECT (SELECT sum(length(events) + length(summary)) FROM archive, archive_meta),
        (SELECT count(*) FROM journal WHERE room = ?1)";
    let data = Connection::open(folder.path().join(DATA)).unwrap();
    let (bytes, rows): (u32, u32) =
        data.query_row(stored, [&aki.room], |it| it.try_into()).unwrap();
    assert!(bytes < 20_000 && rows == 0, "{bytes} bytes, and {rows} rows");
    drop(data);

    let server = Server::start_in(folder, &[]);
    assert_eq!(server.get(&format!("/api/games/{}", aki.room)), record);
    assert_eq!(server.returning(&aki.token()).join(&aki.room), end);
}

#[test]
fn history_is_the_same_from_an_ending_and_from_a_migration_and_reads_no_journal() {
    let server = Server::start(&["--exempt", "127.0.0.1"]);
    let mut pair = server.game::<2>(json!({"game": "othello", "private": true}));
    play_out(&mut pair);
    let [mut aki, _] = pair;
    for game in ["gomoku", "sevens"] {
        aki.act("create", json!({"game": game, "clock": {"initial_ms": 600_000}}));
        aki.act("start", json!({"level": "easy"}));
        aki.act("resign", json!({}));
        aki.until_finished();
    }
    let history = |server: &Server| -> Value {
        let mut aki = server.returning(&aki.token());
        aki.ask("history", json!({}));
        aki.latest("history")
    };
    let before = history(&server);
    assert_eq!(before["games"].as_array().unwrap().len(), 3);

    let folder = server.kill();
    execute(folder.path(), include_str!("format-1.sql"));
    let server = Server::start_in(folder, &[]);
    assert_eq!(history(&server), before);

    let folder = server.kill();
    execute(folder.path(), "UPDATE archive SET events = x''");
    assert_eq!(history(&Server::start_in(folder, &[])), before);
}
