//! Soosyrv-8 and Taraguchi-10 at the table, and games that began with moves already made.

use insta::assert_snapshot;
use serde_json::json;

use super::{states::*, *};
use crate::locale::{Language, speaking};

const FOUR: &str = "h8 h9 i9 g7";
const OFFERS: [&str; 10] = ["i8", "j10", "g9", "i7", "j8", "g10", "i10", "f8", "h7", "h10"];

fn play(text: &str) -> Response {
    RoomIntent::Move(text.to_owned()).into()
}

fn third_stone() -> Value {
    let step = json!({ "action": "place", "black": 0, "square": 5 });
    opening("h8 h9", "h8 white h9 black", "g7 i9", json!({ "next": "black", "step": step }))
}

fn keeping() -> Value {
    let step = json!({ "action": "keep", "black": 1, "offers": 10 });
    let each = |word| OFFERS.map(|point| format!("{word}:{point}")).join(" ");
    let moves = format!("h8 black h9 black i9 white g7 ten {}", each("offer"));
    let view = json!({ "black": 1, "step": step, "offered": OFFERS, "opening_name": "kagetsu" });
    opening(FOUR, &moves, &each("keep"), view)
}

fn asking(action: &str, legal: &str) -> Value {
    opening(FOUR, FOUR, legal, json!({ "step": { "action": action, "black": 0 } }))
}

#[test]
fn the_square_is_shaded_and_the_offers_are_numbered() {
    assert_snapshot!("square", Harness::new(third_stone()).text());
    let ascii = Harness::new(watched(third_stone())).on(theme_for("vt100", true)).sized(50, 24);
    assert_snapshot!("square_watched_in_ascii", ascii.text());
    assert_snapshot!("offers", Harness::new(keeping()).text());
    let choice = || Harness::new(asking("choose", "black white ten")).text();
    assert_snapshot!("choice_japanese", speaking(Language::JAPANESE, choice));
}

#[test]
fn each_step_is_taken_by_keys_by_typing_and_by_the_mouse() {
    for (state, keys, label, played) in [
        (asking("choose", "black white ten"), "white\n", "Take white", ["white"; 2]),
        (asking("choose", "black white ten"), "ll\n", "Offer ten", ["ten"; 2]),
        (asking("declare", "n:1 n:2 n:3"), "3\n", "[3]", ["3", "n:3"]),
        (keeping(), "\t\t\n", "3─○", ["g9"; 2]),
    ] {
        assert_eq!(Harness::new(state.clone()).keys(keys), [play(played[0])]);
        let mut harness = Harness::new(state);
        assert_eq!(harness.click(MouseButton::Left, harness.find(label)), Some(play(played[1])));
    }
}

#[test]
fn the_buttons_show_above_a_long_sentence_in_the_smallest_window() {
    let mut harness = Harness::new(asking("choose", "black white ten")).sized(50, 24);
    harness.find("keeps one.");
    assert_eq!(harness.click(MouseButton::Left, harness.find("Offer ten")), Some(play("ten")));
}

#[test]
fn a_pass_is_asked_about_however_it_is_made() {
    let state = with(gomoku(), json!({ "legal": ["a1", "pass"] }));
    for (keys, passes) in [("py", true), (":pass\ny", true), ("pp", false), ("p\n", false)] {
        let played = Harness::new(state.clone()).keys(keys);
        assert_eq!(played, Vec::from_iter(passes.then(|| play("pass"))), "{keys}");
    }
    let mut harness = Harness::new(with(state, json!({ "moves": ["h8", "pass"] })));
    harness.find("Bo passes. A pass in return draws the game.");
    assert_eq!(harness.click(MouseButton::Right, harness.find("×")), None);
    harness.find("Pass too, and draw the game?");
    assert_eq!(harness.click(MouseButton::Left, harness.find("y pass")), Some(play("pass")));
}

#[test]
fn no_takeback_is_offered_of_the_moves_that_a_room_opened_with() {
    for (preset, is_offered) in [(2, true), (3, false)] {
        let text = Harness::new(with(othello(), json!({ "preset": preset }))).text();
        assert_eq!(text.contains("u undo"), is_offered, "{text}");
    }
}
