//! A server that is newer than this client, or that sends control characters.

use parlor_protocol::is_invisible_control;
use serde_json::{Value, json};

use crate::harness::*;

const ESCAPES: &str = "\x1b]0;title\x07\u{9b}2J\u{202e}\r\nforged";

/// Seats `parlor` in `room`, refuses its move, and ends the game. Returns what it printed.
async fn play_one_move(flags: &str, mut room: Value, text: &str) -> String {
    let mock = MockServer::listen().await;
    let home = Home::at(mock.addr);
    let mut parlor = home.spawn(&format!("join K7Q2M9XD {flags}"));
    parlor.write_stdin("help\nmoves\n7g7f\n").await;
    let mut peer = mock.welcome().await;
    peer.answer("watch", &room).await;
    peer.answer("join", &room).await;

    let id = &peer.expect("move").await["id"];
    peer.send(r#"{"type": "fireworks"}"#).await;
    peer.send(json!({
        "type": "chat", "room": room["room"], "player": "p2", "from": text, "text": text, "at_ms": 1,
    }))
    .await;
    room["turn"] = Value::Null;
    room["status"] = "finished".into();
    room["result"] = json!({"ranks": [2, 1], "reason": "checkmate"});
    peer.send(room).await;
    peer.send(json!({"type": "error", "id": id, "code": "in_check", "message": text})).await;
    parlor.finish().await.success()
}

#[tokio::test]
async fn an_unknown_game_can_still_be_played() {
    let shown = play_one_move("", unknown_game_state(), "Too late.").await;
    let parts = ["shogi (handicap 2)", "lnsgk", "one of: 7g7f", "does not know these rules"];
    assert_in_order(&shown, &parts);
    assert!(
        shown.contains("Game over: Bot wins") && shown.contains("Refused: Too late."),
        "{shown}"
    );
}

#[tokio::test]
async fn no_text_from_the_server_can_act_on_the_terminal() {
    let mut room = unknown_game_state();
    room["table"] = ESCAPES.into();
    room["rules"] = json!({ESCAPES: true, "variant": ESCAPES});
    room["seats"][1]["name"] = ESCAPES.into();
    room["moves"] = json!([ESCAPES]);
    room["movers"] = json!([99]);
    room["legal"] = json!([ESCAPES]);
    room["view"] = json!({"board": [ESCAPES], "discs": [1, 2], "flipped": []});

    for (flags, game) in [("", "othello"), ("", ESCAPES), ("--json", ESCAPES)] {
        room["game"] = game.into();
        let shown = play_one_move(flags, room.clone(), ESCAPES).await;
        assert!(shown.contains("forged") && !shown.contains("\nforged"), "{shown}");
        assert!(!shown.contains(|c| c != '\n' && is_invisible_control(c)), "{shown:?}");
    }
}

#[tokio::test]
async fn json_mode_passes_on_what_it_does_not_know() {
    let shown = play_one_move("--json", unknown_game_state(), ESCAPES).await;
    assert!(
        shown.contains("\n{\"type\": \"fireworks\"}\n") && shown.contains("godlike"),
        "{shown}"
    );
    let last: Value = shown.lines().last().unwrap().parse().unwrap();
    assert_eq!(last["message"], ESCAPES);
}
