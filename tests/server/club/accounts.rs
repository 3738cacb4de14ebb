use std::fs;

use serde_json::json;

use super::*;
use crate::harness::assert_has;

#[track_caller]
fn assert_signed_out(server: &Server, peer: &mut Peer) {
    peer.receive_to_end();
    assert_has(
        peer.received.last().unwrap(),
        json!({"code": "not_allowed", "key": "account.signed_out"}),
    );
    server.refused_hello(json!({"token": peer.token()}), "bad_token");
}

fn is_on_disk(server: &Server, text: &str) -> bool {
    let files = fs::read_dir(server.folder.path()).unwrap().map(|entry| entry.unwrap());
    let data = files.filter(|file| file.file_name() != "log");
    data.filter_map(|file| fs::read(file.path()).ok())
        .any(|bytes| bytes.windows(text.len()).any(|it| it == text.as_bytes()))
}

#[test]
fn a_guest_keeps_name_and_games_and_signs_in_from_a_second_device() {
    let server = Server::start(&[]);
    let (mut aki, mut ben) = (server.guest("Aki"), server.guest("ben"));
    beat(json!({"game": "gomoku"}), &mut aki, &mut ben);
    aki.refused("register", json!({"password": "short"}), "bad_password");
    aki.ask("register", json!({"password": "caf\u{e9} au lait"}));
    aki.refused("register", json!({"password": PASSWORD}), "not_allowed");
    assert!(is_on_disk(&server, "$argon2id$") && !is_on_disk(&server, "au lait"));
    assert!(!server.log().contains("au lait"));

    let server = Server::start_in(server.kill(), &[]);
    assert_eq!(
        server.refused_hello(json!({"name": "ａｋｉ"}), "name_taken")["key"],
        "account.sign_in"
    );
    server.refused_hello(json!({"name": "Aki", "password": PASSWORD}), "bad_password");
    server.refused_hello(json!({"name": "ben", "password": PASSWORD}), "bad_password");
    let mut phone =
        server.connect().hello(json!({"name": " aki ", "password": "cafe\u{301} au lait"}));
    let player = aki.latest("welcome")["player"].clone();
    assert_has(&phone.latest("welcome"), json!({"name": "Aki", "player": player, "account": true}));
    phone.ask("history", json!({}));
    assert_eq!(phone.latest("history")["games"][0]["room"], aki.room);
    assert_eq!(server.returning(&aki.token()).latest("welcome")["player"], player);
}

#[test]
fn a_new_password_signs_out_every_other_device() {
    let server = Server::start(&[]);
    let (mut desk, mut phone) = (server.account("aki"), signed_in(&server, "aki"));
    let change = |old| json!({"password": old, "new_password": "battery staple"});
    desk.refused("change_password", change("not the one"), "bad_password");
    phone.catch_up();
    desk.ask("change_password", change(PASSWORD));
    assert_signed_out(&server, &mut phone);
    desk.catch_up();
    server.returning(&desk.token());
    server.refused_hello(json!({"name": "aki", "password": PASSWORD}), "bad_password");
    server.connect().hello(json!({"name": "aki", "password": "battery staple"}));
}

#[test]
fn signing_out_ends_one_device_or_all() {
    let server = Server::start(&[]);
    server.guest("ben").refused("sign_out", json!({}), "not_allowed");
    let mut desk = server.account("aki");
    let [mut phone, mut tablet] = ["aki"; 2].map(|name| signed_in(&server, name));
    tablet.ask("sign_out", json!({}));
    assert_signed_out(&server, &mut tablet);
    desk.catch_up();
    phone.ask("sign_out", json!({"everywhere": true}));
    assert_signed_out(&server, &mut phone);
    assert_signed_out(&server, &mut desk);
}

/// The two may be one server, or two of a cluster.
pub fn signing_out_frees_the_seats_that_no_other_device_is_in(one: &Server, other: &Server) {
    let (mut desk, mut ben) = (one.account("aki"), other.guest("ben"));
    let mut phone = signed_in(other, "aki");
    let mut second_tab = other.returning(&desk.token());
    let [alone, in_two_tabs, on_both, playing] = [(); 4].map(|()| {
        ben.act("create", json!({"game": "sevens"}));
        desk.join(&ben.room);
        ben.room.clone()
    });
    ben.act("start", json!({}));
    phone.watch(&alone);
    second_tab.join(&in_two_tabs);
    phone.join(&on_both);
    let mut keeps = |room| ben.join(room)["seats"][1]["name"] == "aki";
    let rooms = [&alone, &in_two_tabs, &on_both, &playing].map(String::as_str);

    desk.ask("sign_out", json!({}));
    assert_eq!(rooms.map(&mut keeps), [false, false, true, true]);
    signed_in(one, "aki").ask("sign_out", json!({"everywhere": true}));
    assert_eq!(rooms.map(&mut keeps), [false, false, false, true]);
}

#[test]
fn no_game_starts_against_somebody_who_has_signed_out() {
    let server = Server::start(&[]);
    signing_out_frees_the_seats_that_no_other_device_is_in(&server, &server);
}

#[cfg(unix)]
#[test]
fn the_host_resets_a_password_and_the_log_does_not_hold_it() {
    let server = Server::start(&[]);
    let mut aki = server.account("aki");
    let said = server.admin(&["reset-password", "AKI"]);
    let password = said.split_whitespace().last().unwrap();
    assert_signed_out(&server, &mut aki);
    server.refused_hello(json!({"name": "aki", "password": PASSWORD}), "bad_password");
    server.connect().hello(json!({"name": "aki", "password": password}));
    assert!(!server.log().contains(password));
}

#[test]
fn guessing_is_limited_and_leaves_signed_in_devices_alone() {
    let server = Server::start(&["--account-rate", "3/1h"]);
    let (aki, _ben) = (server.account("aki"), server.account("ben"));
    for _ in 0..2 {
        server.refused_hello(json!({"name": "aki", "password": "a wild guess"}), "bad_password");
    }
    let refusal =
        server.refused_hello(json!({"name": "aki", "password": PASSWORD}), "rate_limited");
    assert!(refusal["retry_ms"].as_u64() > Some(0));
    server.returning(&aki.token());
    for _ in 0..4 {
        signed_in(&server, "ben");
    }
}

#[test]
fn a_deleted_account_leaves_its_opponents_games_whole_and_its_name_nowhere() {
    const NAME: &str = "Xanthippe";
    let server = Server::start(&[]);
    let (mut gone, mut ben) = (server.account(NAME), server.account("ben"));
    start(rated("gomoku"), &mut gone, &mut ben);
    gone.play("h8");
    ben.play("a1");
    gone.ask("chat", json!({"text": "good luck"}));
    gone.refused("delete_account", json!({"password": PASSWORD}), "not_allowed");
    ben.act("resign", json!({}));
    gone.until_finished();
    let (room, before) = (ben.room.clone(), ratings_of(&server, "ben"));
    gone.refused("delete_account", json!({"password": "not the one"}), "bad_password");
    assert!(is_on_disk(&server, NAME));
    gone.ask("delete_account", json!({"password": PASSWORD}));
    assert_signed_out(&server, &mut gone);
    assert!(!is_on_disk(&server, NAME));

    let check = |server: &Server| {
        let mut ben = signed_in(server, "ben");
        assert_has(&ben.watch(&room), json!({"moves": ["h8", "a1"], "status": "finished"}));
        for kind in ["history", "replay", "list", "profile"] {
            ben.ask(kind, json!({}));
        }
        ben.ask("leaders", json!({"game": "gomoku"}));
        assert_eq!(ben.latest("history")["games"][0]["result"]["ranks"], json!([1, 2]));
        assert_eq!(ratings_of(server, "ben"), before);
        assert_eq!(server.get(&format!("/api/players/{NAME}")).0, 404);
        let records = ["json", "sgf", "svg"]
            .map(|format| server.get(&format!("/api/games/{room}?format={format}")));
        assert!(records.iter().all(|(status, _)| *status == 200));
        let everything = format!("{:?} {records:?}", ben.received);
        assert!(!everything.contains(NAME), "{everything}");
    };
    check(&server);
    let server = Server::start_in(server.kill(), &[]);
    check(&server);
    server.account(NAME);
    assert_eq!(ratings_of(&server, NAME), json!({}));
}

#[test]
fn a_bot_account_is_marked_wherever_it_sits() {
    let server = Server::start(&[]);
    let mut bot = server.guest("deep");
    bot.ask("register", json!({"password": PASSWORD, "bot": true}));
    assert_eq!(bot.act("create", json!({"game": "othello"}))["seats"][0]["engine"], true);
    assert_has(&server.get("/api/players/deep").1.parse().unwrap(), json!({"bot": true}));
}
