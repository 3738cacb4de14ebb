//! A tournament of 256 players online: how long each round takes to pair and to open, and what
//! 1,000 followers cost a move elsewhere. It needs 3,000 open files: `cargo bench --bench tournament`.

mod move_latency;
mod player;
mod server;

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use futures::{SinkExt, StreamExt, TryStreamExt, stream};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use tokio::{
    sync::oneshot,
    task::JoinHandle,
    time::{sleep, timeout},
};

use self::{
    move_latency::{compare, time_moves},
    player::Player,
    server::Server,
};

const ENTRANTS: usize = 256;
const ROUNDS: usize = 9;
const FOLLOWERS: usize = 1000;
/// While moves are timed, a result is corrected this often, so the standings are never current.
const CHURN: Duration = Duration::from_millis(200);
const PHASES: usize = 3;
const DEADLINE: Duration = Duration::from_mins(10);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let server = Server::start(&folder.path().join("parlor.db"), &["--exempt", "127.0.0.1"])?;
    let measure = async {
        Director::play_rounds(server.address, "sevens", 4).await?;
        following(server.address, Director::play_rounds(server.address, "othello", 2).await?).await
    };
    timeout(DEADLINE, measure).await.context("the benchmark took too long")?
}

struct Director {
    player: Player,
    code: Value,
}

impl Director {
    /// Plays a whole event with random results, and prints its slowest round.
    async fn play_rounds(server: SocketAddr, game: &str, seats: usize) -> Result<Self> {
        let mut player = Player::guest(server, None).await?;
        let create = json!({"type": "create_tournament", "id": 1, "name": "Open", "game": game, "format": "swiss", "rounds": ROUNDS});
        player.socket.send(create.to_string().into()).await?;
        let mut director = Self { code: player.receive().await?["tournament"].take(), player };
        let _entrants = crowd(
            server,
            ENTRANTS,
            json!({"type": "join_tournament", "tournament": director.code}),
        )
        .await?;
        let (mut rng, mut pairing, mut opening) =
            (StdRng::seed_from_u64(1), Duration::ZERO, Duration::ZERO);
        for round in 1..=ROUNDS {
            pairing = pairing.max(director.order(json!({"action": "pair"})).await?);
            opening = opening.max(director.order(json!({"action": "start"})).await?);
            for board in 1..=ENTRANTS / seats {
                let mut ranks = Vec::from_iter(1..=seats);
                ranks.rotate_left(rng.random_range(0..seats));
                director
                    .order(
                        json!({"action": "result", "round": round, "board": board, "ranks": ranks}),
                    )
                    .await?;
            }
        }
        let rooms = ENTRANTS / seats;
        println!(
            "{game}, {ENTRANTS} entrants, the slowest of {ROUNDS} rounds: paired in {pairing:.0?}, {rooms} rooms open in {opening:.0?}"
        );
        Ok(director)
    }

    /// Gives the time until its `ok`.
    async fn order(&mut self, mut order: Value) -> Result<Duration> {
        (order["type"], order["tournament"]) = ("direct".into(), self.code.clone());
        let sent = Instant::now();
        self.player.ask(order).await?;
        Ok(sent.elapsed())
    }

    /// Returns only on a failure.
    async fn keep_correcting(&mut self) -> Result<()> {
        for discs in (0..64).cycle() {
            self.order(
                json!({"action": "result", "round": 1, "board": 1, "discs": [discs, 64 - discs]}),
            )
            .await?;
            sleep(CHURN).await;
        }
        Ok(())
    }
}

/// Guests who each make the request, and then read their frames but parse none.
async fn crowd(server: SocketAddr, size: usize, request: Value) -> Result<Vec<JoinHandle<()>>> {
    let arrive = async |_| {
        let mut player = Player::guest(server, None).await?;
        player.ask(request.clone()).await?;
        Ok(tokio::spawn(async move { while let Some(Ok(_)) = player.socket.next().await {} }))
    };
    stream::iter(0..size).map(arrive).buffered(20).try_collect().await
}

/// The phases alternate, so that a change in the machine's speed falls on both.
async fn following(server: SocketAddr, mut director: Director) -> Result<()> {
    let mut players = [Player::guest(server, None).await?, Player::guest(server, None).await?];
    let (mut alone, mut loaded) = (Vec::new(), Vec::new());
    for _ in 0..PHASES {
        alone.extend(time_moves(&mut players).await?);
        let ((arrived, has_arrived), (stop, stopped)) =
            (oneshot::channel(), oneshot::channel::<()>());
        let watch = json!({"type": "watch_tournament", "tournament": director.code});
        // On a thread of their own, so that their reading does not delay the timed players.
        let followers = std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
                let readers = crowd(server, FOLLOWERS, watch).await?;
                let _ = (arrived.send(()), stopped.await);
                ensure!(readers.iter().all(|it| !it.is_finished()), "a follower was dropped");
                Ok(())
            })
        });
        let timed = async {
            let _ = has_arrived.await;
            time_moves(&mut players).await
        };
        tokio::select! {
            times = timed => loaded.extend(times?),
            failure = director.keep_correcting() => failure?,
        }
        drop(stop);
        followers.join().ok().context("the followers panicked")??;
    }
    println!("{FOLLOWERS} followers of its standings:");
    [&mut alone, &mut loaded].into_iter().for_each(|times| times.sort());
    compare(&alone, &loaded);
    Ok(())
}
