//! How many connections there may be, how large their messages, and how slowly they may write or
//! read.

use std::io::{ErrorKind, Read, Write};

use serde_json::json;
use tokio_tungstenite::tungstenite::{
    self, Message,
    protocol::frame::{
        Frame,
        coding::{Data, OpCode},
    },
};

use super::{behind_proxy, connect_from, guest_from};
use crate::harness::{Server, eventually, play_out};

#[test]
fn a_full_server_says_so_until_somebody_leaves() {
    let server = Server::start(&["--max-connections", "2", "--exempt", "127.0.0.1"]);
    let [mut first, second] = [server.any_guest(), server.any_guest()];
    assert_eq!(server.connect_with(&[]).err(), Some(503));
    let (head, body) = server.fetch("/", "");
    assert!(
        head.contains("retry-after: 5") && body.starts_with(br#"{"code":"unavailable""#),
        "{head}"
    );
    first.catch_up();
    drop(second);
    eventually(|| server.connect_with(&[]).ok());
}

#[test]
fn an_address_has_its_share_of_connections_even_before_they_speak() {
    let server = Server::start(&["--max-connections-per-address", "2"]);
    let (silent, _second) = (server.dial(), server.any_guest());
    assert_eq!(server.connect_with(&[]).err(), Some(429));
    drop(silent);
    eventually(|| server.connect_with(&[]).ok());
}

#[test]
fn behind_a_proxy_each_address_is_counted_apart_and_ipv6_by_its_network() {
    let server = behind_proxy(&["--max-connections-per-address", "1"]);
    let _held = ["192.0.2.1", "192.0.2.2", "2001:db8:0:1::1", "2001:db8:0:2::1"]
        .map(|address| guest_from(&server, address));
    for same in ["192.0.2.1", "::ffff:192.0.2.2", "2001:db8:0:1:ffff::9", "[2001:db8:0:2::2]:4000"]
    {
        assert_eq!(connect_from(&server, same).err(), Some(429), "{same}");
    }
}

#[test]
fn a_request_that_is_never_finished_is_dropped_and_one_in_pieces_is_not() {
    let half = b"GET /healthz HTTP/1.1\r\nHost: parlor\r\n";
    let hasty = Server::start(&["--request-timeout", "50ms"]);
    for said in [&b""[..], half] {
        let mut socket = hasty.dial();
        socket.write_all(said).unwrap();
        assert_eq!(socket.read(&mut [0]).unwrap(), 0);
    }
    let patient = Server::start(&[]);
    let mut socket = patient.dial();
    socket.write_all(half).unwrap();
    patient.any_guest();
    socket.write_all(b"Connection: close\r\n\r\n").unwrap();
    assert!(std::io::read_to_string(socket).unwrap().ends_with("ok\n"));
}

#[test]
fn only_a_connection_that_has_not_signed_in_runs_out_of_time() {
    let server = Server::start(&["--hello-timeout", "2s", "--data", ":memory:"]);
    let (mut prompt, mut late) = (server.any_guest(), server.connect());
    late.refused("hello", json!({"protocol": 1, "name": ""}), "bad_name");
    assert_eq!((late.try_receive(), late.close_code), (None, Some(1000)));
    prompt.catch_up();
}

#[test]
fn a_message_in_fragments_is_measured_whole() {
    for (flags, most) in [(&[][..], 16 * 1024), (&["--max-message-size", "1k"], 1024)] {
        let server = Server::start(flags);
        let mut peer = server.any_guest();
        for (size, answer) in [(most, "ok"), (most + 1, "error")] {
            let text = format!("{:size$}", r#"{"type": "ping", "id": 1}"#);
            let last = (size - 1) / 100;
            for (index, piece) in text.as_bytes().chunks(100).enumerate() {
                let kind = if index == 0 { Data::Text } else { Data::Continue };
                let frame = Frame::message(piece.to_vec(), OpCode::Data(kind), index == last);
                peer.send(Message::Frame(frame));
            }
            assert_eq!(peer.receive()["type"], answer);
        }
        assert_eq!(peer.latest("error")["args"]["most"], most.to_string());
        assert_eq!((peer.try_receive(), peer.close_code), (None, Some(1009)));
    }
}

#[test]
fn a_peer_that_stops_reading_is_dropped_and_delays_nobody() {
    let flags = ["--write-timeout", "1s", "--exempt", "127.0.0.1", "--log-level", "debug"];
    let server = Server::start(&flags);
    let mut players: [_; 2] = server.game(json!({"game": "othello"}));
    let mut deaf = server.spectator(&players[0].room);
    std::thread::scope(|scope| {
        // Each answer is over a kilobyte, so this ends only when the kernel's buffers both ways
        // are full and the server has given up.
        let asking = scope.spawn(move || {
            (0..10_000_000).find_map(|_| deaf.socket.send(r#"{"type": "games"}"#.into()).err())
        });
        play_out(&mut players);
        let Some(tungstenite::Error::Io(error)) = asking.join().unwrap() else {
            panic!("not dropped")
        };
        assert!(
            matches!(error.kind(), ErrorKind::ConnectionReset | ErrorKind::BrokenPipe),
            "{error}"
        );
    });
    assert_eq!(server.log().matches("TooSlow").count(), 1);
}

#[test]
fn a_peer_that_falls_behind_and_then_reads_misses_no_answer() {
    let server = Server::start(&["--exempt", "127.0.0.1"]);
    let mut slow = server.any_guest();
    (0..2000).for_each(|_| slow.send(r#"{"type": "games"}"#));
    slow.catch_up();
    assert_eq!(slow.all("games").count(), 2000);
}

#[cfg(target_os = "linux")]
mod files {
    use std::process::Command;

    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    use super::*;
    use crate::harness::folder;

    #[test]
    fn the_soft_limit_on_files_is_raised() {
        let mut shell = Command::new("sh");
        let script = r#"ulimit -Sn 40 && exec "$0" --listen 127.0.0.1:0 --data :memory:"#;
        shell.args(["-c", script, env!("CARGO_BIN_EXE_parlor-server")]);
        let server = Server::spawn(shell, folder());
        let mut crowd = Vec::from_iter((0..60).map(|_| server.any_guest()));
        assert_eq!(crowd[0].lobby()["online"], 60);
    }

    #[test]
    fn out_of_files_games_go_on_and_newcomers_wait() {
        let server = Server::start(&[]);
        let mut players: [_; 2] = server.game(json!({"game": "othello"}));
        let few = Rlimit { current: Some(40), ..getrlimit(Resource::Nofile) };
        prlimit(Some(Pid::from_child(&server.process.0)), Resource::Nofile, few).unwrap();
        let crowd = Vec::from_iter((0..60).map(|_| server.dial()));
        eventually(|| server.log().contains("Too many open files").then_some(()));
        play_out(&mut players);
        drop(crowd);
        server.any_guest();
    }
}

#[test]
fn a_requests_head_is_at_most_32_kib() {
    let server = Server::start(&[]);
    let status = |cookie_bytes| {
        let mut stream = server.dial();
        let head = format!("GET /healthz HTTP/1.1\r\nCookie: {}\r\n\r\n", "x".repeat(cookie_bytes));
        stream.write_all(head.as_bytes()).unwrap();
        let mut line = [0; 12];
        stream.read_exact(&mut line).unwrap();
        line
    };
    assert_eq!(&status(32_000), b"HTTP/1.1 200");
    assert_eq!([&status(33_000), &status(40_000)], [b"HTTP/1.1 431"; 2]);
}

#[test]
fn a_frame_that_breaks_the_protocol_is_answered_with_1002() {
    let server = Server::start(&[]);
    let (unmasked, reserved_bit, unknown_opcode, stray_fragment, split_ping) =
        ([0x81, 0x04], [0xC1, 0x80], [0x83, 0x80], [0x80, 0x80], [0x09, 0x80]);
    for header in [unmasked, reserved_bit, unknown_opcode, stray_fragment, split_ping] {
        let mut peer = server.any_guest();
        peer.socket.get_mut().write_all(&[&header[..], &[0; 4]].concat()).unwrap();
        assert_eq!((peer.try_receive(), peer.close_code), (None, Some(1002)), "{header:x?}");
    }
}
