//! What cannot be created, and how many.

use super::*;

#[test]
fn a_tournament_that_cannot_be_is_refused_with_its_cause() {
    let server = Server::start(&[]);
    let mut director = server.any_guest();
    for (wrong, code, key) in [
        (json!({"name": " "}), "bad_name", "name.length"),
        (json!({"game": "paper"}), "bad_rules", "rules.alone"),
        (json!({"rated": true}), "bad_rules", "rated.terms"),
        (json!({"format": "knockout"}), "bad_message", "tournament.format"),
        (json!({"rounds": null}), "bad_message", "tournament.rounds"),
        (json!({"rounds": 31}), "bad_message", "tournament.rounds"),
        (json!({"format": "round_robin", "cycles": 5}), "bad_message", "tournament.cycles"),
        (json!({"format": "round_robin", "game": "sevens"}), "bad_rules", "tournament.board_only"),
        (json!({"auto": "soon"}), "bad_message", "message.bad_field"),
        (json!({"auto": {"pause_ms": u64::MAX}}), "bad_message", "tournament.too_far_off"),
        (json!({"join_within_ms": 0}), "bad_message", "tournament.join_within"),
    ] {
        let mut create = json!({"name": "n", "game": "othello", "format": "swiss", "rounds": 3});
        create.as_object_mut().unwrap().extend(wrong.as_object().unwrap().clone());
        assert_eq!(director.refused("create_tournament", create, code)["key"], key);
    }
    director.refused("watch_tournament", json!({"tournament": "ZZZZZZZZ"}), "no_such_room");
    assert_eq!(
        ["/api/tournaments/ZZZZZZZZ", "/api/tournaments/x", "/t/ZZZZZZZZ"]
            .map(|it| server.get(it).0),
        [404, 404, 200]
    );
}

#[test]
fn tournaments_are_limited_for_each_player_each_address_and_the_server() {
    let flags = [
        "--max-tournaments-per-player",
        "1",
        "--max-tournaments-per-address",
        "2",
        "--max-tournaments",
        "3",
    ];
    let server = Server::start(&flags);
    let create = json!({"name": "n", "game": "othello", "format": "swiss", "rounds": 3});
    let refusal =
        |peer: &mut Peer| peer.try_ask("create_tournament", create.clone()).unwrap()["key"].take();
    let [mut first, _] = [(); 2].map(|()| Event::create(&server, json!({})));
    assert_eq!(refusal(&mut first.director), "limit.tournaments");
    assert_eq!(refusal(&mut server.any_guest()), "limit.address_tournaments");
    first.direct("finish", json!({}));
    assert_eq!(refusal(&mut first.director), Value::Null);
    let reopen = first.order("rounds", json!({"rounds": 9}));
    assert_eq!(first.director.refused("direct", reopen, "not_allowed")["key"], "limit.tournaments");

    let server = Server::start_in(server.kill(), &flags);
    assert_eq!(refusal(&mut server.returning(&first.director.token())), "limit.tournaments");
    Event::create(&server, json!({}));
    assert_eq!(refusal(&mut server.any_guest()), "limit.no_space_for_tournaments");
}

#[test]
fn a_field_is_limited_and_a_round_waits_for_space_for_its_rooms() {
    let server = Server::start(&["--max-rooms", "1"]);
    let mut event = Event::create(&server, json!({}));
    let list =
        |names| json!({"text": Vec::from_iter((0..names).map(|it| format!("p{it}"))).join("\n")});
    assert_eq!(
        event.director.refused("direct", event.order("add_list", list(257)), "not_allowed")["key"],
        "tournament.full"
    );
    (0..4).for_each(|_| event.direct("add_bot", json!({})));
    event.direct("pair", json!({}));
    event.director.refused("direct", event.order("start", json!({})), "unavailable");
    event.direct("add_list", list(252));
    server.any_guest().refused("join_tournament", event.named(), "not_allowed");
    assert_has(&event.at(&server), json!({"round": 0, "entrants": 256}));
}
