use ratatui::style::{Color, Modifier};
use serde_json::json;

use super::{states::*, *};

fn every_state() -> impl Iterator<Item = Value> {
    each_game().map(|(_, state)| state).into_iter().chain([gomoku_won(), swap2(), unknown()])
}

fn colours(theme: Theme) -> Vec<Color> {
    let buffers = every_state().flat_map(|state| {
        [Harness::new(state.clone()), Harness::new(state).sized(150, 50)]
            .map(|harness| harness.on(theme).buffer())
    });
    buffers.flat_map(|buffer| buffer.content).flat_map(|cell| [cell.fg, cell.bg]).collect()
}

#[test]
fn no_colour_is_used_that_the_terminal_lacks() {
    let is_rgb = |colour: &Color| matches!(colour, Color::Rgb(..));
    let is_indexed = |colour: &Color| matches!(colour, Color::Indexed(_));
    let truecolor = Theme::from_variables(false, |name| {
        if name == "COLORTERM" { "truecolor" } else { "" }.into()
    });
    assert!(colours(truecolor).iter().any(is_rgb));
    assert!(!colours(theme_for("xterm-256color", false)).iter().any(is_rgb));
    assert!(!colours(theme_for("xterm", false)).iter().any(|it| is_rgb(it) || is_indexed(it)));
    assert!(colours(Theme::plain()).iter().all(|&colour| colour == Color::Reset));
}

#[test]
fn without_colour_the_cursor_still_shows() {
    let harness = Harness::new(othello());
    assert!(harness.buffer()[harness.find("·")].modifier.contains(Modifier::REVERSED));
}

#[test]
fn legal_moves_and_fouls_show_at_every_size() {
    for height in (24..70).step_by(3) {
        let text = |state| {
            Harness::new(state).on(theme_for("xterm-256color", false)).sized(200, height).buffer()
        };
        let watching = watched(gomoku());
        let unmarked = with(watching["view"].clone(), json!({ "forbidden": [] }));
        assert!(
            text(watching.clone()) != text(with(watching, json!({ "view": unmarked }))),
            "{height}"
        );
        assert!(text(othello()) != text(with(othello(), json!({ "legal": ["e3"] }))), "{height}");
    }
}

#[test]
fn ascii_is_only_ascii() {
    for state in every_state() {
        for (term, width, height) in
            [("xterm-256color", 80, 24), ("xterm-256color", 150, 50), ("vt100", 80, 24)]
        {
            let harness =
                Harness::new(state.clone()).on(theme_for(term, true)).sized(width, height);
            assert!(harness.text().is_ascii(), "{}", harness.text());
        }
    }
}

#[test]
fn other_peoples_text_stays_text() {
    let text = "\x1b[2J\u{9b}\u{202e}";
    let changes =
        json!({ "seats": [person(text), person(text)], "moves": [text], "legal": [text] });
    let mut harness = Harness::new(unknown());
    harness.show(with(unknown(), changes));
    harness.hear(text, text);
    harness.table.set_message(text.to_owned());
    assert!(!harness.text().replace('\n', "").contains(parlor_protocol::is_invisible_control));
    harness.find("\u{FFFD}[2J\u{FFFD}\u{FFFD}: \u{FFFD}[2J");
}

pub(in crate::tui) fn odd_states() -> Vec<Value> {
    let viewing = |state: Value, changes| {
        let view = with(state["view"].clone(), changes);
        with(state, json!({ "view": view }))
    };
    let mut states = vec![
        viewing(othello(), json!({ "board": [] })),
        viewing(othello(), json!({ "board": ["", "xあ", "oooooooooo"], "flipped": ["z99"] })),
        viewing(gomoku(), json!({ "board": vec!["x".repeat(300); 300], "black": 9 })),
        viewing(gomoku(), json!({ "board": ["x"] })),
        viewing(sevens(), json!({ "hand": vec!["JK"; 300], "counts": [], "table": ["JK"] })),
        viewing(sevens(), json!({ "hand": [], "joker_taker": 9 })),
        viewing(paper(), json!({ "grid": ["..."], "goal": "z99" })),
        with(unknown(), json!({ "legal": ["", "x".repeat(70_000)], "moves": ["x".repeat(300)] })),
    ];
    for state in every_state() {
        let clock =
            json!({ "initial_ms": 0, "increment_ms": 0, "left_ms": [u64::MAX], "running": true });
        states.push(with(
            state.clone(),
            json!({ "you": 9, "turn": 9, "movers": [9], "clock": clock }),
        ));
        states.push(with(state.clone(), json!({ "seats": [], "legal": [], "clock": clock })));
        states.push(finished(state, json!([0, 9, 1, 1, 7]), "later"));
    }
    states
}

#[test]
fn no_size_and_no_odd_state_panics() {
    let sizes = [(0, 0), (1, 2), (7, 5), (3, 40), (200, 3), (56, 12), (80, 24), (161, 53)];
    for state in every_state().chain(odd_states()) {
        for theme in [Theme::plain(), theme_for("xterm-256color", false)] {
            for (width, height) in sizes {
                let mut harness = Harness::new(othello()).on(theme).sized(width, height);
                harness.show(state.clone());
                harness.hear("あき", "よろしく");
                harness.keys("hjkl\t\n[]z99\n\n");
                harness.click(MouseButton::Left, (width / 3, height / 2));
                harness.click(MouseButton::Right, (u16::MAX, u16::MAX));
                harness.table.next_tick(harness.now);
                harness.buffer();
                harness.keys("tあ");
                harness.buffer();
            }
        }
    }
}
