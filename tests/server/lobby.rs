//! The list of rooms.

use serde_json::{Value, json};

use crate::harness::{Peer, Server, assert_has, eventually};

fn listing<'a>(lobby: &'a Value, room: &str) -> Option<&'a Value> {
    lobby["rooms"].as_array().unwrap().iter().find(|listing| listing["room"] == room)
}

#[test]
fn a_public_room_is_listed_until_it_finishes_and_a_private_one_never() {
    let server = Server::start(&[]);
    let [mut hidden] = server.game(json!({"game": "othello", "private": true}));
    let [mut aki] = server.game(json!({"game": "gomoku"}));
    let _spectator = server.spectator(&aki.room);
    let (lobby, state) = (hidden.lobby(), aki.state());
    assert_has(&lobby, json!({"online": 3, "liveliest": aki.room}));
    assert_has(
        listing(&lobby, &aki.room).unwrap(),
        json!({
            "game": "gomoku", "rules": state["rules"], "status": "playing",
            "seats": state["seats"], "spectators": 1,
        }),
    );
    aki.act("resign", json!({}));
    let after = hidden.lobby();
    assert_eq!(listing(&after, &aki.room), None);
    assert!(!format!("{lobby}{after}").contains(&hidden.room));
}

#[test]
fn a_subscriber_hears_of_changes_until_it_says_stop() {
    let server = Server::start(&[]);
    let [mut keen, mut bored] = [(); 2].map(|()| server.any_guest());
    keen.ask("list", json!({"subscribe": true}));
    bored.ask("list", json!({"subscribe": true}));
    bored.ask("list", json!({"subscribe": false}));
    let received = bored.all("lobby").count();
    let [aki] = server.game(json!({"game": "othello"}));
    keen.receive_until(|lobby| lobby["online"] == 3 && listing(lobby, &aki.room).is_some());
    drop(aki);
    keen.receive_until(|lobby| lobby["online"] == 2);
    bored.catch_up();
    assert_eq!(bored.all("lobby").count(), received);
}

#[test]
fn the_list_is_capped_and_keeps_the_tables_and_games_under_way() {
    let server = Server::start(&["--data", ":memory:"]);
    let [mut aki] = server.game(json!({"game": "othello"}));
    let _hosts = [(); 105].map(|()| {
        let mut host = server.any_guest();
        host.act("create", json!({"game": "gomoku"}));
        host
    });
    let lobby = eventually(|| Some(aki.lobby()).filter(|lobby| lobby["online"] == 106));
    let rooms = lobby["rooms"].as_array().unwrap();
    assert_eq!(rooms.len(), 100);
    assert_eq!(rooms.iter().filter(|room| room["table"].is_string()).count(), 5);
    assert!(listing(&lobby, &aki.room).is_some());
}

#[test]
fn a_subscriber_hears_that_a_count_has_gone_back_to_what_it_was() {
    let server = Server::start(&[]);
    let mut early = server.any_guest();
    early.ask("list", json!({"subscribe": true}));
    let mut late = server.any_guest();
    early.receive_until(|lobby| lobby["online"] == 2);
    // All this comes before the next update, at which the count is 2 again.
    let passer_by = server.any_guest();
    late.ask("list", json!({"subscribe": true}));
    assert_eq!(late.latest("lobby")["online"], 3);
    drop(passer_by);
    late.receive_until(|lobby| lobby["online"] == 2);
}

#[test]
fn a_players_own_rooms_are_listed_to_them_alone_private_or_not() {
    let server = Server::start(&[]);
    let [mut aki] = server.game(json!({"game": "othello", "private": true}));
    let mut stranger = server.any_guest();
    let rooms_of = |peer: &mut Peer| {
        peer.ask("mine", json!({}));
        peer.latest("mine")["rooms"].clone()
    };
    assert_has(&rooms_of(&mut aki)[0], json!({"room": aki.room, "status": "playing"}));
    assert_eq!(rooms_of(&mut stranger), json!([]));
    aki.act("resign", json!({}));
    assert_eq!(rooms_of(&mut aki), json!([]));
}

#[test]
fn an_answer_carries_its_requests_id_and_what_comes_unasked_or_again_does_not() {
    let server = Server::start(&[]);
    let mut peer = server.any_guest();
    let id = peer.ask("list", json!({"subscribe": true}))["id"].take();
    assert_eq!(peer.all("lobby").next().unwrap()["id"], id);
    assert_eq!(peer.act("create", json!({"game": "othello"})).get("id"), None);
    assert_eq!(peer.receive_until(|message| message["type"] == "lobby").get("id"), None);
    peer.ask("chat", json!({"text": "hi"}));
    assert_eq!(peer.latest("chat").get("id"), None);
    peer.send(json!({"type": "mine"}).to_string());
    assert_eq!(peer.receive_until(|message| message["type"] == "mine").get("id"), None);
}
