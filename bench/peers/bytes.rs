//! What a follower is sent for each move of a real game. The server's bots play it first, and two
//! clients then play it again.

use anyhow::{Context, Result};
use parlor_protocol::{Message, State, Status};
use serde_json::{Value, json};

use crate::{
    client::{Client, Endpoint, Protocol},
    report::print_row,
    server_kind::ServerKind,
};

const GAMES: usize = 20;

pub async fn measure() -> Result<()> {
    let running = ServerKind::ParlorInMemory.start(0)?;
    let endpoint =
        |updates| Endpoint { protocol: Protocol::Parlor { updates }, ..running.endpoint };
    println!(
        "\n| bytes a move | moves a game | a player | a spectator | a player on a clock | with whole states |"
    );
    println!("|---|---|---|---|---|---|");
    for (label, game, rules) in [
        ("gomoku", "gomoku", json!({})),
        ("renju", "gomoku", json!({"variant": "renju"})),
        ("othello", "othello", json!({})),
    ] {
        let plain = json!({"type": "create", "game": game, "rules": rules});
        let timed = with(&plain, "clock", json!({"initial_ms": 300_000, "increment_ms": 3000}));
        let (mut moves, mut sums) = (0, [0.0; 4]);
        for _ in 0..GAMES {
            let end = played_by_bots(endpoint(false), &plain).await?;
            let (player, spectator) = play_again(endpoint(true), &plain, &end).await?;
            let on_a_clock = play_again(endpoint(true), &timed, &end).await?.0;
            let whole = play_again(endpoint(false), &plain, &end).await?.0;
            moves += end.ply;
            sums = std::array::from_fn(|at| sums[at] + [player, spectator, on_a_clock, whole][at]);
        }
        let each = sums.map(|sum| Some(sum / moves as f64));
        print_row(label, &[&[Some(moves as f64 / GAMES as f64)], &each[..]].concat());
    }
    Ok(())
}

fn with(request: &Value, field: &str, value: Value) -> Value {
    let mut request = request.clone();
    request[field] = value;
    request
}

async fn played_by_bots(endpoint: Endpoint, create: &Value) -> Result<State> {
    let mut owner = Client::ask_parlor(endpoint, None, with(create, "seat", Value::Null)).await?;
    owner.send(&json!({"type": "start", "room": owner.room, "level": "normal"})).await?;
    loop {
        let frame = owner.receive().await?;
        if let Ok(Message::State(state)) = serde_json::from_slice(&frame.into_data())
            && state.status == Status::Finished
        {
            return Ok(*state);
        }
    }
}

/// The bytes of states and updates from the first move on: the players' mean, and a spectator's.
async fn play_again(endpoint: Endpoint, create: &Value, end: &State) -> Result<(f64, f64)> {
    let first = Client::ask_parlor(endpoint, None, create.clone()).await?;
    let spectator = Client::enter(endpoint, Some(&first.room), None).await?;
    let second = Client::enter(endpoint, Some(&first.room), Some(1)).await?;
    let mut followers = [first, second, spectator];
    for (ply, (mv, &seat)) in end.moves.iter().zip(&end.movers).enumerate() {
        // The server plays a forced pass itself.
        if let Ok(point) = mv.parse() {
            followers.get_mut(seat).context("no such seat")?.play(point).await?;
        }
        for follower in &mut followers {
            follower.reach(ply + 1).await?;
        }
    }
    let [first, second, spectator] = followers.map(|follower| follower.bytes as f64);
    Ok(((first + second) / 2.0, spectator))
}
