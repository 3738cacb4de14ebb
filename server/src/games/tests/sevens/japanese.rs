use parlor_protocol::Reason;
use serde_json::json;

use super::{TestGame, dealt_under, spaced, view};

fn dealt(hands: [&str; 4]) -> TestGame {
    dealt_under(json!({"variant": "japanese"}), hands)
}

#[test]
fn the_sevens_are_laid_out_and_whoever_held_the_diamond_begins() {
    let table = dealt(["7S 7H 8S", "9S KC", "7D 6D AH", "7C QC"]);
    let view = view(&table, Some(2));
    assert_eq!((spaced(&view.table), view.counts), ("7S 7H 7D 7C".into(), vec![1, 2, 2, 1]));
    assert_eq!((table.turn(), table.legal()), (2, "6D pass".into()));
}

#[test]
fn a_hand_of_nothing_but_sevens_has_finished_before_play() {
    let mut table = dealt(["7S", "8S", "7D 7H", "7C KC"]);
    assert_eq!(table.turn(), 3);
    assert_eq!(table.play("pass 8S").result(), Some((vec![2, 3, 1, 4], Reason::AllRanked)));
}

#[test]
fn a_fourth_pass_puts_a_player_out_and_strands_the_hand() {
    let mut table = dealt(["7D QS 6H", "8S 10S 8C 9C AC", "9S JS 8D 9D AD", "KS 8H 9H 10H AH"]);
    table.play("pass 8S 9S 8H pass 8C 8D 9H pass 9C 9D 10H");
    assert_eq!(view(&table, None).out, [false; 4]);

    let seen = view(table.play("pass"), Some(0));
    assert_eq!((seen.out, seen.hand), (vec![true, false, false, false], Some(vec![])));
    assert_eq!(spaced(&seen.stranded), "QS");
    assert_eq!(spaced(&seen.open), "6S 10S 5H JH 6D 10D 6C 10C");

    assert_eq!(table.copy().play("10S pass").refusal("KS").key, "sevens.stranded");
    assert_eq!(view(table.play("10S JS"), None).stranded, []);
    assert_eq!(table.play("KS").turn(), 1);
}

#[test]
fn finishers_rank_from_the_top_and_those_put_out_from_the_bottom() {
    let mut table = dealt(["7D KS", "8S", "KH", "8H 9H 10H JH AC"]);
    table.play("pass 8S pass 8H pass pass 9H pass pass 10H pass");
    assert_eq!(table.result(), None);
    assert_eq!(table.play("pass").result(), Some((vec![4, 1, 3, 2], Reason::AllRanked)));
    let view = view(&table, None);
    assert_eq!((view.out, view.counts), (vec![true, false, true, false], vec![0, 0, 0, 2]));
}

#[test]
fn the_last_player_left_wins_if_all_the_others_are_out() {
    let mut table = dealt(["KS", "7D KH", "KD", "KC"]);
    table.play(&"pass ".repeat(15));
    assert_eq!(table.result(), Some((vec![1, 4, 3, 2], Reason::AllRanked)));
}
