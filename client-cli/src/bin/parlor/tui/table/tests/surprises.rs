//! Keys that must not do more than was meant, and what the table says when the game moves on.

use std::time::Duration;

use serde_json::json;

use super::{states::*, *};

const A_MOMENT: Duration = Duration::from_millis(200);
const A_WHILE: Duration = Duration::from_secs(1);

fn offering(offers: &[(&str, usize)]) -> Value {
    let offers: Vec<_> =
        offers.iter().map(|(kind, seat)| json!({"kind": kind, "seat": seat})).collect();
    with(othello(), json!({ "offers": offers }))
}

fn marked(mut state: Value, seat: usize, changes: Value) -> Value {
    state["seats"][seat] = with(state["seats"][seat].take(), changes);
    state
}

#[test]
fn a_doubled_or_held_key_acts_once() {
    for (state, key) in
        [(othello(), "u"), (othello(), "="), (sevens(), "p"), (offering(&[("draw", 1)]), "x")]
    {
        let mut harness = Harness::new(state);
        assert_eq!(harness.keys(key).len(), 1);
        for _ in 0..10 {
            harness.now += A_MOMENT;
            assert_eq!(harness.keys(key), [], "{key}");
        }
        harness.now += A_WHILE;
        assert_eq!(harness.keys(key).len(), 1);
    }
}

#[test]
fn an_arriving_offer_takes_no_key_that_was_meant_for_something_else() {
    let rematch = json!({ "offers": [{ "kind": "rematch", "seat": 1 }] });
    let over = with(finished(othello(), json!([2, 1]), "timeout"), rematch);
    for (before, typed, after, key) in [
        (offering(&[("draw", 0)]), "", offering(&[("draw", 0), ("takeback", 1)]), "x"),
        (offering(&[("takeback", 1)]), "", offering(&[("draw", 1)]), "y"),
        (othello(), "r", over, "y"),
    ] {
        let mut harness = Harness::new(before);
        harness.keys(typed);
        harness.show(after);
        harness.now += A_MOMENT;
        assert_eq!(harness.keys(key), [], "{key}");
        harness.now += A_WHILE;
        assert_eq!(harness.keys(key).len(), 1);
    }
    assert_eq!(Harness::new(offering(&[("takeback", 1)])).keys("u"), []);

    let mut harness = Harness::new(othello());
    harness.keys("r");
    harness.show(offering(&[("draw", 1)]));
    assert_eq!(harness.keys("y"), [RoomIntent::Resign.into()]);
}

#[test]
fn the_pass_that_puts_you_out_asks_first_however_it_is_made() {
    let mut state = sevens();
    state["view"]["passes_left"] = json!(0);
    for keys in ["p", "h\n", ":PASS\n"] {
        let mut harness = Harness::new(state.clone());
        assert_eq!(harness.keys(keys), []);
        harness.find("Passing now puts you out.");
        assert_eq!(harness.keys("y"), [RoomIntent::Move("pass".into()).into()]);
    }
    assert_eq!(Harness::new(state.clone()).keys("pp"), []);
    let mut harness = Harness::new(state);
    assert_eq!(harness.click(MouseButton::Right, harness.find("▲")), None);
    harness.find("Passing now puts you out.");
}

#[test]
fn one_who_has_resigned_or_has_a_place_is_free_to_go() {
    for mark in [json!({ "resigned": true }), json!({ "placed": true })] {
        let mut harness =
            Harness::new(with(marked(sevens(), 0, mark), json!({ "turn": 1, "legal": [] })));
        harness.find("You are free to go.");
        harness.find("q lobby");
        assert_eq!(harness.keys("ry"), []);
    }
    let resigned = marked(sevens(), 1, json!({ "resigned": true }));
    Harness::new(finished(resigned, json!([1, 4, 3, 2]), "all_ranked")).find("for resigning: Bo.");
}

#[test]
fn an_idle_player_is_told_that_a_move_ends_it() {
    let mut harness = Harness::new(marked(othello(), 0, json!({ "away": true, "idle": true })));
    harness.find("You count as away until you move.");
    assert_eq!(harness.keys("z"), []);
}

#[test]
fn the_moves_agree_with_the_board_after_a_takeback_that_was_missed() {
    let after =
        |text| with(watched(othello()), json!({ "moves": [text], "movers": [0], "ply": 1 }));
    let mut harness = Harness::new(after("f5"));
    harness.show(after("d3"));
    harness.find("1 d3");
    harness.find("Taken back: f5.");
    assert!(!harness.text().contains("1 f5"));
}

#[test]
fn the_end_says_that_the_host_closed_the_room_or_that_nobody_is_left() {
    let closed = with(finished(othello(), json!([]), "abandoned"), json!({ "closed": true }));
    Harness::new(closed).find("The host closed the room.");

    let mut harness = Harness::new(marked(gomoku_won(), 1, json!({ "connected": false })));
    harness.find("Nobody is left for a rematch.");
    assert_eq!(harness.keys("r"), []);
}

#[test]
fn gomoku_has_five_star_points_less_those_under_stones() {
    let text = Harness::new(gomoku()).text();
    assert_eq!(text.matches('╋').count(), 4);
    for row in ["12  ├─┼─┼─╋─┼─┼─┼─┼─┼─┼─┼─╋─┼─┼─┤", " 4  ├─┼─┼─╋─┼─┼─┼─┼─┼─┼─┼─╋─┼─┼─┤"]
    {
        assert!(text.contains(row), "{text}");
    }
}

#[test]
fn enter_after_a_hint_plays_the_hint() {
    for (state, best) in [(othello(), "c7"), (sevens(), "JK:9H"), (swap2(), "white")] {
        let mut harness = Harness::new(state);
        let hint = json!({ "room": ROOM, "ply": 0, "move": best });
        harness.table.show_hint(&serde_json::from_value(hint).unwrap());
        assert_eq!(harness.keys("\n"), [RoomIntent::Move(best.into()).into()]);
    }
}
