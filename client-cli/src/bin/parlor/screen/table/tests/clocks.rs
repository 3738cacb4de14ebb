use std::time::Duration;

use serde_json::json;

use super::{states::*, *};

#[test]
fn only_the_movers_clock_ticks_and_it_declares_nothing() {
    let mut rig = Rig::new(othello());
    rig.find("4:42");
    assert_eq!(rig.table.next_tick(rig.now), Some(rig.now + Duration::from_millis(400)));
    rig.now += Duration::from_millis(400);
    rig.find("4:41");

    rig.now += Duration::from_secs(600);
    for shown in ["0:00", "4:55", "Your turn."] {
        rig.find(shown);
    }
    assert_eq!(rig.table.next_tick(rig.now), None);
}

#[test]
fn clocks_stand_still_while_offline() {
    let mut rig = Rig::new(othello());
    rig.now += Duration::from_secs(2);
    rig.table.set_online(false, rig.now);
    rig.now += Duration::from_secs(60);
    rig.find("4:40");
    rig.find("Reconnecting");
    assert_eq!(rig.table.next_tick(rig.now), None);

    rig.table.set_online(true, rig.now);
    rig.now += Duration::from_secs(1);
    rig.find("4:39");
}

#[test]
fn nothing_ticks_without_a_running_clock() {
    let mut stopped = othello();
    stopped["clock"]["running"] = json!(false);
    for state in [gomoku(), stopped, finished(othello(), json!([1, 2]), "resignation")] {
        let rig = Rig::new(state);
        assert_eq!(rig.table.next_tick(rig.now), None);
    }
}
