//! Whatever fails, no move that anybody saw is lost, no room has two histories, and every game ends.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};

use super::{
    crowd::{Crowd, LoadBalancer},
    services::{Nats, Postgres},
    *,
};

fn signal(server: &Server, signal: Signal) {
    kill_process(Pid::from_child(&server.process.0), signal).unwrap();
}

/// Kills a service in mid-play, and starts it again once every server has noticed.
fn restart<S>(servers: &LoadBalancer, service: &mut S, kill: fn(&mut S), resume: fn(&mut S)) {
    let service = RefCell::new(service);
    Crowd::seat(servers).play_through(
        servers,
        || kill(&mut service.borrow_mut()),
        |()| {
            await_health(servers, 503);
            resume(&mut service.borrow_mut());
        },
    );
}

fn await_health(servers: &LoadBalancer, status: u16) {
    for server in 0..3 {
        eventually(|| (servers.with(server, |it| it.get("/healthz")).0 == status).then_some(()));
    }
}

fn await_no_lease(services: &Services) {
    let in_force = "SELECT count(*) FROM parlor.servers WHERE lease_until > now()";
    eventually(|| (services.postgres.ask(in_force) == "0").then_some(()));
}

fn timed_othello() -> Value {
    json!({"game": "othello", "clock": {"initial_ms": 600_000, "increment_ms": 0}})
}

#[test]
fn an_owner_is_killed() {
    let services = Services::start();
    let servers = LoadBalancer::new(services.servers());
    Crowd::seat(&servers).play_through(&servers, || drop(servers.take(0)), |()| {});
}

#[test]
fn a_dead_owners_room_is_adopted_within_ten_seconds_and_no_clock_pays() {
    let services = Services::start();
    let [owner, one, other] = services.servers();
    let [mut black, mut white] = game_on(&owner, timed_othello(), [&one, &other]);
    let before = black.play("f5");
    white.until(|state| state["ply"] == 1);
    let killed = Instant::now();
    drop(owner);
    let answer = json!({"ply": 1, "move": "d6"});
    eventually(|| (white.try_ask("move", answer.clone()).unwrap()["type"] == "ok").then_some(()));
    let outage = killed.elapsed();
    assert!(outage < Duration::from_secs(10), "{outage:?}");
    let left = |state: &Value| state["clock"]["left_ms"][1].as_u64().unwrap();
    let charged = Duration::from_millis(
        left(&before).saturating_sub(left(&black.until(|it| it["ply"] == 2))),
    );
    assert!(charged < outage / 2, "{charged:?} of {outage:?}");
}

#[test]
fn an_owner_is_stopped_past_its_lease_and_then_goes_on() {
    let services = Services::start();
    let servers = LoadBalancer::new(services.servers());
    let mut crowd = Crowd::seat(&servers);
    let its_game = crowd.remote_rooms[0].clone();
    let stop = || {
        let stopped = servers.take(0);
        signal(&stopped, Signal::STOP);
        stopped
    };
    crowd.play_through(&servers, stop, |stopped| {
        let has_moved =
            format!("SELECT epoch > 1 AND rev > 20 FROM parlor.rooms WHERE code = '{its_game}'");
        eventually(|| (services.postgres.ask(&has_moved) == "t").then_some(()));
        signal(&stopped, Signal::CONT);
        servers.put(0, stopped);
    });
    servers.with(0, |woken| {
        assert!(woken.log().contains("its lease had lapsed"), "{}", woken.log());
        woken.game::<1>(json!({"game": "othello"}))[0].play("f5");
    });
}

#[test]
fn every_server_is_restarted_in_turn() {
    let services = Services::start();
    let servers = LoadBalancer::new(services.servers());
    let restart = |place| {
        let mut old = servers.take(place);
        signal(&old, Signal::TERM);
        assert!(eventually(|| old.process.0.try_wait().unwrap()).success());
        assert!(old.log().contains("handed its rooms over"), "{}", old.log());
        servers.put(place, services.server());
    };
    Crowd::seat(&servers).play_through(&servers, || restart(0), |()| (1..3).for_each(restart));
}

#[test]
fn a_server_that_is_told_to_stop_hands_its_rooms_over_first() {
    let services = Services::start();
    let [mut owner, one, other] = services.servers();
    let [mut black, mut white] = game_on(&owner, timed_othello(), [&one, &other]);
    black.play("f5");
    signal(&owner, Signal::TERM);
    white.play("d6");
    eventually(|| owner.process.0.try_wait().unwrap());
    black.play("c3");
    assert_eq!(white.play("d3")["moves"], json!(["f5", "d6", "c3", "d3"]));
}

#[test]
fn nats_is_restarted() {
    let mut services = Services::start();
    let servers = LoadBalancer::new(services.servers());
    restart(&servers, &mut services.nats, Nats::kill, Nats::resume);
}

#[test]
fn postgres_is_restarted() {
    let mut services = Services::start();
    let servers = LoadBalancer::new(services.servers());
    restart(&servers, &mut services.postgres, Postgres::kill, |it| it.resume(&[]));
}

#[test]
fn while_postgres_is_down_moves_are_refused_and_clocks_stand_still() {
    let mut services = Services::start();
    let [owner, other] = services.servers();
    let [mut black, mut white] = game_on(&owner, timed_othello(), [&other, &owner]);
    services.postgres.kill();
    white.until(|state| state["clock"]["running"] == false);
    black.refused("move", json!({"ply": 0, "move": "f5"}), "unavailable");
    services.postgres.resume(&[]);
    assert_eq!(black.until(|state| state["clock"]["running"] == false)["ply"], 0);
    black.until(|state| state["clock"]["running"] == true);
    assert_eq!(black.play("e6")["moves"], json!(["e6"]));
}

#[test]
fn after_an_outage_longer_than_every_lease_play_and_names_are_as_they_were() {
    let mut services = Services::start();
    let [one, other] = services.servers();
    let (mut aki, [mut black, white]) =
        (one.guest("aki"), game_on(&one, timed_othello(), [&one, &other]));
    aki.act("create", json!({"game": "gomoku"}));
    services.nats.kill();
    black.refused("move", json!({"ply": 0, "move": "f5"}), "unavailable");
    black.receive_to_end();
    assert_eq!(black.close_code, Some(1013), "a server that is cut off sends its players on");
    await_no_lease(&services);
    services.nats.resume();
    [&one, &other].iter().for_each(|it| eventually(|| (it.get("/healthz").0 == 200).then_some(())));

    let mut black = other.returning(&black.token());
    let state = black.join(&white.room);
    assert!(state["clock"]["left_ms"][0].as_u64() > Some(597_000), "{state}");
    assert_eq!(black.play("e6")["moves"], json!(["e6"]));
    other.connect().refused("hello", json!({"protocol": 1, "name": "aki"}), "name_taken");
}

#[test]
fn a_player_whose_own_server_dies_has_their_turn_afresh() {
    let services = Services::start();
    let [owner, doomed] = services.servers();
    let [black, mut white] = game_on(&owner, timed_othello(), [&doomed, &owner]);
    drop(doomed);
    let held =
        white.until(|state| state["clock"]["running"] == false && state["status"] == "playing");
    assert_eq!(held["clock"]["left_ms"][0], 600_000);
    assert_eq!(owner.returning(&black.token()).join(&black.room)["clock"]["running"], true);
}
