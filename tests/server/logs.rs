//! What the log says, and what it never does.

use serde_json::{Value, json};

use crate::harness::{Server, assert_has, command, failure, folder, play_out, strings};

#[test]
fn a_json_log_is_one_object_a_line_with_the_room_or_player_that_it_concerns() {
    let server = Server::start(&["--log-format", "JSON"]);
    let mut aki = server.guest("\"秋\\");
    aki.act("create", json!({"game": "othello"}));
    aki.act("start", json!({"level": "easy"}));
    let lines: Vec<Value> = server.log().lines().map(|line| line.parse().unwrap()).collect();
    let line = |message: &str| lines.iter().find(|line| line["message"] == message).unwrap();
    assert!(lines.iter().all(|line| line["timestamp"].is_string()));
    assert_has(line("signed in"), json!({"level": "INFO", "name": "\"秋\\"}));
    assert_has(&line("signed in")["span"], json!({"id": aki.latest("welcome")["player"]}));
    assert_has(&line("game started")["span"], json!({"name": "room", "code": aki.room}));
}

#[test]
fn an_unknown_format_is_refused() {
    assert!(failure(command(folder().path(), &["--log-format", "xml"])).contains("text or json"));
}

#[test]
fn no_password_reaches_the_log_right_or_wrong() {
    let server = Server::start(&["--log-level", "trace", "--server-password", "open sesame"]);
    let wrong = json!({"protocol": 1, "server_password": "open sesam"});
    server.connect().refused("hello", wrong, "bad_password");
    server.connect().hello(json!({"server_password": "open sesame"}));
    let log = server.log();
    assert!(
        log.contains("refused") && log.contains("signed in") && !log.contains("sesam"),
        "{log}"
    );
}

fn keeps_secrets(format: &str) {
    let flags = ["--log-level", "trace", "--log-format", format];
    let server = Server::start(&flags);
    let create = json!({"game": "sevens", "private": true});
    let mut people: [_; 2] = server.game(create.clone());
    let mut secrets = vec![people[0].room.clone(), people[0].token(), people[1].token()];

    // Before the game is played out, a card that is still in a hand is nowhere in the log.
    let (log, state) = (server.log(), people[0].state());
    let words: Vec<_> = log.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    let hand = strings(&state["view"]["hand"]);
    assert!(!hand.is_empty() && !hand.iter().any(|card| words.contains(card)), "{hand:?}: {log}");

    // Secrets in requests that are refused.
    let wrong = json!({"protocol": 1, "token": "a-wrong-token"});
    server.connect().refused("hello", wrong, "bad_token");
    server.connect().refused("hello", json!({"protocol": "a-misplaced-token"}), "bad_message");
    secrets.extend(["a-wrong-token", "a-misplaced-token", "a line of chat"].map(str::to_owned));
    people[0].ask("chat", json!({"text": "a line of chat"}));
    server.get(&format!("/r/{}", people[0].room));

    secrets.push(play_out(&mut people)["deal"]["seed"].as_str().unwrap().to_owned());
    server.get(&format!("/api/games/{}", people[0].room));
    for person in &mut people {
        person.act("offer", json!({"kind": "rematch"}));
    }
    let next = people[0].until(|state| state["next_room"].is_string())["next_room"].clone();
    secrets.push(next.as_str().unwrap().to_owned());

    let mut log = server.log();
    let server = Server::start_in(server.kill(), &flags);
    server.returning(&people[0].token()).join(next.as_str().unwrap());
    if cfg!(unix) {
        server.admin(&["close", next.as_str().unwrap()]);
    }
    log += &server.log();
    assert!(log.contains(&format!("{}*****", &people[0].room[..3])) && log.contains("moved"));
    for secret in secrets {
        assert!(!log.contains(&secret), "{secret}: {log}");
    }
}

#[test]
fn no_secret_reaches_a_text_log_at_any_level() {
    keeps_secrets("text");
}

#[test]
fn no_secret_reaches_a_json_log_at_any_level() {
    keeps_secrets("json");
}
