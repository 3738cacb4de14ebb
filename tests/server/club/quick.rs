use serde_json::json;

use super::*;
use crate::harness::{assert_has, every_setup};

fn seek(peer: &mut Peer, game: &str) {
    peer.ask("seek", json!({"game": game}));
}

pub fn matched_room(peer: &mut Peer) -> String {
    peer.until_latest("search", |search| search["room"].is_string())["room"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn accounts_are_paired_for_a_rated_game_and_a_guest_for_a_casual_one() {
    let server = Server::start(&[]);
    let mut othello = [server.account("aki"), server.account("ben")];
    let mut gomoku = [server.account("cy"), server.any_guest()];
    othello.iter_mut().for_each(|peer| seek(peer, "othello"));
    gomoku.iter_mut().for_each(|peer| seek(peer, "gomoku"));
    for ([one, other], game, is_rated) in
        [(othello, "othello", true), (gomoku, "gomoku", false)].iter_mut()
    {
        let room = matched_room(one);
        assert_eq!(matched_room(other), room);
        server.any_guest().refused("join", json!({"room": room}), "room_full");
        assert_eq!(one.join(&room)["status"], "waiting");
        let state = other.join(&room);
        assert_has(&state, json!({"status": "playing", "game": game}));
        assert_eq!(
            (state["rated"] == true, &state["clock"]["initial_ms"]),
            (*is_rated, &json!(300_000))
        );
    }
}

/// The two may be one server, or two of a cluster.
pub fn a_search_goes_on_under_a_new_name_and_as_an_account(one: &Server, other: &Server) {
    let (mut aki, mut ben) = (one.guest("aki"), other.account("ben"));
    let mut bot = one.guest("deep");
    seek(&mut bot, "gomoku");
    seek(&mut aki, "othello");
    // By now a round has had both searches as they were.
    aki.until_latest("search", |search| search["offer_bots"] == true);
    let mut second_tab = other.returning(&aki.token());
    second_tab.ask("rename", json!({"name": "Akira"}));
    second_tab.ask("register", json!({"password": PASSWORD}));
    bot.ask("register", json!({"password": PASSWORD, "bot": true}));

    let (mut person, mut rival) = (other.any_guest(), other.guest("blue"));
    seek(&mut person, "gomoku");
    seek(&mut ben, "othello");
    let room = matched_room(&mut ben);
    let state = ben.join(&room);
    let reserved = &state["seats"][usize::from(state["you"] == 0)];
    assert_eq!((&state["rated"], &reserved["name"]), (&json!(true), &json!("Akira")));
    assert_eq!(matched_room(&mut aki), room);
    person.until_latest("search", |search| search["offer_bots"] == true);
    rival.ask("register", json!({"password": PASSWORD, "bot": true}));
    seek(&mut rival, "gomoku");
    assert_eq!(matched_room(&mut bot), matched_room(&mut rival));
}

#[test]
fn a_search_follows_its_player() {
    let server = Server::start(&["--offer-bots-after", "1ms"]);
    a_search_goes_on_under_a_new_name_and_as_an_account(&server, &server);
}

#[test]
fn the_nearest_rating_is_paired_first() {
    let server = Server::start(&["--offer-bots-after", "1ms"]);
    let [mut strong, mut weak, mut rival, mut other] =
        ["a", "b", "c", "d"].map(|name| server.account(name));
    beat(rated("gomoku"), &mut strong, &mut weak);
    beat(rated("gomoku"), &mut rival, &mut other);
    for peer in [&mut strong, &mut weak, &mut rival] {
        seek(peer, "gomoku");
    }
    assert_eq!(matched_room(&mut strong), matched_room(&mut rival));
    assert_has(
        &weak.until_latest("search", |search| search["offer_bots"] == true),
        json!({"room": null}),
    );
}

#[test]
fn nobody_meets_themselves_other_rules_or_one_who_has_stopped_and_bots_are_offered() {
    let server = Server::start(&["--offer-bots-after", "1ms"]);
    let (mut desk, mut phone) = (server.account("aki"), signed_in(&server, "aki"));
    let (mut purist, mut quitter) = (server.any_guest(), server.any_guest());
    quitter.refused("seek", json!({"game": "paper"}), "bad_rules");
    seek(&mut quitter, "gomoku");
    quitter.ask("unseek", json!({}));
    purist.ask("seek", json!({"game": "gomoku", "rules": {"variant": "renju"}}));
    seek(&mut desk, "gomoku");
    seek(&mut phone, "gomoku");
    for peer in [&mut desk, &mut phone, &mut purist] {
        let offer = peer.until_latest("search", |search| {
            search["offer_bots"] == true || search["room"].is_string()
        });
        assert_has(&offer, json!({"room": null}));
    }
    seek(&mut quitter, "gomoku");
    assert_eq!(
        [matched_room(&mut desk), matched_room(&mut phone)],
        [matched_room(&mut quitter), matched_room(&mut quitter)]
    );
}

#[test]
fn two_who_wait_for_sevens_get_bots_in_the_other_seats() {
    let server = Server::start(&["--offer-bots-after", "1ms"]);
    let mut people = [server.account("aki"), server.account("ben")];
    people.iter_mut().for_each(|peer| seek(peer, "sevens"));
    let [_, state] = people.each_mut().map(|peer| {
        let room = matched_room(peer);
        peer.join(&room)
    });
    assert_eq!(
        state["seats"].as_array().unwrap().iter().filter(|seat| seat["bot"].is_string()).count(),
        2
    );
    assert_eq!((&state["status"], state.get("rated")), (&json!("playing"), None));
}

#[test]
fn a_no_show_waits_longer_each_time_and_whoever_came_keeps_their_place() {
    let server = Server::start(&["--away-after", "1s", "--offer-bots-after", "900ms"]);
    let (mut honest, mut absent) = (server.any_guest(), server.any_guest());
    let mut delays = Vec::new();
    [&mut honest, &mut absent].into_iter().for_each(|peer| seek(peer, "othello"));
    assert_eq!(honest.all("search").next().unwrap()["offer_bots"], false);
    for _ in 0..2 {
        let room = matched_room(&mut honest);
        honest.join(&room);
        assert_has(
            &honest.until_finished(),
            json!({"result": {"ranks": [], "reason": "abandoned"}}),
        );
        assert_eq!(honest.latest("search")["room"], room, "it was queued unasked");
        [&mut honest, &mut absent].into_iter().for_each(|peer| seek(peer, "othello"));
        assert_has(&honest.latest("search"), json!({"offer_bots": true, "room": null}));
        assert_eq!(honest.latest("search").get("delay_ms"), None);
        delays.push(absent.latest("search")["delay_ms"].as_u64().unwrap());
    }
    assert!(delays[0] <= 1000 && delays[1] > 1000, "{delays:?}");
}

#[test]
fn one_who_has_yet_to_join_their_match_is_not_given_another() {
    let server = Server::start(&[]);
    let [mut absent, mut first, mut second, mut third] = [(); 4].map(|()| server.any_guest());
    [&mut absent, &mut first].into_iter().for_each(|peer| seek(peer, "othello"));
    matched_room(&mut absent);
    [&mut absent, &mut second, &mut third].into_iter().for_each(|peer| seek(peer, "othello"));
    assert_eq!(matched_room(&mut second), matched_room(&mut third));
}

#[test]
fn seeking_under_many_rules_gives_no_more_rooms_than_the_limit() {
    let server = Server::start(&["--max-rooms-per-player", "2", "--offer-bots-after", "1ms"]);
    let token = server.any_guest().token();
    let kinds = every_setup(&server).into_iter().filter(|kind| kind.seats == 2).take(7);
    let mut pairs: Vec<_> =
        kinds.map(|kind| (kind.create, [server.returning(&token), server.any_guest()])).collect();
    assert_eq!(pairs.len(), 7);
    for side in 0..2 {
        pairs.iter_mut().for_each(|(seek, peers)| drop(peers[side].ask("seek", seek.clone())));
    }
    let is_paired = |(_, [_, other]): &mut (_, [Peer; 2])| {
        other.until_latest("search", |search| {
            search["offer_bots"] == true || search["room"].is_string()
        })["room"]
            .is_string()
    };
    assert_eq!(pairs.iter_mut().map(is_paired).filter(|&paired| paired).count(), 2);
}
