//! A recorded conversation: a step on each line, with what was asked and what came back.
//!
//! In an answer, `"<string>"` and its like stand for any value of that type, and `"$01"` for a value
//! that is the same wherever it appears. Objects may gain fields, and more messages may come.

use std::{collections::HashMap, path::Path};

use serde_json::{Value, json};

use crate::harness::{Peer, Server};

/// Lists of what a server offers, which may gain items.
const GROWING_LISTS: [&str; 6] = ["features", "games", "rules", "choices", "levels", "formats"];

type Bindings = HashMap<String, String>;

/// The connections of a conversation, by name.
pub struct Connections<'a> {
    server: &'a Server,
    peers: HashMap<String, Peer>,
}

impl<'a> Connections<'a> {
    pub fn new(server: &'a Server) -> Self {
        Self { server, peers: HashMap::new() }
    }

    /// All that comes back, up to the reply.
    pub fn perform(&mut self, ask: &Value) -> Vec<Value> {
        if let Some(path) = ask["get"].as_str() {
            let (status, body) = self.server.get(path);
            return vec![
                json!({"status": status, "body": body.parse().unwrap_or(Value::String(body))}),
            ];
        }
        if let Some(file) = ask["import"].as_str() {
            let (status, body) = self.server.import("", file);
            return vec![json!({"status": status, "body": body})];
        }
        let peer =
            self.peers.entry(ask["from"].to_string()).or_insert_with(|| self.server.connect());
        let before = peer.received.len();
        peer.try_ask(ask["send"]["type"].as_str().unwrap(), ask["send"].clone()).unwrap();
        peer.received[before..].to_vec()
    }
}

pub fn replay(server: &Server, transcript: &Path) {
    let (mut connections, mut bindings) = (Connections::new(server), Bindings::new());
    for (line, number) in std::fs::read_to_string(transcript).unwrap().lines().zip(1..) {
        let step: Value = line.parse().unwrap();
        let fill = |ask: String, (name, value): (&String, &String)| ask.replace(name, value);
        let came = connections
            .perform(&bindings.iter().fold(step["ask"].to_string(), fill).parse().unwrap());
        let mut rest = came.iter();
        for expected in step["answers"].as_array().unwrap() {
            let bound_by = |message| {
                let mut tried = bindings.clone();
                matches(expected, message, "", &mut tried).then_some(tried)
            };
            let Some(found) = rest.find_map(bound_by) else {
                panic!(
                    "{}, line {number}: expected {expected}, and got {}",
                    transcript.display(),
                    json!(came)
                );
            };
            bindings = found;
        }
    }
}

pub fn any_like(value: &Value) -> &'static str {
    match value {
        Value::Null => "<null>",
        Value::Bool(_) => "<boolean>",
        Value::Number(_) => "<number>",
        Value::String(_) => "<string>",
        Value::Array(_) => "<array>",
        Value::Object(_) => "<object>",
    }
}

fn matches(expected: &Value, found: &Value, key: &str, bindings: &mut Bindings) -> bool {
    match (expected, found) {
        (Value::String(any), _) if any == any_like(found) => true,
        (Value::String(name), Value::String(value)) if name.starts_with('$') => {
            bindings.entry(name.clone()).or_insert_with(|| value.clone()) == value
        }
        (Value::Object(fields), Value::Object(all)) => fields.iter().all(|(key, field)| {
            all.get(key).is_some_and(|found| matches(field, found, key, bindings))
        }),
        (Value::Array(items), Value::Array(all)) => {
            let mut rest = all.iter();
            (GROWING_LISTS.contains(&key) || items.len() == all.len())
                && items.iter().all(|item| rest.any(|found| matches(item, found, "", bindings)))
        }
        _ => expected == found,
    }
}

#[test]
fn an_answer_may_grow_but_not_change() {
    let expected = json!({"room": "$01", "next": "$01", "at": "<number>", "moves": ["f5"], "levels": ["easy"]});
    let passes = |change: Value| {
        let mut found =
            json!({"room": "A", "next": "A", "at": 7, "moves": ["f5"], "levels": ["easy"]});
        found.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        matches(&expected, &found, "", &mut Bindings::new())
    };
    assert!(passes(json!({"new": 1, "at": 8, "levels": ["gentle", "easy"]})));
    for change in [
        json!({"next": "B"}),
        json!({"at": "7"}),
        json!({"moves": ["f5", "d6"]}),
        json!({"levels": []}),
    ] {
        assert!(!passes(change.clone()), "{change}");
    }
    assert!(!matches(&json!({"turn": null}), &json!({}), "", &mut Bindings::new()));
}
