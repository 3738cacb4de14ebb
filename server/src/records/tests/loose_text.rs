//! Plain text as people write it.

use super::*;

const TIGER: &str = "f5 d6 c3 d3 c4";
const STONES: &str = "h8 i9 i7 g9 j7";
const BOARD: &str = "------------------X--------XX------OXX-----O--------------------";

/// Each move with these before it, black's and white's in turn. `N` stands for its number.
fn labelled(moves: &str, before: [&str; 2], after: &str) -> String {
    let label = |at: usize| before[at % 2].replace('N', &(at + 1).to_string());
    moves.split(' ').enumerate().map(|(at, mv)| format!("{}{mv}{after}", label(at))).collect()
}

#[test]
fn moves_are_read_past_any_label_arrow_bracket_or_bullet() {
    for moves in [TIGER, STONES] {
        for (before, after) in [
            (["", ""], " → "),
            (["", ""], "->"),
            (["", ""], " --> "),
            (["", ""], "/"),
            (["", ""], "\n\n"),
            (["(", "("], ")"),
            (["[", "["], "]"),
            (["【", "【"], "】"),
            (["**", "**"], "** "),
            (["- ", "- "], "\n"),
            (["* ", "* "], "\n"),
            (["● ", "● "], "\n"),
            (["●", "○"], ""),
            (["黒", "白"], "、"),
            (["B", "W"], " "),
            (["B:", "W:"], " "),
            (["X ", "O "], "\n"),
            (["N. Black ", "N. White "], "\n"),
            (["Black: ", "White: "], "\n"),
            (["(N) ", "(N) "], " "),
            (["#N ", "#N "], " "),
            (["Move N: ", "Move N: "], "\n"),
            (["N手目", "N手目"], " "),
            (["Ann: ", "Bo: "], "\n"),
            (["", ""], " then "),
        ] {
            let text = labelled(moves, before, after);
            assert_eq!(read(&text), [moves], "{text}");
        }
        let packed = moves.replace(' ', "");
        for around in
            ["moves=_", "Moves_", "_Tiger", "棋譜_です", "<_>", "{_}", "Hall A1 final (_)", "`_`"]
        {
            assert_eq!(read(&around.replace('_', &packed)), [moves], "{around}");
        }
    }
}

#[test]
fn a_line_is_a_new_game_if_it_cannot_go_on_with_the_last() {
    for (text, games) in [
        ("f5d6c3\nd3c4", &[TIGER][..]),
        ("f5 d6 c3\n\nd3 c4", &[TIGER]),
        ("f5 d6\n\nc3 d3\n\nc4", &[TIGER]),
        ("f5d6c3\nc4e3f6", &["f5 d6 c3", "c4 e3 f6"]),
        ("c4\n\nh8\n\nf5", &["c4", "h8", "f5"]),
        ("f5d6\nc4c3", &["f5 d6", "c4 c3"]),
        ("Tiger: f5d6c3\nCow: c4c3d3", &["f5 d6 c3", "c4 c3 d3"]),
        ("1. f5d6c3\n2. c4c3d3", &["f5 d6 c3", "c4 c3 d3"]),
        ("1. h8 i9 j7\n2. k10 a1 b2", &["h8 i9 j7", "k10 a1 b2"]),
        ("Game 1: h8 i9 j7\nGame 2: k10 a1 b2", &["h8 i9 j7", "k10 a1 b2"]),
        ("Round A1\nh8\ni9\nj7", &["h8 i9 j7"]),
        ("Moves: h8\ni9\nj7\nBetter was k6", &["h8 i9 j7"]),
        ("f5d6c3d3c4\nBetter was f4", &[TIGER]),
    ] {
        assert_eq!(read(text), games, "{text}");
    }
}

#[test]
fn whatever_is_guessed_or_left_out_has_a_warning() {
    for (text, moves, warning) in [
        ("h8 i9 i7\ng9 j7 h9", "h8 i9 i7 g9 j7 h9", "lines"),
        ("h8 i9 i7 swap g9 j7", STONES, "words"),
        ("f5 d6 and then c3 d3 c4", TIGER, "words"),
        ("f5 d6 (or f6) c3 d3 c4", TIGER, "variations"),
        ("ｆ５ｄ６（ｆ６も可）ｃ３ｄ３ｃ４", TIGER, "variations"),
        ("f5 d6 c3 d3 c4 ff4", TIGER, "last_move"),
        ("f5d6c3d3c4i9", TIGER, "last_move"),
        ("a1 a9 b1 b9 c1 c9 e1 e4 f1 f4 d1 h8", "a1 a9 b1 b9 c1 c9 e1 e4 f1 f4 d1 h8", "variant"),
    ] {
        assert_eq!(
            (read(text), warnings(text)),
            (vec![moves.to_owned()], vec![format!("warning.{warning}")])
        );
    }
}

#[test]
fn a_mistyped_move_or_a_colour_twice_running_is_never_passed_over() {
    assert_eq!(read("h8 i9 ii7 g9 j7"), ["record.illegal"]);
    assert_eq!(read("f5d6c3d3c4\nf4f6ff3e6\ne7d7"), ["record.illegal"]);
    assert_eq!(read("●h8 ○i9 ○i7 ●g9"), ["record.pass"]);
}

#[test]
fn names_go_to_the_game_that_they_stand_before_or_after() {
    for text in [
        "Black: Ann\nWhite: Bo\nf5d6c3\nBlack: Cy\nWhite: Di\nf5f6",
        "f5d6c3\nBlack: Ann\nWhite: Bo\n\nf5f6\n黒：Cy\n白：Di",
    ] {
        let names =
            records(text.as_bytes(), None).into_iter().map(|it| it.unwrap().names.join(" "));
        assert_eq!(Vec::from_iter(names), ["Ann Bo", "Cy Di"]);
    }
}

#[test]
fn a_drawn_board_is_where_its_game_starts() {
    let row = |at: usize| format!("{} {}\n", at + 1, BOARD[8 * at..][..8].replace("", " "));
    let drawn = format!("  a b c d e f g h\n{}", String::from_iter((0..8).map(row)));
    for (text, moves) in [
        (format!("{BOARD} O"), ""),
        (format!("{BOARD}Od3c4"), "d3 c4"),
        (format!("Position: {BOARD} O\nMoves: d3 c4"), "d3 c4"),
        (format!("{BOARD} O; D3:+2; F4:-1;"), ""),
        (format!("{drawn}O\n\nd3 c4"), "d3 c4"),
        (format!("{drawn}  a b c d e f g h\nWhite to move\n1... d3 2. c4"), "d3 c4"),
        (format!("White to move\n{}d3 c4", drawn.replace('X', "●").replace('O', "○")), "d3 c4"),
    ] {
        let (read, record) = (read(&text), one(&text));
        assert_eq!(
            (read, record.set_position),
            (vec![moves.to_owned()], Some(format!("{BOARD} O"))),
            "{text}"
        );
    }
    assert_eq!(read(&format!("{BOARD} O\n{BOARD} X;\nf5f6e6f4")), ["", "", "f5 f6 e6 f4"]);
    assert_eq!(read(&format!("{BOARD} d3c4")), ["setup.no_side"]);
    assert_eq!(read(&format!("{} O d3c4", &BOARD[2..])), ["setup.count"]);
    assert_eq!(read(&format!("{}\nf5d6c3d3c4", "-".repeat(64))), [TIGER]);
}
