//! The pause between the games of a series.

use super::*;

fn result(you: Option<usize>, ranks: Value) -> Arc<State> {
    let series =
        json!({"first": code(), "number": 1, "games": 3, "scores": [1, 0], "ranks": ranks});
    state(json!({"status": "finished", "you": you, "next_room": "CCCCCCCC", "series": series}))
}

#[test]
fn the_next_game_follows_after_the_pause_for_a_player_and_any_spectator() {
    for (you, is_auto) in [(Some(0), false), (None, false), (None, true)] {
        let policy =
            Policy { spectator_follows_rematch: false, result_pause: Duration::ZERO, ..POLICY };
        let mut harness = signed_in(policy);
        harness.intent(Intent::AutoWatch(is_auto));
        harness.entered(result(you, Value::Null), None);
        assert_eq!(harness.entries(), []);
        let alarm = harness.controller.next_alarm().unwrap();
        assert_eq!(alarm - harness.now, Duration::from_secs(5));

        harness.controller.advance(alarm);
        assert!(matches!(harness.entries()[..], [Entry::Rematch { .. }]));
        assert_eq!(harness.controller.next_alarm(), None);
    }
}

#[test]
fn a_key_skips_the_pause_and_a_rematch_after_the_series_has_none() {
    let mut harness = signed_in(POLICY);
    harness.entered(result(Some(0), Value::Null), None);
    harness.intent(Intent::NextGame);
    harness.intent(Intent::NextGame);
    assert_eq!(harness.entries().len(), 1);

    let mut harness = signed_in(POLICY);
    harness.entered(result(Some(0), json!([1, 2])), None);
    assert_eq!(harness.entries().len(), 1);
}
