use serde_json::json;

use super::*;
use crate::harness::assert_has;

fn seek(peer: &mut Peer, game: &str) {
    peer.ask("seek", json!({"game": game}));
}

fn search_until(peer: &mut Peer, is_awaited: impl Fn(&Value) -> bool) -> Value {
    while !is_awaited(&peer.latest("search")) {
        peer.hear();
    }
    peer.latest("search")
}

fn found(peer: &mut Peer) -> String {
    search_until(peer, |search| search["room"].is_string())["room"].as_str().unwrap().to_owned()
}

#[test]
fn accounts_are_paired_for_a_rated_game_and_a_guest_for_a_casual_one() {
    let server = Server::start(&[]);
    let mut othello = [account(&server, "aki"), account(&server, "ben")];
    let mut gomoku = [account(&server, "cy"), server.anybody()];
    othello.iter_mut().for_each(|peer| seek(peer, "othello"));
    gomoku.iter_mut().for_each(|peer| seek(peer, "gomoku"));
    for ([one, other], game, is_rated) in
        [(othello, "othello", true), (gomoku, "gomoku", false)].iter_mut()
    {
        let room = found(one);
        assert_eq!(found(other), room);
        server.anybody().refused("join", json!({"room": room}), "room_full");
        assert_eq!(one.join(&room)["status"], "waiting");
        let state = other.join(&room);
        assert_has(&state, json!({"status": "playing", "game": game}));
        assert_eq!(
            (state["rated"] == true, &state["clock"]["initial_ms"]),
            (*is_rated, &json!(300_000))
        );
    }
}

#[test]
fn the_nearest_rating_is_paired_first() {
    let server = Server::start(&["--offer-bots-after", "1ms"]);
    let [mut strong, mut weak, mut rival, mut other] =
        ["a", "b", "c", "d"].map(|name| account(&server, name));
    beat(rated("gomoku"), &mut strong, &mut weak);
    beat(rated("gomoku"), &mut rival, &mut other);
    for peer in [&mut strong, &mut weak, &mut rival] {
        seek(peer, "gomoku");
    }
    assert_eq!(found(&mut strong), found(&mut rival));
    assert_has(
        &search_until(&mut weak, |search| search["offer_bots"] == true),
        json!({"room": null}),
    );
}

#[test]
fn nobody_meets_themselves_other_rules_or_one_who_has_stopped_and_bots_are_offered() {
    let server = Server::start(&["--offer-bots-after", "1ms"]);
    let (mut desk, mut phone) = (account(&server, "aki"), signed_in(&server, "aki"));
    let (mut purist, mut quitter) = (server.anybody(), server.anybody());
    quitter.refused("seek", json!({"game": "paper"}), "bad_rules");
    seek(&mut quitter, "gomoku");
    quitter.ask("unseek", json!({}));
    purist.ask("seek", json!({"game": "gomoku", "rules": {"variant": "renju"}}));
    seek(&mut desk, "gomoku");
    seek(&mut phone, "gomoku");
    for peer in [&mut desk, &mut phone, &mut purist] {
        let offer =
            search_until(peer, |search| search["offer_bots"] == true || search["room"].is_string());
        assert_has(&offer, json!({"room": null}));
    }
    seek(&mut quitter, "gomoku");
    assert_eq!([found(&mut desk), found(&mut phone)], [found(&mut quitter), found(&mut quitter)]);
}

#[test]
fn two_who_wait_for_sevens_get_bots_in_the_other_seats() {
    let server = Server::start(&["--offer-bots-after", "1ms"]);
    let mut people = [account(&server, "aki"), account(&server, "ben")];
    people.iter_mut().for_each(|peer| seek(peer, "sevens"));
    let [_, state] = people.each_mut().map(|peer| {
        let room = found(peer);
        peer.join(&room)
    });
    assert_eq!(
        state["seats"].as_array().unwrap().iter().filter(|seat| seat["bot"].is_string()).count(),
        2
    );
    assert_eq!((&state["status"], state.get("rated")), (&json!("playing"), None));
}
