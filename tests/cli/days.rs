//! Games of days.

use parlor_cli::{Client, Options};
use parlor_protocol::RoomCode;
use serde_json::json;

use crate::harness::*;

/// A game of gomoku in which aki is to move first.
async fn begun(home: &Home, opponent: &Client, days: u32) -> RoomCode {
    let mut aki = home.spawn(&format!("play gomoku --days {days} --name aki"));
    let room = aki.room().await;
    assert_in_order(&aki.finish().await.success(), &["a move", "Your seat is kept."]);
    ask(opponent, join(room)).await;
    room
}

#[tokio::test]
async fn mine_leads_with_the_most_urgent_and_move_plays_across_a_restart() {
    let server = RestartingServer::start().await;
    let (home, ben) =
        (Home::at(server.proxy.addr), server.proxy.client(Options::named("ben")).await);
    let (urgent, easy) = (begun(&home, &ben, 1).await, begun(&home, &ben, 7).await);
    let parts =
        [urgent.as_str(), "your turn", "24 hours left", "ben", easy.as_str(), "7 days left"];
    assert_in_order(&home.run("mine", "").await.success(), &parts);
    let played = home.run(&format!("move {urgent} H8"), "").await.success();
    assert_eq!(played, "aki plays h8.\nIt is ben's turn.\nThe move is due in 24 hours.\n");

    let _server = server.restart().await;
    let parts =
        [easy.as_str(), "your turn", "7 days left", urgent.as_str(), "their turn", "24 hours left"];
    assert_in_order(&home.run("mine", "").await.success(), &parts);
    home.run(&format!("move {easy} a1"), "").await.success();
    state(&ben, |state| state.room == easy && state.ply == 1).await;
}

#[tokio::test]
async fn a_move_that_cannot_be_played_fails_and_takes_no_seat() {
    let server = TestServer::start().await;
    let (home, ben) = (Home::at(server.addr), server.client("ben").await);
    let (own, open) = (begun(&home, &ben, 3).await, ask(&ben, create("gomoku")).await.room);
    let failure = async |args: String| home.run(&args, "").await.failure();
    assert_in_order(&failure(format!("move {open} h8")).await, &["You have no seat"]);
    assert_eq!(ask(&ben, join(open)).await.seats[1], None);
    assert_in_order(&failure(format!("move {own} z99")).await, &["z99"]);
    home.run(&format!("move {own} h8"), "").await.success();
    assert_in_order(&failure(format!("move {own} h9")).await, &["not your turn", "ben"]);
    ask(&ben, request(json!({"type": "resign", "room": own}))).await;
    assert_in_order(&failure(format!("move {own} h9")).await, &["is over"]);
    assert_in_order(
        &failure("play gomoku --days 3 --clock 5+3".into()).await,
        &["--days", "--clock"],
    );
    assert_in_order(&failure("play gomoku --days 15".into()).await, &["14"]);
}

#[tokio::test]
async fn line_mode_goes_from_game_to_game_and_is_told_of_a_new_turn() {
    let server = TestServer::start().await;
    let (home, ben) = (Home::at(server.addr), server.client("ben").await);
    let (first, second) = (begun(&home, &ben, 2).await, begun(&home, &ben, 3).await);
    let mut aki = home.spawn(&format!("join {first}"));
    aki.write_stdin("h8\nnext\na1\nnext\n").await;
    aki.until("No other game waits for you.").await;
    ben.play(&*state(&ben, |state| state.room == first && state.ply == 1).await, "h9")
        .await
        .unwrap();
    aki.until("It is your turn in gomoku").await;
    let shown = aki.finish().await.success();
    assert_in_order(
        &shown,
        &["aki plays h8.", "1 other game waits", second.as_str(), "aki plays a1."],
    );
    assert!(["away", "claim", "offline"].iter().all(|word| !shown.contains(word)), "{shown}");
}

#[cfg(unix)]
#[tokio::test]
async fn the_lobby_leads_with_ones_turns_and_one_key_goes_to_the_next() {
    let server = TestServer::start().await;
    let (home, ben) = (Home::at(server.addr), server.client("ben").await);
    let (later, first) = (begun(&home, &ben, 5).await, begun(&home, &ben, 3).await);
    let mut aki = Pty::spawn(&home, "");
    for (keys, shown) in [
        ("", "Your turn in 2 games"),
        ("\r", "Your turn. The move is due in 3 days."),
        ("a1\r", "1 other game waits for you"),
        ("\t", &format!("{later}: gomoku")),
        ("b2\r", "It is ben's turn. The move is due in 5 days."),
        ("q", "Your unfinished games"),
    ] {
        aki.press(keys);
        aki.until(shown).await;
    }
    ben.play(&*state(&ben, |state| state.room == first && state.ply == 1).await, "h8")
        .await
        .unwrap();
    aki.until("Your turn in 1 game").await;
}
