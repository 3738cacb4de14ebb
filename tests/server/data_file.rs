//! The SQLite file: whose it is, what it holds, and copies of it.

mod archive;
pub mod damage;
pub mod migration;

use std::{collections::BTreeMap, ffi::OsString, fs, path::Path};

use rusqlite::Connection;
use serde_json::json;

use crate::harness::{DATA, Server, command, failure, folder, strings};

pub fn contents(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    // The admin socket holds nothing.
    let files = files.filter(|file| file.path().is_file());
    files.map(|file| (file.file_name(), fs::read(file.path()).unwrap())).collect()
}

pub fn execute(folder: &Path, sql: &str) {
    Connection::open(folder.join(DATA)).unwrap().execute_batch(sql).unwrap();
}

#[track_caller]
fn assert_refused_untouched(folder: &Path, cause: &str) {
    let before = contents(folder);
    let line = failure(command(folder, &[]));
    assert!(line.contains(DATA) && line.contains(cause), "{line}");
    assert!(contents(folder) == before, "the folder has changed");
}

#[test]
fn a_file_that_is_not_sqlite_is_refused_untouched() {
    for text in ["\n", "Dear diary,\n", &"long ".repeat(2000)] {
        let folder = folder();
        fs::write(folder.path().join(DATA), text).unwrap();
        assert_refused_untouched(folder.path(), "not a Parlor data file");
    }
}

#[test]
fn another_programs_database_is_refused_untouched() {
    for mode in ["DELETE", "WAL"] {
        let folder = folder();
        execute(
            folder.path(),
            &format!("PRAGMA journal_mode = {mode}; CREATE TABLE recipes (name)"),
        );
        assert_refused_untouched(folder.path(), "not a Parlor data file");
    }
}

/// The folder as a crash would leave it, in the middle of a write with a rollback journal.
fn crashed_mid_write(before: &Path) -> tempfile::TempDir {
    let (connection, after) = (Connection::open(before.join(DATA)).unwrap(), folder());
    let write = "PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1; BEGIN;
        CREATE TABLE spill AS SELECT randomblob(500000)";
    connection.execute_batch(write).unwrap();
    for name in [DATA.to_owned(), format!("{DATA}-journal")] {
        fs::copy(before.join(&name), after.path().join(&name)).unwrap();
    }
    after
}

#[test]
fn a_rollback_journal_is_played_back_into_our_file_and_into_no_other() {
    let server = Server::start(&[]);
    let token = server.guest("aki").token();
    Server::start_in(crashed_mid_write(server.kill().path()), &[]).returning(&token);

    let foreign = folder();
    execute(foreign.path(), "CREATE TABLE recipes (name)");
    assert_refused_untouched(crashed_mid_write(foreign.path()).path(), "not a Parlor data file");
}

#[test]
fn a_file_from_a_newer_version_is_refused_untouched() {
    let folder = Server::start(&[]).kill();
    execute(folder.path(), "PRAGMA user_version = 1000");
    assert_refused_untouched(folder.path(), "upgrade");
}

#[test]
fn a_log_without_its_file_is_refused_untouched() {
    let server = Server::start(&[]);
    let [mut aki] = server.game(json!({"game": "othello"}));
    aki.play("f5");
    let folder = server.kill();
    let (data, whole) = (folder.path().join(DATA), fs::read(folder.path().join(DATA)).unwrap());
    for stump in [None, Some(""), Some("S")] {
        match stump {
            Some(stump) => fs::write(&data, stump).unwrap(),
            None => fs::remove_file(&data).unwrap(),
        }
        let before = contents(folder.path());
        assert_refused_untouched(folder.path(), "parlor.db-wal is there and may hold games; put");
        for tool in [&["check"][..], &["backup", "copy.db"]] {
            failure(command(folder.path(), tool));
        }
        assert!(contents(folder.path()) == before, "the folder has changed");
    }
    fs::write(&data, whole).unwrap();
    assert_eq!(Server::start_in(folder, &[]).spectator(&aki.room).state()["moves"][0], "f5");
}

#[test]
fn a_file_in_use_is_refused_and_its_server_plays_on() {
    let server = Server::start(&[]);
    let [mut aki] = server.game(json!({"game": "othello"}));
    let line = failure(command(server.folder.path(), &["--data", &format!("./{DATA}")]));
    assert!(line.contains("another parlor-server"), "{line}");
    aki.play("f5");
}

#[test]
fn memory_keeps_nothing() {
    let server = Server::start(&["--data", ":memory:"]);
    let _players = server.game::<1>(json!({"game": "othello"}));
    assert_eq!(Vec::from_iter(contents(server.kill().path()).into_keys()), ["log"]);
}

#[test]
fn no_token_is_written_down() {
    let server = Server::start(&[]);
    let aki = server.guest("a name to look for");
    let files = contents(server.kill().path());
    let holds = |file: &[u8], text: &str| String::from_utf8_lossy(file).contains(text);
    assert!(files.iter().any(|(name, file)| name != "log" && holds(file, "a name to look for")));
    assert!(!files.values().any(|file| holds(file, &aki.token())));
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_data_or_a_backup() {
    use std::os::unix::fs::PermissionsExt;

    let server = Server::start(&[]);
    assert!(
        command(server.folder.path(), &["backup", "copy.db"]).output().unwrap().status.success()
    );
    for name in [DATA, &format!("{DATA}-wal"), "copy.db"] {
        let mode = fs::metadata(server.folder.path().join(name)).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{name}");
    }
}

#[test]
fn one_damaged_room_does_not_stop_the_others() {
    let server = Server::start(&[]);
    let [[unlucky], [lucky]] = [(); 2].map(|()| server.game(json!({"game": "othello"})));
    let folder = server.kill();
    let damage = format!("UPDATE journal SET events = x'00ff7b' WHERE room = '{}'", unlucky.room);
    execute(folder.path(), &damage);

    let server = Server::start_in(folder, &[]);
    let mut aki = server.returning(&lucky.token());
    aki.refused("watch", json!({"room": unlucky.room}), "unavailable");
    aki.join(&lucky.room);
    aki.play_on(0).unwrap();
}

#[test]
fn a_backup_taken_during_play_is_a_server_to_carry_on_from() {
    let server = Server::start(&[]);
    let [mut aki] = server.game(json!({"game": "sevens"}));
    aki.play("pass");
    let seen = aki.until(|state| state["ply"] == 4);
    let busy = [(); 3].map(|()| server.bots_game(&json!({"game": "othello"})));
    let elsewhere = folder();
    let copy = elsewhere.path().join(DATA);
    let back_up = || command(server.folder.path(), &["backup", copy.to_str().unwrap()]);
    let output = back_up().output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(failure(back_up()).contains("already exists"));
    aki.play_on(0).unwrap();

    let restored = Server::start_in(elsewhere, &[]);
    assert_eq!(restored.returning(&aki.token()).join(&aki.room), seen);
    for host in busy {
        let end = restored.spectator(&host.room).until_finished();
        assert!(strings(&end["moves"]).starts_with(&strings(&host.state()["moves"])));
    }
}
