//! The full screen, in a real terminal.

use parlor_protocol::Status;
use rustix::process::Signal;
use serde_json::json;

use crate::harness::{
    Home, MockServer, Proxy, Pty, TestServer, ask, create, state, unknown_game_state, watch,
};

const CTRL_C: &str = "\x03";

#[tokio::test]
async fn a_game_is_played_to_its_end_from_a_pasted_code() {
    let server = TestServer::start().await;
    let ben = server.client("ben").await;
    let room = ask(&ben, create("gomoku")).await.room;
    let home = Home::at(server.addr);
    let mut aki = Pty::spawn(&home, "--name aki");
    aki.until(room.as_str()).await;
    aki.press(&format!("\x1b[200~{room}\x1b[201~\r"));
    for (round, (black, white)) in ["a1", "c1", "e1", "g1", "i1"].into_iter().zip(3..).enumerate() {
        let seen = state(&ben, |state| state.turn == Some(0) && state.ply == round * 2).await;
        ben.play(&seen, black).await.unwrap();
        aki.until(black).await;
        aki.press(&format!(":e{white}\r"));
    }
    let end = state(&ben, |state| state.status == Status::Finished).await;
    assert_eq!(end.result.as_ref().unwrap().ranks, [2, 1]);
    aki.until("you win").await;
    assert!(aki.written.contains(&b'\x07'));
    aki.press("q");
    aki.until("Start a game").await;
    aki.press("q");
    assert_eq!(aki.restored().await, "");
}

#[tokio::test]
async fn two_keys_start_a_game_and_one_resumes_it_however_the_client_ended() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut first = Pty::spawn(&home, "");
    first.until("Sevens").await;
    first.press("\r\r");
    first.until(": sevens").await;
    first.press(CTRL_C);
    assert!(first.restored().await.contains("Your seat is kept"));

    for signal in [Signal::TERM, Signal::HUP, Signal::INT] {
        let mut again = Pty::spawn(&home, "");
        again.until("Your unfinished games").await;
        again.press("\r");
        again.until(": sevens").await;
        again.signal(signal);
        assert!(again.restored().await.contains("parlor join"));
    }
}

#[tokio::test]
async fn two_people_share_a_screen_and_resume_together() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut both = Pty::spawn(&home, "--name aki");
    both.until("Othello").await;
    both.press("j\rjjh\r");
    both.until("aki #2").await;
    both.press(":f5\r");
    both.until("It is aki #2's turn.").await;
    both.press(CTRL_C);
    let output = both.restored().await;
    let room = &output.split_once("/r/").unwrap().1.replace('\n', "")[..8];
    let spectator = server.client("ben").await;
    ask(&spectator, watch(room)).await;

    let mut both = Pty::spawn(&home, "");
    both.until("Your unfinished games").await;
    both.press("\r");
    both.until("f5").await;
    both.press(":f6\r");
    assert_eq!(state(&spectator, |state| state.ply == 2).await.movers, [0, 1]);
}

#[tokio::test]
async fn a_lost_connection_shows_until_it_is_back() {
    let server = TestServer::start().await;
    let proxy = Proxy::to(server.addr).await;
    let home = Home::at(proxy.addr);
    let mut aki = Pty::spawn(&home, "play othello --wait");
    aki.until("parlor join http://").await;
    let silent = MockServer::listen().await;
    proxy.redirect_to(silent.addr);
    proxy.cut();
    aki.until("reconnecting").await;
    proxy.redirect_to(server.addr);
    drop(silent);
    aki.until("connected").await;
    aki.press("b");
    aki.until("Bot").await;
}

#[tokio::test]
async fn a_failure_is_told_in_the_restored_terminal() {
    let (first, second) = (TestServer::start().await, TestServer::start().await);
    let proxy = Proxy::to(first.addr).await;
    let home = Home::at(proxy.addr);
    let mut aki = Pty::spawn(&home, "--name aki");
    aki.until("Start a game").await;
    let _namesake = second.client("aki").await;
    proxy.redirect_to(second.addr);
    proxy.cut();
    assert!(aki.restored_with_status(1).await.contains("--name"));
}

#[tokio::test]
async fn text_from_others_carries_no_escape() {
    const ESCAPES: &str = "\x1b]0;title\x07\u{9b}2J";
    for status in ["waiting", "playing"] {
        let mock = MockServer::listen().await;
        let home = Home::at(mock.addr);
        let mut aki = Pty::spawn(&home, "watch K7Q2M9XD");
        let mut room = unknown_game_state();
        room["status"] = status.into();
        room["table"] = ESCAPES.into();
        room["seats"][1]["name"] = ESCAPES.into();
        let mut peer = mock.welcome().await;
        peer.answer("watch", &room).await;
        let text = format!("{ESCAPES} bye");
        peer.send(json!({
            "type": "chat", "room": "K7Q2M9XD", "player": "p2", "from": "ben", "text": text, "at_ms": 1,
        }))
        .await;
        aki.until("bye").await;
        let written = String::from_utf8_lossy(&aki.written);
        assert!(!written.contains("\x1b]") && !written.contains(['\x07', '\u{9b}']));
    }
}

#[tokio::test]
async fn two_at_one_screen_take_back_the_first_move_are_asked_for_a_draw_and_say_who_resigns() {
    let server = TestServer::start().await;
    let home = Home::at(server.addr);
    let mut both = Pty::spawn(&home, "--name aki");
    for (keys, shown) in [
        ("", "Othello"),
        ("j\rjjh\r", "It is aki's turn."),
        ("f5\r", "It is aki #2's turn."),
        ("u", "y accept"),
        ("y", "No moves yet."),
        ("=", "aki proposes a draw."),
        ("r", "Who resigns?"),
        ("", "1 aki  2 aki #2"),
        ("1", "aki #2 wins by resignation"),
    ] {
        both.press(keys);
        both.until(shown).await;
    }
}

#[tokio::test]
async fn a_move_that_is_chosen_while_reconnecting_can_be_changed_in_both_modes() {
    for (flags, lost) in [("", "reconnecting"), ("--plain", "Reconnecting")] {
        let server = TestServer::start().await;
        let proxy = Proxy::to(server.addr).await;
        let home = Home::at(proxy.addr);
        let ben = server.client("ben").await;
        let room = ask(&ben, create("gomoku")).await.room;
        let mut aki = Pty::spawn(&home, &format!("join {room} {flags}"));
        ben.play(&*state(&ben, |state| state.turn == Some(0)).await, "h8").await.unwrap();
        aki.until_printed("Your turn.", 1).await;
        let silent = MockServer::listen().await;
        proxy.redirect_to(silent.addr);
        proxy.cut();
        aki.until_printed(lost, 1).await;
        aki.press("a1\rb2\r");
        aki.until_printed("b2 will be sent", 1).await;
        proxy.redirect_to(server.addr);
        drop(silent);
        assert_eq!(json!(state(&ben, |state| state.ply == 2).await.moves), json!(["h8", "b2"]));
    }
}
