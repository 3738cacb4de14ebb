//! Where the admin socket is, and whose.

use std::{
    fs,
    io::{Read, Write},
    net::Shutdown,
    os::unix::{fs::PermissionsExt, net::UnixStream},
};

use rustix::process::{Pid, Signal, kill_process};

use super::refusal;
use crate::harness::{Server, command, eventually, failure, folder};

const SOCKET: &str = "parlor.db.sock";

#[test]
fn it_is_the_owners_alone_is_replaced_after_a_kill_and_goes_with_the_server() {
    let folder = Server::start(&[]).kill();
    let path = folder.path().join(SOCKET);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(failure(command(folder.path(), &["admin", "rooms"])).contains("no server is running"));

    let mut server = Server::start_in(folder, &[]);
    assert!(server.admin(&["rooms"]).contains("Mars"));
    kill_process(Pid::from_child(&server.process.0), Signal::TERM).unwrap();
    eventually(|| server.process.0.try_wait().unwrap());
    assert!(!path.exists());
}

#[test]
fn a_server_with_no_data_file_needs_one_named() {
    let server = Server::start(&["--data", ":memory:", "--admin-socket", "host"]);
    assert!(refusal(&server, &["rooms", "--data", ":memory:"]).contains("--admin-socket"));
    assert!(server.admin(&["rooms", "--admin-socket", "host"]).contains("Mars"));
}

#[test]
fn a_path_in_the_config_file_starts_from_the_file() {
    let folder = folder();
    fs::create_dir(folder.path().join("etc")).unwrap();
    fs::write(folder.path().join("etc/parlor.toml"), "admin-socket = 'host'").unwrap();
    let server = Server::start_in(folder, &["--config", "etc/parlor.toml"]);
    assert!(server.folder.path().join("etc/host").exists());
    assert!(server.admin(&["rooms", "--config", "etc/parlor.toml"]).contains("Mars"));
}

#[test]
fn neither_a_file_nor_another_servers_socket_is_replaced() {
    let server = Server::start(&[]);
    let folder = server.folder.path();
    fs::write(folder.join("notes"), "mine").unwrap();
    for (path, cause) in [("notes", "not a socket"), (SOCKET, "another server")] {
        let line = failure(command(folder, &["--data", ":memory:", "--admin-socket", path]));
        assert!(line.contains(cause), "{line}");
    }
    assert_eq!(fs::read_to_string(folder.join("notes")).unwrap(), "mine");
    server.admin(&["rooms"]);
}

#[test]
fn a_path_that_is_too_long_stops_the_server_only_if_it_was_asked_for() {
    let long = "x".repeat(120);
    let server = Server::start(&["--data", &long]);
    server.any_guest();
    assert!(server.log().contains("--admin-socket"));
    assert!(refusal(&server, &["rooms", "--data", &long]).contains("100 bytes"));
    let line = failure(command(server.folder.path(), &["--admin-socket", &long]));
    assert!(line.contains("100 bytes"), "{line}");
}

#[test]
fn what_is_no_order_is_refused() {
    let server = Server::start(&[]);
    let mut stream = UnixStream::connect(server.folder.path().join(SOCKET)).unwrap();
    stream.write_all(b"\xFF{").unwrap();
    stream.shutdown(Shutdown::Write).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.contains("cannot read that order"), "{answer}");
    server.admin(&["rooms"]);
}
