use super::*;
use crate::harness::assert_has;

on_one_server!(
    it_reaches_every_device_keeps_the_seat_and_ends_on_all_when_accepted,
    a_table_of_four_sees_who_declines_and_the_inviter_can_withdraw,
    with_a_clock_the_game_waits_for_an_inviter_who_has_walked_away
);

fn inviting(game: &str, names: &[&str]) -> Value {
    json!({"game": game, "invite": names, "private": true})
}

#[track_caller]
fn until_ended(peer: &mut Peer, room: &str) {
    peer.until_latest("invitation_ended", |ended| ended["room"] == room);
}

pub fn it_reaches_every_device_keeps_the_seat_and_ends_on_all_when_accepted(
    one: &Server,
    other: &Server,
) {
    let (mut aki, mut ben) = (one.guest("aki"), other.guest("ben"));
    let mut phone = one.returning(&ben.token());
    let state = aki
        .act("create", json!({"game": "gomoku", "rules": {"variant": "renju"}, "invite": ["Ben"]}));
    assert_has(&state["seats"][1], json!({"name": "ben", "reserved": true, "invited": true}));
    for device in [&mut ben, &mut phone] {
        let invitation = device.until_latest("invitation", |_| true);
        assert_has(&invitation, json!({"room": aki.room, "from": "aki", "game": "gomoku"}));
        assert_has(
            &invitation,
            json!({"rules": state["rules"], "expires_ms": state["expires_ms"]}),
        );
    }
    other.any_guest().refused("join", json!({"room": aki.room}), "room_full");
    ben.ask("mine", json!({}));
    assert_eq!(ben.latest("mine")["rooms"], json!([]));

    let state = ben.join(&aki.room);
    assert_eq!(
        (&state["status"], &state["you"], state.get("expires_ms")),
        (&json!("playing"), &json!(1), None)
    );
    until_ended(&mut phone, &aki.room);
    assert_eq!(phone.all("invitation").count(), 1);
}

pub fn a_table_of_four_sees_who_declines_and_the_inviter_can_withdraw(
    one: &Server,
    other: &Server,
) {
    let mut aki = one.guest("aki");
    let [mut ben, mut cy, mut di] = ["ben", "cy", "di"].map(|name| other.guest(name));
    aki.act("create", inviting("sevens", &["ben", "cy", "di"]));
    let decline = json!({"room": aki.room, "kind": "invitation"});
    ben.join(&aki.room);
    cy.ask("decline", decline.clone());
    let state = aki.until(|state| state["seats"][2].is_null());
    assert_eq!(state["declined"][0]["name"], "cy");
    for nobody in [&mut cy, &mut ben] {
        assert_eq!(nobody.refused("decline", decline.clone(), "not_allowed")["key"], "invite.none");
    }

    assert_eq!(aki.act("decline", decline)["seats"][3], Value::Null);
    until_ended(&mut di, &aki.room);
    assert_eq!(aki.act("start", json!({}))["status"], "playing");
}

pub fn with_a_clock_the_game_waits_for_an_inviter_who_has_walked_away(
    one: &Server,
    other: &Server,
) {
    let (mut aki, mut ben) = (one.guest("aki"), other.guest("ben"));
    let mut phone = other.returning(&aki.token());
    aki.act(
        "create",
        json!({"game": "othello", "invite": ["ben"], "clock": {"initial_ms": 60_000}}),
    );
    aki.ask("unfollow", json!({}));
    assert_has(&ben.join(&aki.room)["clock"], json!({"running": false}));
    for device in [&mut aki, &mut phone] {
        device.until_latest("listing", |room| room["seats"][0]["reserved"] == true);
    }
    assert_eq!(aki.join(&ben.room)["status"], "playing");
}

#[test]
fn it_waits_for_somebody_offline_through_a_kill_and_counts_against_none_of_their_limits() {
    let flags =
        ["--away-after", "1ms", "--close-empty-after", "1ms", "--max-rooms-per-player", "1"];
    let server = Server::start(&flags[4..]);
    drop(server.account("ben"));
    let (mut aki, mut cy) = (server.account("aki"), server.guest("cy"));
    let expires = aki.act("create", inviting("othello", &["ben"]))["expires_ms"].take();
    cy.act("create", inviting("gomoku", &["ben"]));
    aki.ask("sign_out", json!({}));

    let server = Server::start_in(server.kill(), &flags);
    let mut ben = signed_in(&server, "ben");
    ben.catch_up();
    assert_eq!(ben.latest("welcome")["rooms"], json!([]));
    let invitations = Vec::from_iter(ben.all("invitation"));
    assert_has(invitations[0], json!({"room": aki.room, "from": "aki", "expires_ms": expires}));
    assert_has(invitations[1], json!({"room": cy.room, "from": "cy"}));
    let state = ben.join(&aki.room);
    assert_eq!((&state["status"], &state["seats"][0]["name"]), (&json!("playing"), &json!("aki")));
    assert_eq!(ben.refused("join", json!({"room": cy.room}), "not_allowed")["key"], "limit.rooms");
}

#[test]
fn it_lapses_and_one_from_somebody_with_no_seat_names_them_after_a_kill() {
    let server = Server::start(&[]);
    let (mut teacher, ben) = (server.guest("teacher"), server.guest("ben"));
    teacher.act("create", json!({"game": "othello", "seat": null, "invite": ["ben"]}));
    let server =
        Server::start_in(server.kill(), &["--lapse-after", "200ms", "--away-after", "1ms"]);
    let mut ben = server.returning(&ben.token());
    assert_eq!(ben.until_latest("invitation", |_| true)["from"], "teacher");

    let mut aki = server.guest("aki");
    aki.act("create", inviting("othello", &["ben"]));
    assert_eq!(aki.until(|state| state["lapsed"] == true)["seats"][1], Value::Null);
    until_ended(&mut ben, &aki.room);
    aki.ask("unfollow", json!({}));
    aki.until_latest("listing", |room| room["seats"][0].is_null());
}

#[test]
fn a_bad_invitation_is_refused_with_its_cause_and_opens_no_room() {
    let server = Server::start(&["--invitation-rate", "2/1h"]);
    let (mut aki, _ben) = (server.account("aki"), server.guest("ben"));
    let mut rated = rated("othello");
    rated["invite"] = json!(["ben"]);
    for (create, code, key) in [
        (inviting("othello", &["nobody"]), "no_such_player", "player.unknown"),
        (inviting("othello", &[""]), "no_such_player", "player.unknown"),
        (inviting("othello", &["AKI"]), "not_allowed", "invite.self"),
        (inviting("sevens", &["ben", "Ben"]), "not_allowed", "invite.twice"),
        (inviting("othello", &["ben", "cy"]), "bad_message", "invite.too_many"),
        (inviting("paper", &["ben"]), "bad_message", "invite.too_many"),
        (rated, "not_allowed", "invite.guest"),
    ] {
        assert_eq!(aki.refused("create", create, code)["key"], key);
    }
    aki.ask("mine", json!({}));
    assert_eq!(aki.latest("mine")["rooms"], json!([]));
    for _ in 0..2 {
        aki.act("create", inviting("othello", &["ben"]));
    }
    aki.refused("create", inviting("othello", &["ben"]), "rate_limited");
    aki.act("create", json!({"game": "othello"}));
}
