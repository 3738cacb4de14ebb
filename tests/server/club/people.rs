//! Who is online, hiding and blocking, and what seats show of their players.

use super::*;
use crate::harness::assert_has;

on_one_server!(
    who_follows_people_as_they_come_wait_play_and_hide,
    a_block_stops_chat_and_invitations_and_nothing_else,
    seats_show_ratings_and_two_who_have_met_get_their_record,
    quick_match_pairs_those_who_want_one_clock_and_counts_the_rest
);

/// Each as `name:activity`.
fn lines(who: &Value) -> Vec<String> {
    let line = |it: &Value| {
        format!("{}:{}", it["name"].as_str().unwrap(), it["activity"].as_str().unwrap())
    };
    who["players"].as_array().unwrap().iter().map(line).collect()
}

fn id(peer: &Peer) -> Value {
    peer.latest("welcome")["player"].take()
}

pub fn who_follows_people_as_they_come_wait_play_and_hide(one: &Server, other: &Server) {
    let (mut aki, mut ben, mut cy) = (one.guest("aki"), other.account("Ben"), other.guest("cy"));
    let _second_tab = other.returning(&aki.token());
    aki.ask("who", json!({"subscribe": true}));
    let who = aki.latest("who");
    assert_eq!(lines(&who), ["aki:free", "Ben:free", "cy:free"]);
    assert_has(&who["players"][1], json!({"player": id(&ben), "account": true}));

    ben.act("create", json!({"game": "othello"}));
    cy.act("create", json!({"game": "othello", "private": true}));
    cy.act("start", json!({}));
    let who =
        aki.until_latest("who", |who| lines(who) == ["Ben:waiting", "aki:free", "cy:playing"]);
    assert_eq!(
        [&who["players"][0]["room"], &who["players"][2]["room"]],
        [&json!(ben.room), &Value::Null]
    );

    aki.ask("seek", json!({"game": "gomoku"}));
    ben.ask("privacy", json!({"hidden": true}));
    drop(cy);
    assert_eq!(aki.until_latest("who", |who| lines(who) == ["aki:waiting"])["total"], 1);
    assert_eq!(ben.latest("privacy")["hidden"], true);
}

#[test]
fn who_is_capped_and_a_search_finds_those_beyond_the_cap() {
    let server = Server::start(&["--data", ":memory:"]);
    let mut crowd = Vec::from_iter((0..110).map(|number| server.guest(&format!("a zed {number}"))));
    let _zed = server.guest("Zed");
    crowd[0].ask("who", json!({}));
    let who = crowd[0].latest("who");
    assert_eq!((lines(&who).len(), &who["total"]), (100, &json!(111)));
    crowd[0].ask("who", json!({"search": " ＺＥＤ"}));
    assert_eq!(lines(&crowd[0].latest("who"))[0], "Zed:free");
    crowd[0].ask("who", json!({"search": "d 109"}));
    assert_has(&crowd[0].latest("who"), json!({"total": 1, "search": "d 109"}));
}

pub fn a_block_stops_chat_and_invitations_and_nothing_else(one: &Server, other: &Server) {
    let (mut aki, mut ben, mut cy) = (one.guest("aki"), other.guest("ben"), other.guest("cy"));
    let invite = json!({"game": "othello", "invite": ["aki"]});
    ben.act("create", invite.clone());
    ben.ask("chat", json!({"text": "before"}));
    aki.until_latest("invitation", |_| true);
    aki.ask("block", json!({"name": "BEN"}));
    assert_eq!(aki.latest("privacy")["blocked"], json!([{"player": id(&ben), "name": "ben"}]));
    ben.until(|state| state["seats"][1].is_null());
    assert_eq!(ben.refused("create", invite.clone(), "not_allowed")["key"], "invite.refused");

    aki.watch(&ben.room);
    cy.watch(&ben.room);
    ben.ask("rename", json!({"name": "somebody else"}));
    ben.ask("chat", json!({"text": "after"}));
    aki.ask("chat", json!({"text": "mine"}));
    let said = |peer: &mut Peer| {
        peer.until_latest("chat", |line| line["text"] == "mine");
        Vec::from_iter(peer.all("chat").map(|line| line["text"].clone()))
    };
    assert_eq!(said(&mut aki), ["mine"]);
    assert_eq!([said(&mut ben), said(&mut cy)], [["before", "after", "mine"]; 2]);

    aki.ask("unblock", json!({"player": id(&ben)}));
    assert_eq!(aki.latest("privacy")["blocked"], json!([]));
    ben.act("create", invite);
}

#[test]
fn privacy_outlives_a_kill_and_refuses_what_makes_no_sense() {
    let server = Server::start(&["--privacy-rate", "2/1h"]);
    let (mut aki, ben) = (server.guest("aki"), server.guest("ben"));
    for (fields, code) in [
        (json!({"name": "aki"}), "not_allowed"),
        (json!({"name": "nobody"}), "no_such_player"),
        (json!({"player": "pNobody"}), "no_such_player"),
        (json!({}), "bad_message"),
    ] {
        aki.refused("block", fields, code);
    }
    aki.ask("block", json!({"player": id(&ben)}));
    aki.ask("privacy", json!({"hidden": true}));
    aki.refused("privacy", json!({"hidden": false}), "rate_limited");

    let server = Server::start_in(server.kill(), &[]);
    let mut again = server.returning(&aki.token());
    again.ask("privacy", json!({}));
    assert_eq!(again.latest("privacy"), aki.latest("privacy"));
    // Though he is not online.
    again.ask("unblock", json!({"name": "Ben"}));
    assert_has(&again.latest("privacy"), json!({"hidden": true, "blocked": []}));
}

pub fn seats_show_ratings_and_two_who_have_met_get_their_record(one: &Server, other: &Server) {
    let (mut aki, mut ben) = (one.account("aki"), other.account("ben"));
    beat(json!({"game": "gomoku"}), &mut ben, &mut aki);
    assert_eq!(aki.state()["seats"][0].get("rating"), None);
    beat(rated("gomoku"), &mut aki, &mut ben);
    let first = aki.all("state").find(|state| state["room"] == *aki.room).unwrap();
    assert_has(&first["seats"][0], json!({"rating": 1500, "provisional": true}));
    let end = ben.state();
    assert_has(&end["seats"][0], json!({"rating": 1662, "rating_change": 162}));
    assert_has(&end["seats"][1], json!({"rating": 1338, "rating_change": -162}));

    beat(json!({"game": "gomoku"}), &mut aki, &mut ben);
    let seat = ben.state()["seats"][0].take();
    assert_eq!((&seat["rating"], seat.get("rating_change")), (&json!(1662), None));
    for (game, record) in [("gomoku", [2, 0, 1]), ("othello", [0; 3])] {
        aki.ask("head_to_head", json!({"player": id(&ben), "game": game}));
        let answer = aki.latest("head_to_head");
        assert_eq!(["wins", "draws", "losses"].map(|field| answer[field].clone()), record);
    }
}

pub fn quick_match_pairs_those_who_want_one_clock_and_counts_the_rest(
    one: &Server,
    other: &Server,
) {
    let (mut aki, mut ben, mut cy) = (one.any_guest(), other.any_guest(), other.any_guest());
    aki.ask("games", json!({}));
    let blitz = aki.latest("games")["quick_clocks"][0].take();
    let odd = json!({"game": "othello", "clock": {"initial_ms": 1000}});
    assert_eq!(aki.refused("seek", odd, "bad_message")["args"]["choices"], "3+2, 5+3, 10+5");

    aki.ask("list", json!({"subscribe": true}));
    ben.ask("seek", json!({"game": "othello"}));
    cy.ask("seek", json!({"game": "othello", "clock": blitz}));
    aki.until_latest("lobby", |lobby| lobby["seeking"][1]["waiting"] == 1);
    aki.ask("seek", json!({"game": "othello", "clock": blitz}));
    let room = quick::matched_room(&mut aki);
    assert_eq!(quick::matched_room(&mut cy), room);
    assert_has(&aki.join(&room)["clock"], blitz);
    let lobby = aki.until_latest("lobby", |lobby| lobby["seeking"][1].is_null());
    let usual = json!({"initial_ms": 300_000, "increment_ms": 3000});
    assert_has(&lobby["seeking"][0], json!({"game": "othello", "clock": usual, "waiting": 1}));
}
