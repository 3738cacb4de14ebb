//! Stepping back through a game that goes on.

use super::*;

fn after(moves: &[&str], rev: u64) -> Value {
    let movers: Vec<_> = (0..moves.len()).map(|ply| ply % 2).collect();
    json!({"status": "playing", "turn": 0, "rev": rev, "ply": moves.len(), "moves": moves, "movers": movers})
}

fn views(moves: &[&str]) -> Answer {
    let views: Vec<_> = (0..=moves.len()).map(|ply| json!({"after": moves[..ply]})).collect();
    Answer::Views(read(json!({"room": code(), "game": "shogi", "moves": moves, "views": views})))
}

/// The moves that the earlier position's view says it follows, and how many have come since.
fn shown(harness: &Harness) -> Option<(Value, usize)> {
    let room = harness.controller.model().room.as_ref()?;
    let past = room.past.as_ref()?;
    Some((json!(past.state.view)["after"].take(), past.new_moves(&room.state)))
}

#[test]
fn a_new_move_leaves_the_earlier_position_in_view_and_no_move_is_sent_from_it() {
    let mut harness = in_new_room(after(&["a", "b"], 1));
    harness.intent(Intent::LookBack(1));
    harness.intent(Intent::Room(RoomIntent::Move("c".into())));
    assert!(matches!(harness.reply(views(&["a", "b"])), Request::Views(_)));
    harness.event(Event::State(state(after(&["a", "b", "c", "d"], 2))));
    assert_eq!(shown(&harness), Some((json!(["a"]), 2)));

    harness.intent(Intent::Room(RoomIntent::Move("e".into())));
    harness.intent(Intent::LookBack(2));
    assert_eq!(harness.requests(), []);
    harness.intent(Intent::LookBack(3));
    harness.reply(views(&["a", "b", "c", "d"]));
    assert_eq!(shown(&harness), Some((json!(["a", "b", "c"]), 2)));

    harness.intent(Intent::LookBack(usize::MAX));
    harness.intent(Intent::Room(RoomIntent::Move("e".into())));
    assert!(matches!(&harness.requests()[..], [Request::Move(play)] if play.ply == 4));
}

#[test]
fn a_takeback_ends_a_position_that_it_undoes_and_the_views_of_the_old_line() {
    let mut harness = in_new_room(after(&["a", "b", "c"], 1));
    harness.intent(Intent::LookBack(2));
    harness.reply(views(&["a", "b", "c"]));
    harness.event(Event::State(state(after(&["a", "x", "y"], 2))));
    assert_eq!(shown(&harness), None);

    harness.intent(Intent::LookBack(2));
    harness.event(Event::State(state(after(&["a", "z", "y"], 3))));
    harness.reply(views(&["a", "x", "y"]));
    harness.reply(views(&["a", "z", "y"]));
    assert_eq!(shown(&harness), Some((json!(["a", "z"]), 0)));
}

#[test]
fn views_that_do_not_fit_are_not_asked_for_without_end() {
    let mut harness = in_new_room(after(&["a", "b"], 1));
    harness.intent(Intent::LookBack(1));
    harness.reply(views(&[]));
    harness.intent(Intent::Room(RoomIntent::Move("c".into())));
    assert!(matches!(harness.requests()[..], [Request::Move(_)]));
}
