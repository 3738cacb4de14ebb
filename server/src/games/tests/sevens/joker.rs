use parlor_protocol::Reason;
use serde_json::json;

use super::{TestGame, dealt_under, spaced, view};

fn dealt(wrap: &str, hands: [&str; 4]) -> TestGame {
    dealt_under(json!({"variant": "japanese", "wrap": wrap, "joker": true}), hands)
}

fn usual() -> TestGame {
    dealt("none", ["7D JK 9H 6S 5S", "KC QC", "8H AC", "8S 2C"])
}

#[test]
fn the_joker_goes_with_the_card_beyond_and_passes_to_the_replaced_cards_holder() {
    let mut table = usual();
    assert_eq!(table.legal(), "6S JK:8H pass");
    assert_eq!(view(&table, None).joker_taker, None);

    let seen = view(table.play("jk:h8"), Some(2));
    assert_eq!(spaced(&seen.table), "7S 7H 8H 9H 7D 7C");
    assert_eq!((spaced(&seen.hand.unwrap()), seen.joker_taker), ("AC JK".into(), Some(2)));
    assert_eq!((seen.counts, seen.stranded), (vec![2, 2, 2, 2], vec![]));
    assert_eq!(table.turn(), 1);
    assert_eq!(table.play("pass").turn(), 2);
}

#[test]
fn a_refusal_says_why() {
    let mut table = usual();
    for (typed, key) in [
        ("JK", "sevens.joker_alone"),
        ("JK:7H", "sevens.on_table"),
        ("JK:6S", "sevens.joker_for_own"),
        ("JK:10H", "sevens.not_open"),
        ("JK:8S", "sevens.joker_needs"),
        ("JK:JK", "sevens.unreadable"),
    ] {
        assert_eq!(table.refusal(typed).key, key, "{typed}");
    }
    assert_eq!(table.play("pass").refusal("JK:8H").message, "JK is not in your hand.");
}

#[test]
fn the_joker_stands_in_for_a_king_only_where_the_ace_lies_beyond() {
    let at_the_queen = |wrap| {
        let mut table = dealt(wrap, ["8S QS AC", "9S JK AS 2C", "10S KS 3C", "7D JS 4C"]);
        table.play("pass 8S 9S 10S JS QS");
        table
    };
    assert_eq!(at_the_queen("none").refusal("JK:KS").key, "sevens.joker_at_end");
    for (wrap, open) in [("link", "2S 6S 6H"), ("tunnel", "2S 6H")] {
        let view = view(at_the_queen(wrap).play("JK:KS"), None);
        assert!(spaced(&view.open).starts_with(open), "{wrap}: {:?}", view.open);
    }
}

#[test]
fn the_joker_does_not_reach_over_a_stranded_card() {
    let mut table = dealt("none", ["7D 9S", "JK 10S", "8S AC", "2C"]);
    assert_eq!(table.play(&"pass ".repeat(13)).refusal("JK:8S").key, "sevens.joker_at_end");
}

#[test]
fn the_joker_and_a_last_card_finish_and_a_last_card_replaced_puts_its_holder_out() {
    let mut table = dealt("none", ["7D JK 9H", "8H", "8S", "AC"]);
    let seen = view(table.play("JK:8H"), Some(1));
    assert_eq!((seen.out, seen.counts), (vec![false, true, false, false], vec![0, 0, 1, 1]));
    assert_eq!(table.play("8S").result(), Some((vec![1, 4, 2, 3], Reason::AllRanked)));
}

#[test]
fn the_last_two_players_can_be_ranked_by_one_move() {
    let mut table = dealt("none", ["7D 8S", "9S", "JK 9H", "8H"]);
    assert_eq!(table.play("8S 9S JK:8H").result(), Some((vec![1, 2, 3, 4], Reason::AllRanked)));
}

#[test]
fn whoever_is_put_out_takes_the_joker_out_of_the_game() {
    let passes = "pass ".repeat(13);
    for (hand, moves, table) in [
        ("7D JK", "", "7S 7H 7D 7C"),
        ("7D JK 8S", "8S", "7S 8S 7H 7D 7C"),
        ("7D JK KS", &passes, "7S KS 7H 7D 7C"),
    ] {
        let mut game = dealt("none", [hand, "AC", "2C", "3C"]);
        let view = view(game.play(moves), None);
        assert_eq!((view.out[0], view.counts), (true, vec![0, 1, 1, 1]), "{hand}");
        assert_eq!((spaced(&view.table), game.turn()), (table.into(), 1), "{hand}");
    }
}
