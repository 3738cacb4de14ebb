//! Updates, applied here as `docs/protocol.md` tells a client's author to.

use serde_json::{Value, json};

use crate::harness::{Peer, Server, every_setup, play_out};

pub fn taking_updates(server: &Server, token: Option<&str>) -> Peer {
    let mut peer = server.connect();
    peer.ask("hello", json!({"protocol": 1, "token": token, "updates": true}));
    peer
}

/// Every state that the peer's messages give.
fn states_of(peer: &Peer) -> Vec<Value> {
    let (mut states, mut last_legal) = (Vec::<Value>::new(), Vec::new());
    for message in &peer.received {
        let state = match message["type"].as_str().unwrap() {
            "state" => {
                last_legal.clear();
                message.clone()
            }
            "update" => applied(message, states.last().unwrap().clone(), &last_legal),
            _ => continue,
        };
        if !items(&state["legal"]).is_empty() {
            last_legal = items(&state["legal"]);
        }
        states.push(state);
    }
    states
}

fn applied(update: &Value, mut state: Value, mut last_legal: &[Value]) -> Value {
    if let Some(moves) = update.get("moves") {
        let movers = update.get("movers").map_or(vec![state["turn"].clone()], items);
        let seats = items(&state["seats"]).len() as u64;
        state["turn"] = json!((movers.last().unwrap().as_u64().unwrap() + 1) % seats);
        state["moves"] = json!([items(&state["moves"]), items(moves)].concat());
        state["movers"] = json!([items(&state["movers"]), movers].concat());
    }
    for (symbol, cells) in members(&update["board"]) {
        for cell in items(&cells).iter().map(|cell| cell.as_u64().unwrap() as usize) {
            let rows = &mut state["view"]["board"];
            let width = rows[0].as_str().unwrap().len();
            let mut row = rows[cell / width].as_str().unwrap().to_owned();
            row.replace_range(cell % width..=cell % width, &symbol);
            rows[cell / width] = json!(row);
        }
    }
    members(&update["view"]).for_each(|(name, value)| state["view"][name] = value);
    let mut legal = Vec::new();
    for step in items(&update["legal"]) {
        match step.as_i64() {
            Some(length) => {
                let run = last_legal.split_off(..length.unsigned_abs() as usize).unwrap();
                legal.extend(run.iter().filter(|_| length > 0).cloned());
            }
            None => legal.extend(step.as_str().unwrap().split(' ').map(Value::from)),
        }
    }
    state["legal"] = json!(legal);
    if let Some(left_ms) = update.get("clock") {
        state["clock"]["left_ms"] = left_ms.clone();
    }
    (state["rev"], state["ply"]) = (update["rev"].clone(), update["ply"].clone());
    members(&update["set"]).for_each(|(name, value)| state[name] = value);
    state
}

fn items(array: &Value) -> Vec<Value> {
    array.as_array().cloned().unwrap_or_default()
}

fn members(object: &Value) -> impl Iterator<Item = (String, Value)> {
    object.as_object().cloned().unwrap_or_default().into_iter()
}

/// Takes one server twice, or two of a cluster.
pub fn updates_give_the_states_that_a_plain_client_gets(one: &Server, other: &Server) {
    for mut setup in every_setup(one) {
        setup.create["clock"] = json!({"initial_ms": 600_000, "increment_ms": 1000});
        let mut people = one.seat_people(&setup.create, &Vec::from_iter(0..setup.seats));
        let room = people[0].room.clone();
        let (mut player, mut spectator) =
            (taking_updates(other, Some(&people[0].token())), taking_updates(other, None));
        let mut plain_spectator = other.spectator(&room);
        player.join(&room);
        spectator.watch(&room);
        play_out(&mut people);

        for (plain, peer) in [(&mut people[0], &mut player), (&mut plain_spectator, &mut spectator)]
        {
            plain.until_finished();
            peer.receive_until(|it| {
                it["status"] == "finished" || it["set"]["status"] == "finished"
            });
            assert_eq!(plain.all("update").count(), 0);
            assert!(peer.all("update").count() > 0, "{}", setup.create);
            // Either may have skipped some, and each was sent its first at a moment of its own.
            let is_like = |a: &Value, b: &Value| a["rev"] == b["rev"];
            let (whole, built) = (states_of(plain), states_of(peer));
            let first = &built[0];
            let shared = Vec::from_iter(built.iter().filter(|state| {
                !is_like(state, first) && whole.iter().any(|other| is_like(state, other))
            }));
            assert!(!shared.is_empty());
            for state in shared {
                let repeats = built.iter().filter(|other| is_like(state, other)).count();
                assert!(repeats > 1 || whole.contains(state), "{}: {state}", setup.create);
            }
        }
    }
}

#[test]
fn at_one_server_updates_give_the_states_that_a_plain_client_gets() {
    let server = Server::start(&["--data", ":memory:", "--exempt", "127.0.0.1"]);
    updates_give_the_states_that_a_plain_client_gets(&server, &server);
}

#[test]
fn a_move_of_gomoku_is_a_few_fields() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(json!({"game": "gomoku"}));
    let mut tab = taking_updates(&server, Some(&black.token()));
    assert!(tab.latest("welcome")["features"].as_array().unwrap().contains(&json!("updates")));
    tab.join(&black.room);
    black.act("move", json!({"ply": 0, "move": "h8"}));
    let rev = white.act("move", json!({"ply": 1, "move": "a1"}))["rev"].take();
    assert_eq!(
        tab.receive_until(|message| message["ply"] == 2),
        json!({
            "type": "update", "room": black.room, "rev": rev, "ply": 2, "moves": ["a1"],
            "board": {"o": [210]}, "view": {"next": "black"}, "legal": [-1, 111, -1, 112],
        })
    );
}
