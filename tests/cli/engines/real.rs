//! Programs from elsewhere: `cargo test --test cli real -- --ignored`.

use parlor_protocol::{
    Request, Status,
    request::{Create, Start},
};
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
