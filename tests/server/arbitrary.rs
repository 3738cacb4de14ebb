//! Seeded noise and near-valid requests: nothing panics, and what is refused changes nothing.

mod mutation;

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpStream},
};

use parlor_protocol::{Envelope, ErrorCode};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use self::mutation::{near_valid, noise};
use crate::harness::{GameSetup, Peer, Server, every_setup};

/// A bot that takes over a seat never gets to move, so that only requests change a game.
fn unlimited_server() -> Server {
    Server::start(&["--exempt", "127.0.0.1", "--data", ":memory:", "--bot-delay", "1h"])
}

/// The room as it is now, apart from who is connected.
fn snapshot(witness: &mut Peer) -> Value {
    let mut state = witness.act("watch", json!({}));
    witness.received.clear();
    state["spectators"].take();
    state["watchers"].take();
    for seat in state["seats"].as_array_mut().unwrap() {
        seat["connected"].take();
    }
    state
}

/// Whether the frame is refused.
fn is_refused(peer: &mut Peer, frame: Message) -> bool {
    const MARK: i64 = 123_456_789;
    let heard_before = peer.received.len();
    peer.send(frame);
    peer.send(json!({"type": "ping", "id": MARK}).to_string());
    peer.receive_until(|message| message["id"] == MARK);
    peer.received[heard_before..].iter().any(|message| message["type"] == "error")
}

/// Writes the bytes, and waits until the server has had them all and hung up.
fn send_and_close(stream: &mut TcpStream, bytes: &[u8]) {
    // The server may hang up first.
    let _ = stream.write_all(bytes).and_then(|()| stream.shutdown(Shutdown::Write));
    if let Err(error) = stream.read_to_end(&mut Vec::new()) {
        assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset, "{bytes:?}");
    }
}

#[test]
fn the_decoder_refuses_a_frame_or_reads_what_it_can_write_again() {
    let state = json!({"room": "Mars", "game": "gomoku", "ply": 0, "rev": 3, "legal": ["h8"]});
    let (mut rng, mut accepted) = (StdRng::seed_from_u64(1), 0);
    for _ in 0..3000 {
        for frame in
            [near_valid(&state, &mut rng), String::from_utf8_lossy(&noise(&mut rng)).into()]
        {
            match Envelope::decode(&frame) {
                Ok(read) => {
                    assert_eq!(Envelope::decode(&read.encode()).unwrap(), read, "{frame}");
                    accepted += 1;
                }
                Err(error) => assert_eq!(error.code, ErrorCode::BadMessage, "{frame}"),
            }
        }
    }
    assert!((300..2700).contains(&accepted), "{accepted}");
}

#[test]
fn a_refused_request_changes_no_game_and_nor_does_a_spectator() {
    let server = unlimited_server();
    let mut rng = StdRng::seed_from_u64(2);
    let (mut refusals, mut changes) = (0, 0);
    for GameSetup { create, seats } in every_setup(&server) {
        let mut people = server.seat_people(&create, &Vec::from_iter(0..seats));
        let room = people[0].room.clone();
        people.push(server.spectator(&room));
        let mut witness = server.spectator(&room);
        let mut before = snapshot(&mut witness);
        for _ in 0..60 {
            let Some(turn) = before["turn"].as_u64() else { break };
            let state = people[turn as usize].join(&room);
            let sender = if rng.random() { turn as usize } else { rng.random_range(0..=seats) };
            let frame = match rng.random_range(0..20) {
                0 => Message::binary(noise(&mut rng)),
                1 => Message::text(String::from_utf8_lossy(&noise(&mut rng)).into_owned()),
                _ => Message::text(near_valid(&state, &mut rng)),
            };
            let refused = is_refused(&mut people[sender], frame.clone());
            let after = snapshot(&mut witness);
            if refused || sender == seats {
                assert_eq!(before, after, "{frame} from {sender}");
            }
            refusals += usize::from(refused);
            changes += usize::from(before != after);
            before = after;
        }
    }
    assert!(refusals > 100 && changes > 5, "{refusals} refusals, {changes} changes");
    assert!(!server.log().contains("panicked"), "{}", server.log());
}

#[test]
fn raw_bytes_and_broken_frames_end_only_their_own_connection() {
    let server = unlimited_server();
    let mut rng = StdRng::seed_from_u64(3);
    let [mut aki, ben] = server.game(json!({"game": "othello"}));
    let mut witness = server.spectator(&aki.room);
    let before = snapshot(&mut witness);
    for round in 0..150 {
        let mut bytes = noise(&mut rng);
        if rng.random() {
            // Any kind of frame, with an honest length.
            let kind = rng.random::<u8>() & 0x8F;
            bytes.splice(..0, [kind, 0x80 | bytes.len() as u8, 0, 0, 0, 0]);
        }
        let (token, entry) =
            if round % 2 == 0 { (aki.token(), "join") } else { (ben.token(), "watch") };
        let mut peer = server.returning(&token);
        peer.act(entry, json!({"room": aki.room}));
        send_and_close(peer.socket.get_mut(), &bytes);

        let request = b"GET /api/games/00000000 HTTP/1.1\r\nHost: a\r\nOrigin: http://a\r\n\r\n";
        let (start, end) = request.split_at(rng.random_range(0..request.len()));
        send_and_close(&mut server.dial(), &[start, &bytes[..bytes.len() % 8], end].concat());
        assert_eq!(snapshot(&mut witness), before, "{bytes:?}");
    }
    aki.play("f5");
    assert!(!server.log().contains("panicked"), "{}", server.log());
}
