//! Timing the moves of a game between two people.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;
use tokio::time::sleep;

use crate::player::Player;

/// Long enough for the server to throw out those who stall, and for them to come back.
const PHASE: Duration = Duration::from_secs(12);
/// A standing table of othello, where the abusers can always find the game.
pub const TABLE: &str = "Mars";
const THINKING: Duration = Duration::from_millis(10);

/// From sending each move until its `ok`, which follows the commit and the states. Sorted.
pub async fn time_moves(players: &mut [Player; 2]) -> Result<Vec<Duration>> {
    let began = Instant::now();
    time_moves_until(players, || began.elapsed() >= PHASE).await
}

/// Plays one whole game at least.
pub async fn time_moves_until(
    players: &mut [Player; 2],
    is_over: impl Fn() -> bool,
) -> Result<Vec<Duration>> {
    let mut times = Vec::new();
    while times.is_empty() || !is_over() {
        for (seat, player) in players.iter_mut().enumerate() {
            player.ask(json!({"type": "join", "room": TABLE, "seat": seat})).await?;
        }
        let mut last_mover = 1;
        while let Some(turn) = players[last_mover].state["turn"].as_u64() {
            let ply = players[last_mover].state["ply"].clone();
            last_mover = turn as usize;
            let player = &mut players[last_mover];
            while player.state["ply"] != ply || player.state["status"] != "playing" {
                player.receive().await?;
            }
            sleep(THINKING).await;
            let sent = Instant::now();
            player.play_first_legal_move().await?;
            times.push(sent.elapsed());
        }
    }
    times.sort();
    Ok(times)
}

pub fn compare(alone: &[Duration], loaded: &[Duration]) {
    println!("moves timed: {} alone, {} under load", alone.len(), loaded.len());
    for percent in [50, 99] {
        let [alone, loaded] = [alone, loaded].map(|times| times[times.len() * percent / 100]);
        let ratio = loaded.div_duration_f64(alone);
        println!("p{percent}: {alone:.2?} alone, {loaded:.2?} under load, ratio {ratio:.2}");
    }
}
