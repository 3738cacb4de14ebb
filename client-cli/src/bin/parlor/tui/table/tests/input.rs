use crossterm::event::{KeyEvent, KeyEventKind};
use serde_json::json;

use super::{states::*, *};
use crate::session::Intent;

fn play(text: &str) -> Response {
    RoomIntent::Move(text.to_owned()).into()
}

#[test]
fn keys_play_the_move_that_they_lead_to_or_spell() {
    for (state, keys, played) in [
        (othello(), "\n", "e3"),
        (othello(), "hhj ", "c4"),
        (othello(), "\t\t\n", "c4"),
        (othello(), "kkkkkkkkkkllllllllll\n", "h1"),
        (othello(), "c4\n", "c4"),
        (othello(), "ｃ４\n", "ｃ４"),
        (othello(), "l4c\n", "4c"),
        (gomoku(), "kkl\n", "h10"),
        (gomoku(), "h7\n", "h7"),
        (gomoku(), "llk12\n", "k12"),
        (swap2(), "l\n", "white"),
        (swap2(), ":two\n", "two"),
        (sevens(), "\n", "5S"),
        (sevens(), "lll\n", "JK:9H"),
        (sevens(), "h\n", "pass"),
        (sevens(), "p", "pass"),
        (sevens(), "l8d\n", "8d"),
        (sevens(), "jk 9h\n", "jk 9h"),
        (sevens(), "QD\n", "QD"),
        (paper(), "k", "move:n"),
        (paper(), "l", "look:e"),
        (paper(), "J", "strike:s"),
        (paper(), " ", "stay"),
        (unknown(), "l\n", "take:2"),
    ] {
        assert_eq!(Harness::new(state).keys(keys), [play(played)], "{keys:?}");
    }
}

#[test]
fn arrows_steer_and_a_release_is_no_press() {
    let mut harness = Harness::new(othello());
    harness.press(KeyCode::Right);
    for code in [KeyCode::Right, KeyCode::Enter, KeyCode::Char('q')] {
        let release = KeyEvent::new_with_kind(code, KeyModifiers::NONE, KeyEventKind::Release);
        assert_eq!(harness.send(Event::Key(release)), None);
    }
    assert_eq!(harness.press(KeyCode::Enter), Some(play("f3")));
}

#[test]
fn in_othello_the_cursor_leaves_the_disc_just_played() {
    let mut harness = Harness::new(with(othello(), json!({ "moves": ["f5", "d6"] })));
    harness.keys("c3\n");
    harness.show(othello());
    assert_eq!(harness.keys("\n"), [play("e3")]);
}

#[test]
fn a_click_plays_what_is_drawn_under_it() {
    for (width, height) in [(80, 24), (150, 50)] {
        let clicked = |state, text| {
            let mut harness = Harness::new(state).sized(width, height);
            harness.click(MouseButton::Left, harness.find(text))
        };
        assert_eq!(clicked(othello(), "·"), Some(play("e3")));
        assert_eq!(clicked(gomoku(), "×"), Some(play("j8")));
        assert_eq!(clicked(swap2(), "Add two"), Some(play("two")));
        assert_eq!(clicked(sevens(), "JK:9♥"), Some(play("JK:9H")));
        assert_eq!(clicked(sevens(), "+"), Some(play("5S")));
        assert_eq!(clicked(paper(), "@"), Some(play("stay")));
        assert_eq!(clicked(othello(), "Players"), None);
    }
}

#[test]
fn in_sevens_a_click_lays_a_held_card_and_a_right_click_passes() {
    let mut harness = Harness::new(sevens());
    let (x, y) = harness.find("▲");
    assert_eq!(harness.click(MouseButton::Left, (x, y - 1)), Some(play("5S")));
    assert_eq!(harness.click(MouseButton::Right, (x, y - 1)), Some(play("pass")));
    assert_eq!(harness.click(MouseButton::Left, harness.find("JK ")), None);
    harness.find("The joker stands in for 9♠");
}

#[test]
fn nothing_is_played_out_of_turn_or_by_a_spectator() {
    let mut harness = Harness::new(with(othello(), json!({ "turn": 1, "legal": [] })));
    assert_eq!(harness.keys("\nc4\n"), []);
    assert_eq!(Harness::new(watched(sevens())).keys("\np8d\nry=uw"), []);
}

#[test]
fn resigning_asks_first() {
    let mut harness = Harness::new(othello());
    assert_eq!(harness.keys("rnr\nrrr"), []);
    harness.find("Resign this game?");
    assert_eq!(harness.keys("y"), [RoomIntent::Resign.into()]);

    harness.keys("r");
    harness.show(with(othello(), json!({ "you": 1 })));
    assert_eq!(harness.keys("y"), []);
}

#[test]
fn offers_are_made_answered_and_withdrawn() {
    let offered = |seat| with(othello(), json!({ "offers": [{ "kind": "draw", "seat": seat }] }));
    assert_eq!(
        Harness::new(othello()).keys("=uyx"),
        [RoomIntent::Offer(OfferKind::Draw).into(), RoomIntent::Offer(OfferKind::Takeback).into()]
    );
    assert_eq!(
        Harness::new(offered(1)).keys("yx"),
        [RoomIntent::Accept.into(), RoomIntent::Decline.into()]
    );
    assert_eq!(Harness::new(offered(0)).keys("y=x"), [RoomIntent::Decline.into()]);
    assert_eq!(
        Harness::new(gomoku_won()).keys("r"),
        [RoomIntent::Offer(OfferKind::Rematch).into()]
    );
    Harness::new(offered(1)).find("y accept  x decline");
}

#[test]
fn the_absent_come_back_and_the_present_claim() {
    let away = |seat: usize| {
        let mut state = othello();
        state["seats"][seat]["away"] = json!(true);
        Harness::new(state)
    };
    assert_eq!(away(0).keys("wz"), [RoomIntent::Sit.into()]);
    assert_eq!(away(1).keys("zw"), [RoomIntent::Claim.into()]);
}

#[test]
fn chat_takes_every_key_and_keeps_its_draft() {
    let mut harness = Harness::new(othello());
    assert_eq!(harness.keys("tq? r"), []);
    harness.press(KeyCode::Esc);
    assert_eq!(
        harness.keys("?!q"),
        [Response::OpenHelp, Response::ToggleBell, Intent::Leave.into()]
    );
    harness.keys("t");
    assert_eq!(harness.send(Event::Paste("\nあ\x1bい".into())), None);
    harness.press(KeyCode::Backspace);

    harness.table.set_online(false, harness.now);
    assert_eq!(harness.keys("\n"), []);
    harness.table.set_online(true, harness.now);
    assert_eq!(harness.keys("\n"), [RoomIntent::Chat("q? r あ".into()).into()]);
}
