//! `parlor engine --tournament`.

use parlor_cli::Options;
use serde_json::json;

use super::*;

fn enter(fixture: &Fixture, home: &Home, director: &Director, name: &str, moves: &str) -> Process {
    let command = fixture.gomocup(name, moves, "").replace("gomocup:", "");
    home.spawn(&format!(
        "engine --tournament {} --name {name} --protocol gomocup -- {command}",
        director.code
    ))
}

#[tokio::test]
async fn two_engines_play_an_event_that_runs_by_itself() {
    let fixture = Fixture::open().await;
    let auto = json!({"auto": {"start_ms": 0, "pause_ms": 0}});
    let director = Director::create(fixture.server.guest().await, auto).await;
    let winner = enter(&fixture, &fixture.home, &director, "five", FIVE);
    let loser = enter(&fixture, &fixture.home, &director, "aimless", AIMLESS);
    let parts =
        ["five has entered Club night", "you win", "you win", "You finish #1 of 2. Points: 2."];
    assert_in_order(&winner.exit().await.success(), &parts);
    assert_in_order(&loser.exit().await.success(), &["You finish #2 of 2. Points: 0."]);
    assert!(director.until(|_| true).await.standings.iter().all(|it| it.engine));
}

#[tokio::test]
async fn it_outlasts_a_bye_a_round_taken_back_a_restart_and_a_forfeit() {
    let (fixture, server) = (Fixture::open().await, RestartingServer::start().await);
    let client = server.proxy.client(Options::named("dee")).await;
    let director = Director::create(client, json!({"rounds": 3})).await;
    director.order("add_list", json!({"text": "ben\ncy"})).await;
    let home = Home::at(server.proxy.addr);
    let mut engine = enter(&fixture, &home, &director, "five", FIVE);
    director.until_entrants(3).await;

    director.start(json!([["ben", "cy"], ["five"]])).await;
    engine.until("Round 1: you have a bye.").await;
    director.order("result", json!({"round": 1, "board": 1, "ranks": [1, 2]})).await;
    director.start(json!([["five", "ben"], ["cy"]])).await;
    engine.until("is seated").await;
    director.order("take_back", json!({})).await;
    engine.until("The director closed the game.").await;

    let _server = server.restart().await;
    director.until(|_| true).await;
    for (round, boards) in
        [(2, json!([["five", "ben"], ["cy"]])), (3, json!([["five", "cy"], ["ben"]]))]
    {
        director.start(boards).await;
        engine.until("is seated").await;
        director.order("result", json!({"round": round, "board": 1, "absent": [1]})).await;
    }
    let exit = engine.exit().await;
    assert_eq!(exit.code, Some(0), "{}", exit.err);
    assert_in_order(&exit.out, &["You finish #1 of 3. Points: 3."]);
}

#[tokio::test]
async fn it_stays_out_of_another_games_event_and_stops_when_withdrawn() {
    let fixture = Fixture::open().await;
    let othello = Director::create(fixture.server.guest().await, json!({"game": "othello"})).await;
    let refused = enter(&fixture, &fixture.home, &othello, "five", FIVE).exit().await.failure();
    assert_in_order(&refused, &["play gomoku, not othello"]);
    othello.until_entrants(0).await;

    let director = Director::create(fixture.server.guest().await, json!({})).await;
    let mut engine = enter(&fixture, &fixture.home, &director, "five", FIVE);
    engine.until("has entered").await;
    director.order("remove", json!({"name": "five"})).await;
    assert_in_order(&engine.exit().await.failure(), &["five has been withdrawn"]);
}
