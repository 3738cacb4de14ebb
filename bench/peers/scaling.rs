//! Whether Parlor's costs grow no faster than its crowd.

use anyhow::{Result, ensure};
use serde_json::json;
use tokio::time::Instant;

use crate::{
    client::Client,
    games::Crowd,
    report::print_row,
    server_kind::{RunningServer, ServerKind},
    trials::{micros, open_at, play_paced, watch},
};

const CROWDS: [usize; 3] = [2500, 5000, 10_000];

pub async fn measure() -> Result<()> {
    println!(
        "\n| games at a move a second | lobby subscribers | CPU µs a move | p99 ms |\n|---|---|---|---|"
    );
    for (games, subscribers) in [(500, 0), (1000, 0), (5000, 0), (1000, 1000), (5000, 1000)] {
        let running = ServerKind::Parlor.start(0)?;
        let subscribe = |_| {
            Client::ask_parlor(running.endpoint, None, json!({"type": "list", "subscribe": true}))
        };
        let _subscribers =
            Crowd::gather(0..subscribers, subscribe, async |client, _, _| Ok(client)).await?;
        let pace = play_paced(&running, games).await?;
        print_row(&format!("{games} | {subscribers}"), &[pace.cpu_micros, pace.p99_ms].map(Some));
    }
    println!("\n| clients | seconds | CPU µs each |\n|---|---|---|");
    for spectators in CROWDS {
        let running = ServerKind::Parlor.start(0)?;
        let game = open_at(&running, 0, 30).await?;
        let room = &game.players[0].room;
        time_arrivals(&running, "spectators join one game", spectators, |_| watch(&running, room))
            .await?;
    }
    for players in CROWDS {
        reconnect(players).await?;
    }
    Ok(())
}

async fn reconnect(players: usize) -> Result<()> {
    let running = ServerKind::Parlor.start(0)?;
    let games = Crowd::gather(
        0..players / 2,
        |number| open_at(&running, number, 4),
        async |game, _, _| Ok(game),
    );
    let games = games.await?.run().await?;
    let running = running.restart()?;
    let seats: Vec<_> =
        games.into_iter().flat_map(|game| game.players).map(|it| (it.token, it.room)).collect();
    let rejoin = |number: usize| {
        let ((token, room), endpoint) = (seats[number].clone(), running.endpoint);
        async move {
            let client =
                Client::ask_parlor(endpoint, Some(&token), json!({"type": "join", "room": room}))
                    .await?;
            ensure!(client.ply == 4, "a game came back at ply {}", client.ply);
            Ok(client)
        }
    };
    time_arrivals(&running, "players return after a kill", players, rejoin).await
}

async fn time_arrivals<Arrival>(
    running: &RunningServer,
    label: &str,
    count: usize,
    arrive: impl Fn(usize) -> Arrival,
) -> Result<()>
where
    Arrival: Future<Output = Result<Client>> + Send + 'static,
{
    let (before, began) = (running.cpu_time()?, Instant::now());
    let _crowd = Crowd::gather(0..count, arrive, async |client, _, _| Ok(client)).await?;
    let figures =
        [began.elapsed().as_secs_f64(), micros(running.cpu_time()? - before) / count as f64];
    print_row(&format!("{count} {label}"), &figures.map(Some));
    Ok(())
}
