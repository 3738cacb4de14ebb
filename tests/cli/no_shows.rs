//! A quick match that somebody does not join.

use parlor_cli::{Client, Event};
use parlor_protocol::{Request, RoomCode, Rules, Status, request::Seek};

use crate::{accounts::registered_home, harness::*};

async fn test_server() -> TestServer {
    TestServer::with_flags(["--away-after", "2s", "--offer-bots-after", "1ms"]).await
}

/// Seeks renju, and returns the room that it is given without joining it.
async fn seek_without_joining(client: &Client) -> RoomCode {
    let rules = Rules::from_iter([("variant".to_owned(), "renju".into())]);
    let seek = Seek::builder().game("gomoku").rules(rules).build();
    client.request(Request::Seek(seek)).await.unwrap();
    event(client, |event| if let Event::Search(search) = event { search.room } else { None }).await
}

#[tokio::test]
async fn line_mode_seeks_the_same_game_again_across_a_reconnect_and_keeps_its_script() {
    let server = test_server().await;
    let proxy = Proxy::to(server.addr).await;
    let home = Home::at(proxy.addr);
    let mut aki = home.spawn("play gomoku --quick --variant renju --name aki");
    aki.write_stdin("h8\nresign\n").await;
    seek_without_joining(&server.guest().await).await;
    aki.room().await;
    proxy.cut();
    aki.until("Your opponent did not come.").await;

    let ben = server.guest().await;
    let begun = ask(&ben, join(seek_without_joining(&ben).await)).await;
    let begun = match begun.status {
        Status::Waiting => state(&ben, |state| state.status == Status::Playing).await,
        _ => begun,
    };
    if begun.turn == begun.you {
        ben.play(&begun, "a1").await.unwrap();
    }
    let shown = aki.finish().await.success();
    assert_in_order(&shown, &["did not come", "Room ", "aki plays h8", "by resignation"]);
    assert!(!shown.contains("abandoned"), "{shown}");
}

#[tokio::test]
async fn a_script_still_takes_up_the_offer_of_bots_after_a_no_show() {
    let server = test_server().await;
    let home = Home::at(server.addr);
    let mut aki = home.spawn("play gomoku --quick --variant renju --level easy");
    seek_without_joining(&server.guest().await).await;
    aki.room().await;
    aki.write_stdin("bots\nresign\n").await;
    assert_in_order(&aki.finish().await.success(), &["did not come", "Bot 1 wins"]);
}

#[tokio::test]
async fn the_full_screen_seeks_again_after_a_rated_match() {
    let server = test_server().await;
    let (home, absentee) = (registered_home(&server, "aki").await, server.client("ben").await);
    let register = r#"{"type": "register", "password": "correct horse"}"#;
    absentee.request(parlor_protocol::Envelope::decode(register).unwrap().request).await.unwrap();
    let mut aki = Pty::spawn(&home, "play gomoku --quick --variant renju");
    seek_without_joining(&absentee).await;
    aki.until("5+3, rated").await;
    aki.until("Your opponent did not come.").await;

    let cho = server.guest().await;
    ask(&cho, join(seek_without_joining(&cho).await)).await;
    aki.until("Moves").await;
}

#[tokio::test]
async fn a_room_that_was_joined_by_its_code_is_not_sought_again() {
    let server = test_server().await;
    let (home, ben) = (Home::at(server.addr), server.guest().await);
    let mut first = home.spawn("play gomoku --quick --variant renju");
    let room = seek_without_joining(&ben).await;
    first.room().await;
    let shown = home.run(&format!("join {room}"), "").await.success();
    assert!(shown.contains("abandoned") && !shown.contains("did not come"), "{shown}");
}

#[tokio::test]
async fn one_who_came_too_late_is_told_of_the_delay_until_it_ends() {
    for flags in ["", "--plain"] {
        let server = test_server().await;
        let (proxy, ben) = (Proxy::to(server.addr).await, server.guest().await);
        let home = Home::at(proxy.addr);
        let mut aki = Pty::spawn(&home, &format!("play gomoku --quick --variant renju {flags}"));
        aki.until_printed("Nobody yet", 1).await;
        proxy.drop_requests();
        ask(&ben, join(seek_without_joining(&ben).await)).await;
        state(&ben, |state| state.status == Status::Finished).await;
        proxy.cut();
        aki.until_printed("so pairing resumes in 0:0", 1).await;
        aki.until_printed(if flags.is_empty() { "Looking for" } else { "has resumed" }, 1).await;
        assert!(!String::from_utf8_lossy(&aki.written).contains("opponent did not"));
    }
}
