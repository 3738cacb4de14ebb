//! Floods that no single connection's rate would notice.

use std::{
    io::Write,
    time::{Duration, Instant},
};

use serde_json::json;

use crate::harness::Server;

/// A ping, with this many empty fragments in the middle of it.
fn padded_ping(fragments: usize) -> Vec<u8> {
    let ping = br#"{"type": "ping", "id": 0}"#;
    let header = |kind, length| [kind, 0x80 | length as u8, 0, 0, 0, 0];
    [&header(0x01, ping.len())[..], ping, &header(0x00, 0).repeat(fragments), &header(0x80, 0)]
        .concat()
}

#[test]
fn empty_fragments_cannot_go_on_for_ever() {
    let server = Server::start(&[]);
    let mut peer = server.any_guest();
    for _ in 0..3 {
        peer.socket.get_mut().write_all(&padded_ping(5_000)).unwrap();
        assert_eq!(peer.receive()["type"], "ok");
    }
    // An answer to the server's first ping would count as a message.
    peer.catch_up();
    peer.socket.get_mut().write_all(&padded_ping(8_000)).unwrap();
    assert_eq!(peer.receive()["key"], "message.too_large");
    assert_eq!((peer.try_receive(), peer.close_code), (None, Some(1009)));
}

#[test]
fn an_address_past_forty_allowances_is_slowed_and_never_refused() {
    let server = Server::start(&["--message-rate", "4/30d"]);
    let [mut aki] = server.game(json!({"game": "othello"}));
    // Each counts twice: as a socket, and as a request.
    (0..80).for_each(|_| assert_eq!(server.get("/healthz").0, 200));
    let pause = Duration::from_millis(100);
    let began = Instant::now();
    let mut ben = server.connect();
    assert!(began.elapsed() >= 2 * pause);
    let began = Instant::now();
    ben = ben.hello(json!({}));
    assert!(began.elapsed() >= pause);
    assert_eq!(ben.watch(&aki.room)["ply"], 0);
    aki.play("f5");
}

#[test]
fn behind_a_proxy_requests_are_slowed_by_the_address_that_they_come_from() {
    let server = Server::start(&["--message-rate", "1/30d", "--trusted-proxy", "127.0.0.1"]);
    let ask = || server.fetch("/healthz", "X-Forwarded-For: 192.0.2.1\r\n").0;
    (0..40).for_each(|_| drop(ask()));
    let began = Instant::now();
    assert!(ask().contains("200 OK"));
    assert!(began.elapsed() >= Duration::from_millis(100));
}
