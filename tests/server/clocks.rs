//! Fischer clocks.

use serde_json::{Value, json};

use crate::harness::{Server, assert_has, eventually};

const MINUTE_MS: u64 = 60_000;

fn timed(game: &str, initial_ms: u64, increment_ms: u64) -> Value {
    json!({"game": game, "clock": {"initial_ms": initial_ms, "increment_ms": increment_ms}})
}

fn left_ms(state: &Value, seat: usize) -> u64 {
    state["clock"]["left_ms"][seat].as_u64().unwrap()
}

#[test]
fn only_the_clock_of_the_seat_to_move_runs_and_a_move_adds_the_increment() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(timed("othello", MINUTE_MS, 10 * MINUTE_MS));
    eventually(|| (left_ms(&black.act("join", json!({})), 0) < MINUTE_MS).then_some(()));
    assert_eq!(left_ms(&black.state(), 1), MINUTE_MS);

    let banked = left_ms(&black.play("f5"), 0);
    assert!((10 * MINUTE_MS..=11 * MINUTE_MS).contains(&banked), "{banked}");
    eventually(|| (left_ms(&white.act("join", json!({})), 1) < MINUTE_MS).then_some(()));
    assert_eq!(left_ms(&white.state(), 0), banked);
}

#[test]
fn no_clock_runs_before_the_game() {
    let server = Server::start(&[]);
    let waiting = server.any_guest().act("create", timed("gomoku", 1, 0));
    let clock = json!({"initial_ms": 1, "increment_ms": 0, "left_ms": [1, 1], "running": false});
    assert_has(&waiting, json!({"status": "waiting", "clock": clock}));
}

#[test]
fn running_out_loses_a_board_game() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(timed("gomoku", 100, 0));
    let end = white.until_finished();
    assert_eq!(end["result"], json!({"ranks": [2, 1], "reason": "timeout"}));
    assert_has(&end["clock"], json!({"left_ms": [0, 100], "running": false}));
    black.refused("move", json!({"ply": 0, "move": "h8"}), "not_your_turn");
}

#[test]
fn running_out_at_sevens_costs_only_the_say_in_that_move() {
    let server = Server::start(&[]);
    let [mut aki] = server.game(timed("sevens", 100, MINUTE_MS));
    let next_turn = aki.until(|state| state["ply"] == 4);
    assert_has(&next_turn, json!({"status": "playing", "turn": 0}));
    assert_eq!(next_turn["seats"][0].get("stand_in"), None);
    aki.play_on(0).unwrap();
}

#[test]
fn after_a_restart_a_clock_has_lost_nothing_and_waits_for_its_player() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(timed("othello", MINUTE_MS, 0));
    let banked = left_ms(&black.play("f5"), 0);
    eventually(|| (left_ms(&white.act("join", json!({})), 1) < MINUTE_MS).then_some(()));

    let server = Server::start_in(server.kill(), &[]);
    let mut black = server.returning(&black.token());
    black.join(&white.room);
    let held = black.act("offer", json!({"kind": "draw"}));
    assert_has(&held["clock"], json!({"left_ms": [banked, MINUTE_MS], "running": false}));
    assert_eq!(server.returning(&white.token()).join(&black.room)["clock"]["running"], true);
}
