//! What a file or a game costs its sender, and that it costs nobody else.

use std::{io::ErrorKind, net::TcpStream};

use super::*;

/// The legal renju game that is slowest to check for fouls, as found by a seeded search.
const COSTLY_GAME: &str = include_str!("costly-renju.txt");
const ORDINARY_GAME: &str = "h8 h9 i9 g7 i8 j8 i10 i7 h7 j9 g8 f9";

fn renju(moves: &str) -> String {
    let moves = Vec::from_iter(moves.split_whitespace());
    json!({"game": "gomoku", "rules": {"variant": "renju"}, "moves": moves}).to_string()
}

impl Server {
    /// For a server that trusts loopback as a proxy.
    fn begin_import_from(&self, visitor: &str, length: usize) -> TcpStream {
        let mut stream = self.dial();
        let head = format!("POST /api/import HTTP/1.1\r\nHost: {}\r\n", self.address);
        let head = format!("{head}X-Forwarded-For: {visitor}\r\nContent-Length: {length}\r\n");
        write!(stream, "{head}Connection: close\r\n\r\n").unwrap();
        stream
    }

    fn imports_left(&self) -> usize {
        (0..).take_while(|_| self.import("", "f5d6").0 == 200).count()
    }
}

#[test]
fn a_costly_games_replay_uses_up_more_of_the_rate_than_an_ordinary_ones() {
    let replays_allowed = |moves: &str| {
        let server = Server::start(&["--archive-rate", "6/1d"]);
        let room = server.import("", &renju(moves)).1["games"][0]["room"].clone();
        let mut aki = server.any_guest();
        let mut replies = (0..).map(|_| aki.try_ask("replay", json!({"room": room})).unwrap());
        replies.position(|reply| reply["type"] != "ok").unwrap()
    };
    assert_eq!(replays_allowed(ORDINARY_GAME), 6);
    assert!((1..=3).contains(&replays_allowed(COSTLY_GAME)));
}

#[test]
fn a_costly_game_costs_more_to_import_even_if_it_is_skipped() {
    let cost = |file: &str, listed_in: &str| {
        let server = Server::start(&["--import-rate", "8/1d"]);
        assert_eq!(server.import("", file).1[listed_in][0]["index"], 0);
        8 - server.imports_left()
    };
    assert_eq!(cost(&renju(ORDINARY_GAME), "games"), 1);
    assert!(cost(&renju(COSTLY_GAME), "games") > 1);
    assert!(cost(&renju(&format!("{COSTLY_GAME} z1 z2")), "skipped") > 1);
}

#[test]
fn no_file_costs_more_than_the_whole_allowance() {
    for file in ["f5d6\n\n".repeat(9), renju(COSTLY_GAME).repeat(4)] {
        let server = Server::start(&["--import-rate", "4/4h"]);
        assert_eq!(server.import("", &file).0, 200);
        let (status, refusal) = server.import("", "f5d6");
        assert_eq!(status, 429);
        assert!(refusal["retry_ms"].as_u64().unwrap() <= 3_600_000, "{refusal}");
    }
}

#[test]
fn a_file_that_is_refused_stores_none_of_its_games() {
    let server = Server::start(&["--import-rate", "300/1d", "--max-import-games", "400"]);
    let (status, reply) = server.import("", &"f5d6\n\n".repeat(150));
    let reply: parlor_protocol::Import = serde_json::from_value(reply).unwrap();
    assert!(status == 200 && reply.games.iter().map(|game| game.index).eq(0..150));
    assert_eq!(server.import("", &"f5d6\n\n".repeat(401)).1["key"], "record.too_many");
    assert_eq!(server.import("", &"f5d6\n\n".repeat(200)).1["key"], "limit.imports");
    let folder = server.kill();
    let data = rusqlite::Connection::open(folder.path().join(crate::harness::DATA)).unwrap();
    assert_eq!(data.query_row("SELECT count(*) FROM archive", [], |row| row.get(0)), Ok(150));
}

#[test]
fn small_files_from_elsewhere_pass_a_large_one() {
    let server = Server::start(&["--trusted-proxy", "127.0.0.1", "--data", ":memory:"]);
    // Each is played to its end and then skipped, so all of the time goes on checking.
    let file = renju(&format!("{COSTLY_GAME} z1 z2")).repeat(2000);
    let mut large = server.begin_import_from("192.0.2.1", file.len());
    large.write_all(file.as_bytes()).unwrap();
    for _ in 0..20 {
        let mut small = server.begin_import_from("192.0.2.2", 4);
        small.write_all(b"f5d6").unwrap();
        assert_eq!(read_answer(small).0, 200);
    }
    large.set_nonblocking(true).unwrap();
    assert_eq!(large.peek(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn an_upload_that_stalls_is_refused_and_loses_its_place() {
    let server = Server::start(&["--request-timeout", "1s"]);
    let mut stalled = [(); 2].map(|()| server.begin_import("", 1 << 20));
    stalled[0].write_all(&[b' '; 1 << 19]).unwrap();
    for stream in stalled {
        assert_eq!(read_answer(stream).1["key"], "record.stalled");
    }
    assert_eq!(server.import("", &format!("{:20000}", "f5d6")).0, 200);
}

#[test]
fn a_file_of_unannounced_length_has_the_same_limit() {
    let server = Server::start(&["--max-import-size", "20KiB"]);
    let answers = [20_480, 20_481].map(|length| {
        let head = format!("POST /api/import HTTP/1.1\r\nHost: {}\r\n", server.address);
        let body = format!("{length:x}\r\n{:length$}\r\n0\r\n\r\n", "f5d6");
        let request =
            format!("{head}Transfer-Encoding: chunked\r\nConnection: close\r\n\r\n{body}");
        let mut stream = server.dial();
        stream.write_all(request.as_bytes()).unwrap();
        read_answer(stream)
    });
    assert_eq!((answers[0].0, &answers[1].1["key"]), (200, &json!("record.too_large")));
}
