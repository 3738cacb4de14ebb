use parlor_protocol::Reason;
use serde_json::json;

use super::{TestGame, dealt_under, spaced, view};

fn usual() -> TestGame {
    dealt_under(json!({"variant": "western"}), ["8S KH", "7D 7S 8D", "8H 6D", "7H 7C AC"])
}

#[test]
fn the_seven_of_diamonds_is_the_first_move() {
    let table = usual();
    let view = view(&table, None);
    assert_eq!((view.table, spaced(&view.open)), (vec![], "7D".into()));
    assert_eq!((table.turn(), table.legal()), (1, "7D".into()));
    assert_eq!(table.refusal("7S").message, "The game begins with 7D.");
}

#[test]
fn a_seven_opens_its_suit_on_a_turn() {
    let mut table = usual();
    assert_eq!(spaced(&view(table.play("7D"), None).open), "7S 7H 6D 8D 7C");
    assert_eq!(table.refusal("8H").message, "8H must wait until 7H opens its suit.");
    assert_eq!(table.play("6D 7H pass 7S").legal(), "8H");
}

#[test]
fn only_who_cannot_play_may_pass() {
    let mut table = usual();
    assert_eq!(table.play("7D").refusal("pass").key, "sevens.can_play");
    assert_eq!(table.play("6D 7C").legal(), "pass");
}

#[test]
fn the_first_empty_hand_ends_it() {
    let result = usual().play("7D 6D 7H pass 7S 8H").result();
    assert_eq!(result, Some((vec![3, 2, 1, 3], Reason::EmptyHand)));
}
