//! Limits and clocks stay fair when servers learn of things at different times.

use std::time::Duration;

use super::*;
use crate::harness::folder;

#[test]
fn an_account_that_is_deleted_at_one_server_takes_no_seat_at_another() {
    let services = Services::start();
    let [one, other] = services.servers();
    let mut owner = other.account("owner");
    for (name, rated) in [("aki", true), ("ben", false), ("cy", true)] {
        owner.act(
            "create",
            json!({"game": "othello", "rated": rated, "clock": {"initial_ms": 600_000}}),
        );
        let mut here = one.account(name);
        let mut there = other.returning(&here.token());
        there.watch(&owner.room);
        here.ask("delete_account", json!({"password": PASSWORD}));
        there.send(json!({"type": "join", "room": owner.room}).to_string());
        there.receive_to_end();
        assert_eq!(there.latest("error")["key"], "account.signed_out");
        assert_has(&owner.join(&there.room), json!({"status": "waiting"}));
    }
}

#[test]
fn a_stall_of_a_players_server_is_charged_to_nobody() {
    let services = Services::start();
    let [owner, edge] = services.servers();
    let blitz = || {
        game_on(&owner, json!({"game": "othello", "clock": {"initial_ms": 2000}}), [&edge, &owner])
    };
    let ([mut mover, _], [mut thinker, mut opponent]) = (blitz(), blitz());
    let first_move = json!({"type": "move", "room": mover.room, "ply": 0, "move": "f5"});
    // Longer than the clock, and shorter than the lease.
    edge.stall(Duration::from_millis(2500), || mover.send(first_move.to_string()));

    assert_has(&thinker.play("f5"), json!({"status": "playing", "ply": 1}));
    assert_eq!(mover.until(|state| state["ply"] == 1 || state["status"] == "finished")["ply"], 1);
    assert_eq!(opponent.until_finished()["result"], json!({"ranks": [1, 2], "reason": "timeout"}));
}

#[test]
fn a_player_at_another_server_still_loses_on_time() {
    let services = Services::start();
    let [owner, edge] = services.servers();
    let create = json!({"game": "othello", "clock": {"initial_ms": 300}});
    let [_black, mut white] = game_on(&owner, create, [&edge, &owner]);
    assert_eq!(white.until_finished()["result"], json!({"ranks": [2, 1], "reason": "timeout"}));
}

#[test]
fn a_no_show_is_held_back_and_a_rated_game_bars_help_at_every_server() {
    let services = Services::start();
    let [one, other] = [folder(), folder()].map(|folder| {
        Server::spawn(services.command(folder.path(), &["--away-after", "2s"]), folder)
    });
    let (mut honest, mut absent) = (one.account("aki"), other.account("ben"));
    let found = |peer: &mut Peer| {
        let search = peer
            .receive_until(|message| message["type"] == "search" && message["room"].is_string());
        search["room"].as_str().unwrap().to_owned()
    };
    let seek =
        |peers: [&mut Peer; 2]| peers.map(|peer| peer.ask("seek", json!({"game": "othello"})));
    seek([&mut honest, &mut absent]);
    let room = found(&mut honest);
    honest.join(&room);
    assert_eq!(honest.until_finished()["result"]["reason"], "abandoned");
    seek([&mut honest, &mut absent]);
    assert!(absent.latest("search")["delay_ms"].is_u64());

    for peer in [&mut honest, &mut absent] {
        let room = found(peer);
        peer.join(&room);
    }
    let mut elsewhere = other.returning(&honest.token());
    elsewhere.act("create", json!({"game": "othello", "moves": ["f5"]}));
    assert_eq!(elsewhere.refused("start", json!({}), "not_allowed")["key"], "rated.no_help");
}

#[test]
fn a_name_may_not_imitate_one_that_is_online_at_another_server() {
    let services = Services::start();
    let [one, other] = services.servers();
    let _aki = one.guest("aki");
    let hello = json!({"protocol": 1, "name": "\u{430}ki"});
    assert_eq!(other.connect().refused("hello", hello, "name_taken")["key"], "name.look_alike");
}
