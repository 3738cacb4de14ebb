//! Clients that behave badly.

use std::{net::SocketAddr, time::Duration};

use anyhow::Result;
use serde_json::json;
use tokio::{
    io::{AsyncWriteExt, copy, sink},
    net::TcpStream,
    time::sleep,
};

use crate::player::{Player, dial};

const TEXT: u8 = 0x81;
const FIRST_FRAGMENT: u8 = 0x01;
const NEXT_FRAGMENT: u8 = 0x00;

#[derive(Debug, Clone, Copy)]
pub enum Abuser {
    /// Asks for the measured room's state as fast as the server reads.
    Flood,
    /// Watches that room and asks for long answers, but reads nothing.
    Stall,
    /// Sends a message of empty fragments that never ends.
    Fragments,
    /// Asks for the front page again and again, without waiting for it.
    Pages,
    /// Sends half of an HTTP request.
    HalfHandshake,
}

impl Abuser {
    pub const ALL: [Self; 5] =
        [Self::Flood, Self::Stall, Self::Fragments, Self::Pages, Self::HalfHandshake];

    /// Never returns: it comes back whenever it is thrown out.
    pub async fn run_forever(self, server: SocketAddr, room: &str) {
        loop {
            let _ = self.run_once(server, room).await;
            sleep(Duration::from_secs(1)).await;
        }
    }

    async fn run_once(self, server: SocketAddr, room: &str) -> Result<()> {
        let watch = frame(TEXT, &json!({"type": "watch", "room": room}).to_string());
        let signed_in = async || anyhow::Ok(Player::guest(server, None).await?.socket.into_inner());
        match self {
            Self::Flood => flood(signed_in().await?, &watch).await,
            Self::Stall => {
                let mut stream = signed_in().await?;
                stream.write_all(&watch).await?;
                let requests = frame(TEXT, r#"{"type": "games"}"#).repeat(100);
                loop {
                    stream.write_all(&requests).await?;
                }
            }
            Self::Fragments => {
                let mut stream = signed_in().await?;
                stream.write_all(&frame(FIRST_FRAGMENT, "")).await?;
                flood(stream, &frame(NEXT_FRAGMENT, "")).await
            }
            Self::Pages => flood(dial(server).await?, b"GET / HTTP/1.1\r\nHost: a\r\n\r\n").await,
            Self::HalfHandshake => {
                let mut stream = dial(server).await?;
                stream.write_all(b"GET /ws HTTP/1.1\r\nUpgrade: webs").await?;
                Ok(copy(&mut stream, &mut sink()).await.map(drop)?)
            }
        }
    }
}

/// Writes the bytes again and again, and throws the answers away.
async fn flood(mut stream: TcpStream, bytes: &[u8]) -> Result<()> {
    let ((mut reader, mut writer), batch) = (stream.split(), bytes.repeat(1000));
    let write = async { while writer.write_all(&batch).await.is_ok() {} };
    let mut nowhere = sink();
    tokio::select! {
        () = write => Ok(()),
        read = copy(&mut reader, &mut nowhere) => Ok(read.map(drop)?),
    }
}

/// A short frame from a client, with a mask of zeros.
fn frame(kind: u8, payload: &str) -> Vec<u8> {
    [&[kind, 0x80 | payload.len() as u8, 0, 0, 0, 0], payload.as_bytes()].concat()
}
