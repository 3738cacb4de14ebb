use std::time::Duration;

use super::*;
use crate::harness::assert_has;

const CLOCK_MS: u64 = 2000;

fn blitz() -> Value {
    json!({"game": "othello", "clock": {"initial_ms": CLOCK_MS}})
}

#[test]
fn a_stall_longer_than_the_clock_flags_nobody_and_a_move_sent_during_it_is_played() {
    let server = Server::start(&[]);
    let [mut mover, _] = server.game(blitz());
    let [mut thinker, mut opponent] = server.game(blitz());
    opponent.catch_up();
    let heard_before = opponent.received.len();
    let first_move = first_move(&mover);
    server.stall(Duration::from_millis(CLOCK_MS + 500), || send_all(&mut mover, [first_move]));

    assert_eq!(mover.receive_until(|message| message["id"] == 101)["type"], "ok");
    // Clients have counted on, so each running clock is shown again unasked.
    while opponent.received.len() == heard_before {
        opponent.receive();
    }
    assert_eq!(opponent.state()["status"], "playing");
    assert_has(&thinker.play("f5"), json!({"status": "playing", "ply": 1}));
}

#[test]
fn a_pause_that_a_flood_has_earned_is_charged_to_its_sender() {
    let server = Server::start(&["--message-rate", "5/30d"]);
    let [mut flooder, mut opponent] = server.game(blitz());
    // Past 2,000 refusals each costs a tenth of a second, and those come back at 200 a second.
    let pings = std::iter::repeat_n(json!({"type": "unseek"}), 2000);
    let mut crowd: Vec<_> = (0..40).map(|_| server.connect()).collect();
    crowd.iter_mut().for_each(|peer| send_all(peer, pings.clone().take(400)));
    let requests = pings.take(400).chain([first_move(&flooder)]).collect::<Vec<_>>();
    send_all(&mut flooder, requests);
    assert_has(
        &opponent.until_finished(),
        json!({"ply": 0, "result": {"ranks": [2, 1], "reason": "timeout"}}),
    );
}

#[test]
fn a_bot_does_not_pay_for_its_wait_for_a_worker() {
    let server = Server::start(&["--bot-threads", "1", "--bot-time", "1500ms"]);
    let mut busy = server.any_guest();
    busy.act(
        "create",
        json!({"game": "gomoku", "seat": null, "moves": ["h8", "a1", "o15", "a15"]}),
    );
    let mut host = server.any_guest();
    host.act("create", json!({"game": "othello", "seat": null, "clock": {"initial_ms": 500}}));
    busy.act("start", json!({"level": "expert"}));
    host.act("start", json!({"level": "easy"}));
    let state = host.until(|state| state["ply"] == 2 || state["status"] == "finished");
    assert_eq!(state["status"], "playing");
}
