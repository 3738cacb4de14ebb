//! Nobody can stall or crowd out anybody else, and no clock pays for the server's own delay.

#[cfg(unix)]
mod stalls;
mod workers;

use serde_json::{Value, json};

use crate::harness::{Peer, Server};

/// Sends the requests in one write, with ids from 101, and waits for no answer.
fn send_all(peer: &mut Peer, requests: impl IntoIterator<Item = Value>) {
    for (mut request, id) in requests.into_iter().zip(101..) {
        request["id"] = id.into();
        peer.socket.write(request.to_string().into()).unwrap();
    }
    peer.socket.flush().unwrap();
}

fn first_move(peer: &Peer) -> Value {
    json!({"type": "move", "room": peer.room, "ply": 0, "move": "f5"})
}
