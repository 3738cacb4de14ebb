//! Whether people's moves stay quick, and memory bounded, while 200 rooms of experts think:
//! `cargo bench --bench bots`. It needs Linux.

mod memory;
mod move_latency;
mod player;
mod server;

use std::{net::SocketAddr, time::Duration};

use anyhow::{Context, Result};
use futures::future::try_join_all;
use serde_json::json;
use tokio::time::timeout;

use self::{
    memory::resident_mib,
    move_latency::{compare, time_moves},
    player::Player,
    server::Server,
};

const ROOMS: usize = 200;
const GAMES: [&str; 3] = ["othello", "gomoku", "sevens"];
const DEADLINE: Duration = Duration::from_mins(3);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    timeout(DEADLINE, measure()).await.context("the benchmark took too long")?
}

async fn measure() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let server = Server::start(&folder.path().join("parlor.db"), &["--exempt", "127.0.0.1"])?;
    let address = server.address;
    let mut players = [Player::guest(address, None).await?, Player::guest(address, None).await?];
    let alone = time_moves(&mut players).await?;
    println!("resident with no bots: {:.1} MiB", resident_mib(&server)?);

    let rooms = GAMES.iter().cycle().take(ROOMS).map(|game| keep_experts_playing(address, game));
    let rooms = tokio::spawn(try_join_all(rooms));
    let loaded = time_moves(&mut players).await?;
    println!("resident with {ROOMS} rooms of experts: {:.1} MiB", resident_mib(&server)?);
    if rooms.is_finished() {
        rooms.await??;
    }
    compare(&alone, &loaded);
    Ok(())
}

async fn keep_experts_playing(server: SocketAddr, game: &str) -> Result<()> {
    let mut owner = Player::guest(server, None).await?;
    loop {
        owner.ask(json!({"type": "create", "game": game, "seat": null})).await?;
        owner.ask(json!({"type": "start", "level": "expert"})).await?;
        while owner.state["status"] != "finished" {
            owner.receive().await?;
        }
        owner.ask(json!({"type": "leave"})).await?;
    }
}
