//! Playing again.

use serde_json::{Value, json};

use crate::harness::{Peer, Server, assert_has};

fn offer(peer: &mut Peer) -> Value {
    peer.act("offer", json!({"kind": "rematch"}))
}

fn next_room(peer: &mut Peer) -> String {
    peer.until(|state| state["next_room"].is_string())["next_room"].as_str().unwrap().to_owned()
}

#[test]
fn a_rematch_swaps_the_seats_and_keeps_them_until_both_have_joined() {
    let server = Server::start(&[]);
    let [mut aki, mut ben] =
        server.game(json!({"game": "gomoku", "private": true, "moves": ["h8"]}));
    let mut spectator = server.spectator(&aki.room);
    aki.refused("offer", json!({"kind": "rematch"}), "not_allowed");
    aki.act("resign", json!({}));
    spectator.refused("offer", json!({"kind": "rematch"}), "not_allowed");
    let offered = offer(&mut aki);
    assert_eq!(offered["offers"], json!([{"kind": "rematch", "seat": 0}]));
    assert_eq!(offered.get("next_room"), None);
    offer(&mut ben);

    let next = next_room(&mut spectator);
    assert_eq!([next_room(&mut aki), next_room(&mut ben)], [next.as_str(); 2]);
    assert_eq!(offer(&mut ben)["next_room"], next, "asking again opens no other room");
    assert_has(&spectator.watch(&next), json!({"private": true, "moves": ["h8"]}));
    spectator.refused("join", json!({}), "room_full");
    let waiting = aki.join(&next);
    assert_has(&waiting, json!({"you": 1, "status": "waiting"}));
    assert_eq!(waiting["seats"][0]["reserved"], true);
    assert_has(&ben.join(&next), json!({"you": 0, "status": "playing"}));
}

#[test]
fn a_rematch_can_be_declined() {
    let server = Server::start(&[]);
    let [mut aki, mut ben] = server.game(json!({"game": "othello"}));
    aki.act("resign", json!({}));
    offer(&mut aki);
    let state = ben.act("decline", json!({"kind": "rematch"}));
    assert_eq!((state.get("offers"), state.get("next_room")), (None, None));
}

#[test]
fn bots_agree_at_once_and_the_new_deal_waits_for_a_nonce() {
    let server = Server::start(&[]);
    let [mut aki] = server.game(json!({"game": "sevens"}));
    aki.act("resign", json!({}));
    let first = aki.until_finished();
    offer(&mut aki);
    let next = next_room(&mut aki);
    let waiting = aki.watch(&next);
    assert_eq!(waiting["status"], "waiting");
    assert_ne!(waiting["deal"]["commitment"], first["deal"]["commitment"]);
    let second = aki.act("join", json!({"nonce": "fresh"}));
    assert_has(&second, json!({"you": 1, "status": "playing"}));
    assert_eq!(second["deal"]["nonces"], json!(["", "fresh", "", ""]));
}

#[test]
fn an_offer_goes_when_the_last_of_its_players_connections_leaves() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(json!({"game": "othello"}));
    let mut second_tab = server.returning(&black.token());
    second_tab.join(&black.room);
    black.act("resign", json!({}));
    black.act("offer", json!({"kind": "rematch"}));
    second_tab.ask("leave", json!({}));
    assert_eq!(white.act("join", json!({}))["offers"][0]["seat"], 0);
    black.ask("leave", json!({}));
    assert_eq!(white.act("offer", json!({"kind": "rematch"})).get("next_room"), None);
}
