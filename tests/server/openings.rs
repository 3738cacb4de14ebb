//! Starts for matches, made up by the server.

use std::collections::HashSet;

use serde_json::json;

use crate::harness::Server;

#[test]
fn an_opening_follows_from_its_seed_and_can_be_played() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    for (game, rules) in [("othello", json!({})), ("gomoku", json!({"variant": "renju"}))] {
        let [first, second, third, first_again] = [1, 2, u64::MAX, 1].map(|seed| {
            aki.ask("opening", json!({"game": game, "rules": rules, "seed": seed}));
            aki.latest("opening")
        });
        assert_eq!(first, first_again);
        assert_eq!(HashSet::from([&first["key"], &second["key"], &third["key"]]).len(), 3);
        let [player, _] =
            server.game(json!({"game": game, "rules": rules, "moves": first["moves"]}));
        assert_eq!(player.state()["moves"], first["moves"]);
        assert!(player.state()["ply"].as_u64() >= Some(4));
    }
}

#[test]
fn swap2_makes_its_own_opening_and_cards_have_none() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    aki.ask("opening", json!({"game": "gomoku", "rules": {"opening": "swap2"}, "seed": 1}));
    assert_eq!(aki.latest("opening")["moves"], json!([]));
    aki.refused("opening", json!({"game": "sevens", "seed": 1}), "bad_rules");
}

#[test]
fn under_a_rule_of_renju_an_opening_is_all_of_its_steps() {
    let server = Server::start(&[]);
    let mut aki = server.any_guest();
    for rule in ["soosyrv8", "taraguchi10"] {
        let rules = json!({"variant": "renju", "opening": rule});
        aki.ask("opening", json!({"game": "gomoku", "rules": rules, "seed": 1}));
        let moves = aki.latest("opening")["moves"].take();
        let view =
            aki.act("create", json!({"game": "gomoku", "rules": rules, "moves": moves}))["view"]
                .take();
        assert!(
            view["black"].is_u64() && view["next"] == "white" && view["step"].is_null(),
            "{view}"
        );
    }
}

#[test]
fn an_address_may_ask_for_only_so_many() {
    let server = Server::start(&["--analysis-rate", "2/1h"]);
    let ask = json!({"game": "othello", "seed": 1});
    server.any_guest().ask("opening", ask.clone());
    server.any_guest().ask("opening", ask.clone());
    server.any_guest().refused("opening", ask, "rate_limited");
}
