use parlor_protocol::Text;
use serde_json::{Value, json};

use crate::catalog;

fn complete_rules(game: &str, asked: Value) -> Result<Value, Text> {
    let asked = serde_json::from_value(asked).unwrap();
    catalog::find(game)?.meta.complete_rules(&asked).map(|rules| json!(rules))
}

#[test]
fn defaults_are_filled_in() {
    let sevens = json!({"variant": "simple", "wrap": "none", "joker": false});
    assert_eq!(complete_rules("sevens", json!({})).unwrap(), sevens);
    assert_eq!(complete_rules("sevens", json!({"joker": false})).unwrap(), sevens);
    assert_eq!(complete_rules("othello", json!({})).unwrap(), json!({"opening": "none"}));
    let gomoku = json!({"variant": "freestyle", "opening": "none"});
    assert_eq!(complete_rules("gomoku", json!({})).unwrap(), gomoku);
}

#[test]
fn a_mistake_is_refused_with_the_valid_choices() {
    for (game, asked, key, choices) in [
        ("chess", json!({}), "rules.unknown_game", Some("sevens, othello, gomoku, paper")),
        ("othello", json!({"size": 6}), "rules.none", None),
        ("gomoku", json!({"size": 19}), "rules.unknown", Some("variant, opening")),
        (
            "gomoku",
            json!({"variant": "caro"}),
            "rules.bad_value",
            Some("freestyle, standard, renju"),
        ),
        ("sevens", json!({"wrap": null}), "rules.bad_value", Some("none, tunnel, link")),
        ("sevens", json!({"joker": "false"}), "rules.bad_value", Some("false, true")),
        ("sevens", json!({"joker": true}), "rules.requires", Some("japanese")),
        ("gomoku", json!({"opening": "soosyrv8"}), "rules.requires", Some("renju")),
        (
            "gomoku",
            json!({"opening": "taraguchi10", "variant": "standard"}),
            "rules.requires",
            Some("renju"),
        ),
    ] {
        let refusal = complete_rules(game, asked).unwrap_err();
        assert_eq!(refusal.key, key);
        assert_eq!(refusal.args.get("choices").map(String::as_str), choices);
    }
}
