//! Setting games up, and playing them at random.

use std::{sync::Barrier, thread};

use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use super::{Peer, Server, strings};

/// A game with one choice for each of its rules.
#[derive(Debug, Clone)]
pub struct GameSetup {
    /// The fields of `create`.
    pub create: Value,
    pub seats: usize,
}

/// Every game that the server offers, with every combination of its options.
pub fn every_setup(server: &Server) -> Vec<GameSetup> {
    let mut peer = server.any_guest();
    peer.ask("games", json!({}));
    let mut setups = Vec::new();
    for game in peer.latest("games")["games"].as_array().unwrap() {
        let seats = game["seats"].as_u64().unwrap() as usize;
        for rules in combinations(game["rules"].as_array().unwrap()) {
            setups.push(GameSetup { create: json!({"game": game["game"], "rules": rules}), seats });
        }
    }
    assert!(setups.len() >= 3, "{setups:?}");
    setups
}

fn combinations(options: &[Value]) -> Vec<Value> {
    let name = |option: &Value| option["name"].as_str().unwrap().to_owned();
    let mut all = vec![json!({})];
    for option in options {
        for rules in std::mem::take(&mut all) {
            for choice in option["choices"].as_array().unwrap() {
                let mut rules = rules.clone();
                rules[name(option)] = choice.clone();
                all.push(rules);
            }
        }
    }
    all.retain(|rules| {
        options.iter().filter(|option| rules[name(option)] != option["default"]).all(|option| {
            let choice = rules[name(option)].as_str().unwrap_or_default();
            let required = [&option["requires"], &option["choice_requires"][choice]];
            let mut required = required.into_iter().filter_map(Value::as_object).flatten();
            required.all(|(other, value)| rules[other] == *value)
        })
    });
    all
}

impl Server {
    /// A game under way, with people in these seats and bots in the rest.
    pub fn seat_people(&self, create: &Value, seats: &[usize]) -> Vec<Peer> {
        let mut people: Vec<_> = seats.iter().map(|_| self.any_guest()).collect();
        let mut create = create.clone();
        create["seat"] = seats[0].into();
        let mut state = people[0].act("create", create);
        for (person, seat) in people.iter_mut().zip(seats).skip(1) {
            state = person.act("join", json!({"room": state["room"], "seat": seat}));
        }
        if state["status"] == "waiting" {
            people[0].act("start", json!({"level": "easy"}));
        }
        for person in &mut people {
            person.until(|state| state["status"] != "waiting");
        }
        people
    }

    /// A game under way, with people in the first `N` seats and bots in the rest.
    pub fn game<const N: usize>(&self, create: Value) -> [Peer; N] {
        let mut people = self.seat_people(&create, &Vec::from_iter(0..N)).into_iter();
        std::array::from_fn(|_| people.next().unwrap())
    }

    /// A game between bots, and the peer that opened it to watch.
    pub fn bots_game(&self, create: &Value) -> Peer {
        let (mut host, mut create) = (self.any_guest(), create.clone());
        create["seat"] = Value::Null;
        host.act("create", create);
        host.act("start", json!({"level": "easy"}));
        host
    }
}

impl Peer {
    /// Makes random legal moves until the game is over, or gives `None` if the connection ends.
    pub fn play_on(&mut self, seed: u64) -> Option<Value> {
        let mut rng = StdRng::seed_from_u64(seed);
        loop {
            let state = self.state();
            if state["status"] == "finished" {
                return Some(state);
            }
            if let Some(mv) = strings(&state["legal"]).choose(&mut rng) {
                let reply = self.try_ask("move", json!({"ply": state["ply"], "move": mv}))?;
                assert_eq!(reply["type"], "ok", "{mv} in {state} got {reply}");
            } else {
                self.try_receive()?;
            }
        }
    }
}

/// Has everybody play to the end at once, and gives the first one's last state.
pub fn play_out(people: &mut [Peer]) -> Value {
    thread::scope(|scope| {
        for (person, seed) in people.iter_mut().zip(0..) {
            scope.spawn(move || person.play_on(seed).expect("the connection has ended"));
        }
    });
    people[0].state()
}

/// Has each make its own request at the same moment, and gives the replies.
pub fn at_once(requests: Vec<(&mut Peer, &str, Value)>) -> Vec<Value> {
    let start = &Barrier::new(requests.len());
    thread::scope(|scope| {
        let run = |(peer, kind, fields): (&mut Peer, _, _)| {
            start.wait();
            peer.try_ask(kind, fields).unwrap()
        };
        let runners: Vec<_> = requests.into_iter().map(|it| scope.spawn(move || run(it))).collect();
        runners.into_iter().map(|runner| runner.join().unwrap()).collect()
    })
}
