//! A guest's change of name. A public function takes one server twice, or two of a cluster.

use serde_json::{Value, json};

use crate::harness::{PASSWORD, Peer, Server, assert_has, at_once, eventually};

#[track_caller]
fn rename(peer: &mut Peer, name: &str) -> Value {
    let id = peer.ask("rename", json!({"name": name}))["id"].take();
    assert_eq!(peer.all("welcome").next_back().unwrap()["id"], id);
    peer.latest("welcome")
}

pub fn a_guest_stays_the_same_player(one: &Server, other: &Server) {
    let (mut aki, mut ben) = (one.guest("aki"), other.guest("ben"));
    let mut second_tab = other.returning(&aki.token());
    ben.act("create", json!({"game": "gomoku"}));
    aki.join(&ben.room);
    aki.act("resign", json!({}));
    let finished = ben.room.clone();
    let mut spectator = one.spectator(&finished);
    ben.act("create", json!({"game": "othello"}));
    aki.join(&ben.room);
    second_tab.join(&ben.room);

    let mut expected = aki.latest("welcome");
    assert!(expected["features"].as_array().unwrap().contains(&json!("rename")));
    (expected["name"], expected["rooms"]) = (json!("秋"), json!([ben.room]));
    assert_eq!(rename(&mut aki, " 秋 "), expected);
    for peer in [&mut aki, &mut ben] {
        peer.ask("mine", json!({}));
        assert_eq!(peer.latest("mine")["rooms"][0]["seats"][1]["name"], "秋");
        assert!(!peer.lobby().to_string().contains("\"aki\""));
    }
    for peer in [&mut aki, &mut ben, &mut second_tab, &mut spectator] {
        peer.until(|state| state["seats"][1]["name"] == "秋");
    }
    for (peer, text) in [(&mut aki, "one"), (&mut second_tab, "two")] {
        peer.ask("chat", json!({"text": text}));
        assert_eq!(ben.until_latest("chat", |line| line["text"] == text)["from"], "秋");
    }
    aki.ask("history", json!({}));
    let game = &aki.latest("history")["games"][0];
    assert_eq!((&game["room"], &game["seats"][1]["name"]), (&json!(finished), &json!("秋")));
    other.guest("aki");
    other.refused_hello(json!({"name": "秋"}), "name_taken");

    second_tab.until_latest("identity", |_| true);
    aki.ask("register", json!({"password": PASSWORD}));
    second_tab.until_latest("identity", |identity| identity["account"] == true);
    let told = |account| json!({"type": "identity", "name": "秋", "account": account});
    assert_eq!(Vec::from_iter(second_tab.all("identity")), [&told(false), &told(true)]);
    let phone = other.connect().hello(json!({"name": "秋", "password": PASSWORD}));
    assert_eq!(phone.latest("welcome")["player"], expected["player"]);
    aki.lobby();
    aki.catch_up();
    assert_eq!(aki.all("identity").chain(ben.all("identity")).count(), 0);
}

pub fn a_name_is_refused_as_in_hello(one: &Server, other: &Server) {
    let (mut aki, _ben, mut cy) = (one.guest("aki"), other.guest("ben"), other.account("cy"));
    for (name, code, key) in [
        ("", "bad_name", "name.length"),
        ("a\nb", "bad_name", "name.control"),
        ("ＢＥＮ", "name_taken", "name.taken"),
        ("cy", "name_taken", "account.sign_in"),
        ("b\u{435}n", "name_taken", "name.look_alike"),
        ("Bot 2", "name_taken", "name.reserved"),
    ] {
        assert_eq!(aki.refused("rename", json!({"name": name}), code)["key"], key, "{name}");
    }
    for name in ["cy", "dee"] {
        cy.refused("rename", json!({"name": name}), "not_allowed");
    }
    for name in ["aki", "AKI", "\u{430}ki", "aki"] {
        assert_eq!(rename(&mut aki, name)["name"], name);
    }
    other.refused_hello(json!({"name": "Aki"}), "name_taken");
    other.guest("dee");
}

pub fn of_those_who_race_for_a_name_one_gets_it(one: &Server, other: &Server) {
    let mut winners = Vec::new();
    for round in 0..20 {
        let wanted = json!({"protocol": 1, "name": format!("aki {round}")});
        let mut peers = [one.any_guest(), other.any_guest(), other.connect()];
        let requests = peers.iter_mut().zip(["rename", "rename", "hello"]);
        let requests = requests.map(|(peer, kind)| (peer, kind, wanted.clone()));
        let replies = at_once(requests.take(2 + round % 2).collect());
        let refused = replies.iter().filter(|reply| reply["code"] == "name_taken").count();
        let accepted = replies.iter().filter(|reply| reply["type"] == "ok").count();
        assert_eq!((accepted, refused), (1, replies.len() - 1), "{replies:?}");
        winners.push(peers);
    }
}

pub fn an_account_gets_the_name_that_its_player_ends_with(one: &Server, other: &Server) {
    for round in 0..3 {
        let mut first = one.guest(&format!("aki {round}"));
        let (mut second, mut name) = (other.returning(&first.token()), format!("aki {round}"));
        // Hashing the password takes long enough for many renames, and they go on until one loses.
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let register = json!({"password": PASSWORD});
                eventually(|| {
                    first.try_ask("register", register.clone()).filter(|it| it["type"] == "ok")
                })
            });
            for number in 0.. {
                let wanted = format!("aki {round} {number}");
                let reply = second.try_ask("rename", json!({"name": wanted})).unwrap();
                if reply["type"] != "ok" {
                    assert_eq!(reply["key"], "name.of_account");
                    break;
                }
                name = wanted;
            }
        });
        for server in [one, other] {
            let phone = server.connect().hello(json!({"name": name, "password": PASSWORD}));
            let player = first.latest("welcome")["player"].take();
            assert_has(&phone.latest("welcome"), json!({"name": name, "player": player}));
        }
    }
}

pub fn a_seat_taken_during_a_rename_has_the_new_name(one: &Server, other: &Server) {
    for round in 0..20 {
        let (mut host, mut first) = (one.any_guest(), one.any_guest());
        let (mut second, name) = (other.returning(&first.token()), format!("aki {round}"));
        host.act("create", json!({"game": "sevens"}));
        at_once(vec![
            (&mut first, "join", json!({"room": host.room})),
            (&mut second, "rename", json!({"name": name})),
        ]);
        host.until(|state| state["seats"][1]["name"] == name);
    }
}

/// Makes a test of each of these functions, with a server to itself.
macro_rules! on_one_server {
    ($($test:ident),*) => {
        mod on_one_server {$(
            #[test]
            fn $test() {
                let server = super::Server::start(&["--rename-rate", "unlimited"]);
                super::$test(&server, &server);
            }
        )*}
    };
}

on_one_server!(
    a_guest_stays_the_same_player,
    a_name_is_refused_as_in_hello,
    of_those_who_race_for_a_name_one_gets_it,
    an_account_gets_the_name_that_its_player_ends_with,
    a_seat_taken_during_a_rename_has_the_new_name
);

#[cfg(unix)]
#[test]
fn a_new_name_and_an_old_mute_survive_a_kill() {
    let server = Server::start(&[]);
    let mut aki = server.guest("aki");
    aki.act("create", json!({"game": "othello"}));
    server.admin(&["mute", "aki"]);
    rename(&mut aki, "Akira");
    aki.refused("chat", json!({"text": "hi"}), "not_allowed");

    let server = Server::start_in(server.kill(), &[]);
    assert_eq!(server.spectator(&aki.room).state()["seats"][0]["name"], "Akira");
    server.refused_hello(json!({"name": "Akira"}), "name_taken");
    server.guest("aki");
    let mut back = server.returning(&aki.token());
    assert_eq!(back.latest("welcome")["name"], "Akira");
    back.join(&aki.room);
    assert_eq!(back.refused("chat", json!({"text": "hi"}), "not_allowed")["key"], "chat.muted");
    server.admin(&["unmute", "Akira"]);
    back.ask("chat", json!({"text": "hi"}));
}

#[test]
fn renames_are_limited_and_a_refused_name_costs_none() {
    let server = Server::start(&["--rename-rate", "2/1h"]);
    let (mut aki, mut ben) = (server.guest("aki"), server.guest("ben"));
    for name in ["one", "two"] {
        aki.refused("rename", json!({"name": "ben"}), "name_taken");
        rename(&mut aki, name);
    }
    let refusal =
        server.returning(&aki.token()).refused("rename", json!({"name": "three"}), "rate_limited");
    assert!(refusal["retry_ms"].as_u64() > Some(0));
    rename(&mut ben, "three");
}
