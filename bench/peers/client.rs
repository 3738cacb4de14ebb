//! One connection to any of the servers. It speaks each one's own protocol and decodes no more of
//! a state than it must, so that all are driven by the same light load.

use std::{
    net::SocketAddr,
    sync::atomic::{AtomicUsize, Ordering},
};

use anyhow::{Context, Result, bail};
use futures::{SinkExt, StreamExt};
use parlor_protocol::games::Point;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};

/// The first bytes of Colyseus's frames.
const JOIN_ROOM: u8 = 10;
const ERROR: u8 = 11;
const ROOM_DATA: u8 = 13;
const ROOM_STATE: u8 = 14;
const PATCH: u8 = 15;

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Floor,
    Parlor { updates: bool },
    Colyseus,
    BoardgameIo,
}

#[derive(Clone, Copy)]
pub struct Endpoint {
    pub address: SocketAddr,
    pub protocol: Protocol,
}

pub struct Client {
    socket: WebSocketStream<TcpStream>,
    protocol: Protocol,
    /// `None` for a spectator.
    seat: Option<usize>,
    pub room: String,
    /// The player's token, which only Parlor gives.
    pub token: String,
    pub ply: usize,
    /// Whether the server has reported the game's end. Always true for the floor, which has no
    /// rules.
    pub is_over: bool,
    /// The frames that brought a later ply, and their bytes.
    pub updates: usize,
    pub bytes: usize,
}

impl Client {
    /// Enters the room, or with none opens one.
    pub async fn enter(
        endpoint: Endpoint,
        room: Option<&str>,
        seat: Option<usize>,
    ) -> Result<Self> {
        static OPENED: AtomicUsize = AtomicUsize::new(0);
        let named =
            room.map_or_else(|| OPENED.fetch_add(1, Ordering::Relaxed).to_string(), str::to_owned);
        let client = match endpoint.protocol {
            Protocol::Floor => {
                Self { is_over: true, ..Self::connect(endpoint, &named, named.clone()).await? }
            }
            Protocol::Parlor { .. } => {
                let request = match (room, seat) {
                    (None, _) => json!({"type": "create", "game": "gomoku"}),
                    (_, Some(_)) => json!({"type": "join", "room": room}),
                    (_, None) => json!({"type": "watch", "room": room}),
                };
                Self::ask_parlor(endpoint, None, request).await?
            }
            Protocol::Colyseus => Self::enter_colyseus(endpoint, room).await?,
            Protocol::BoardgameIo => Self::enter_boardgame(endpoint, named, seat).await?,
        };
        Ok(Self { seat, ..client })
    }

    /// Signs in, and makes one request.
    pub async fn ask_parlor(
        endpoint: Endpoint,
        token: Option<&str>,
        request: Value,
    ) -> Result<Self> {
        let mut client = Self::connect(endpoint, "ws", String::new()).await?;
        let updates = endpoint.protocol == Protocol::Parlor { updates: true };
        let hello = json!({"type": "hello", "protocol": 1, "token": token, "updates": updates});
        client.send(&hello).await?;
        client.token = client.field_of("welcome", "token").await?;
        client.room = client.ask(request).await?;
        Ok(client)
    }

    /// Gives the room that Parlor's `ok` names.
    pub async fn ask(&mut self, mut request: Value) -> Result<String> {
        request["id"] = 1.into();
        self.send(&request).await?;
        self.field_of("ok", "room").await
    }

    pub async fn send(&mut self, request: &Value) -> Result<()> {
        Ok(self.socket.send(request.to_string().into()).await?)
    }

    async fn field_of(&mut self, kind: &str, field: &str) -> Result<String> {
        let frame = self.receive_starting_with(format!(r#"{{"type":"{kind}""#).as_bytes()).await?;
        Ok(frame.to_text()?.parse::<Value>()?[field].as_str().unwrap_or_default().to_owned())
    }

    async fn enter_colyseus(endpoint: Endpoint, room: Option<&str>) -> Result<Self> {
        let route =
            room.map_or_else(|| "create/gomoku".to_owned(), |room| format!("joinById/{room}"));
        let (mut stream, mut answer) = (dial(endpoint).await?, String::new());
        let head = "Content-Type: application/json\r\nContent-Length: 2\r\nConnection: close";
        let request = format!(
            "POST /matchmake/{route} HTTP/1.1\r\nHost: {}\r\n{head}\r\n\r\n{{}}",
            endpoint.address
        );
        stream.write_all(request.as_bytes()).await?;
        stream.read_to_string(&mut answer).await?;
        let field = |name| {
            text_after(&answer, &format!(r#""{name}":""#), '"').with_context(|| answer.clone())
        };
        let path = format!(
            "{}/{}?sessionId={}",
            field("processId")?,
            field("roomId")?,
            field("sessionId")?
        );
        let mut client = Self::connect(endpoint, &path, field("roomId")?.to_owned()).await?;
        client.receive_starting_with(&[JOIN_ROOM]).await?;
        client.socket.send(vec![JOIN_ROOM].into()).await?;
        client.receive_starting_with(&[ROOM_STATE]).await?;
        Ok(client)
    }

    /// By Socket.IO, whose packets begin with their type in digits.
    async fn enter_boardgame(
        endpoint: Endpoint,
        room: String,
        seat: Option<usize>,
    ) -> Result<Self> {
        let sync = json!(["sync", room, seat.map(|seat| seat.to_string()), null, 2]);
        let mut client =
            Self::connect(endpoint, "socket.io/?EIO=4&transport=websocket", room).await?;
        client.receive_starting_with(b"0").await?;
        client.socket.send("40/gomoku,".into()).await?;
        client.receive_starting_with(b"40").await?;
        client.socket.send(format!("42/gomoku,{sync}").into()).await?;
        client.receive_starting_with(br#"42/gomoku,["sync""#).await?;
        Ok(client)
    }

    async fn connect(endpoint: Endpoint, path: &str, room: String) -> Result<Self> {
        let (url, config) = (
            format!("ws://{}/{path}", endpoint.address),
            WebSocketConfig::default().read_buffer_size(4096),
        );
        let (socket, _) =
            Box::pin(client_async_with_config(url, dial(endpoint).await?, Some(config))).await?;
        let protocol = endpoint.protocol;
        Ok(Self {
            socket,
            protocol,
            seat: None,
            room,
            token: String::new(),
            ply: 0,
            is_over: false,
            updates: 0,
            bytes: 0,
        })
    }

    pub async fn play(&mut self, point: Point) -> Result<()> {
        let (room, ply, index) = (&self.room, self.ply, point.row * 15 + point.column);
        let frame: Message = match self.protocol {
            Protocol::Floor | Protocol::Parlor { .. } => format!(
                r#"{{"type":"move","id":{ply},"room":"{room}","ply":{ply},"move":"{point}"}}"#
            )
            .into(),
            // The message's name, and then a byte, in MessagePack.
            Protocol::Colyseus => [&[ROOM_DATA, 0xa4][..], b"move", &[0xcc, index]].concat().into(),
            Protocol::BoardgameIo => {
                let seat = self.seat.context("a spectator cannot move")?.to_string();
                let action = json!({"type": "MAKE_MOVE", "payload": {"type": "place", "args": [index], "playerID": seat}});
                format!("42/gomoku,{}", json!(["update", action, ply, room, seat])).into()
            }
        };
        Ok(self.socket.send(frame).await?)
    }

    /// Reads one frame, and notes what it says of the game.
    pub async fn receive(&mut self) -> Result<Message> {
        let frame = self.socket.next().await.context("the server hung up")??;
        let number = |text, label| text_after(text, label, ',')?.parse().ok();
        let ply = match (self.protocol, &frame) {
            (Protocol::Floor, Message::Text(_)) => Some(self.ply + 1),
            (Protocol::Parlor { .. }, Message::Text(text))
                if text.starts_with(r#"{"type":"error""#) =>
            {
                bail!("{text}")
            }
            (Protocol::Parlor { .. }, Message::Text(text)) => {
                self.is_over |= text_after(text, r#""status":""#, '"') == Some("finished");
                number(text, r#""ply":"#)
            }
            (Protocol::Colyseus, Message::Binary(bytes)) if bytes.starts_with(&[ERROR]) => {
                bail!("{bytes:?}")
            }
            (Protocol::Colyseus, Message::Binary(bytes)) => {
                self.is_over |= bytes.starts_with(&[ROOM_DATA]);
                bytes.starts_with(&[PATCH]).then_some(self.ply + 1)
            }
            (Protocol::BoardgameIo, Message::Text(text)) if text.as_str() == "2" => {
                self.socket.send("3".into()).await?;
                None
            }
            (Protocol::BoardgameIo, Message::Text(text)) => {
                self.is_over |= text.contains(r#""gameover":"#);
                number(text, r#""_stateID":"#)
            }
            _ => None,
        };
        if let Some(ply) = ply.filter(|&ply| ply > self.ply) {
            (self.ply, self.updates, self.bytes) =
                (ply, self.updates + 1, self.bytes + frame.len());
        }
        Ok(frame)
    }

    pub async fn reach(&mut self, ply: usize) -> Result<()> {
        while self.ply < ply {
            self.receive().await?;
        }
        Ok(())
    }

    /// Keeps the connection alive, until it fails.
    pub async fn keep_alive(&mut self) -> anyhow::Error {
        loop {
            if let Err(error) = self.receive().await {
                return error;
            }
        }
    }

    async fn receive_starting_with(&mut self, start: &[u8]) -> Result<Message> {
        loop {
            let frame = self.receive().await?;
            if !frame.is_ping() && frame.clone().into_data().starts_with(start) {
                return Ok(frame);
            }
        }
    }
}

/// A socket that skips TIME_WAIT when it closes, or the benchmark would run out of ports.
async fn dial(endpoint: Endpoint) -> Result<TcpStream> {
    let stream = TcpStream::connect(endpoint.address).await?;
    stream.set_nodelay(true)?;
    stream.set_zero_linger()?;
    Ok(stream)
}

fn text_after<'a>(text: &'a str, label: &str, end: char) -> Option<&'a str> {
    text.split_once(label)?.1.split([end, '}']).next()
}
