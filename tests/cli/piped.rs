//! Scripts of moves on stdin, and readers of stdout.

use parlor_protocol::{ErrorCode, Message};

use crate::harness::*;

#[tokio::test]
async fn two_scripts_play_each_other_however_they_were_saved() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut aki = home.spawn("play gomoku --wait --plain --name aki");
    aki.write_stdin("\u{FEFF}H8\r\n\r\n ｉ８ \r\n8j\r\nk8\r\nl8").await;
    aki.close_stdin();
    let join = format!("join {} --name bo", aki.link().await);
    let bo = home.run(&join, "a1\nh8\nnonsense\na2\na3\na4\na5\na6\n").await.success();

    let parts = ["bo plays a1.", "Refused: ", "Refused: ", "bo plays a2.", "aki plays l8."];
    assert_in_order(&bo, &parts);
    assert_in_order(&bo, &["(x)(x)(x)(x)[x]", "Game over: aki wins with five in a row."]);
    assert_eq!(bo.matches("Refused").count(), 2);
    assert!(aki.exit().await.success().contains("Game over: you win"));
}

#[tokio::test]
async fn at_the_end_of_input_it_follows_until_its_turn_and_can_resume() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let first = home.run("play othello --name aki", "f5\n").await.success();
    assert_in_order(&first, &["aki plays f5.", " plays ", "Your turn.", "Your seat is kept."]);

    let link = first.split_whitespace().last().unwrap();
    let second = home.run(&format!("join {link}"), "moves\nhelp\nboard\nresign\n").await.success();
    let parts =
        ["aki (you)", "1. f5 ", "say TEXT", "Black moves first. ", "Your turn.", "by resignation."];
    assert_in_order(&second, &parts);
}

#[tokio::test]
async fn moves_to_spare_do_not_keep_it_past_the_end() {
    let server = TestServer::start().await;
    let mut aki = Home::at(server.addr).spawn("play sevens --name aki");
    aki.write_stdin("pass\nresign\npass\n").await;
    assert_in_order(&aki.exit().await.success(), &["aki passes.", "aki resigns", "Game over"]);
}

#[tokio::test]
async fn commands_that_cannot_be_carried_out_say_why() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let script = format!("accept\nsay\nstart clever\n{}\nclaim\n", "x".repeat(100_000));
    let shown = home.run("play othello", &script).await.success();
    let parts = ["no offer", "after say", "the levels are", "too long", "Refused: "];
    assert_in_order(&shown, &parts);

    let watched = home.run("watch Mars --name cy", "h8\nquit\n").await.success();
    assert_in_order(&watched, &["Mars", "You are watching.", "Refused: "]);
}

#[tokio::test]
async fn json_mode_prints_the_servers_messages_and_nothing_else() {
    let server = TestServer::start().await;
    let messages = Home::at(server.addr).run("play othello --json", "a1\nf5\n").await.messages();
    assert!(matches!(messages[0], Message::Welcome(_)));
    let has = |wanted: fn(&Message) -> bool| messages.iter().any(wanted);
    assert!(has(|it| matches!(it, Message::Error(why) if why.code == ErrorCode::IllegalMove)));
    assert!(has(|it| matches!(it, Message::State(state) if state.ply == 2)));
}

#[tokio::test]
async fn a_closed_stdout_ends_it_quietly() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let child = home.command("watch").stdout(writer).spawn().unwrap();
    let output = with_timeout(child.wait_with_output()).await.unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[tokio::test]
async fn a_game_opens_with_the_rules_and_position_asked_for_or_names_the_choices() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let shown = home.run("play othello --moves F5D6 --name aki", "moves\n").await.success();
    assert_in_order(&shown, &["aki (you)", "discs: 3", "1. f5   d6"]);

    for (args, cure) in [
        ("gomoku --variant chess", "Choose from: freestyle"),
        ("gomoku --joker", "It has: variant, opening."),
        ("othello --rule size=10", "othello has no option \"size\""),
        ("othello --moves f5f5", "Move 2 of the starting position"),
    ] {
        let error = home.run(&format!("play {args}"), "").await.failure();
        assert!(error.contains(cure), "{args}: {error}");
    }
}
