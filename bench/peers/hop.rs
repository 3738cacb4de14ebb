//! What a cluster costs beside a single server. It needs `--features cluster`, PostgreSQL and NATS.
//! One server is enough, since even its own rooms are reached through NATS.

#[path = "../../tests/server/cluster/services/nats.rs"]
#[allow(clippy::unwrap_used, reason = "it is the tests' own")]
mod nats;
#[path = "../../tests/server/cluster/services/postgres.rs"]
#[allow(clippy::unwrap_used, dead_code, reason = "it is the tests' own")]
mod postgres;

use std::{process::Child, time::Duration};

use anyhow::{Context, Result};
use serde_json::json;
use tokio::time::Instant;

use self::{
    nats::Nats,
    postgres::{Postgres, free_port},
};
use crate::{
    games::{Game, PLIES},
    report::print_row,
    server_kind::{RunningServer, ServerKind, cpu_time},
    trials::{Figures, micros, paced, play_flat_out, seated, watch},
};

pub async fn measure() -> Result<()> {
    let nats = Nats::start(free_port());
    let in_cluster = |postgres: &Postgres| RunningServer::in_cluster(&postgres.url(), &nats.url());
    let mut alone = seated(&ServerKind::Parlor.start(0)?).await?;
    alone.extend(trials(&ServerKind::Parlor.start(0)?).await?);
    let mut together = {
        let postgres = Postgres::start();
        seated(&in_cluster(&postgres)?).await?
    };
    let postgres = Postgres::start();
    let running = in_cluster(&postgres)?;
    together.extend(trials(&running).await?);

    let services = [&nats.process, &postgres.process].map(Option::as_ref);
    let spent = || services.iter().map(|&it| with_children(it)).collect::<Result<Vec<_>>>();
    let before = spent()?;
    let moves = play_flat_out(&running, 0, 200).await?.games.len() * PLIES;
    let after = spent()?;

    println!("\n| | SQLite | cluster |\n|---|---|---|");
    for ((label, alone), (_, together)) in alone.into_iter().zip(together) {
        print_row(label, &[Some(alone), Some(together)]);
    }
    for (service, name) in ["NATS", "PostgreSQL"].into_iter().enumerate() {
        let each = micros(after[service].saturating_sub(before[service])) / moves as f64;
        print_row(
            &format!("{name}'s CPU µs a move, opening the games included"),
            &[None, Some(each)],
        );
    }
    Ok(())
}

async fn trials(running: &RunningServer) -> Result<Figures> {
    let (mut watches, mut moves) = (Vec::new(), Vec::new());
    for number in 0..10 {
        let mut game = Game::open(running.endpoint, number).await?;
        let mut spectator = watch(running, &game.players[0].room).await?;
        for _ in 0..100 {
            let began = Instant::now();
            spectator.ask(json!({"type": "watch", "room": game.players[0].room})).await?;
            watches.push(began.elapsed());
        }
        drop(spectator);
        game.play_to(PLIES, Instant::now(), Duration::ZERO).await?;
        moves.append(&mut game.latencies);
    }
    let median = |mut times: Vec<Duration>| {
        times.sort();
        micros(times[times.len() / 2]) / 1000.0
    };
    let mut figures = vec![
        ("median ms for a request that writes nothing", median(watches)),
        ("median ms for a move, one game alone", median(moves)),
    ];
    figures.extend(paced(running).await?);
    Ok(figures)
}

fn with_children(process: Option<&Child>) -> Result<Duration> {
    let id = process.context("a service has ended")?.id();
    let parent_of = |child: u32| {
        let status = std::fs::read_to_string(format!("/proc/{child}/status")).ok()?;
        status.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok())
    };
    let all =
        std::fs::read_dir("/proc")?.filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
    Ok(all.filter(|&it| it == id || parent_of(it) == Some(id)).flat_map(cpu_time).sum())
}
