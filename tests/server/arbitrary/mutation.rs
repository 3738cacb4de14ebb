//! Requests that are nearly right, and bytes that are not.

use rand::{
    RngExt,
    rngs::StdRng,
    seq::{IndexedRandom, IteratorRandom},
};
use serde_json::{Value, json};

pub fn noise(rng: &mut StdRng) -> Vec<u8> {
    (0..rng.random_range(0..120)).map(|_| rng.random()).collect()
}

/// A request that would suit this state, with a field or a few bytes changed.
pub fn near_valid(state: &Value, rng: &mut StdRng) -> String {
    let mut request = valid(state, rng);
    if rng.random_ratio(3, 4) {
        change_a_field(&mut request, rng);
        return request.to_string();
    }
    let mut bytes = request.to_string().into_bytes();
    let at = rng.random_range(0..bytes.len());
    let end = bytes.len().min(at + rng.random_range(0..3));
    bytes.splice(at..end, noise(rng).into_iter().take(rng.random_range(0..3)));
    String::from_utf8_lossy(&bytes).into()
}

fn valid(state: &Value, rng: &mut StdRng) -> Value {
    let play = json!({"type": "move", "ply": state["ply"], "rev": state["rev"], "move": state["legal"][0]});
    let clock = json!({"initial_ms": 60_000, "increment_ms": 0});
    let others = [
        json!({"type": "hello", "protocol": 1, "name": "aki", "token": "t"}),
        json!({"type": "list", "subscribe": false}),
        json!({"type": "create", "game": state["game"], "rules": state["rules"], "clock": clock}),
        json!({"type": "create", "game": "gomoku", "seat": 1, "moves": ["h8", "h9"]}),
        json!({"type": "join", "seat": 1, "nonce": "n"}),
        json!({"type": "watch"}),
        json!({"type": "start", "level": "easy", "seat": 1}),
        json!({"type": "resign"}),
        json!({"type": "claim"}),
        json!({"type": "offer", "kind": "takeback"}),
        json!({"type": "decline", "kind": "draw"}),
        json!({"type": "leave"}),
        json!({"type": "chat", "text": "hi"}),
    ];
    let mut request =
        if rng.random_ratio(1, 3) { play } else { others.choose(rng).unwrap().clone() };
    (request["room"], request["id"]) = (state["room"].clone(), 0.into());
    request
}

fn change_a_field(value: &mut Value, rng: &mut StdRng) {
    let part = match value {
        Value::Object(fields) => fields.values_mut().choose(rng),
        Value::Array(items) => items.iter_mut().choose(rng),
        _ => None,
    };
    match part {
        Some(part) if (part.is_object() || part.is_array()) && rng.random() => {
            change_a_field(part, rng);
        }
        Some(part) => *part = odd_value(rng),
        None => {}
    }
}

fn odd_value(rng: &mut StdRng) -> Value {
    let text = String::from_utf8_lossy(&noise(rng)).into_owned();
    let odd = json!([
        null, true, -1, 0, 1, 4, 0.5, 1e300, u32::MAX, i64::MIN, u64::MAX, "", " ", "\0", "pass",
        "a1", "7S", "JK:", "move:", "rematch", "ｆ５", "é".repeat(600), text, [], [[null]], {},
        {"": {}},
    ]);
    odd.as_array().unwrap().choose(rng).unwrap().clone()
}
