//! Damage is refused, logged and counted, `check` names it, and all else goes on.

use std::{
    fs,
    io::{Seek, SeekFrom, Write},
    path::Path,
};

use rusqlite::Connection;
use serde_json::{Value, json};

use super::{contents, execute, migration::released_file};
use crate::{
    harness::{DATA, Peer, Server, command, failure, folder},
    metrics,
    releases::FROZEN,
};

/// Leaves a game of gomoku after h8, a1 and b2, and gives its code.
pub fn rows_of_a_game(server: &Server) -> String {
    let [mut black, mut white] = server.game(json!({"game": "gomoku"}));
    black.play("h8");
    white.play("a1");
    black.play("b2");
    black.room
}

fn resigned_game(player: &mut Peer) -> String {
    player.act("create", json!({"game": "gomoku"}));
    player.act("start", json!({"level": "easy"}));
    player.play("h8");
    player.act("resign", json!({}));
    player.room.clone()
}

/// Whether `check` finds all sound, and what it prints.
pub fn check(folder: &Path, file: &[&str]) -> (bool, String) {
    let output = command(folder, &["check"]).args(file).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

#[track_caller]
fn assert_refused_as_damaged(server: &Server, room: &str) {
    let refusal = server.any_guest().refused("watch", json!({"room": room}), "unavailable");
    assert_eq!((&refusal["key"], &refusal["retry_ms"]), (&json!("room.damaged"), &Value::Null));
}

/// Overwrites the first page of a table or an index, and gives what it held.
fn overwrite_root(folder: &Path, name: &str, page: &[u8]) -> Vec<u8> {
    let select = "SELECT (rootpage - 1) * 4096 FROM sqlite_schema WHERE name = ?1";
    let (data, read) = (folder.join(DATA), |row: &rusqlite::Row| row.get::<_, u32>(0));
    // Closing the connection checkpoints the WAL into the file.
    let offset = Connection::open(&data).unwrap().query_row(select, [name], read).unwrap();
    let before = fs::read(&data).unwrap()[offset as usize..][..4096].to_vec();
    let mut file = fs::File::options().write(true).open(data).unwrap();
    file.seek(SeekFrom::Start(offset.into())).unwrap();
    file.write_all(page).unwrap();
    before
}

#[test]
fn no_flipped_bit_of_a_stored_move_is_served() {
    let server = Server::start(&["--exempt", "127.0.0.1"]);
    let (rooms, sound) = ([(); 16].map(|()| rows_of_a_game(&server)), rows_of_a_game(&server));
    let folder = server.kill();
    let data = Connection::open(folder.path().join(DATA)).unwrap();
    for (bit, room) in rooms.iter().enumerate() {
        let last = "SELECT max(id), events FROM journal WHERE room = ?1";
        let (id, mut events): (i64, Vec<u8>) =
            data.query_row(last, [room], |row| row.try_into()).unwrap();
        let at = events.windows(2).position(|mv| mv == b"b2").unwrap();
        events[at + bit / 8] ^= 1 << (bit % 8);
        data.execute("UPDATE journal SET events = ?2 WHERE id = ?1", (id, events)).unwrap();
    }
    drop(data);

    let (server, address) = metrics::start_in(folder);
    assert_eq!(metrics::value(&metrics::scrape(address), r#"damage_total{part="journal"}"#), 16.0);
    rooms.iter().for_each(|room| assert_refused_as_damaged(&server, room));
    assert_eq!(server.spectator(&sound).state()["moves"], json!(["h8", "a1", "b2"]));
    let log = server.log();
    assert_eq!(log.matches("a room is damaged").count(), 16, "{log}");
    for room in &rooms {
        assert!(log.contains(&format!("{}*****", &room[..3])) && !log.contains(room), "{log}");
    }
}

#[test]
fn a_room_that_has_lost_a_row_is_not_a_shorter_game_even_in_a_backup() {
    let last = "id = (SELECT max(id) FROM journal WHERE room = 'ROOM')";
    for harm in [
        format!("DELETE FROM journal WHERE {last}"),
        format!("UPDATE journal SET room = 'ZZZZZZZZ' WHERE {last}"),
        format!("UPDATE journal SET room = CAST(x'ff' AS TEXT) WHERE {last}"),
        format!("UPDATE journal SET room = 'SOUND' WHERE {last}"),
        format!("UPDATE journal SET rev = rev + 64 WHERE {last}"),
        format!("UPDATE journal SET checksum = NULL WHERE {last}"),
        "DELETE FROM journal WHERE room = 'ROOM' AND instr(events, '\"a1\"')".to_owned(),
        "DELETE FROM journal WHERE room = 'ROOM'".to_owned(),
    ] {
        let server = Server::start(&[]);
        let [room, sound] = [(); 2].map(|()| rows_of_a_game(&server));
        let folder = server.kill();
        execute(folder.path(), &harm.replace("ROOM", &room).replace("SOUND", &sound));

        let server = Server::start_in(folder, &[]);
        assert_refused_as_damaged(&server, &room);
        rows_of_a_game(&server);
        let folder = server.folder.path();
        assert!(command(folder, &["backup", "copy.db"]).output().unwrap().status.success());
        let (is_sound, report) = check(folder, &["copy.db"]);
        assert!(!is_sound && report.contains(&format!("room {room}: ")), "{harm}: {report}");
        assert!(!report.contains(&sound), "{harm}: {report}");

        let restored = Server::start_in(server.kill(), &["--data", "copy.db"]);
        assert_refused_as_damaged(&restored, &room);
        assert_eq!(restored.spectator(&sound).state()["ply"], 3);
    }
}

#[test]
fn a_damaged_game_in_the_archive_is_refused_and_hides_no_other() {
    let server = Server::start(&["--exempt", "127.0.0.1"]);
    let mut aki = server.any_guest();
    let harms = [
        "UPDATE archive SET events = CAST(replace(events, 'h8', 'h9') AS BLOB)",
        "UPDATE archive SET rev = rev + 1",
        "UPDATE archive SET finished_ms = finished_ms + 1",
        "UPDATE archive SET retention = 2",
        "DELETE FROM archive_meta",
    ];
    let rooms = harms.map(|_| resigned_game(&mut aki));
    let [misquoted, sound] = [(); 2].map(|()| resigned_game(&mut aki));
    let folder = server.kill();
    for (harm, room) in harms.iter().zip(&rooms) {
        execute(folder.path(), &format!("{harm} WHERE room = '{room}'"));
    }
    let misquote =
        "UPDATE archive_meta SET summary = CAST(replace(summary, '[2,1]', '[1,2]') AS BLOB)";
    execute(folder.path(), &format!("{misquote} WHERE room = '{misquoted}'"));

    let (is_sound, report) = check(folder.path(), &[]);
    assert!(!is_sound && report.contains(&misquoted) && !report.contains(&sound), "{report}");
    let server = Server::start_in(folder, &[]);
    for room in &rooms {
        assert_refused_as_damaged(&server, room);
        assert!(server.get(&format!("/api/games/{room}")).1.contains("room.damaged"));
        assert!(report.contains(room), "{report}");
    }
    let mut aki = server.returning(&aki.token());
    aki.ask("history", json!({}));
    let history = aki.latest("history");
    let listed = Vec::from_iter(history["games"].as_array().unwrap().iter().map(|it| &it["room"]));
    assert_eq!(listed, [&sound, &rooms[3], &rooms[2], &rooms[1], &rooms[0]].map(String::as_str));
}

#[test]
fn with_the_archives_index_corrupt_games_begin_and_end_and_are_filed_once_it_is_mended() {
    const INDEX: &str = "sqlite_autoindex_archive_1";
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    let old = resigned_game(&mut aki);
    let folder = server.kill();
    let page = overwrite_root(folder.path(), INDEX, &[0; 4096]);

    let (server, address) = metrics::start_in(folder);
    let mut aki = server.returning(&aki.token());
    assert_refused_as_damaged(&server, &old);
    let new = resigned_game(&mut aki);
    let end = aki.state();
    assert_eq!(end["status"], "finished");
    assert_eq!(server.get("/healthz").0, 200);
    assert!(metrics::value(&metrics::scrape(address), r#"damage_total{part="archive"}"#) > 0.0);
    assert_eq!(server.log().matches("stored data is damaged").count(), 1, "{}", server.log());
    let (is_sound, report) = check(server.folder.path(), &[]);
    assert!(!is_sound && report.contains(&format!("index {INDEX} of archive: ")), "{report}");
    assert!(failure(command(server.folder.path(), &["backup", "copy.db"])).contains("damaged"));

    let server = Server::start_in(server.kill(), &[]);
    assert_eq!(server.spectator(&new).state()["result"], end["result"]);
    let folder = server.kill();
    overwrite_root(folder.path(), INDEX, &page);

    let server = Server::start_in(folder, &[]);
    let mut aki = server.returning(&aki.token());
    aki.ask("history", json!({}));
    assert_eq!(aki.latest("history")["games"][0]["room"], new);
    let filed = aki.watch(&new);
    assert_eq!((&filed["rev"], &filed["moves"]), (&end["rev"], &end["moves"]));
    assert!(check(server.folder.path(), &[]).0);
}

#[test]
fn nobody_is_told_to_try_again_at_a_corrupt_table() {
    let server = Server::start(&[]);
    let token = server.any_guest().token();
    let folder = server.kill();
    overwrite_root(folder.path(), "history", &[0; 4096]);

    let server = Server::start_in(folder, &[]);
    let mut aki = server.returning(&token);
    let refusal = aki.refused("history", json!({}), "unavailable");
    assert_eq!((&refusal["key"], &refusal["retry_ms"]), (&json!("server.damaged"), &Value::Null));
    resigned_game(&mut aki);
    assert!(check(server.folder.path(), &[]).1.contains("table history: "));
}

#[test]
fn whichever_table_or_index_is_corrupt_check_names_it_and_rooms_play_or_the_start_says_why_not() {
    let migrated = Server::start_in(released_file(), FROZEN).kill();
    let data = Connection::open(migrated.path().join(DATA)).unwrap();
    let names = "SELECT group_concat(name, ' ') FROM sqlite_schema WHERE rootpage > 0";
    let names: String = data.query_row(names, [], |row| row.get(0)).unwrap();
    drop(data);
    for name in names.split(' ') {
        let folder = folder();
        fs::copy(migrated.path().join(DATA), folder.path().join(DATA)).unwrap();
        overwrite_root(folder.path(), name, &[0; 4096]);
        let (is_sound, report) = check(folder.path(), &[]);
        let is_named = |line: &str| line.split([' ', ':']).nth(1) == Some(name);
        assert!(!is_sound && report.lines().any(is_named), "{name}: {report}");
        match name {
            // Without these, anybody could take an account's name, come back from a ban, or reach
            // somebody who has shut them out, and deadlines could fall early.
            "players" | "accounts" | "sanctions" | "hidden_players" | "blocks" | "heartbeat" => {
                assert!(failure(command(folder.path(), &["--log-level=off"])).contains("backup"));
            }
            "tokens" | "tokens_by_player" | "players_expiry" => {
                let server = Server::start_in(folder, &[]);
                let refusal =
                    server.connect().refused("hello", json!({"protocol": 1}), "unavailable");
                assert_eq!(refusal["key"], "server.damaged", "{name}");
            }
            _ if name.contains("tournament") => {
                let server = Server::start_in(folder, &[]);
                let mut player = server.any_guest();
                resigned_game(&mut player);
                player.ask("mine", json!({}));
            }
            _ => drop(resigned_game(&mut Server::start_in(folder, &[]).any_guest())),
        }
    }
}

#[test]
fn check_changes_nothing_and_reads_a_running_servers_file_and_format_1() {
    let server = Server::start(&[]);
    let _busy = server.bots_game(&json!({"game": "othello"}));
    let sound = |file, rooms| (true, format!("{file} is sound (rooms: {rooms})\n"));
    assert_eq!(check(server.folder.path(), &[]), sound(DATA, 6));

    let old = released_file();
    let before = contents(old.path());
    let (is_sound, report) = check(old.path(), &[DATA]);
    assert!(is_sound && report.starts_with("note: ") && report.ends_with(&sound(DATA, 52).1));
    assert!(contents(old.path()) == before, "the folder has changed");
    execute(old.path(), "UPDATE archive SET events = x'7b' WHERE room = 'QC66ETTN'");
    let (is_sound, report) = check(old.path(), &[]);
    assert!(!is_sound && report.contains("room QC66ETTN: event 1 "), "{report}");

    let empty = folder();
    assert!(failure(command(empty.path(), &["check"])).contains("no such file"));
    assert!(contents(empty.path()).is_empty());
}
