//! A full disk, simulated by a limit on the size of the server's files.
#![cfg(target_os = "linux")]

use std::{path::Path, process::Command};

use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
use serde_json::json;

use crate::{
    data_file::migration::released_file,
    harness::{DATA, Server, assert_has, command, eventually, failure, folder},
};

fn set_disk_full(server: &Server, is_full: bool) {
    let usual = getrlimit(Resource::Fsize);
    let limit = if is_full { Rlimit { current: Some(0), ..usual } } else { usual };
    prlimit(Some(Pid::from_child(&server.process.0)), Resource::Fsize, limit).unwrap();
}

fn until_health_is(server: &Server, status: u16) {
    eventually(|| (server.get("/healthz").0 == status).then_some(()));
}

#[test]
fn a_move_that_cannot_be_saved_is_refused_and_unseen_and_play_resumes() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(json!({"game": "othello"}));
    let before = white.state();
    set_disk_full(&server, true);
    black.refused("move", json!({"ply": 0, "move": "f5"}), "unavailable");
    black.refused("create", json!({"game": "gomoku"}), "unavailable");
    assert_eq!(server.get("/healthz").0, 503);
    assert_eq!(server.returning(&white.token()).join(&white.room), before);

    set_disk_full(&server, false);
    until_health_is(&server, 200);
    black.play("d3");
    white.until(|state| state["ply"] == 1);
    for state in black.all("state").chain(white.all("state")) {
        assert_ne!(state["moves"][0], "f5");
    }
    let server = Server::start_in(server.kill(), &[]);
    assert_eq!(server.spectator(&white.room).state()["moves"], json!(["d3"]));
}

#[test]
fn a_name_that_cannot_be_saved_is_not_taken_and_the_old_one_is_kept() {
    let server = Server::start(&[]);
    let mut aki = server.guest("aki");
    aki.act("create", json!({"game": "othello"}));
    set_disk_full(&server, true);
    aki.refused("rename", json!({"name": "Akira"}), "unavailable");
    set_disk_full(&server, false);
    until_health_is(&server, 200);
    assert_eq!(aki.act("join", json!({}))["seats"][0]["name"], "aki");
    server.refused_hello(json!({"name": "aki"}), "name_taken");
    server.guest("Akira");
    let server = Server::start_in(server.kill(), &[]);
    assert_eq!(server.returning(&aki.token()).latest("welcome")["name"], "aki");
}

#[test]
fn every_rooms_clock_stands_still_until_the_disk_works() {
    let server = Server::start(&[]);
    let clock = json!({"initial_ms": 60_000, "increment_ms": 0});
    let [mut bystander] = server.game(json!({"game": "gomoku", "clock": clock}));
    let [mut finder] = server.game(json!({"game": "gomoku"}));
    set_disk_full(&server, true);
    finder.refused("move", json!({"ply": 0, "move": "h8"}), "unavailable");
    let stopped = bystander.until(|state| state["clock"]["running"] == false);
    // Updates of the lobby are a second apart, so waiting for two lets time pass.
    finder.ask("list", json!({"subscribe": true}));
    for spectators in [1, 2] {
        let room = json!({"room": "Mars"});
        [&mut finder, &mut bystander][spectators - 1].ask("watch", room);
        finder.receive_until(|lobby| lobby["rooms"][2]["spectators"] == spectators);
    }
    assert_has(&bystander.act("join", json!({})), json!({"clock": stopped["clock"]}));

    set_disk_full(&server, false);
    bystander.until(|state| state["clock"]["running"] == true);
}

#[test]
fn bots_carry_on_by_themselves() {
    let server = Server::start(&["--bot-delay", "300ms"]);
    let mut host = server.bots_game(&json!({"game": "othello"}));
    set_disk_full(&server, true);
    until_health_is(&server, 503);
    let stuck = host.act("watch", json!({}))["ply"].clone();
    set_disk_full(&server, false);
    host.until(|state| state["ply"] != stuck);
}

#[test]
fn steady_reading_does_not_hide_that_the_disk_works_again() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    set_disk_full(&server, true);
    aki.refused("create", json!({"game": "gomoku"}), "unavailable");
    set_disk_full(&server, false);
    eventually(|| {
        assert_eq!(server.get("/api/games/ZZZZZZZZ").0, 404);
        (server.get("/healthz").0 == 200).then_some(())
    });
}

/// The server, with no file allowed to grow past so many blocks of 512 bytes.
fn with_file_size_limit(folder: &Path, blocks: u32) -> Command {
    let (server, mut shell) = (command(folder, &[]), Command::new("sh"));
    shell.args(["-c", &format!("ulimit -f {blocks} && exec \"$0\" --log-level off")]);
    shell.envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.arg(server.get_program()).current_dir(folder);
    shell
}

#[test]
fn a_start_on_a_full_disk_names_the_path_and_the_cause_and_harms_nothing() {
    // These run out at the file's first page, at the `-shm`, and in the log.
    let new = [0, 16, 80].map(|blocks| (folder(), blocks));
    let to_migrate = [0, 16, 80].map(|blocks| (released_file(), blocks));
    for (folder, blocks) in new.into_iter().chain(to_migrate) {
        let line = failure(with_file_size_limit(folder.path(), blocks));
        assert!(line.contains(DATA) && line.contains("the disk is full"), "{blocks}: {line}");
        let server = Server::start_in(folder, &[]);
        assert!(command(server.folder.path(), &["check"]).output().unwrap().status.success());
    }
}
