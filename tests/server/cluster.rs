//! Three real servers on a real PostgreSQL and NATS.

mod as_one;
mod crowd;
mod days;
mod failures;
mod fairness;
mod migration;
mod players;
mod services;
mod setup;
mod tournaments;

use std::thread;

use serde_json::{Value, json};

use self::services::Services;
use crate::harness::{PASSWORD, Peer, Server, assert_has, at_once, eventually};

/// Has each make the same request at the same moment, and gives the replies.
fn race(peers: &mut [Peer], kind: &str, fields: &Value) -> Vec<Value> {
    at_once(peers.iter_mut().map(|peer| (peer, kind, fields.clone())).collect())
}

/// A game that runs on `owner`, whatever servers its players use.
fn game_on(owner: &Server, create: Value, players: [&Server; 2]) -> [Peer; 2] {
    let (mut host, mut create) = (owner.any_guest(), create);
    create["seat"] = Value::Null;
    host.act("create", create);
    let mut players = players.map(Server::any_guest);
    players.iter_mut().for_each(|player| drop(player.join(&host.room)));
    players
}
