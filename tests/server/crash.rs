//! Killing the server again and again under games of every kind, and losing nothing that was seen.

use std::{thread, time::Duration};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use crate::harness::{GameSetup, Peer, Server, assert_has, every_setup, strings};

const KILLS: usize = 24;
const SEED: u64 = 7;
/// Slow enough that a game between bots meets several kills.
const FLAGS: &[&str] = &["--bot-delay", "4ms"];

/// One game after another, each with a spectator.
struct GameLoop {
    kind: GameSetup,
    people: usize,
    /// The people by seat, and then the spectator.
    peers: Vec<Peer>,
    /// Every state of the present game that reached anybody over an earlier connection.
    seen: Vec<Value>,
}

impl GameLoop {
    fn open(server: &Server, kind: GameSetup, people: usize) -> Self {
        let mut peers = Vec::new();
        if people == 0 {
            peers.push(server.bots_game(&kind.create));
        } else {
            peers = server.seat_people(&kind.create, &Vec::from_iter(0..people));
            peers.push(server.spectator(&peers[0].room));
        }
        Self { kind, people, peers, seen: Vec::new() }
    }

    /// Brings everybody back by their token, and checks what they find against all that was seen.
    fn reconnect(&mut self, server: &Server) {
        self.seen.extend(self.peers.iter().flat_map(|peer| peer.all("state")).cloned());
        for (seat, peer) in self.peers.iter_mut().enumerate() {
            let (before, room) = (peer.latest("welcome"), peer.room.clone());
            *peer = server.returning(&peer.token());
            let welcome = peer.latest("welcome");
            assert_eq!(welcome["player"], before["player"]);
            let seat = (seat < self.people).then_some(seat);
            let recovered = if seat.is_some() { peer.join(&room) } else { peer.watch(&room) };
            assert_has(&recovered, json!({"you": seat}));
            let is_playing = |seat: usize| recovered["seats"][seat]["placed"].is_null();
            if seat.is_some_and(is_playing) && recovered["status"] == "playing" {
                assert_has(&welcome, json!({"name": before["name"], "rooms": [room]}));
            }
            self.seen.iter().for_each(|seen| assert_survives(seen, &recovered));
        }
    }

    fn is_finished(&self) -> bool {
        self.peers[0].state()["status"] == "finished"
    }
}

fn assert_survives(seen: &Value, recovered: &Value) {
    let holds = |what, is_so: bool| assert!(is_so, "{what}: {seen} was recovered as {recovered}");
    holds("rev", seen["rev"].as_u64() <= recovered["rev"].as_u64());
    holds("moves", strings(&recovered["moves"]).starts_with(&strings(&seen["moves"])));
    holds("result", seen["result"].is_null() || seen["result"] == recovered["result"]);
    holds("commitment", seen["deal"]["commitment"] == recovered["deal"]["commitment"]);
    if seen["you"] != recovered["you"] || seen["status"] == "waiting" {
        return;
    }
    let (then, now) = (&seen["view"], &recovered["view"]);
    holds("view", seen["ply"] != recovered["ply"] || then == now);
    if let Some(hand) = then.get("hand").map(strings) {
        // The joker is the one card that changes hands.
        let is_among = |card: &&str, cards: &[&str]| *card == "JK" || cards.contains(card);
        let held_or_laid = [strings(&now["hand"]), strings(&now["table"])].concat();
        holds("cards lost", hand.iter().all(|card| is_among(card, &held_or_laid)));
        holds("cards gained", strings(&now["hand"]).iter().all(|card| is_among(card, &hand)));
    }
}

/// Has everybody play, until their games end or the server does.
fn play(tables: &mut [GameLoop], rng: &mut StdRng, meanwhile: impl FnOnce()) {
    thread::scope(|scope| {
        for peer in tables.iter_mut().flat_map(|table| &mut table.peers) {
            let seed = rng.random();
            scope.spawn(move || peer.play_on(seed));
        }
        meanwhile();
    });
}

#[test]
fn every_state_that_anybody_saw_survives_every_kill() {
    let (mut server, mut rng) = (Server::start(FLAGS), StdRng::seed_from_u64(SEED));
    let mut tables = Vec::new();
    for kind in every_setup(&server) {
        for people in [kind.seats, 1].into_iter().chain((kind.seats > 1).then_some(0)) {
            tables.push(GameLoop::open(&server, kind.clone(), people));
        }
    }

    let mut games_cut_short = 0;
    for _ in 0..KILLS {
        let moment = Duration::from_micros(rng.random_range(0..150_000));
        play(&mut tables, &mut rng, || {
            thread::sleep(moment);
            server.process.0.kill().unwrap();
        });
        games_cut_short += tables.iter().filter(|table| !table.is_finished()).count();
        server = Server::start_in(server.kill(), FLAGS);
        for table in &mut tables {
            table.reconnect(&server);
            if table.is_finished() {
                *table = GameLoop::open(&server, table.kind.clone(), table.people);
            }
        }
    }
    assert!(games_cut_short >= KILLS, "the kills met too few games");

    play(&mut tables, &mut rng, || {});
    for table in &mut tables {
        assert!(table.is_finished());
        table.reconnect(&server);
    }
}
