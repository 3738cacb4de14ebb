//! History, replays, reviews and records, in both modes.

use std::fs;

use crate::harness::*;

/// At the twelfth move white overlooks a five, and loses.
const BLUNDERED: &str = "h8 g8 i8 a1 j8 a2 c12 a3 m13 a4 k8 o1 l8";

async fn server_and_home() -> (TestServer, Home) {
    let server = TestServer::with_flags(["--bot-time", "5ms", "--server-password", "合言葉"]).await;
    let home = Home::at(server.addr);
    home.run("list --name aki --server-password 合言葉", "").await.success();
    (server, home)
}

fn write(home: &Home, content: &str) -> String {
    fs::write(home.file("record"), content).unwrap();
    home.file("record").display().to_string()
}

#[tokio::test]
async fn a_game_goes_from_the_history_to_a_file_and_back_to_a_replay() {
    let (_server, home) = server_and_home().await;
    assert!(home.run("history", "").await.success().contains("no finished games"));
    let played = home.run("play othello --level easy", "hint\nf5\nhint\nresign\n").await.success();
    assert_in_order(&played, &["Hint: ", "aki plays f5."]);
    let history = home.run("history", "").await.success();
    assert_in_order(&history, &["0 min ago", "lost", "othello", "Bot 1 (easy)"]);

    let code = history.split_whitespace().next().unwrap();
    let record = home.run(&format!("export {code} --format PGN"), "").await.success();
    assert_in_order(&record, &["[Black \"aki\"]", "1. f5 f4 0-64"]);
    let shown = home
        .run(&format!("replay {}", write(&home, &record)), "\nlast\nback\n0\nwhat\n")
        .await
        .success();
    let steps = [
        "Move 0 of 2.",
        "1 of 2. aki plays f5.",
        "2 of 2.",
        "Bot 1 wins by resignation",
        "1 of 2.",
        "0 of 2.",
        "Type next",
    ];
    assert_in_order(&shown, &steps);

    for (args, why) in [
        (format!("export {code} --format psq"), "Choose from: json, txt, sgf, ggf, pgn, svg."),
        ("export Mars".to_owned(), "not the code of a game"),
        ("replay ZZZZZZZZ".to_owned(), "No finished game"),
        ("replay nothing.sgf".to_owned(), "Cannot read nothing.sgf"),
        (format!("replay {}", write(&home, "f5 f5 d6")), "Move 2, f5, cannot be played."),
    ] {
        let error = home.run(&args, "").await.failure();
        assert!(error.contains(why), "{args}: {error}");
    }
}

#[tokio::test]
async fn a_review_names_the_blunder_and_play_goes_on_from_before_it() {
    let (_server, home) = server_and_home().await;
    let shown = home
        .run(&format!("replay {}", write(&home, BLUNDERED)), "review\n11\nplay\na5\n")
        .await
        .success();
    assert_in_order(
        &shown,
        &[
            "12. Player 2 played o1, a blunder. Better was a5.",
            "Move 11 of 13.",
            "you win with five",
        ],
    );
}

#[tokio::test]
async fn a_file_of_many_games_is_listed_and_a_sevens_replay_opens_every_hand() {
    let (_server, home) = server_and_home().await;
    let listed = home.run(&format!("replay {}", write(&home, "f5d6\nf5a1c3\nf5f6e6")), "").await;
    assert_in_order(&listed.out, &["#1  2 moves  othello", "#3  3 moves"]);
    assert!(listed.err.contains("Game 2 is skipped. Move 2, a1,"), "{}", listed.err);

    home.run("play sevens --level easy", "resign\n").await.success();
    let history = home.run("history", "").await.success();
    let shown = home.run(&format!("replay {}", &history.trim()[..8]), "").await.success();
    let is_card = |word: &&str| word.parse::<parlor_protocol::games::sevens::Card>().is_ok();
    assert_eq!(shown.split_whitespace().filter(is_card).count(), 48, "{shown}");
}

#[cfg(unix)]
#[tokio::test]
async fn the_full_screen_steps_reviews_plays_on_and_finds_that_game_in_the_history() {
    let (_server, home) = server_and_home().await;
    let mut aki = Pty::spawn(&home, &format!("replay {}", write(&home, BLUNDERED)));
    for (keys, shown) in [
        ("", "Move 0 of 13."),
        ("ll", "Player 2 plays g8."),
        ("j", "Player 1 wins with five"),
        ("r", "100% for Player 1"),
        ("k\x1b[6~ll", "o1, a blunder."),
        ("hp", "Your turn."),
        ("v", "Hint: a5"),
        ("ry", "by resignation"),
        ("v", "Move 0 of 11."),
        ("qv", "min ago"),
        ("\r", "Move 0 of 11."),
    ] {
        aki.press(keys);
        aki.until(shown).await;
    }
}

#[tokio::test]
async fn a_colour_is_that_colour_after_a_swap() {
    let (_server, home) = server_and_home().await;
    for (seat, shown) in [("black", "x black  aki (you)"), ("white", "o white  aki (you)")] {
        let play = format!("play gomoku --opening swap2 --moves h8,g9,i8,black --seat {seat}");
        assert_in_order(&home.run(&play, "quit\n").await.success(), &[shown]);
    }
}
