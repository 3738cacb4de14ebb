use std::time::Duration;

use serde_json::json;

use super::{states::*, *};

#[test]
fn only_the_movers_clock_ticks_and_it_declares_nothing() {
    let mut harness = Harness::new(othello());
    harness.find("4:42");
    assert_eq!(
        harness.table.next_tick(harness.now),
        Some(harness.now + Duration::from_millis(400))
    );
    harness.now += Duration::from_millis(400);
    harness.find("4:41");

    harness.now += Duration::from_secs(600);
    for shown in ["0:00", "4:55", "Your turn."] {
        harness.find(shown);
    }
    assert_eq!(harness.table.next_tick(harness.now), None);
}

#[test]
fn clocks_stand_still_while_offline() {
    let mut harness = Harness::new(othello());
    harness.now += Duration::from_secs(2);
    harness.table.set_online(false, harness.now);
    harness.now += Duration::from_secs(60);
    harness.find("4:40");
    harness.find("Reconnecting");
    assert_eq!(harness.table.next_tick(harness.now), None);

    harness.table.set_online(true, harness.now);
    harness.now += Duration::from_secs(1);
    harness.find("4:39");
}

#[test]
fn nothing_ticks_without_a_running_clock() {
    let mut stopped = othello();
    stopped["clock"]["running"] = json!(false);
    for state in [gomoku(), stopped, finished(othello(), json!([1, 2]), "resignation")] {
        let harness = Harness::new(state);
        assert_eq!(harness.table.next_tick(harness.now), None);
    }
}
