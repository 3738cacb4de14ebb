//! What a large club costs: 100,000 games of days that sleep, and 10,000 people online of whom 1,000
//! follow `who`. It needs Linux, and 20,000 open files: `cargo bench --bench club`.

mod memory;
mod move_latency;
mod player;
mod server;

use std::{
    net::SocketAddr,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt, future::try_join_all, stream};
use rusqlite::Connection;
use serde_json::json;
use tokio::time::{sleep, timeout};

use self::{
    memory::resident_mib,
    move_latency::{compare, time_moves},
    player::Player,
    server::Server,
};

const SLEEPING: usize = 100_000;
/// Each pair of players has so many, which is the default limit.
const GAMES_A_PAIR: usize = 50;
const MOVES: [&str; 10] = ["f5", "d6", "c3", "d3", "c4", "f4", "f6", "f3", "e6", "e7"];
const ONLINE: usize = 10_000;
const FOLLOWERS: usize = 1000;
/// Somebody comes or goes this often, so the list changes every second.
const CHURN: Duration = Duration::from_millis(200);
const FLAGS: [&str; 2] = ["--exempt", "127.0.0.1"];
const STARTS: usize = 5;
const ROUNDS: usize = 3;
const DEADLINE: Duration = Duration::from_mins(20);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let measure = async {
        following_who(&folder.path().join("who.db")).await?;
        sleeping_games(&folder.path().join("days.db")).await
    };
    timeout(DEADLINE, measure).await.context("the benchmark took too long")?
}

/// The phases alternate, so that a change in the machine's speed falls on both.
async fn following_who(data: &Path) -> Result<()> {
    let server = Server::start(data, &FLAGS)?;
    let address = server.address;
    let mut players = [Player::guest(address, None).await?, Player::guest(address, None).await?];
    let (mut alone, mut loaded) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        alone.extend(time_moves(&mut players).await?);
        let (arrived, has_arrived) = tokio::sync::oneshot::channel();
        let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
        // On a thread of its own, so that reading its lists does not delay the timed players.
        let crowd = std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
                tokio::select! {
                    failure = crowd(address, arrived) => failure,
                    _ = stopped => Ok(()),
                }
            })
        });
        if has_arrived.await.is_ok() {
            loaded.extend(time_moves(&mut players).await?);
        }
        drop(stop);
        crowd.join().ok().context("the crowd panicked")??;
    }
    println!("{ONLINE} online, and {FOLLOWERS} of them following `who`:");
    [&mut alone, &mut loaded].into_iter().for_each(|times| times.sort());
    compare(&alone, &loaded);
    Ok(())
}

/// Returns only on a failure.
async fn crowd(server: SocketAddr, arrived: tokio::sync::oneshot::Sender<()>) -> Result<()> {
    let arrive = |number| async move {
        let mut player = Player::guest(server, None).await?;
        if number >= ONLINE - FOLLOWERS {
            player.ask(json!({"type": "who", "subscribe": true})).await?;
        }
        // It reads its frames, and so answers pings, but parses none.
        anyhow::Ok(tokio::spawn(
            async move { while let Some(Ok(_)) = player.socket.next().await {} },
        ))
    };
    let readers: Vec<_> = stream::iter(0..ONLINE).map(arrive).buffered(100).try_collect().await?;
    let _ = arrived.send(());
    let mut visitors = Vec::new();
    loop {
        visitors.push(Player::guest(server, None).await?);
        sleep(CHURN).await;
        ensure!(readers.iter().step_by(100).all(|it| !it.is_finished()), "the crowd was dropped");
    }
}

async fn sleeping_games(data: &Path) -> Result<()> {
    let (empty_start, empty_memory) = start_up(data).await?;
    let server = Server::start(data, &FLAGS)?;
    let pairs = stream::iter(0..SLEEPING / GAMES_A_PAIR).map(|_| open_games(server.address));
    pairs.buffer_unordered(50).try_collect::<()>().await?;
    drop(server);
    let (start, memory) = start_up(data).await?;
    println!("{SLEEPING} sleeping games, in a file of {} MB:", data.metadata()?.len() / 1_000_000);
    println!("start-up: {empty_start:.0?} with none, {start:.0?} with them");
    println!("resident: {empty_memory:.1} MiB with none, {memory:.1} MiB with them");

    let database = Connection::open(data)?;
    // Two days pass.
    database.execute("UPDATE heartbeat SET downtime_ms = downtime_ms - 172800000", [])?;
    let (server, began, mut peak) = (Server::start(data, &FLAGS)?, Instant::now(), 0.0_f64);
    let count = |table| {
        database.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get::<_, u32>(0))
    };
    while count("correspondence")? > 0 {
        peak = peak.max(resident_mib(&server)?);
        sleep(Duration::from_secs(1)).await;
    }
    ensure!(count("archive")? == SLEEPING as u32, "not every game has ended");
    println!(
        "all deadlines at once: the last falls after {:.0?}, at {peak:.1} MiB at most",
        began.elapsed()
    );
    Ok(())
}

async fn open_games(server: SocketAddr) -> Result<()> {
    let mut pair = try_join_all([(); 2].map(|()| Player::guest(server, None))).await?;
    for _ in 0..GAMES_A_PAIR {
        pair[0]
            .ask(json!({"type": "create", "game": "othello", "days": 1, "moves": MOVES}))
            .await?;
        let room = pair[0].state["room"].clone();
        pair[1].ask(json!({"type": "join", "room": room})).await?;
        for player in &mut pair {
            player.ask(json!({"type": "unfollow", "room": room})).await?;
        }
    }
    Ok(())
}

/// The median time until a guest is welcomed, and the memory once the first rooms could have woken.
async fn start_up(data: &Path) -> Result<(Duration, f64)> {
    let (mut times, mut memory) = (Vec::new(), 0.0_f64);
    for _ in 0..STARTS {
        let began = Instant::now();
        let server = Server::start(data, &FLAGS)?;
        Player::guest(server.address, None).await?;
        times.push(began.elapsed());
        sleep(Duration::from_secs(2)).await;
        memory = memory.max(resident_mib(&server)?);
    }
    times.sort();
    Ok((times[STARTS / 2], memory))
}
