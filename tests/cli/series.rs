//! Several games in a row.

use serde_json::json;

use crate::harness::*;

#[tokio::test]
async fn a_script_plays_a_series_against_a_bot_and_history_groups_it() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let shown = home
        .run("play gomoku --series 3 --level easy --name aki", "resign\nresign\n")
        .await
        .success();
    let parts = [
        "best of 3",
        "Game 1 of 3. Points: aki: 0, Bot 1: 0.",
        "Game 2 of 3",
        "wins the series, 2-0.",
        "  1  ",
        "  2  ",
    ];
    assert_in_order(&shown, &parts);
    assert!(!shown.contains("Game 3 of 3") && !shown.contains("On to the rematch"), "{shown}");
    let history = home.run("history", "").await.success();
    assert_in_order(&history, &["Series", "lost 0-2", "best of 3", "Game 2 of 3", "Game 1 of 3"]);

    for length in [0, 1_000_000] {
        assert_in_order(
            &home.run(&format!("play gomoku --series {length}"), "").await.failure(),
            &["25"],
        );
    }
}

#[tokio::test]
async fn a_spectator_is_carried_through_every_deal() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let shown = home.run("play sevens --series 2 --bots-only --level easy", "").await.success();
    assert_in_order(&shown, &["2 deals", "Game 1 of 2", "Game 2 of 2", " series"]);
}

#[tokio::test]
async fn the_score_outlasts_a_restart() {
    let server = RestartingServer::start().await;
    let (black, white) = (Home::at(server.proxy.addr), Home::at(server.proxy.addr));
    let mut aki = black.spawn("play gomoku --series 2 --wait --name aki");
    let mut ben = white.spawn(&format!("join {} --name ben", aki.room().await));
    ben.write_stdin("resign\n").await;
    ben.until("Game 2 of 2").await;

    let _server = server.restart().await;
    aki.until("Connected again.").await;
    ben.write_stdin("h8\n").await;
    aki.until("ben plays h8.").await;
    aki.write_stdin("resign\n").await;
    for player in [aki, ben] {
        assert_in_order(&player.finish().await.success(), &["The series is drawn, 1-1."]);
    }
}

#[tokio::test]
async fn it_ends_with_the_score_as_it_stands_when_somebody_does_not_come() {
    let server = TestServer::with_flags(["--away-after", "2s"]).await;
    let (home, ben) = (Home::at(server.addr), server.client("ben").await);
    let room =
        ask(&ben, request(json!({"type": "create", "game": "gomoku", "series": 5}))).await.room;
    let mut aki = home.spawn(&format!("join {room} --name aki"));
    aki.until("It is ben's turn.").await;
    ask(&ben, request(json!({"type": "resign", "room": room}))).await;
    let parts = ["ben (expected)", "abandoned", "You win the series, 1-0.", room.as_str()];
    assert_in_order(&aki.finish().await.success(), &parts);
}

#[cfg(unix)]
#[tokio::test]
async fn at_a_terminal_the_result_shows_until_a_key_goes_on() {
    for (flags, pause, key, end) in [
        ("", "Tab next game", "\t", "Who won each game"),
        ("--plain", "or at once with Enter", "\r", "Type rematch"),
    ] {
        let server = TestServer::start().await;
        let (home, ben) = (Home::at(server.addr), server.client("ben").await);
        let first = ask(&ben, request(json!({"type": "create", "game": "othello", "series": 3})))
            .await
            .room;
        let mut aki = Pty::spawn(&home, &format!("join {first} --name aki {flags}"));
        aki.until_printed("Game 1 of 3", 1).await;
        ask(&ben, request(json!({"type": "resign", "room": first}))).await;
        let second = state(&ben, |state| state.next_room.is_some()).await.next_room.unwrap();
        aki.until_printed(pause, 1).await;
        aki.press(key);
        ask(&ben, join(second)).await;
        state(&ben, |state| state.room == second && state.turn.is_some()).await;
        ask(&ben, request(json!({"type": "resign", "room": second}))).await;
        aki.until_printed("You win the series, 2-0.", 1).await;
        aki.until_printed(end, 1).await;
    }
}
