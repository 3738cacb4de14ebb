//! Draws and takebacks.

use serde_json::{Value, json};

use crate::harness::{Server, assert_has};

fn draw() -> Value {
    json!({"kind": "draw"})
}

fn takeback() -> Value {
    json!({"kind": "takeback"})
}

#[test]
fn a_draw_takes_both_players() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(json!({"game": "gomoku"}));
    black.act("offer", draw());
    let twice = black.act("offer", draw());
    assert_has(&twice, json!({"status": "playing", "offers": [{"kind": "draw", "seat": 0}]}));
    assert_eq!(black.play("h8")["offers"], twice["offers"]);
    white.act("offer", draw());
    assert_eq!(black.until_finished()["result"], json!({"ranks": [1, 1], "reason": "agreement"}));
}

#[test]
fn declining_or_playing_on_ends_an_offer() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(json!({"game": "gomoku"}));
    white.refused("decline", draw(), "not_allowed");
    white.act("offer", draw());
    assert_eq!(black.act("decline", draw()).get("offers"), None);
    white.refused("offer", draw(), "not_allowed");
    black.play("h8");
    black.act("offer", draw());
    assert_eq!(white.play("h9").get("offers"), None);
}

#[test]
fn a_move_from_before_a_takeback_is_stale_though_its_ply_has_come_again() {
    let server = Server::start(&[]);
    let [mut black, mut white] = server.game(json!({"game": "othello"}));
    let start = black.state();
    let first_move = json!({"ply": 0, "rev": start["rev"], "move": "f5"});
    black.act("move", first_move.clone());
    white.play("f4");
    assert_eq!(black.act("offer", takeback())["ply"], 2);
    white.act("offer", takeback());
    let again = black.until(|state| state["ply"] == 0);
    assert_has(&again, json!({"view": start["view"], "legal": start["legal"]}));
    black.refused("move", first_move, "stale_move");
    let state = black.act("move", json!({"ply": 0, "rev": again["rev"], "move": "d3"}));
    assert_eq!(state["moves"], json!(["d3"]));
}

#[test]
fn takebacks_undo_a_swap2_opening_down_to_the_starting_moves() {
    let server = Server::start(&[]);
    let moves = ["h8", "h9", "i8", "two", "a1"];
    let rules = json!({"variant": "renju", "opening": "swap2"});
    let [mut first, mut second] =
        server.game(json!({"game": "gomoku", "rules": rules, "moves": moves}));
    let start = second.state();
    assert_has(&start, json!({"movers": [0, 0, 0, 1, 1], "turn": 1}));
    second.play("o15");
    assert_has(&first.play("white")["view"], json!({"black": 1, "next": "white"}));

    first.act("offer", takeback());
    let undone = second.act("offer", takeback());
    assert_has(&undone, json!({"ply": 6, "turn": 0}));
    assert_has(&undone["view"], json!({"black": null, "next": null}));

    second.act("offer", takeback());
    assert_has(&first.act("offer", takeback()), json!({"moves": moves, "view": start["view"]}));
    first.refused("offer", takeback(), "not_allowed");
}

#[test]
fn a_bot_grants_takebacks_down_to_the_starting_position_but_no_draw() {
    let server = Server::start(&[]);
    let [mut aki] = server.game(json!({"game": "gomoku", "moves": ["h8", "h9"]}));
    aki.play("a1");
    aki.until(|state| state["ply"] == 4);
    assert_has(&aki.act("offer", takeback()), json!({"moves": ["h8", "h9"], "turn": 0}));
    aki.refused("offer", takeback(), "not_allowed");
    aki.refused("offer", draw(), "not_allowed");
}

#[test]
fn sevens_has_neither() {
    let server = Server::start(&[]);
    let [mut aki, _ben] = server.game(json!({"game": "sevens"}));
    aki.play("pass");
    aki.refused("offer", takeback(), "not_allowed");
    aki.refused("offer", draw(), "not_allowed");
}
