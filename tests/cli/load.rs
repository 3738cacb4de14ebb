//! `parlor load`.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::harness::*;

async fn figures(home: &Home, flags: &str) -> Value {
    home.run(&format!("load --json {flags}"), "").await.success().parse().unwrap()
}

#[tokio::test]
async fn every_game_is_played_flat_out_and_watched() {
    let server = TestServer::with_flags(["--exempt", "127.0.0.1"]).await;
    let home = Home::at(server.addr);
    for game in ["othello", "gomoku --variant renju", "sevens", "paper"] {
        let figures =
            figures(&home, &format!("{game} --games 2 --spectators 2 --flat-out --duration 1s"))
                .await;
        // At the default pace, each game would make one move in that second.
        assert!(
            figures["moves"].as_u64() > Some(2) && figures["deliveries"].as_u64() > Some(0),
            "{game}: {figures}"
        );
    }
}

#[tokio::test]
async fn a_paced_load_keeps_to_its_schedule() {
    let server = TestServer::start().await;
    // The two games' first moves are due half an hour apart.
    assert_eq!(
        figures(&Home::at(server.addr), "--games 2 --pace 1h --duration 1s").await["moves"],
        1
    );
}

#[tokio::test]
async fn a_paced_move_is_not_made_before_it_is_due() {
    let server = TestServer::start().await;
    let began = Instant::now();
    // Moves are due at once and after two seconds. A slow machine can only make this take longer.
    let figures = figures(&Home::at(server.addr), "--games 1 --pace 2s --duration 3s").await;
    assert!(began.elapsed() >= Duration::from_secs(2), "{figures}");
}

#[tokio::test]
async fn a_limit_is_named_with_its_cure() {
    let server = TestServer::with_flags(["--identity-rate", "3/1h"]).await;
    let home = Home::at(server.addr);
    assert_in_order(&home.run("load --games 2", "").await.failure(), &["--exempt"]);
}
