//! Players who go away or never move, and rooms that nobody wants.

use serde_json::{Value, json};

use crate::harness::{Server, assert_has, eventually};

const SOON_AWAY: &[&str] = &["--away-after", "200ms"];

/// Waits for a room to be closed, without following it, which would keep it open.
fn until_closed(server: &Server, room: &str) -> Value {
    let path = format!("/api/games/{room}");
    eventually(|| Some(server.get(&path)).filter(|(status, _)| *status == 200)).1.parse().unwrap()
}

#[test]
fn a_waiting_room_frees_an_absent_owners_seat_and_passes_to_the_next() {
    let server = Server::start(SOON_AWAY);
    let [mut aki, mut ben] = [(); 2].map(|()| server.any_guest());
    aki.act("create", json!({"game": "sevens"}));
    ben.join(&aki.room);
    let token = aki.token();
    drop(aki);
    assert_eq!(ben.until(|state| state["seats"][0].is_null())["owner"], 1);
    assert_eq!(server.returning(&token).latest("welcome")["rooms"], json!([]));
    assert_eq!(ben.act("start", json!({}))["status"], "playing");
}

#[test]
fn a_win_can_be_claimed_only_while_the_opponent_is_away() {
    let server = Server::start(SOON_AWAY);
    let [black, mut white] = server.game(json!({"game": "othello"}));
    white.refused("claim", json!({}), "not_allowed");
    let (token, rev) = (black.token(), white.state()["rev"].as_u64());
    drop(black);
    assert!(white.until(|state| state["seats"][0]["away"] == true)["rev"].as_u64() > rev);

    let mut black = server.returning(&token);
    assert_eq!(black.join(&white.room)["seats"][0].get("away"), None);
    white.refused("claim", json!({}), "not_allowed");
    drop(black);
    white.until(|state| state["seats"][0]["away"] == true);
    let end = white.act("claim", json!({}));
    assert_eq!(end["result"], json!({"ranks": [2, 1], "reason": "forfeit"}));
}

#[test]
fn a_seat_is_idle_just_when_joining_would_not_end_its_absence() {
    let server = Server::start(&["--idle-after", "300ms"]);
    let [mut black, _white] = server.game(json!({"game": "othello"}));
    black.until(|state| state["seats"][0]["away"] == true);
    assert_has(&black.act("join", json!({}))["seats"][0], json!({"away": true, "idle": true}));
    let seat = black.play("f5")["seats"][0].take();
    assert_eq!((seat.get("away"), seat.get("idle")), (None, None));

    let server = Server::start(SOON_AWAY);
    let [_, mut white] = server.game(json!({"game": "othello"}));
    assert_eq!(
        white.until(|state| state["seats"][0]["away"] == true)["seats"][0].get("idle"),
        None
    );
}

#[cfg(unix)]
#[test]
fn a_room_that_the_host_closed_says_so_for_good_and_an_abandoned_one_does_not() {
    let server = Server::start(&["--abandon-after", "200ms"]);
    let [mut aki] = server.game(json!({"game": "sevens"}));
    let left = server.game::<2>(json!({"game": "othello"}))[0].room.clone();
    assert_eq!(until_closed(&server, &left).get("closed"), None);
    server.admin(&["close", &aki.room]);
    let closed = json!({"closed": true, "result": {"ranks": [], "reason": "abandoned"}});
    assert_has(&aki.until_finished(), closed.clone());
    let server = Server::start_in(server.kill(), &[]);
    assert_has(&until_closed(&server, &aki.room), closed.clone());
    assert_has(&server.spectator(&aki.room).state(), closed);
}

#[test]
fn a_screen_that_only_watched_leaves_its_players_seat_alone() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    aki.act("create", json!({"game": "othello"}));
    let mut projector = server.returning(&aki.token());
    projector.watch(&aki.room);
    projector.ask("leave", json!({}));
    assert_has(&aki.act("start", json!({})), json!({"you": 0, "status": "playing"}));
}

#[test]
fn presence_is_by_room() {
    let server = Server::start(SOON_AWAY);
    let [mut black, mut white] = server.game(json!({"game": "othello"}));
    black.ask("leave", json!({}));
    black.join("Mercury");
    white.until(|state| state["seats"][0]["away"] == true);
}

#[test]
fn a_bot_plays_an_absent_players_cards_until_they_return() {
    let server = Server::start(SOON_AWAY);
    let [aki, mut ben] = server.game(json!({"game": "sevens"}));
    let token = aki.token();
    drop(aki);
    let state = ben.until(|state| state["turn"] == 1);
    assert_has(&state["seats"][0], json!({"away": true, "stand_in": true, "connected": false}));
    ben.refused("claim", json!({}), "not_allowed");

    let mut aki = server.returning(&token);
    assert_eq!(aki.join(&ben.room)["seats"][0].get("stand_in"), None);
    ben.play("pass");
    assert_eq!(aki.until(|state| state["legal"] != json!([]))["ply"], 4);
}

#[test]
fn a_game_against_bots_simply_waits_and_gives_up_its_table() {
    let server = Server::start(SOON_AWAY);
    let mut aki = server.any_guest();
    aki.join("Mercury");
    aki.act("start", json!({}));
    let (token, mut spectator) = (aki.token(), server.spectator(&aki.room));
    drop(aki);
    let state = spectator.until(|state| state.get("table").is_none());
    assert_eq!(
        (&state["seats"][0]["away"], state["seats"][0].get("stand_in")),
        (&json!(true), None)
    );
    assert_eq!(server.spectator("Mercury").state()["status"], "waiting");
    assert_has(&server.returning(&token).join(&spectator.room), json!({"ply": 0, "turn": 0}));
}

#[test]
fn a_player_who_never_moves_cannot_hold_the_table_even_by_joining_again() {
    let server = Server::start(&["--idle-after", "200ms"]);
    let [mut black, mut white] = server.game(json!({"game": "gomoku"}));
    assert_eq!(
        white.until(|state| state["seats"][0]["away"] == true)["seats"][0]["connected"],
        true
    );
    black.act("join", json!({}));
    assert_eq!(white.act("claim", json!({}))["result"]["ranks"], json!([2, 1]));

    let [_idler, mut ben] = server.game(json!({"game": "sevens"}));
    assert_eq!(ben.until(|state| state["ply"] != 0)["seats"][0]["away"], true);
}

#[test]
fn a_deserted_game_is_abandoned_and_lets_go_of_its_players_names() {
    let server = Server::start(&["--abandon-after", "200ms"]);
    let [aki] = server.game(json!({"game": "othello"}));
    let (room, name) = (aki.room.clone(), aki.latest("welcome")["name"].clone());
    drop(aki);
    assert_eq!(until_closed(&server, &room)["result"], json!({"ranks": [], "reason": "abandoned"}));
    let hello = json!({"protocol": 1, "name": name});
    eventually(|| server.connect().try_ask("hello", hello.clone()).filter(|ok| ok["type"] == "ok"));
}

#[test]
fn an_empty_room_is_closed_but_a_table_is_not() {
    let server = Server::start(&["--close-empty-after", "200ms"]);
    let mut aki = server.any_guest();
    let tables = aki.lobby();
    aki.act("create", json!({"game": "gomoku"}));
    aki.ask("leave", json!({}));
    assert_eq!(until_closed(&server, &aki.room)["result"]["reason"], "abandoned");
    eventually(|| (aki.lobby() == tables).then_some(()));
}

#[test]
fn a_finished_room_leaves_memory_and_still_opens_by_its_code() {
    let server = Server::start(&["--unload-after", "1ms"]);
    let [mut aki] = server.game(json!({"game": "othello"}));
    aki.ask("chat", json!({"text": "only memory holds this"}));
    let end = aki.play_on(0).unwrap();
    eventually(|| {
        aki.received.clear();
        aki.act("watch", json!({}));
        aki.ask("leave", json!({}));
        (aki.all("chat").count() == 0).then_some(())
    });
    assert_eq!(aki.act("join", json!({})), end);
}

#[test]
fn games_between_bots_expire_and_peoples_games_do_not() {
    let server = Server::start(&["--keep-bot-games", "1ms", "--keep-guests", "1ms"]);
    let [mut aki] = server.game(json!({"game": "othello"}));
    aki.act("resign", json!({}));
    let (room, token) = (aki.room.clone(), aki.token());
    drop(aki);
    let mut host = server.bots_game(&json!({"game": "sevens"}));
    host.until_finished();
    eventually(|| (server.get(&format!("/api/games/{}", host.room)).0 == 404).then_some(()));
    assert_eq!(server.returning(&token).join(&room)["you"], 0);
    assert_eq!(server.get(&format!("/api/games/{room}")).0, 200);
}
