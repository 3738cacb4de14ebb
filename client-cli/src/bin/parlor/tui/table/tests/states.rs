//! States as a server sends them.

use serde_json::{Value, json};

pub(in crate::tui) const ROOM: &str = "K7Q2M9XD";

/// The state with those fields replaced.
pub(in crate::tui) fn with(mut state: Value, changes: Value) -> Value {
    for (key, value) in changes.as_object().unwrap() {
        state[key] = value.clone();
    }
    state
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

pub(in crate::tui) fn person(name: &str) -> Value {
    json!({ "player": name, "name": name, "connected": true })
}

/// Seat 0 is the receiver's, and is to move.
fn room(game: &str, seats: &[Value], moves: &str, legal: &str, view: Value) -> Value {
    let moves = words(moves);
    let movers: Vec<_> = (0..moves.len()).map(|ply| ply % seats.len()).collect();
    json!({
        "room": ROOM, "rev": 9, "game": game, "rules": {}, "private": false, "status": "playing",
        "seats": seats, "owner": 0, "you": 0, "turn": 0, "ply": moves.len(), "moves": moves,
        "movers": movers, "legal": words(legal), "view": view, "spectators": 0,
    })
}

pub(in crate::tui) fn othello() -> Value {
    let board = words("........ ........ ..xo.... ...oo... ...oxx.. ...o.... ........ ........");
    let view = json!({ "board": board, "discs": [3, 5], "flipped": ["d4", "d5"] });
    let state =
        room("othello", &[person("aki"), person("Bo")], "f5 d6 c3 d3", "c4 c5 c7 e3 f3", view);
    let clock = json!({ "initial_ms": 300_000, "increment_ms": 3000, "left_ms": [281_400, 295_000], "running": true });
    with(state, json!({ "clock": clock }))
}

fn gomoku_board(moves: &str) -> Vec<String> {
    let stone = |point: String| match words(moves).iter().position(|it| *it == point) {
        Some(ply) => ['x', 'o'][ply % 2],
        None => '.',
    };
    let line = |row| ('a'..='o').map(|column| stone(format!("{column}{row}"))).collect();
    (1..=15).rev().map(line).collect()
}

fn gomoku_after(moves: &str, legal: &str, view: Value) -> Value {
    let usual = json!({ "board": gomoku_board(moves), "black": 0, "next": "black", "forbidden": [], "line": [] });
    room("gomoku", &[person("aki"), person("Bo")], moves, legal, with(usual, view))
}

/// Renju, with a double three at j8.
pub(in crate::tui) fn gomoku() -> Value {
    gomoku_after("h8 g9 i8 h10 j7 g7 j6 f6", "a1 g8 h7 o15", json!({ "forbidden": ["j8"] }))
}

pub(in crate::tui) fn gomoku_won() -> Value {
    let view = json!({ "next": null, "line": words("h8 i8 j8 k8 l8") });
    finished(gomoku_after("h8 g9 i8 h10 j8 g8 k8 f6 l8", "", view), json!([1, 2]), "five")
}

pub(in crate::tui) fn swap2() -> Value {
    gomoku_after("h8 g9 i8", "black white two", json!({ "black": null, "next": null }))
}

/// A step of Soosyrv-8 or Taraguchi-10 with these stones on the board, after these moves.
pub(in crate::tui) fn opening(stones: &str, moves: &str, legal: &str, view: Value) -> Value {
    let usual = json!({ "board": gomoku_board(stones), "black": null, "next": null });
    gomoku_after(moves, legal, with(usual, view))
}

pub(in crate::tui) fn sevens() -> Value {
    let bot = |name| json!({ "name": name, "bot": "normal" });
    let view = json!({
        "table": words("2S 6S 7S 8S 7H 8H QH 5D 6D 7D 7C 8C 9C 10C"), "stranded": ["2S", "QH"],
        "open": words("5S 9S 6H 9H 4D 8D 6C JC"), "hand": words("AS 5S 10S KS 3H 10H 8D QD 2C JK"),
        "counts": [10, 14, 0, 15], "passes": [1, 2, 4, 0], "passed": [false, true, false, false],
        "out": [false, false, true, false],
    });
    let seats = [person("aki"), person("Bo"), bot("Bot 1"), bot("Bot 2")];
    let moves = "8S 6D 8C 8H pass 9C 5D 6S 10C pass pass";
    room("sevens", &seats, moves, "5S 8D JK:9S JK:9H pass", view)
}

pub(in crate::tui) fn paper() -> Value {
    let view = json!({
        "grid": words("..#.. *...= ..@#. #..*. ....."), "level": 1, "levels": 5, "turn": 4,
        "papers": [{ "at": "a2", "heading": "e" }, { "at": "d4", "heading": "n" }],
        "turns": 80, "points": 8, "goal": "e3", "stays": 0,
        "message": { "message": "The box holds a map." },
    });
    room(
        "paper",
        &[person("aki")],
        "look:e move:w move:s",
        "move:n move:s move:w look:e stay",
        view,
    )
}

pub(in crate::tui) fn unknown() -> Value {
    room(
        "nim",
        &[person("aki"), person("Bo")],
        "take:1 take:3",
        "take:1 take:2",
        json!({ "heap": 2 }),
    )
}

pub(in crate::tui) fn each_game() -> [(&'static str, Value); 4] {
    [("othello", othello()), ("gomoku", gomoku()), ("sevens", sevens()), ("paper", paper())]
}

pub(in crate::tui) fn watched(mut state: Value) -> Value {
    state["view"].as_object_mut().unwrap().remove("hand");
    with(state, json!({ "you": null, "legal": [], "spectators": 3 }))
}

pub(in crate::tui) fn finished(state: Value, ranks: Value, reason: &str) -> Value {
    let result = json!({ "ranks": ranks, "reason": reason });
    with(state, json!({ "status": "finished", "turn": null, "legal": [], "result": result }))
}
