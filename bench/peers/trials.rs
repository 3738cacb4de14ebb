//! What each server is put through.

use std::time::Duration;

use anyhow::Result;
use tokio::time::Instant;

use crate::{
    client::Client,
    games::{Crowd, Game, PLIES},
    memory::resident_mib,
    server_kind::{RunningServer, ServerKind},
};

/// Each with the label of its row.
pub type Figures = Vec<(&'static str, f64)>;

const AT_ONCE: Duration = Duration::ZERO;
/// The first of each trial's rounds is not counted, so that Node has compiled its code.
const ROUNDS: usize = 4;
/// A paced game is played for this many seconds: its first, middle or last third.
const THIRD: usize = PLIES / 3;

/// The bytes of the updates that Parlor sends two players.
pub async fn average_update_size() -> Result<usize> {
    let running = ServerKind::ParlorInMemory.start(0)?;
    Ok(bytes_an_update(&play_flat_out(&running, 0, 20).await?.games) as usize)
}

pub async fn flat_out(running: &RunningServer) -> Result<Figures> {
    play_flat_out(running, 0, 200).await?;
    let mut all = Played::default();
    for round in 1..=ROUNDS {
        let played = play_flat_out(running, round * 200, 200).await?;
        all =
            Played { cpu: all.cpu + played.cpu, time: all.time + played.time, games: played.games };
    }
    let moves = (ROUNDS * 200 * PLIES) as f64;
    Ok(vec![
        ("CPU µs a move, 200 games flat out", micros(all.cpu) / moves),
        ("moves a second then", moves / all.time.as_secs_f64()),
        ("bytes an update", bytes_an_update(&all.games)),
    ])
}

pub async fn paced(running: &RunningServer) -> Result<Figures> {
    let Pace { cpu_micros, median_ms, p99_ms } = play_paced(running, 1000).await?;
    Ok(vec![
        ("CPU µs a move, 1,000 games at a move a second", cpu_micros),
        ("median ms at that pace", median_ms),
        ("p99 ms at that pace", p99_ms),
    ])
}

pub async fn spectators(running: &RunningServer) -> Result<Figures> {
    const SPECTATORS: usize = 1000;
    let (mut cpu, mut arrived, mut watched) = (Duration::ZERO, 0, 0);
    for round in 0..4 {
        let mut game = Game::open(running.endpoint, round).await?;
        let room = game.players[0].room.clone();
        let follow =
            async |mut spectator: Client, _, _| spectator.reach(PLIES).await.map(|()| spectator);
        let crowd = Crowd::gather(0..SPECTATORS, |_| watch(running, &room), follow).await?;
        let before = running.cpu_time()?;
        let playing = game.play_to(PLIES, Instant::now(), Duration::from_millis(50));
        let (crowd, ()) = tokio::try_join!(crowd.run(), playing)?;
        if round > 0 {
            cpu += running.cpu_time()? - before;
            arrived += crowd.iter().map(|spectator| spectator.updates).sum::<usize>();
            watched += SPECTATORS * PLIES;
        }
    }
    Ok(vec![
        ("CPU µs a delivery, 1,000 spectators", micros(cpu) / arrived as f64),
        ("% of their states skipped", 100.0 - 100.0 * arrived as f64 / watched as f64),
    ])
}

pub async fn seated(running: &RunningServer) -> Result<Figures> {
    let idle = resident_mib(&running.server)?;
    let _games =
        Crowd::gather(0..5000, |number| open_at(running, number, 2), async |game, _, _| Ok(game))
            .await?;
    let each = (resident_mib(&running.server)? - idle) * 1024.0 / 10_000.0;
    Ok(vec![("KiB a seated connection, at 10,000", each), ("idle memory, MiB", idle)])
}

#[derive(Default)]
pub struct Played {
    cpu: Duration,
    time: Duration,
    pub games: Vec<Game>,
}

pub struct Pace {
    pub cpu_micros: f64,
    pub median_ms: f64,
    pub p99_ms: f64,
}

pub async fn play_flat_out(running: &RunningServer, first: usize, games: usize) -> Result<Played> {
    let play =
        async |mut game: Game, _, now| game.play_to(PLIES, now, AT_ONCE).await.map(|()| game);
    time(
        running,
        Crowd::gather(first..first + games, |number| open_at(running, number, 0), play).await?,
    )
    .await
}

/// The games' moves are spread evenly over each second.
pub async fn play_paced(running: &RunningServer, games: usize) -> Result<Pace> {
    const PACE: Duration = Duration::from_secs(1);
    let play = move |mut game: Game, number: usize, now: Instant| async move {
        let first_due = now + PACE / 2 + PACE.mul_f64(number as f64 / games as f64);
        game.play_to(game.players[0].ply + THIRD, first_due, PACE).await.map(|()| game)
    };
    let crowd =
        Crowd::gather(0..games, |number| open_at(running, number, number % 3 * THIRD), play)
            .await?;
    let played = time(running, crowd).await?;
    let mut latencies: Vec<_> = played.games.iter().flat_map(|game| &game.latencies).collect();
    latencies.sort();
    let [median_ms, p99_ms] =
        [50, 99].map(|percent| micros(*latencies[latencies.len() * percent / 100]) / 1000.0);
    Ok(Pace { cpu_micros: micros(played.cpu) / latencies.len() as f64, median_ms, p99_ms })
}

async fn time(running: &RunningServer, crowd: Crowd<Game>) -> Result<Played> {
    let (before, began) = (running.cpu_time()?, Instant::now());
    let games = crowd.run().await?;
    Ok(Played { time: began.elapsed(), cpu: running.cpu_time()? - before, games })
}

/// A game that has been played so far, untimed.
pub fn open_at(
    running: &RunningServer,
    number: usize,
    ply: usize,
) -> impl Future<Output = Result<Game>> + use<> {
    let endpoint = running.endpoint;
    async move {
        let mut game = Game::open(endpoint, number).await?;
        game.play_to(ply, Instant::now(), AT_ONCE).await?;
        game.latencies.clear();
        Ok(game)
    }
}

pub fn watch(running: &RunningServer, room: &str) -> impl Future<Output = Result<Client>> + use<> {
    let (endpoint, room) = (running.endpoint, room.to_owned());
    async move { Client::enter(endpoint, Some(&room), None).await }
}

fn bytes_an_update(games: &[Game]) -> f64 {
    let players = || games.iter().flat_map(|game| &game.players);
    players().map(|it| it.bytes as f64).sum::<f64>()
        / players().map(|it| it.updates as f64).sum::<f64>()
}

pub fn micros(time: Duration) -> f64 {
    time.as_secs_f64() * 1e6
}
