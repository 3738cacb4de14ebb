//! A mock server, which sends only what the test tells it to.

use std::net::SocketAddr;

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::{WebSocketStream, accept_async, tungstenite::Message};

use super::with_timeout;

pub struct MockServer {
    pub addr: SocketAddr,
    listener: TcpListener,
}

pub struct MockConnection(WebSocketStream<TcpStream>);

impl MockServer {
    pub async fn listen() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        Self { addr: listener.local_addr().unwrap(), listener }
    }

    pub async fn accept(&self) -> TcpStream {
        with_timeout(self.listener.accept()).await.unwrap().0
    }

    /// Takes a connection as far as its `hello`.
    pub async fn accept_hello(&self) -> MockConnection {
        let mut peer = MockConnection(accept_async(self.accept().await).await.unwrap());
        peer.expect("hello").await;
        peer
    }

    pub async fn welcome(&self) -> MockConnection {
        self.welcome_with(&[]).await
    }

    pub async fn welcome_with(&self, features: &[&str]) -> MockConnection {
        let mut peer = self.accept_hello().await;
        peer.send(json!({
            "type": "welcome", "protocol": 1, "features": features, "player": "p1", "name": "aki",
            "token": "secret", "rooms": [],
        }))
        .await;
        peer
    }
}

impl MockConnection {
    pub async fn send(&mut self, frame: impl ToString) {
        self.0.send(Message::text(frame.to_string())).await.unwrap();
    }

    pub async fn next_request(&mut self) -> Value {
        loop {
            if let Message::Text(text) = with_timeout(self.0.next()).await.unwrap().unwrap() {
                return text.parse().unwrap();
            }
        }
    }

    /// Answers the next frame, which must be a ping.
    pub async fn pong(&mut self) {
        assert!(with_timeout(self.0.next()).await.unwrap().unwrap().is_ping());
        self.0.flush().await.unwrap();
    }

    pub async fn expect(&mut self, kind: &str) -> Value {
        let request = self.next_request().await;
        assert_eq!(request["type"], kind, "{request}");
        request
    }

    /// Answers the next request with a state, and returns the request.
    pub async fn answer(&mut self, kind: &str, state: &Value) -> Value {
        let request = self.expect(kind).await;
        self.send(state).await;
        self.send(json!({"type": "ok", "id": request["id"], "room": state["room"]})).await;
        request
    }
}

pub fn unknown_game_state() -> Value {
    json!({
        "type": "state", "room": "K7Q2M9XD", "rev": 3, "game": "shogi", "rules": {"handicap": 2},
        "private": false, "status": "playing",
        "seats": [{"player": "p1", "name": "aki", "connected": true}, {"name": "Bot", "bot": "godlike"}],
        "owner": 0, "you": 0, "turn": 0, "ply": 0, "moves": [], "movers": [], "legal": ["7g7f"],
        "view": {"sfen": "lnsgk"}, "spectators": 0, "clock": null, "result": null,
    })
}
