use insta::assert_snapshot;
use serde_json::json;

use super::{states::*, *};
use crate::locale::{Language, speaking};

#[test]
fn each_game_for_a_player_and_a_spectator() {
    for (game, state) in each_game() {
        assert_snapshot!(format!("{game}_player"), Harness::new(state.clone()).text());
        assert_snapshot!(format!("{game}_spectator"), Harness::new(watched(state)).text());
    }
}

#[test]
fn each_game_finished() {
    for (game, state) in [
        ("othello", finished(othello(), json!([2, 1]), "timeout")),
        ("gomoku", gomoku_won()),
        ("sevens", finished(sevens(), json!([1, 2, 4, 3]), "all_ranked")),
        ("paper", finished(paper(), json!([2]), "out_of_points")),
    ] {
        assert_snapshot!(format!("{game}_finished"), Harness::new(state).text());
    }
}

#[test]
fn each_game_in_japanese() {
    for (game, state) in each_game() {
        let text = speaking(Language::JAPANESE, || Harness::new(state).text());
        assert_snapshot!(format!("{game}_japanese"), text);
    }
}

#[test]
fn each_game_in_ascii_with_wide_names() {
    for (game, mut state) in each_game() {
        state["seats"][0] = person("寿限無寿限無五劫の擦り切れ海砂利水魚");
        let mut harness = Harness::new(state).on(theme_for("xterm-256color", true));
        harness.hear("あき", "よろしくお願いします。今日は負けません。");
        assert_snapshot!(format!("{game}_ascii"), harness.text());
    }
}

#[test]
fn each_game_in_a_large_window() {
    for (game, state) in each_game() {
        let harness = Harness::new(state).on(theme_for("xterm-256color", false)).sized(130, 40);
        assert_snapshot!(format!("{game}_large"), harness.text());
    }
}

#[test]
fn swap2s_choices_and_an_unknown_game() {
    assert_snapshot!("swap2", Harness::new(swap2()).text());
    assert_snapshot!("unknown_game", Harness::new(unknown()).text());
}

#[test]
fn a_skipped_player_is_announced_and_plain_moves_are_not() {
    let mut harness = Harness::new(othello());
    let moves = ["f5", "d6", "c3", "d3", "c4", "pass"];
    harness.show(with(othello(), json!({ "moves": moves, "movers": [0, 1, 0, 1, 0, 1] })));
    harness.find("Your turn. Bo has no move and is skipped.");
    assert!(!harness.text().contains("plays c4"));
}

#[test]
fn the_chat_scrolls_back_and_no_further_than_its_start() {
    let mut harness = Harness::new(othello());
    (1..=20).for_each(|number| harness.hear("Bo", &format!("line {number}.")));
    assert!(!harness.text().contains("line 1."));
    (0..9).for_each(|_| drop(harness.press(KeyCode::PageUp)));
    harness.find("line 1.");
    (0..2).for_each(|_| drop(harness.press(KeyCode::PageDown)));
    harness.find("line 20.");
}
