//! Stopping a server politely.
#![cfg(unix)]

use std::{
    net::TcpStream,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::harness::{DATA, Server, eventually};

fn stops_cleanly_on(signal: Signal) {
    let mut server = Server::start(&[]);
    let [mut black, deaf] = server.game(json!({"game": "othello"}));
    let seen = black.play("f5");
    let (mut nameless, _mute) = (server.connect(), TcpStream::connect(server.address).unwrap());

    let sent = Instant::now();
    kill_process(Pid::from_child(&server.process.0), signal).unwrap();
    for peer in [&mut black, &mut nameless] {
        peer.receive_to_end();
        assert_eq!(peer.close_code, Some(1001));
    }
    assert!(eventually(|| server.process.0.try_wait().unwrap()).success());
    assert!(sent.elapsed() < Duration::from_secs(5));
    assert!(!server.folder.path().join(format!("{DATA}-wal")).exists(), "the log is folded in");

    let server = Server::start_in(server.kill(), &[]);
    assert_eq!(server.returning(&deaf.token()).join(&deaf.room)["rev"], seen["rev"]);
}

#[test]
fn sigterm_says_goodbye_and_exits_within_five_seconds() {
    stops_cleanly_on(Signal::TERM);
}

#[test]
fn ctrl_c_says_goodbye_and_exits_within_five_seconds() {
    stops_cleanly_on(Signal::INT);
}
