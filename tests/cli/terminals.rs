//! Terminals that are narrow, that have wide symbols, or that answer no questions.

use std::time::{Duration, Instant};

use unicode_width::UnicodeWidthStr;

use crate::harness::*;

#[tokio::test]
async fn where_symbols_are_wide_the_board_and_the_panes_line_up_unasked() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut aki = Pty::spawn_in(Terminal::Wide, 80, &home, "play gomoku --name aki --lang ja");
    aki.until("ボット1").await;
    aki.press("t☆と…と→\r");
    aki.until(&"aki: ☆と…と→".replace(['☆', '…', '→'], &WIDE_SYMBOL.to_string())).await;
    aki.until("? ").await;
    let screen = aki.screen();
    assert_eq!(screen.matches(". . . + . . . . . . . + . . .").count(), 2, "{screen}");
    for line in screen.lines().filter(|line| line.contains('|')) {
        let borders: Vec<_> = line.match_indices('|').map(|(at, _)| line[..at].width()).collect();
        assert_eq!(borders, [46, 79], "{screen}");
    }
}

#[tokio::test]
async fn a_game_is_played_in_a_narrow_pane_with_symbols_where_they_are_narrow() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut aki = Pty::spawn_in(Terminal::Usual, 50, &home, "play gomoku --level easy");
    aki.until("├─┼─┼─╋─┼─┼─┼─┼─┼─┼─┼─╋─┼─┼─┤").await;
    aki.press("a1\r");
    aki.until("●─┴─┴").await;
}

#[tokio::test]
async fn keys_that_are_typed_ahead_are_kept_whether_or_not_the_terminal_answers() {
    let server = TestServer::start().await;
    for (terminal, row) in [(Terminal::Mute, "├─┼─┼─╋"), (Terminal::Wide, ". . . +")]
    {
        let home = Home::at(server.addr);
        let mut aki = Pty::spawn_in(terminal, 80, &home, "play gomoku");
        aki.press("tearly");
        aki.until("").await;
        let entered = Instant::now();
        aki.until(row).await;
        // The library's own query would wait this long.
        assert!(entered.elapsed() < Duration::from_secs(2));
        aki.until("Say: early").await;
    }
}

#[tokio::test]
async fn line_mode_draws_no_symbol_of_ambiguous_width() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    for (game, part) in
        [("othello", " x  o "), ("gomoku", " .  + "), ("sevens", " 7 "), ("paper", " @ ")]
    {
        let shown = home.run(&format!("play {game} --lang ja"), "board\nquit\n").await.success();
        assert!(shown.contains(part), "{shown}");
        assert_eq!(shown.width(), shown.width_cjk(), "{shown}");
    }
}

#[tokio::test]
async fn the_cursor_moves_in_a_name_at_the_shell_and_in_a_long_line_of_wide_chat() {
    let server = TestServer::start().await;
    crate::accounts::registered_home(&server, "あきら").await;
    let home = Home::at(server.addr);
    let mut aki = Pty::spawn(&home, "account sign-in");
    aki.until_printed("Name:", 1).await;
    aki.press("あら\x1b[Dき\r");
    aki.until_printed("Password for あきら:", 1).await;
    aki.press("correct horse\r");
    assert_in_order(&aki.restored().await, &["Name: あきら", "Signed in as あきら."]);

    let mut aki = Pty::spawn_in(Terminal::Usual, 50, &home, "play othello --wait");
    aki.until("Invite").await;
    aki.press(&format!("t始{}終", "あ".repeat(40)));
    aki.until("あ終").await;
    aki.press("\x1b[H\x1b[Cx");
    aki.until("Say: 始xあ").await;
}
