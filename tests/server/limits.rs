//! Each limit, from just inside it and from just beyond.

mod connections;
mod floods;
mod rates;
mod rooms;

use serde_json::json;

use crate::harness::{Peer, Server, play_out};

/// A server that believes the test about its address.
fn behind_proxy(flags: &[&str]) -> Server {
    Server::start(&[&["--trusted-proxy", "127.0.0.1"], flags].concat())
}

fn connect_from(server: &Server, address: &str) -> Result<Peer, u16> {
    server.connect_with(&[("X-Forwarded-For", address)])
}

#[track_caller]
fn guest_from(server: &Server, address: &str) -> Peer {
    connect_from(server, address).unwrap().hello(json!({}))
}

#[test]
fn forty_fast_bots_on_one_address_meet_no_limit() {
    let server = Server::start(&["--data", ":memory:"]);
    std::thread::scope(|scope| {
        for game in ["sevens", "othello", "gomoku", "othello", "gomoku"].repeat(4) {
            let mut pair: [_; 2] = server.game(json!({"game": game}));
            scope.spawn(move || {
                play_out(&mut pair);
                for bot in &mut pair {
                    bot.ask("chat", json!({"text": "good game"}));
                    assert_eq!(bot.all("error").count(), 0);
                }
            });
        }
    });
}

#[test]
fn an_exempt_address_meets_no_limit_of_its_own() {
    let ones =
        ["connections-per-address", "rooms-per-address", "rooms-per-player", "rooms-followed"]
            .map(|limit| format!("max-{limit} = 1\n"));
    let rates = ["message", "api", "chat", "room", "identity", "wrong-code"]
        .map(|limit| format!("{limit}-rate = '1/h'\n"));
    let config = format!("exempt = ['::1', '127.0.0.0/8']\n{}{}", ones.concat(), rates.concat());
    let server = Server::configured(crate::harness::folder(), &config);
    for peer in &mut [server.any_guest(), server.any_guest()] {
        for _ in 0..2 {
            peer.act("create", json!({"game": "othello"}));
            peer.ask("chat", json!({"text": "hi"}));
            peer.refused("watch", json!({"room": "00000000"}), "no_such_room");
            assert_eq!(server.get("/api/games/00000000").0, 404);
        }
    }
}
