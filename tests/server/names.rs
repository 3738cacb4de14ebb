//! Names, and the tokens that bring their owners back.

use serde_json::json;

use crate::harness::{Peer, Server, assert_has, eventually};

fn until_online(observer: &mut Peer, count: usize) {
    eventually(|| (observer.lobby()["online"] == count).then_some(()));
}

#[test]
fn a_welcome_says_who_one_is() {
    let server = Server::start(&[]);
    let welcome = server.guest("七並べ名人").latest("welcome");
    assert_has(&welcome, json!({"protocol": 1, "name": "七並べ名人", "rooms": []}));
    assert!(welcome["features"].is_array() && welcome["player"].is_string(), "{welcome}");
    let [one, other] = [(); 2].map(|()| server.any_guest());
    for field in ["player", "name", "token"] {
        assert_ne!(one.latest("welcome")[field], other.latest("welcome")[field]);
    }
}

#[test]
fn a_name_is_short_inert_and_unlike_any_other() {
    let server = Server::start(&[]);
    let (_aki, mut peer) = (server.guest("aki"), server.connect());
    for name in ["", " ", &"あ".repeat(25), "a\nb", "\u{1B}[2J", "a\u{202E}b"] {
        peer.refused("hello", json!({"protocol": 1, "name": name}), "bad_name");
    }
    for name in ["aki", "AKI", "ａｋｉ", " aki "] {
        peer.refused("hello", json!({"protocol": 1, "name": name}), "name_taken");
    }
    peer.hello(json!({"name": "あ".repeat(24)}));
}

#[test]
fn a_seat_holds_its_players_name_until_the_game_ends() {
    let server = Server::start(&[]);
    let (mut aki, mut ben) = (server.guest("aki"), server.guest("ben"));
    aki.act("create", json!({"game": "othello"}));
    ben.join(&aki.room);
    drop(aki);
    until_online(&mut ben, 1);
    server.connect().refused("hello", json!({"protocol": 1, "name": "aki"}), "name_taken");
    ben.act("resign", json!({}));
    server.guest("aki");
}

#[test]
fn a_token_beats_a_name_and_leads_back_to_the_seat() {
    let server = Server::start(&[]);
    let [aki, mut ben] = server.game(json!({"game": "othello"}));
    let (mut welcome, token) = (aki.latest("welcome"), aki.token());
    drop(aki);
    ben.until(|state| state["seats"][0]["connected"] == false);

    let mut aki = server.connect().hello(json!({"token": token, "name": "somebody else"}));
    welcome["rooms"] = json!([ben.room]);
    assert_eq!(aki.latest("welcome"), welcome);
    ben.ask("chat", json!({"text": "still there?"}));
    aki.catch_up();
    assert_eq!(aki.all("state").chain(aki.all("chat")).count(), 0, "hello follows no room");
    assert_eq!(aki.join(&ben.room)["you"], 0);
    aki.act("resign", json!({}));
    assert_eq!(server.returning(&token).latest("welcome")["rooms"], json!([]));
}

#[test]
fn a_player_whose_name_was_taken_since_gets_another() {
    let server = Server::start(&[]);
    let before = server.guest("aki").latest("welcome");
    until_online(&mut server.any_guest(), 1);
    let _namesake = server.guest("Aki");
    let after = server.returning(before["token"].as_str().unwrap()).latest("welcome");
    assert_eq!(after["player"], before["player"]);
    assert_ne!(after["name"].as_str().unwrap().to_lowercase(), "aki");
}

#[test]
fn closing_an_old_connection_never_unseats_a_new_one() {
    let server = Server::start(&[]);
    let [mut old, mut ben] = server.game(json!({"game": "othello"}));
    let mut new = server.returning(&old.token());
    assert_has(&new.join(&ben.room), json!({"you": 0, "spectators": 0}));
    assert_eq!(ben.lobby()["online"], 2);
    new.play("f5");
    old.until(|state| state["ply"] == 1);

    // The server hangs up only once it has taken the connection out of its rooms.
    old.send(tokio_tungstenite::tungstenite::Message::Close(None));
    old.receive_to_end();
    assert_eq!(ben.play("f4")["seats"][0]["connected"], true);
    assert_eq!(new.play("e3")["ply"], 3);
    assert_eq!(ben.lobby()["online"], 2);
}

#[test]
fn a_new_name_may_not_imitate_one_that_is_held_or_be_the_servers_own() {
    let server = Server::start(&[]);
    let _held = ["aki", "Amie", "Amie太郎", "Copa"].map(|name| server.guest(name));
    server.guest("Bo").ask("register", json!({"password": "correct horse"}));
    let refusal = |name| {
        server.connect().refused("hello", json!({"protocol": 1, "name": name}), "name_taken")
    };
    // With Cyrillic and Greek letters.
    for name in ["\u{430}ki", "\u{410}KI", "ak\u{456}", "\u{412}o", "B\u{3BF}", "\u{391}mie太郎"]
    {
        assert_eq!(refusal(name)["key"], "name.look_alike", "{name}");
    }
    for name in ["?", "？", "Bot 1", "BOT  ２３", "\u{412}ot 1", "ボット1", "ﾎﾞｯﾄ１２", "ゲスト43"]
    {
        assert_eq!(refusal(name)["key"], "name.reserved", "{name}");
    }
    for name in [
        "Arnie",
        "Arnie太郎",
        "Сора",
        "\u{430}ko",
        "Bot",
        "Botond 1",
        "Robot 1",
        "??",
        "7",
        "ボット",
        "Guest-43",
    ] {
        server.guest(name);
    }
}

#[test]
fn a_look_alike_that_came_first_keeps_its_name_and_its_sign_in() {
    let server = Server::start(&[]);
    let names = ["\u{430}ki", "aki"];
    let players = names.map(|name| {
        let mut peer = server.guest(name);
        peer.ask("register", json!({"password": "correct horse"}));
        peer.latest("welcome")["player"].take()
    });
    let server = Server::start_in(server.kill(), &[]);
    let sign_in = |name| server.connect().hello(json!({"name": name, "password": "correct horse"}));
    assert_eq!(names.map(|name| sign_in(name).latest("welcome")["player"].take()), players);
}
