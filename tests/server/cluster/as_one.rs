//! With nothing failing, nobody can tell which server they are on.

use super::*;
use crate::{
    harness::{folder, play_out},
    releases::{FROZEN, releases, replay},
};

fn winners(replies: &[Value], refusal: &str) -> usize {
    assert!(replies.iter().all(|it| it["type"] == "ok" || it["code"] == refusal), "{replies:?}");
    replies.iter().filter(|reply| reply["type"] == "ok").count()
}

fn disconnect_reason(peer: &mut Peer) -> Value {
    peer.receive_to_end();
    peer.latest("error")["key"].take()
}

#[test]
fn of_those_who_race_for_one_name_one_gets_it() {
    let services = Services::start();
    let servers: [Server; 3] = services.servers();
    for round in 0..20 {
        let hello = json!({"protocol": 1, "name": format!("aki {round}")});
        assert_eq!(
            winners(
                &race(&mut servers.each_ref().map(Server::connect), "hello", &hello),
                "name_taken"
            ),
            1
        );
    }
}

#[test]
fn of_those_who_race_for_one_seat_one_gets_it_and_plays_to_the_end() {
    let services = Services::start();
    let servers: [Server; 3] = services.servers();
    let (mut host, mut rivals) =
        (servers[0].any_guest(), servers.each_ref().map(Server::any_guest));
    let mut winner = 0;
    for _ in 0..10 {
        host.act("create", json!({"game": "othello"}));
        let replies = race(&mut rivals, "join", &json!({"room": host.room}));
        assert_eq!(winners(&replies, "room_full"), 1);
        winner = replies.iter().position(|reply| reply["type"] == "ok").unwrap();
        let seated = &host.until(|state| state["status"] == "playing")["seats"][1];
        assert_eq!(seated["player"], rivals[winner].latest("welcome")["player"]);
    }
    let mut rival = rivals.into_iter().nth(winner).unwrap();
    rival.room = host.room.clone();
    assert_eq!(play_out(&mut [host, rival])["status"], "finished");
}

#[test]
fn a_name_and_a_seat_follow_their_player_to_any_server() {
    let services = Services::start();
    let [one, other] = services.servers();
    let mut aki = one.guest("aki");
    aki.act("create", json!({"game": "gomoku", "private": true}));
    let (token, room, mut again) = (aki.token(), aki.room.clone(), other.returning(&aki.token()));
    assert_has(&again.latest("welcome"), json!({"name": "aki", "rooms": [room]}));
    assert!(!again.lobby().to_string().contains(&room));
    drop((aki, again));
    let is_offline = || one.admin(&["players"]).contains("offline").then_some(());
    eventually(is_offline);
    other.connect().refused("hello", json!({"protocol": 1, "name": "ＡＫＩ"}), "name_taken");

    let mut back = other.returning(&token);
    assert_eq!(back.join(&room)["you"], 0);
    back.ask("leave", json!({}));
    drop(back);
    let hello = json!({"protocol": 1, "name": "aki"});
    eventually(|| {
        (one.connect().try_ask("hello", hello.clone()).unwrap()["type"] == "ok").then_some(())
    });
}

#[test]
fn a_guest_whose_name_has_gone_to_an_absent_account_gets_one_like_it() {
    let services = Services::start();
    let [one, other] = services.servers();
    let await_nobody =
        || eventually(|| one.admin(&["players"]).starts_with("nobody").then_some(()));
    let token = one.guest("aki").token();
    await_nobody();
    other.guest("aki").ask("register", json!({"password": PASSWORD}));
    await_nobody();
    let welcome = one.returning(&token).latest("welcome");
    assert!(welcome["name"].as_str().unwrap().starts_with("aki-"), "{welcome}");
}

#[test]
fn there_is_one_lobby_and_one_room_at_each_standing_table() {
    let services = Services::start();
    let servers: [Server; 3] = services.servers();
    let mut people = servers.each_ref().map(Server::any_guest);
    let rooms = people.each_mut().map(|person| person.lobby()["rooms"].take());
    assert!(
        rooms.iter().all(|own| *own == rooms[0] && own.as_array().unwrap().len() == 5),
        "{rooms:?}"
    );
    eventually(|| (people[0].lobby()["online"] == 3).then_some(()));

    let [black, white, next] = &mut people;
    assert_eq!(black.join("Mars")["room"], white.join("mars")["room"]);
    white.act("resign", json!({}));
    assert_has(&next.join("Mars"), json!({"status": "waiting", "you": 0}));
    assert!(!black.lobby().to_string().contains(&white.room));
}

#[test]
fn chat_hints_and_rematches_cross_servers() {
    let services = Services::start();
    let [owner, one, other] = services.servers();
    let [mut black, mut white] = game_on(&owner, json!({"game": "othello"}), [&one, &other]);
    black.ask("chat", json!({"text": "good luck"}));
    assert_eq!(white.receive_until(|it| it["type"] == "chat")["text"], "good luck");
    assert_eq!(other.spectator(&black.room).latest("chat")["text"], "good luck");
    black.refused("hint", json!({}), "not_allowed");
    black.act("resign", json!({}));
    for player in [&mut black, &mut white] {
        player.act("offer", json!({"kind": "rematch"}));
    }
    let next = black.until(|state| state["next_room"].is_string())["next_room"].take();
    assert_eq!(black.join(next.as_str().unwrap())["you"], 1);

    let [alone] = owner.game(json!({"game": "othello"}));
    let mut elsewhere = one.returning(&alone.token());
    let legal = elsewhere.join(&alone.room)["legal"].take();
    elsewhere.ask("hint", json!({}));
    assert!(legal.as_array().unwrap().contains(&elsewhere.latest("hint")["move"]));
    elsewhere.refused("watch", json!({"room": "ZZZZZZZZ"}), "no_such_room");
}

#[test]
fn accounts_meet_by_quick_match_are_rated_and_are_signed_out_everywhere() {
    let services = Services::start();
    let [one, other, third] = services.servers();
    let mut pair = [one.guest("aki"), other.guest("ben")];
    for peer in &mut pair {
        peer.ask("register", json!({"password": PASSWORD}));
        peer.ask("seek", json!({"game": "gomoku"}));
    }
    for peer in &mut pair {
        let room =
            peer.receive_until(|it| it["type"] == "search" && it["room"].is_string())["room"]
                .take();
        assert_eq!(peer.join(room.as_str().unwrap())["rated"], true);
    }
    assert_eq!(pair[0].room, pair[1].room);
    play_out(&mut pair);
    let mut phone = third.connect().hello(json!({"name": "aki", "password": PASSWORD}));
    phone.ask("profile", json!({}));
    assert_eq!(phone.latest("profile")["ratings"]["gomoku"]["games"], 1);

    phone.ask("change_password", json!({"password": PASSWORD, "new_password": "battery staple"}));
    assert_eq!(disconnect_reason(&mut pair[0]), "account.signed_out");
    phone.ask("delete_account", json!({"password": "battery staple"}));
    pair[1].until(|state| !state["seats"].to_string().contains("aki"));
    other.connect().refused(
        "hello",
        json!({"protocol": 1, "name": "aki", "password": PASSWORD}),
        "bad_password",
    );
}

#[test]
fn the_hosts_orders_reach_every_server() {
    let services = Services::start();
    let [desk, other] = services.servers();
    let (mut aki, mut ben) = (other.guest("aki"), other.guest("ben"));
    ben.act("create", json!({"game": "othello"}));
    desk.admin(&["kick", "aki"]);
    assert_eq!(disconnect_reason(&mut aki), "host.kicked");

    let key_of_chat =
        |peer: &mut Peer| peer.try_ask("chat", json!({"text": "hello"})).unwrap()["key"].take();
    desk.admin(&["mute", "ben"]);
    eventually(|| (key_of_chat(&mut ben) == "chat.muted").then_some(()));
    desk.admin(&["chat", "off"]);
    eventually(|| (key_of_chat(&mut ben) == "chat.off").then_some(()));
    desk.admin(&["close", &ben.room]);
    assert_eq!(ben.until_finished()["result"]["reason"], "abandoned");

    assert!(desk.admin(&["ban", "ben"]).contains("closed 1 connection"));
    assert_eq!(disconnect_reason(&mut ben), "host.banned");
    let hello = json!({"protocol": 1, "token": ben.token()});
    let later = services.server();
    later.connect().refused("hello", hello.clone(), "not_allowed");
    assert!(!later.any_guest().latest("welcome")["features"].to_string().contains("chat"));
    desk.admin(&["unban", "ben"]);
    other.connect().ask("hello", hello);
}

#[test]
fn a_released_conversation_goes_as_it_does_with_one_server() {
    for release in releases() {
        let (services, folder) = (Services::start(), folder());
        let server = Server::spawn(services.command(folder.path(), FROZEN), folder);
        replay(&server, &release.join("conversation.jsonl"));
    }
}
