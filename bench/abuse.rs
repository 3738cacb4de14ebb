//! Whether a game stays quick beside clients that behave badly, and whether memory comes back after
//! many visits: `cargo bench --bench abuse`. It needs Linux. Name parts after `--` to run only
//! those: `expensive`, `imports`, `floods`, `visits`. `PARLOR_CYCLES=N` makes fewer visits.

mod abuser;
mod expensive;
mod imports;
mod memory;
mod move_latency;
mod player;
mod server;

use std::{
    net::{Ipv4Addr, SocketAddr},
    ops::Range,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use tokio::{
    runtime::Builder,
    time::{sleep, timeout},
};

use self::{
    abuser::Abuser,
    memory::resident_mib,
    move_latency::{TABLE, compare, time_moves},
    player::Player,
    server::Server,
};

/// How many abusers of each kind. With the players, they stay within one address's limit on
/// connections.
const ABUSERS: usize = 80;
const CYCLES: u32 = 100_000;
const VISITORS_AT_ONCE: usize = 200;
const DEADLINE: Duration = Duration::from_mins(10);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let cycles = std::env::var("PARLOR_CYCLES").map_or(Ok(CYCLES), |count| count.parse())?;
    let asked: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_asked = |part: &str| asked.is_empty() || asked.iter().any(|word| word == part);
    let parts = async {
        if is_asked("expensive") {
            expensive::measure().await?;
        }
        if is_asked("imports") {
            imports::peak_memory().await?;
        }
        if is_asked("floods") {
            latency().await?;
        }
        if is_asked("visits") { memory(cycles).await } else { Ok(()) }
    };
    timeout(DEADLINE, parts).await.context("the benchmark took too long")?
}

/// The abusers share the players' address, as in a classroom, and every limit has its default.
async fn latency() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let server = Server::start(&folder.path().join("parlor.db"), &[])?;
    let address = server.address;
    let mut players = [Player::guest(address, None).await?, Player::guest(address, None).await?];
    let alone = time_moves(&mut players).await?;

    // On a thread of their own, so that the players do not wait for them on this side.
    let crowd = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    for abuser in Abuser::ALL.repeat(ABUSERS) {
        crowd.spawn(abuser.run_forever(address, TABLE));
    }
    let loaded = time_moves(&mut players).await;
    crowd.shutdown_background();
    compare(&alone, &loaded?);
    Ok(())
}

/// Each visitor seems to come from a new address, so that the limits' own tables fill.
async fn memory(cycles: u32) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let flags = ["--trusted-proxy", "127.0.0.1", "--unload-after", "1s"];
    let server = Server::start(&folder.path().join("parlor.db"), &flags)?;
    println!("resident at start: {:.1} MiB", resident_mib(&server)?);
    let (began, fifth) = (Instant::now(), cycles / 5);
    for done in (1..=5).map(|part| part * fifth) {
        visit_all(server.address, done - fifth..done).await?;
        let (resident, time) = (resident_mib(&server)?, began.elapsed());
        println!("after {done} cycles ({time:.0?}): {resident:.1} MiB");
    }
    sleep(Duration::from_secs(3)).await;
    println!("once every room has left memory: {:.1} MiB", resident_mib(&server)?);
    Ok(())
}

async fn visit_all(server: SocketAddr, visitors: Range<u32>) -> Result<()> {
    let visit = |number| async move {
        let address = Ipv4Addr::from_bits(10 << 24 | number);
        let mut player = Player::guest(server, Some(address.into())).await?;
        player.ask(json!({"type": "create", "game": "othello"})).await?;
        player.ask(json!({"type": "start", "level": "easy"})).await?;
        player.play_first_legal_move().await?;
        player.ask(json!({"type": "resign"})).await
    };
    stream::iter(visitors).map(visit).buffer_unordered(VISITORS_AT_ONCE).try_collect().await
}
