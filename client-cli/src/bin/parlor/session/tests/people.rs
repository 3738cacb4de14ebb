//! Invitations, rooms that keep their seats, and the search for people.

use super::*;
use crate::session::PeopleIntent;

#[test]
fn walking_away_is_no_leave_where_the_seat_is_kept() {
    for (room, is_kept) in
        [(json!({}), false), (json!({"expires_ms": 9}), true), (json!({"days": 3}), true)]
    {
        let mut harness = in_new_room(room);
        harness.intent(Intent::Leave);
        let first = harness.controller.effects.pop_front();
        assert!(
            matches!(
                (&first, is_kept),
                (Some(Effect::Unfollow(_)), true) | (Some(Effect::Leave(_)), false)
            ),
            "{first:?}"
        );
    }
}

#[test]
fn after_a_reconnect_only_the_invitations_that_come_again_stand_and_they_are_no_news() {
    let mut harness = in_new_room(json!({}));
    harness.event(invitation("CCCCCCCC", "ben"));
    harness.event(invitation("DDDDDDDD", "cy"));
    harness.event(Event::Reconnected(welcome(false, &FEATURES)));
    harness.event(invitation("DDDDDDDD", "cy"));
    assert_eq!(harness.notices().iter().filter(|it| matches!(it, Notice::Invited(_))).count(), 2);
    assert!(matches!(&harness.controller.model().invitations[..], [only] if only.from == "cy"));
}

#[test]
fn a_room_that_cannot_be_entered_leaves_the_player_in_their_game_as_it_now_stands() {
    let mut harness = in_new_room(json!({"status": "playing"}));
    harness.intent(Intent::Enter(Entry::Watch("CCCCCCCC".into())));
    harness.event(Event::State(state(json!({"status": "playing", "rev": 7}))));
    harness.outcome(Outcome::Entered(Err(anyhow::anyhow!("gone"))));
    assert_eq!(harness.controller.model().state().map(|state| state.rev), Some(7));
}

#[test]
fn the_next_game_is_the_most_urgent_and_a_turn_is_told_once() {
    let mut harness = in_new_room(json!({"status": "playing", "days": 3}));
    for (room, turn, hours) in
        [("CCCCCCCC", 0, 50), ("DDDDDDDD", 0, 20), ("DDDDDDDD", 0, 20), ("EEEEEEEE", 1, 1)]
    {
        harness.event(Event::Listing(read(game_of_days(room, "ben", turn, hours))));
    }
    assert_eq!(harness.notices().len(), 2);
    harness.intent(Intent::NextGame);
    assert_eq!(harness.entries(), [Entry::Join { room: "DDDDDDDD".into(), seat: None }]);
}

#[test]
fn searches_are_sent_one_at_a_time_and_only_the_latest_counts() {
    let mut harness = in_new_room(json!({}));
    for text in ["a", "b", "c"] {
        harness.intent(Intent::People(PeopleIntent::Search(Some(text.into()))));
    }
    let nobody = || Answer::Who(read(json!({"players": [], "total": 0})));
    assert_eq!(harness.reply(nobody()), requests::who(Some("a")));
    assert_eq!(harness.reply(nobody()), requests::who(Some("c")));
    assert!(matches!(&harness.controller.model().people.found, Some((text, _)) if text == "c"));
}

#[test]
fn an_answer_to_mine_does_not_undo_a_listing_that_came_after_it() {
    let mut harness = in_new_room(json!({}));
    harness.intent(Intent::Mine);
    harness.event(Event::Listing(read(game_of_days("CCCCCCCC", "ben", 0, 72))));
    harness.reply(Answer::Mine(read(json!({"rooms": [game_of_days("CCCCCCCC", "ben", 1, 9)]}))));
    assert_eq!(harness.controller.model().awaiting().count(), 1);
}
