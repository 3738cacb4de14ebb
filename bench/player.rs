//! A client that behaves well.

use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, Result, bail};
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{ClientRequestBuilder, Message, protocol::WebSocketConfig},
};

pub struct Player {
    pub socket: WebSocketStream<TcpStream>,
    /// The last state received.
    pub state: Value,
}

/// A socket that skips TIME_WAIT when it closes, or the benchmark would run out of ports.
pub async fn dial(server: SocketAddr) -> Result<TcpStream> {
    let stream = TcpStream::connect(server).await?;
    stream.set_nodelay(true)?;
    stream.set_zero_linger()?;
    Ok(stream)
}

impl Player {
    /// Signs in as a new guest.
    pub async fn guest(server: SocketAddr, forwarded_for: Option<IpAddr>) -> Result<Self> {
        let mut player = Self::connect(server, forwarded_for).await?;
        player.hello(json!({})).await?;
        Ok(player)
    }

    pub async fn connect(server: SocketAddr, forwarded_for: Option<IpAddr>) -> Result<Self> {
        let mut request = ClientRequestBuilder::new(format!("ws://{server}/ws").parse()?);
        if let Some(address) = forwarded_for {
            request = request.with_header("X-Forwarded-For", address.to_string());
        }
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let (socket, _) =
            client_async_with_config(request, dial(server).await?, Some(config)).await?;
        Ok(Self { socket, state: Value::Null })
    }

    /// Gives the `welcome`.
    pub async fn hello(&mut self, mut fields: Value) -> Result<Value> {
        (fields["type"], fields["protocol"]) = ("hello".into(), 1.into());
        self.socket.send(fields.to_string().into()).await?;
        self.receive().await
    }

    /// Makes a request, in the last state's room unless it names another, and waits for its `ok`.
    pub async fn ask(&mut self, mut request: Value) -> Result<()> {
        request["id"] = 1.into();
        if request["room"].is_null() {
            request["room"] = self.state["room"].clone();
        }
        self.socket.send(request.to_string().into()).await?;
        while self.receive().await?["type"] != "ok" {}
        Ok(())
    }

    pub async fn play_first_legal_move(&mut self) -> Result<()> {
        let (ply, mv) = (&self.state["ply"], &self.state["legal"][0]);
        self.ask(json!({"type": "move", "ply": ply, "move": mv})).await
    }

    pub async fn receive(&mut self) -> Result<Value> {
        loop {
            let frame = self.socket.next().await.context("the server hung up")??;
            let Message::Text(text) = frame else { continue };
            let message: Value = text.parse()?;
            match message["type"].as_str() {
                Some("error") => bail!("refused: {message}"),
                Some("state") => self.state = message.clone(),
                _ => {}
            }
            return Ok(message);
        }
    }
}
