//! Floods that no single connection's rate would notice.

use std::{
    io::{Read, Write},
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
    const ALLOWANCE: usize = 5 * 40;
    const BACKLOG: usize = ALLOWANCE / 2;
    let server = super::behind_proxy(&["--message-rate", "5/30d"]);
    let [flooder, neighbour] = [1, 2].map(|host| format!("X-Forwarded-For: 192.0.2.{host}\r\n"));
    let ask = |from: &str| assert!(server.fetch("/healthz", from).0.contains("200 OK"));
    (0..ALLOWANCE).for_each(|_| ask(&flooder));
    let began = Instant::now();
    ask(&flooder);
    assert!(began.elapsed() >= Duration::from_millis(100));

    // The neighbour starts later and asks twice as often, so it ends first only if the flooder is
    // slowed and it is not.
    let mut flood = server.dial();
    let request = format!("GET /healthz HTTP/1.1\r\nHost: {}\r\n{flooder}\r\n", server.address);
    flood.write_all(request.repeat(BACKLOG).as_bytes()).unwrap();
    (0..ALLOWANCE).for_each(|_| ask(&neighbour));
    let mut so_far = Vec::new();
    flood.set_nonblocking(true).unwrap();
    let _ = flood.read_to_end(&mut so_far);
    let answered = String::from_utf8_lossy(&so_far).matches("HTTP/1.1 ").count();
    assert!(answered < BACKLOG, "the flooder's {answered} requests were all answered first");
}
