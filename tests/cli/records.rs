//! An import's warnings, a replay's times, and all of a player's games in one file.

use std::fs;

use parlor_protocol::Import;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::harness::*;

const TIMED: &str = "(;GM[Othello]DT[2024.03.09_20:13:30.UTC]PB[Ann]PW[Bo]RE[+12.000:s]TI[05:00/02]\
    TY[8]BO[8 ---------------------------O*------*O--------------------------- *]\
    B[f5//2.4]W[d6//75]B[c3//1];)";

fn replay(home: &Home, content: impl AsRef<[u8]>) -> String {
    fs::write(home.file("record"), content).unwrap();
    format!("replay {}", home.file("record").display())
}

#[tokio::test]
async fn warnings_stand_by_their_games_and_each_is_told_once() {
    let server = TestServer::with_flags(["--max-import-size", "1KiB"]).await;
    let home = Home::at(server.addr);
    let one = home.run("replay f5d6a1", "").await.success();
    assert_in_order(&one, &["Warning: The last move, a1, was left out.", "Move 0 of 2."]);
    let japanese = home.run("replay f5d6a1 --lang ja", "").await.success();
    assert_in_order(&japanese, &["注意: 最後の手 a1 は省きました。a1では1つも返せません。"]);
    let json = home.run("replay f5d6a1 --json", "").await.success();
    let import: Import = json.lines().find_map(|it| serde_json::from_str(it).ok()).unwrap();
    assert_eq!(import.warnings[0].text.key, "warning.last_move");

    let many = home.run(&replay(&home, "f5d6a1\n\nf5d6\n\nf5f6a1"), "").await.success();
    let marked: Vec<_> = many.lines().take(3).map(|row| row.ends_with("[1]")).collect();
    assert_eq!((marked, many.matches("was left out").count()), (vec![true, false, true], 1));

    let linked = home.run("replay https://www.playok.com/p/?g=gm+h8i9j10", "").await.success();
    assert_in_order(&linked, &["gomoku", "Move 0 of 3."]);
    let large = home.run(&replay(&home, vec![b' '; 8 << 20]), "").await.failure();
    assert_in_order(&large, &["max-import-size"]);
}

#[tokio::test]
async fn a_replay_has_its_date_clock_and_times() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let shown = home.run(&replay(&home, TIMED), "next\nnext\nlast\nmoves\n").await.success();
    let times =
        ["1 of 3 (2.4 s).", "2 of 3 (1:15).", "3:47", "Ann wins by agreement", "d6  (1:15)"];
    assert_in_order(&shown, &[&["5+2", "Played on 2024-03-09 20:13 UTC."], &times[..]].concat());
}

#[tokio::test]
async fn all_of_a_players_games_go_into_one_file() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    for game in ["othello --private", "gomoku"] {
        home.run(&format!("play {game} --level easy"), "resign\n").await.success();
    }
    assert_eq!(home.run("export --all", "").await.success().lines().count(), 2);
    let gomoku = home.run("export --all --game gomoku --format sgf", "").await.success();
    assert_eq!(gomoku.matches("GM[").count(), 1);
    assert_in_order(&home.run("export --all --game sevens", "").await.err, &["no games"]);
    for args in ["", "--all --player no/body", "--all --format svg", "K7Q2M9XD --all"] {
        home.run(&format!("export {args}"), "").await.failure();
    }
}

#[tokio::test]
async fn a_download_that_breaks_off_fails() {
    let mock = MockServer::listen().await;
    let home = Home::at(mock.addr);
    let mut parlor = home.spawn("export --all");
    drop(mock.welcome_with(&["export_all"]).await);
    let mut http = BufReader::new(mock.accept().await);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        assert!(with_timeout(http.read_line(&mut head)).await.unwrap() > 0);
    }
    assert_in_order(&head, &["GET /api/games?format=json HTTP", "parlor-token: secret"]);
    let start = "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n6\r\nfirst\n\r\n";
    http.write_all(start.as_bytes()).await.unwrap();
    parlor.until("first").await;
    drop(http);
    assert_in_order(&parlor.finish().await.failure(), &["broke off"]);
}

#[cfg(unix)]
#[tokio::test]
async fn the_full_screen_shows_a_warning_in_the_list_and_in_the_replay() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut aki = Pty::spawn(&home, &replay(&home, "f5d6\n\nf5d6a1"));
    for (keys, shown) in [
        ("", "With warnings: 1"),
        ("j", "Warning: The last move, a1,"),
        ("\r", "Move 0 of 2. Warning: The last move, a1,"),
    ] {
        aki.press(keys);
        aki.until(shown).await;
    }
}
