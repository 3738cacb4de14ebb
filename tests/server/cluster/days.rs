//! Games of days, series and invitations when a server is lost.

use super::*;
use crate::club::days::{self, HASTY, mine, sleeping, until_asleep};

#[test]
fn a_game_of_days_sleeps_and_wakes_at_any_server() {
    let services = Services::start();
    let [one, other] = [(); 2].map(|()| services.server_with(&HASTY));
    days::a_game_sleeps_between_moves_and_its_players_hear_of_each(&one, &other);
}

#[test]
fn a_deadline_an_invitation_and_a_score_outlive_their_server() {
    let services = Services::start();
    let flags = &HASTY[..2];
    let [one, other] = [(); 2].map(|()| services.server_with(flags));
    let (mut aki, mut ben) = (one.guest("aki"), other.guest("ben"));
    let room = sleeping(json!({"game": "gomoku", "days": 1, "series": 3}), &mut aki, &mut ben);
    until_asleep(&mut ben, &room);
    aki.act("create", json!({"game": "othello", "days": 5, "invite": ["ben"]}));
    drop(one.kill());

    services.postgres.ask("UPDATE parlor.heartbeat SET downtime_ms = downtime_ms - 90000000");
    let later = services.server_with(flags);
    ben.receive_until(|it| {
        it["type"] == "listing" && it["room"] == *room && it["status"] == "finished"
    });
    let next = eventually(|| mine(&mut ben).into_iter().find(|it| it["series"]["number"] == 2));
    assert_eq!(next["series"]["scores"], json!([1.0, 0.0]));

    let mut phone = later.returning(&ben.token());
    assert_eq!(phone.until_latest("invitation", |_| true)["room"], aki.room);
    eventually(|| phone.try_ask("join", json!({"room": aki.room})).filter(|it| it["type"] == "ok"));
    assert_eq!(phone.latest("state")["status"], "playing");
}
