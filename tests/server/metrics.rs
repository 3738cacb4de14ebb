//! What Prometheus is told.

use std::{
    io::{Read, Write},
    net::{SocketAddr, TcpStream},
    time::Duration,
};

use serde_json::json;
use tempfile::TempDir;

use crate::harness::{Server, TIMEOUT, command, eventually, failure, folder};

/// A server, and the address of its metrics.
fn start() -> (Server, SocketAddr) {
    start_in(folder())
}

pub fn start_in(folder: TempDir) -> (Server, SocketAddr) {
    let server = Server::start_in(folder, &["--metrics-listen", "127.0.0.1:0"]);
    let log = server.log();
    let (_, rest) = log.split_once("serving metrics url=http://").expect(&log);
    let address = rest.split_once("/metrics").unwrap().0.parse().unwrap();
    (server, address)
}

/// The whole response.
fn get(address: SocketAddr, path: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(TIMEOUT)).unwrap();
    stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: {address}\r\n\r\n").as_bytes()).unwrap();
    std::io::read_to_string(stream).unwrap()
}

pub fn scrape(address: SocketAddr) -> String {
    let page = get(address, "/metrics");
    assert!(page.contains("application/openmetrics-text") && page.ends_with("# EOF\n"), "{page}");
    page
}

#[track_caller]
pub fn value(page: &str, series: &str) -> f64 {
    let prefix = format!("parlor_{series} ");
    page.lines().find_map(|line| line.strip_prefix(&prefix)).expect(page).parse().unwrap()
}

#[test]
fn metrics_are_on_their_own_address_and_nothing_else_is() {
    let (server, metrics) = start();
    scrape(metrics);
    assert_eq!(server.get("/metrics").0, 404);
    assert!(get(metrics, "/healthz").starts_with("HTTP/1.1 404"));
    assert!(!Server::start(&[]).log().contains("metrics"));
    let line = failure(command(folder().path(), &["--metrics-listen", &metrics.to_string()]));
    assert!(line.contains("in use") && line.contains("--metrics-listen"), "{line}");
}

#[test]
fn connections_players_rooms_and_moves_are_counted() {
    let (server, metrics) = start();
    let [mut black, mut white] = server.game(json!({"game": "othello"}));
    let second_window = server.returning(&black.token());
    let commits = value(&scrape(metrics), "commit_latency_seconds_count");
    black.play("f5");
    white.play("f4");
    black.refused("move", json!({"ply": 2, "move": "a1"}), "illegal_move");
    let page = scrape(metrics);
    for (series, expected) in [
        ("connections", 3.0),
        ("players_online", 2.0),
        ("public_rooms{status=\"waiting\"}", 5.0),
        ("public_rooms{status=\"playing\"}", 1.0),
        ("moves_total", 2.0),
        ("move_latency_seconds_count", 2.0),
        ("commit_latency_seconds_count", commits + 2.0),
        ("bot_queue", 0.0),
        ("damage_total{part=\"archive\"}", 0.0),
    ] {
        assert_eq!(value(&page, series), expected, "{series}");
    }
    assert!(value(&page, "move_latency_seconds_sum") > 0.0);
    drop((second_window, white));
    eventually(|| (value(&scrape(metrics), "connections") == 1.0).then_some(()));
}

#[test]
fn refusals_are_counted_under_labels_that_no_peer_chooses() {
    let (server, metrics) = start();
    let mut aki = server.any_guest();
    for number in 0..3 {
        aki.refused(&format!("mine{number}"), json!({}), "bad_message");
    }
    aki.refused("join", json!({"room": "Pluto"}), "no_such_room");
    server.get("/api/games/Pluto");
    let page = scrape(metrics);
    assert_eq!(
        [
            value(&page, r#"refusals_total{code="bad_message",key="message.unknown_type"}"#),
            value(&page, r#"refusals_total{code="no_such_room",key="room.not_found"}"#),
            value(&page, r#"refusals_total{code="no_such_room",key="game.not_found"}"#),
        ],
        [3.0, 1.0, 1.0]
    );
    assert_eq!(page.matches("parlor_refusals_total").count(), 3);
}

#[test]
fn a_private_room_is_in_no_metric_or_list_and_is_never_the_liveliest() {
    let (server, metrics) = start();
    let [playing] = server.game(json!({"game": "othello", "private": true}));
    let _crowd = [(); 3].map(|()| server.spectator(&playing.room));
    let mut waiting = server.guest("somebody");
    waiting.act("create", json!({"game": "gomoku", "private": true}));
    let (page, lobby) = (scrape(metrics), waiting.lobby());
    assert_eq!(value(&page, "public_rooms{status=\"waiting\"}"), 5.0);
    assert_eq!(value(&page, "public_rooms{status=\"playing\"}"), 0.0);
    assert_eq!((&lobby["liveliest"], lobby["rooms"].as_array().unwrap().len()), (&json!(null), 5));
    for secret in [&playing.room, &waiting.room, "somebody"] {
        assert!(!format!("{page}{lobby}").contains(secret), "{secret}");
    }
}

#[test]
fn silent_connections_are_dropped_and_keep_no_player_waiting() {
    let (server, metrics) = start();
    let mut silent = [(); 16].map(|()| TcpStream::connect(metrics).unwrap());
    server.guest("aki").catch_up();
    // The listener is full, so this is answered only once one of them has been dropped.
    scrape(metrics);
    silent[0].set_read_timeout(Some(Duration::from_secs(1))).unwrap();
    assert_eq!(silent[0].read(&mut [0]).unwrap(), 0);
}
