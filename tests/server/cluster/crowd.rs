//! Games with players and spectators spread over the servers, who carry on as real clients do.

use std::{
    sync::{
        RwLock,
        atomic::{AtomicU64, Ordering},
    },
    thread,
};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use super::*;
use crate::harness::strings;

/// No game gets further than this before the fault.
const HELD_AT: u64 = 8;

/// The servers that take new connections, as a load balancer knows them.
pub struct LoadBalancer(RwLock<[Option<Server>; 3]>);

pub struct Crowd {
    /// For each server, a room that it runs whose players are all on the other two.
    pub remote_rooms: Vec<String>,
    clients: Vec<Client>,
}

struct Client {
    peer: Peer,
    token: String,
    seat: Value,
    /// The states from earlier connections.
    seen: Vec<Value>,
    /// Each move that got an `ok`, and its ply.
    played: Vec<(usize, String)>,
}

impl LoadBalancer {
    pub fn new(servers: [Server; 3]) -> Self {
        Self(RwLock::new(servers.map(Some)))
    }

    pub fn take(&self, server: usize) -> Server {
        self.0.write().unwrap()[server].take().unwrap()
    }

    pub fn put(&self, place: usize, server: Server) {
        self.0.write().unwrap()[place] = Some(server);
    }

    /// Uses that server, or the next that is there.
    pub fn with<T>(&self, server: usize, work: impl FnOnce(&Server) -> T) -> T {
        work(self.0.read().unwrap().iter().cycle().skip(server).flatten().next().unwrap())
    }

    pub fn record(&self, room: &str) -> Option<Value> {
        let (status, body) = self.with(0, |server| server.get(&format!("/api/games/{room}")));
        (status == 200).then(|| body.parse().unwrap())
    }
}

impl Crowd {
    pub fn seat(servers: &LoadBalancer) -> Self {
        let clock = json!({"initial_ms": 600_000, "increment_ms": 0});
        let (mut remote_rooms, mut clients) = (Vec::new(), Vec::new());
        for owner in 0..3 {
            for (game, distances) in
                [("othello", &[1, 2][..]), ("gomoku", &[0, 1]), ("sevens", &[0, 1, 2])]
            {
                let mut host = servers.with(owner, Server::any_guest);
                host.act("create", json!({"game": game, "seat": null, "clock": clock}));
                for distance in distances {
                    let mut player = servers.with(owner + distance, Server::any_guest);
                    player.join(&host.room);
                    clients.push(Client::new(player));
                }
                if game == "sevens" {
                    host.act("start", json!({"level": "easy"}));
                }
                remote_rooms.extend((game == "othello").then(|| host.room.clone()));
                clients.push(Client::new(servers.with(owner + 1, |it| it.spectator(&host.room))));
                clients.push(Client::new(host));
            }
        }
        Self { remote_rooms, clients }
    }

    /// Plays every game to its end, calling `inject_fault` among the first moves and then
    /// `recover`.
    pub fn play_through<T>(
        &mut self,
        servers: &LoadBalancer,
        inject_fault: impl FnOnce() -> T,
        recover: impl FnOnce(T),
    ) {
        let (gate, moves) = (&RwLock::new(()), &AtomicU64::new(0));
        thread::scope(|scope| {
            let closed = gate.write().unwrap();
            for (client, seed) in self.clients.iter_mut().zip(0..) {
                scope.spawn(move || client.play(servers, gate, moves, seed));
            }
            eventually(|| (moves.load(Ordering::Relaxed) >= 12).then_some(()));
            let fault = inject_fault();
            drop(closed);
            recover(fault);
        });
        for client in &self.clients {
            client.check_against(&servers.record(&client.peer.room).unwrap());
        }
    }
}

impl Client {
    fn new(peer: Peer) -> Self {
        Self {
            token: peer.token(),
            seat: peer.state()["you"].take(),
            peer,
            seen: Vec::new(),
            played: Vec::new(),
        }
    }

    fn play(&mut self, servers: &LoadBalancer, gate: &RwLock<()>, moves: &AtomicU64, seed: u64) {
        let mut rng = StdRng::seed_from_u64(seed);
        while self.peer.state()["status"] != "finished" {
            let state = self.peer.state();
            if state["ply"].as_u64() >= Some(HELD_AT) {
                drop(gate.read());
            }
            let went_on = match strings(&state["legal"]).choose(&mut rng) {
                Some(mv) => self
                    .try_move(&state, mv)
                    .map(|()| moves.fetch_add(1, Ordering::Relaxed))
                    .is_some(),
                None => self.peer.try_receive().is_some(),
            };
            if !went_on {
                self.seen.extend(self.peer.all("state").cloned());
                self.peer = eventually(|| {
                    self.reconnect(servers.with(rng.random_range(0..3), Server::connect))
                });
            }
        }
    }

    /// `None` if the connection ends.
    fn try_move(&mut self, state: &Value, mv: &str) -> Option<()> {
        let mut is_repeat = false;
        let reply = eventually(|| {
            match self.peer.try_ask("move", json!({"ply": state["ply"], "move": mv})) {
                Some(reply) if reply["code"] == "unavailable" => {
                    is_repeat = true;
                    None
                }
                other => Some(other),
            }
        })?;
        assert!(reply["type"] == "ok" || (is_repeat && reply["code"] == "stale_move"), "{reply}");
        self.played.push((state["ply"].as_u64().unwrap() as usize, mv.to_owned()));
        while self.peer.state()["ply"] == state["ply"] {
            self.peer.try_receive()?;
        }
        Some(())
    }

    fn reconnect(&self, mut peer: Peer) -> Option<Peer> {
        peer.room = self.peer.room.clone();
        let way = if self.seat.is_null() { "watch" } else { "join" };
        for (kind, fields) in
            [("hello", json!({"protocol": 1, "token": self.token})), (way, json!({}))]
        {
            let reply =
                peer.try_ask(kind, fields).filter(|reply| reply["code"] != "unavailable")?;
            assert_eq!(reply["type"], "ok", "{reply}");
        }
        Some(peer)
    }

    /// Checks that every state that this client saw is a prefix of the record, and that none went
    /// back.
    fn check_against(&self, record: &Value) {
        let (moves, mut rev) = (strings(&record["moves"]), None);
        for state in self.seen.iter().chain(self.peer.all("state")) {
            assert!(moves.starts_with(&strings(&state["moves"])), "{state} is no part of {record}");
            assert!(std::mem::replace(&mut rev, state["rev"].as_u64()) <= rev, "{state} went back");
            assert_eq!(state["you"], self.seat);
            assert!(!self.seat.is_null() || state["view"].get("hand").is_none(), "{state}");
        }
        assert!(
            self.played.iter().all(|(ply, mv)| moves[*ply] == mv),
            "{:?} in {record}",
            self.played
        );
        assert_eq!(self.peer.state()["result"], record["result"]);
    }
}
