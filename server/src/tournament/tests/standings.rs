//! Points and tiebreaks, against sums worked out from the rules.

use super::*;

const BYE: Value = Value::Null;

#[test]
fn brightwell_counts_a_bye_a_forfeit_and_a_withdrawn_opponent_as_a_draw_with_oneself() {
    let mut event = Harness::swiss("othello", 3, "a b c d e");
    event.play_round(&[("a b", discs(40, 20)), ("c d", discs(30, 30)), ("e", BYE)]);
    assert_eq!(event.view().rounds[0][0].discs, Some(vec![44, 20]));
    event.play_round(&[("e a", json!({"absent": [1]})), ("b c", discs(33, 31)), ("d", BYE)]);
    event.direct("remove", json!({"name": "c"}));
    // With C = 64/3: e has 32 + 2C twice, and d 32 + 1.5C twice; b has 20 + C, and 32 + C for c.
    assert_eq!(event.table(), ["1 e 2 149", "2 d 1.5 128", "3 a 1 119", "4 b 1 95", "5 c 0.5 116"]);
    event.direct("finish", json!({}));
    assert_eq!(event.table()[0], "1 e 2 192");
}

#[test]
fn those_who_are_level_share_a_rank_and_the_standings_follow_a_correction() {
    let mut event = Harness::swiss("othello", 2, "a b c d");
    event.play_round(&[("a b", discs(64, 0)), ("c", BYE)]);
    assert_eq!(event.table(), ["1 a 1 64", "1 c 1 64", "3 b 0 32", "3 d 0 32"]);
    event.direct("result", json!({"round": 1, "board": 1, "discs": [63, 1]}));
    assert_eq!(event.table(), ["1 c 1 64", "2 a 1 63", "3 b 0 33", "4 d 0 32"]);
}

#[test]
fn buchholz_takes_over_while_a_game_of_othello_has_no_discs() {
    let mut event = Harness::swiss("othello", 2, "a b c");
    event.play_round(&[("a b", ranks([1, 2])), ("c", BYE)]);
    event.play_round(&[("c a", discs(20, 44)), ("b", BYE)]);
    assert_eq!(event.view().tiebreak, wire::Tiebreak::Buchholz);
    assert_eq!(event.table(), ["1 a 2 2", "2 c 1 3", "3 b 1 3"]);
    event.direct("result", json!({"round": 1, "board": 1, "discs": [33, 31]}));
    assert_eq!(event.view().tiebreak, wire::Tiebreak::Brightwell);
}

#[test]
fn a_missed_round_scores_nothing_unless_the_director_gives_half() {
    let mut event = Harness::swiss("gomoku", 3, "a b c d");
    event.direct("round_off", json!({"name": "c", "half": true}));
    event.direct("round_off", json!({"name": "d"}));
    event.play_round(&[("a b", ranks([2, 1]))]);
    event.direct("add", json!({"name": "late"}));
    assert_eq!(event.table(), ["1 b 1 0", "2 c 0.5 0.5", "3 a 0 1", "4 d 0 0", "4 late 0 0"]);
}

#[test]
fn a_round_robin_gives_nothing_for_the_round_off_and_breaks_ties_by_sonneborn_berger() {
    let mut event = Harness::round_robin("gomoku", 1, "a b c");
    event.play_round(&[("a b", ranks([1, 2])), ("c", BYE)]);
    event.play_round(&[("b c", ranks([1, 2])), ("a", BYE)]);
    event.play_round(&[("c a", ranks([1, 1])), ("b", BYE)]);
    assert_eq!(event.table(), ["1 a 1.5 1.25", "2 b 1 0.5", "3 c 0.5 0.75"]);
    assert_eq!(event.view().listing.status, wire::Status::Finished);
}

#[test]
fn a_bot_that_fills_a_table_ranks_like_anybody_and_is_in_no_standings() {
    let mut event = Harness::swiss("sevens", 2, "a b c d e f g");
    event.direct("pair", json!({"boards": [["a", "b", "c", "d"], ["e", "Bot 1", "f", "g"]]}));
    event.direct("start", json!({}));
    event
        .execute(&Command::RoomsOpened { start_rev: event.tournament.rev, rooms: Vec::new() })
        .unwrap();
    event.direct("result", json!({"round": 1, "board": 1, "ranks": [1, 2, 2, 2], "absent": [3]}));
    event.direct("result", json!({"round": 1, "board": 2, "ranks": [2, 1, 4, 3]}));
    assert_eq!(event.view().rounds[0][1].names, ["e", "Bot 1", "f", "g"]);
    let table =
        ["1 a 3 3", "2 e 2 1", "3 b 1.5 4.5", "3 c 1.5 4.5", "5 g 1 2", "6 d 0 6", "7 f 0 3"];
    assert_eq!(event.table(), table);
}
