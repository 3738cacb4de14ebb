//! Programs from elsewhere: `cargo test --test cli real -- --ignored`.

use parlor_cli::Options;
use parlor_protocol::{
    Request, Status,
    request::{Create, Start},
};
use serde_json::json;
use tokio::process::Command;

use super::*;

#[tokio::test]
#[ignore = "needs gtp-rhino on the PATH"]
async fn grhino_plays_a_whole_game_with_a_pass_in_it() {
    let fixture = Fixture::open().await;
    let owner = fixture.server.guest().await;
    let create = Create::builder().game("othello").seat(None).build();
    let room = ask(&owner, Request::Create(create)).await.room;
    let easy = Start::builder().room(room.as_str()).seat(1).level(parlor_protocol::Level::Easy);
    ask(&owner, Request::Start(easy.build())).await;
    let shown =
        fixture.home.run(&format!("engine {room} --protocol gtp -- gtp-rhino -l 1 -b 0"), "").await;
    assert_in_order(&shown.success(), &["GTP GRhino is seated", "you win"]);

    let end = state(&owner, |now| now.status == Status::Finished).await;
    let pass = end.moves.iter().position(|mv| &**mv == "pass").expect("no pass");
    assert!(end.movers[pass..].contains(&0), "{:?}", end.moves);
    assert_eq!(end.result.as_ref().unwrap().reason, parlor_protocol::Reason::NoMoves);
}

#[tokio::test]
#[ignore = "needs python3 with websockets"]
async fn the_example_bot_finishes_every_game() {
    let fixture = Fixture::open().await;
    let owner = fixture.server.guest().await;
    for game in ["sevens", "othello", "gomoku", "paper"] {
        let create = Create::builder().game(game).seat(None).build();
        let opened = ask(&owner, Request::Create(create)).await;
        for seat in 1..opened.seats.len() {
            let easy =
                Start::builder().room(opened.room.as_str()).level(parlor_protocol::Level::Easy);
            ask(&owner, Request::Start(easy.seat(seat).build())).await;
        }
        let mut bot = Command::new("python3");
        bot.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/bot.py")).kill_on_drop(true);
        bot.args([format!("ws://{}/ws", fixture.server.addr), opened.room.to_string()]);
        let output = with_timeout(bot.output()).await.unwrap();
        assert!(output.stdout.starts_with(b"seat 0 ranks ["), "{game}: {output:?}");
    }
}

#[tokio::test]
#[ignore = "needs python3 with websockets"]
async fn the_example_bot_plays_a_tournament_through_a_restart() {
    let server = RestartingServer::start().await;
    let client = server.proxy.client(Options::named("dee")).await;
    let director = Director::create(client, json!({"game": "othello"})).await;
    director.order("add_bot", json!({"level": "easy"})).await;
    let mut bot = Command::new("python3");
    bot.args(["-B", concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/tournament_bot.py")]);
    bot.args([&format!("ws://{}/ws", server.proxy.addr), director.code.as_str(), "py"]);
    let output = tokio::spawn(bot.kill_on_drop(true).output());
    director.until_entrants(2).await;
    director.start(json!([["py", "Bot 1"]])).await;
    director.until_results().await;

    let _server = server.restart().await;
    director.until(|_| true).await;
    director.start(json!([["Bot 1", "py"]])).await;
    let output = with_timeout(output).await.unwrap().unwrap();
    assert!(output.stdout.starts_with(b"rank "), "{output:?}");
    let end = director.until(|it| it.listing.status == Status::Finished).await;
    assert!(end.rounds.iter().flatten().all(|board| board.absent.is_empty()));
}
