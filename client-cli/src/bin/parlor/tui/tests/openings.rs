//! The form's openings and set positions.

use super::*;

fn form_for(game: &str, rules: serde_json::Value) -> Tui {
    let welcome = welcome(false, &["openings", "setup"]);
    let app = App::new("192.168.1.20".parse().unwrap(), Theme::plain(), true);
    let mut tui = Tui { app, session: Harness::new(welcome, POLICY), exit: None };
    let info = json!({"game": game, "seats": 2, "board_game": true, "setup": game == "othello",
        "rules": rules, "levels": ["easy"], "default_level": "easy"});
    tui.session.answer(Answer::Games(read(json!({"games": [info]}))));
    tui.event(public("BBBBBBBB"));
    press(&mut tui, "n");
    tui
}

#[test]
fn an_opening_brings_its_variant_and_gives_way_to_another() {
    let rules = json!([
        {"name": "variant", "choices": ["freestyle", "renju"], "default": "freestyle"},
        {"name": "opening", "choices": ["none", "soosyrv8"], "default": "none",
            "choice_requires": {"soosyrv8": {"variant": "renju"}}},
    ]);
    for (keys, variant, opening) in [
        ("jjl\n", "renju", "soosyrv8"),
        ("jjll\n", "freestyle", "none"),
        ("jjlkl\n", "freestyle", "none"),
    ] {
        let mut tui = form_for("gomoku", rules.clone());
        press(&mut tui, keys);
        assert_eq!(json!(tui.created().rules), json!({"variant": variant, "opening": opening}));
    }
}

#[test]
fn a_pasted_position_keeps_its_lines_when_more_is_typed() {
    let mut tui = form_for("othello", json!([]));
    tui.input(Input::Paste("1 --XO\r2 OX--\r\n".into()));
    press(&mut tui, " O\n\n");
    let new = tui.created();
    assert_eq!((new.setup.as_deref(), new.private), (Some("1 --XO\n2 OX-- O"), true));
}
