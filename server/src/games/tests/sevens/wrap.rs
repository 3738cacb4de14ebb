use serde_json::json;

use super::{TestGame, dealt_under, spaced, view};

const UP: [&str; 4] = ["8S QS 6S AC", "9S KS 2C", "10S AS 3C", "JS 2S 4C"];
const DOWN: [&str; 4] = ["6S 2S 8S AC", "5S AS 2C", "4S KS 3C", "3S QS 4C"];

fn dealt(wrap: &str, hands: [&str; 4]) -> TestGame {
    dealt_under(json!({"wrap": wrap}), hands)
}

fn open_spades(table: &TestGame) -> String {
    let mut open = view(table, None).open;
    open.retain(|card| card.to_string().ends_with('S'));
    spaced(&open)
}

#[test]
fn one_end_opens_the_other_and_a_tunnel_closes_the_sevens_other_side() {
    for (wrap, hands, to_the_end, then, round, next) in [
        ("link", UP, "8S 9S 10S JS QS KS", "AS 6S", "AS 2S", "3S 6S"),
        ("tunnel", UP, "8S 9S 10S JS QS KS", "AS", "AS 2S", "3S"),
        ("link", DOWN, "6S 5S 4S 3S 2S AS", "8S KS", "KS QS", "8S JS"),
        ("tunnel", DOWN, "6S 5S 4S 3S 2S AS", "KS", "KS QS", "JS"),
    ] {
        let mut table = dealt(wrap, hands);
        assert_eq!(open_spades(&table), "6S 8S");
        assert_eq!(open_spades(table.play(to_the_end)), then, "{wrap}");
        assert_eq!(open_spades(table.play(round)), next, "{wrap}");
        assert_eq!(view(&table, None).stranded, []);
    }
}

#[test]
fn a_tunnel_closes_one_side_of_one_suit() {
    let mut table = dealt("tunnel", UP);
    table.play("8S 9S 10S JS QS KS AS 2S");
    assert_eq!(table.refusal("6S").key, "sevens.side_closed");
    assert_eq!(spaced(&view(&table, None).open), "3S 6H 8H 6D 8D 6C 8C");
}

#[test]
fn the_first_end_reached_decides_even_when_the_other_follows() {
    let mut table = dealt("tunnel", ["6S 2S JS AC", "5S AS 2C", "4S KS 3C", "3S QS 4C"]);
    assert_eq!(open_spades(table.play("6S 5S 4S 3S 2S AS KS QS JS")), "10S");
}

#[test]
fn stranded_cards_carry_a_run_to_its_end_and_round() {
    for (wrap, stranded, open) in
        [("none", "AS 2S", "6S"), ("link", "", "3S 6S"), ("tunnel", "", "3S")]
    {
        let hands = ["7D 9S 10S JS QS KS AS 2S", "8S AC", "2C", "3C"];
        let mut table = dealt_under(json!({"variant": "japanese", "wrap": wrap}), hands);
        assert_eq!(open_spades(table.play(&"pass ".repeat(13))), "6S 8S", "{wrap}");
        assert_eq!(open_spades(table.play("8S")), open, "{wrap}");
        assert_eq!(spaced(&view(&table, None).stranded), stranded, "{wrap}");
    }
}
