//! Talk in a room.

use serde_json::json;

use crate::harness::{Server, assert_has};

#[test]
fn a_line_reaches_all_who_follow_the_room_and_nobody_else() {
    let server = Server::start(&[]);
    let [mut aki] = server.game(json!({"game": "othello"}));
    let (mut spectator, mut elsewhere) = (server.spectator(&aki.room), server.spectator("Mars"));
    spectator.ask("chat", json!({"text": "<b>頑張って</b>"}));
    let (speaker, line) = (spectator.latest("welcome"), spectator.latest("chat"));
    assert_has(&line, json!({"room": aki.room, "text": "<b>頑張って</b>"}));
    assert_has(&line, json!({"player": speaker["player"], "from": speaker["name"]}));
    assert_eq!(aki.receive_until(|message| message["type"] == "chat"), line);
    elsewhere.refused("chat", json!({"room": aki.room, "text": "hi"}), "not_allowed");
    assert_eq!(elsewhere.all("chat").count(), 0);
}

#[test]
fn a_line_is_at_most_500_characters_and_cannot_act_on_a_terminal() {
    let server = Server::start(&[]);
    let mut aki = server.spectator("Mars");
    for text in ["", " \n", &"あ".repeat(501)] {
        aki.refused("chat", json!({"text": text}), "bad_message");
    }
    assert_eq!(aki.all("chat").count(), 0);
    aki.ask("chat", json!({"text": "あ".repeat(500)}));
    aki.ask("chat", json!({"text": "a\nb\u{1B}\u{202E}c"}));
    assert_eq!(aki.latest("chat")["text"], "a bc");
}

#[test]
fn a_newcomer_gets_the_last_lines_once_even_after_the_game() {
    let server = Server::start(&[]);
    let [mut aki] = server.game(json!({"game": "othello"}));
    aki.act("resign", json!({}));
    for number in 0..23 {
        aki.ask("chat", json!({"text": number.to_string()}));
    }
    let mut newcomer = server.spectator(&aki.room);
    newcomer.act("watch", json!({}));
    assert_eq!(Vec::from_iter(newcomer.all("chat")), Vec::from_iter(aki.all("chat").skip(3)));
}
