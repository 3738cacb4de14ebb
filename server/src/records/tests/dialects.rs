//! Records as people and other programs write them.

use super::*;

const TIGER: &str = "f5 d6 c3 d3 c4";
/// Black has no move after the eighth.
const WITH_A_PASS: &str = "d3 c3 b3 b2 f5 a3 a1 c1 e3";
const WIPEOUT: &str = "e6f4e3f6g5d6e7f5c5";

#[test]
fn plain_moves_are_read_however_they_are_spaced_numbered_or_wrapped() {
    for text in [
        "f5d6c3d3c4",
        "F5 D6, C3\tD3;C4.",
        "1. f5 d6 2. c3 d3 3. c4 47-17",
        "1.f5d62.c3d33.c4",
        "1 f5\n2 d6\n3 c3\n4 d3\n5 c4\n",
        "1) f5-d6\n\n2) c3-d3\n\n3) c4",
        "f5d6c3\nd3c4",
        "ｆ５\u{3000}ｄ６、ｃ３ｄ３ｃ４",
        "f5 d6 (or f6) c3! {the Tiger: c5 is next} d3 c4?!",
        "Hi Ben, in v2 I opened with f5 again.\nMoves: \"f5d6c3d3c4\"\nBlack won, thanks to c4.",
        "f5 d6 c3 d3 c4 f5",
    ] {
        assert_eq!(read(text), [TIGER], "{text}");
    }
}

#[test]
fn passes_may_be_written_in_any_way_or_left_out() {
    for pass in ["", "--", "PA", " pass ", "Pass", "ps"] {
        let record = one(&format!("d3c3b3b2f5a3a1c1{pass}e3"));
        assert_eq!(placed(&record).join(" "), WITH_A_PASS);
        assert_eq!((record.plies[8].0, &*record.plies[8].1), (SeatId::FIRST, "pass"));
    }
}

#[test]
fn a_text_may_hold_many_games_of_which_some_cannot_be_played() {
    let text = "f5d6c3d3c4\nf5d6c3a1c4\nh8 i9 j7\n\nk10 a1\nThen:\n1. c4 e3 2. f6\n1. a1 b2 2. c3";
    assert_eq!(
        read(text),
        [TIGER, "record.illegal", "h8 i9 j7", "k10 a1", "c4 e3 f6", "record.which_game"]
    );
    let why = records(text.as_bytes(), None).remove(1).err().unwrap();
    assert!(why.message.starts_with("Move 4, a1, cannot be played."), "{why}");
    assert_eq!(records(b"a1 b2 c3", Some(" Gomoku"))[0].as_ref().unwrap().plies.len(), 3);
    assert_eq!(read("Nothing but words, and an A4 sheet."), ["record.no_games"]);
    assert_eq!(counted(b"f5d6\nf5f6\nf5f4", None, 2).err().unwrap().key, "record.too_many");
}

#[test]
fn pgn_keeps_its_games_apart_and_drops_no_move_unseen() {
    let text = "From my notes\n\n[black \"A \\\"Ace\\\" B\"]\n[White \"?\"]\n\n1. F5 D6 ; f4?\n2. C3 {a\n\nnote} D3 3. C4 *\n\n\
                See b4 and b5.\n[Event \"x\"]\n1. f5 dd6 2. c3\n[FEN \"8/8/8/8/8/8/8/Pp6 b\"]\n1. c1";
    assert_eq!(read(text), [TIGER, "record.illegal", "c1"]);
    assert_eq!(*one(text).names, ["A \"Ace\" B", "Player 2"]);
}

#[test]
fn pgn_may_have_tags_on_one_line_and_a_semicolon_in_braces() {
    let text = "[Black \"A \"Ace\" \\\"] [B\"] [White \"C\" ]\n1. f5 {good; best\nof; all} d6 2. c3 ; {\nd3 3. c4 *";
    assert_eq!(read(text), [TIGER]);
    assert_eq!(*one(text).names, ["A \"Ace\" \"] [B", "C"]);
}

#[test]
fn sgf_is_read_in_the_code_page_that_it_names_and_may_set_stones_by_the_rectangle() {
    let text = b"(;GM[4]CA[Shift_JIS]PB[\x89\xC2\x94\x5C];B[hh];W[ii];B[jj])";
    let record = records(text, None).remove(0).unwrap();
    assert_eq!((&*record.names[SeatId::FIRST], placed(&record)), ("可能", vec!["h8", "i7", "j6"]));
    assert_eq!(read("(;GM[4]AB[hh:ih]AW[aa:ab];B[jh])"), ["h8 a15 i8 a14 j8"]);
}

#[test]
fn a_pass_in_gomoku_changes_no_stones_colour() {
    for text in [
        "(;GM[4];B[hh];W[];B[ii])",
        r#"{"game": "gomoku", "moves": ["h8", "pass", "i7"]}"#,
        "h8 pass i7 j6",
        "1. h8 -- 2. i7 j6",
        "h8passi7j6",
    ] {
        assert_eq!(read(text), ["record.pass"], "{text}");
    }
    assert_eq!(read("(;GM[4];B[hh];W[];B[])"), ["h8"]);
    assert_eq!(read("-- h8 i7 pass pass"), ["h8 i7"]);
    let pgn = super::records(b"[Event \"?\"]\n\n1. h8 -- 2. i7 j6 *", Some("gomoku")).remove(0);
    assert_eq!(pgn.err().unwrap().key, "record.pass");
}

#[test]
fn sgf_has_squares_of_both_kinds_and_properties_of_its_own() {
    for text in [
        "(;GM[2]SZ[8];B[fe];W[df];B[cc];W[dc];B[cd])",
        "note (see below)\n( ;gm[2]XY[a\\](b]AB[e4][d5]AW[d4][e5]B[F5];W[d6]C[(;B[a1\\]];B[c3](;W[d3];B[c4])(;W[g5]))",
        "(;GaMe[2]SiZe[8];Black[fe];White[df];Black[cc];White[dc];Black[cd])",
    ] {
        assert_eq!(read(text), [TIGER], "{text}");
    }
    let text = "(;GM[4]SZ[19];B[aa])(;GM[1];B[aa])(;GM[4];B[aa];B[bb])(;GM[2]AB[a1])(;GM[4]AB[hh];W[ao])(;GM[4];B[h";
    let refusals = ["record.other_size", "record.other_game", "record.out_of_turn", "setup.over"];
    assert_eq!(read(text), [&refusals[..], &["h8 a1", "record.damaged"]].concat());
}

#[test]
fn sgf_says_what_it_leaves_out_and_refuses_stones_that_change_in_mid_game() {
    assert_eq!(warnings("(;GM[4];B[hh](;W[ii])(;W[jj]))"), ["warning.variations"]);
    assert_eq!(warnings("(;GM[4];B[hh](;W[ii]))"), [""; 0]);
    assert_eq!(warnings("(;GM[4]AB[hh][ii]AW[jj];W[aa])"), ["warning.stone_order"]);
    assert_eq!(warnings("(;GM[1]SZ[15];B[hh])"), ["warning.game"]);
    assert_eq!(warnings("(;GM[4];B[hh];W[])"), ["warning.last_pass"]);
    assert_eq!(warnings("(;GM[4]SZ[15];B[hh];W[pp])"), ["warning.last_move"]);
    assert_eq!(warnings("(;GM[2]RE[B+12];B[f5])"), ["warning.result"]);
    assert_eq!(read("(;GM[4];B[hh];W[pp])"), ["record.larger_board"]);
    assert_eq!(read("(;GM[4];B[hh];W[pa];B[aa])"), ["record.larger_board"]);
    for edit in ["AB[aa]AW[bb]", "AE[hh]"] {
        assert_eq!(read(&format!("(;GM[4];B[hh];{edit};W[ii])")), ["record.set_position"]);
    }
    // A game of go, where a stone is played again after its capture.
    assert_eq!(read("(;GM[1]SZ[15];B[aa];W[ab];B[hh];W[ba];B[aa];W[cc])"), ["record.illegal"]);
}

#[test]
fn a_set_position_is_read_from_each_format_that_has_one() {
    let set = format!("OX-{} O", "-".repeat(61));
    for text in [
        "(;GM[2]AB[ba]AW[aa]PL[W];W[c1])".to_owned(),
        "(;GM[2]AB[b1]AW[a1];W[ca])".to_owned(),
        format!("(;GM[Othello]TY[8r2]BO[8 O*------ {} O]W[C1];)", "-------- ".repeat(7)),
        "[FEN \"8/8/8/8/8/8/8/Pp6 w - - 0 1\"]\n1... c1 *".to_owned(),
    ] {
        let record = one(&text);
        assert_eq!((record.set_position.as_ref(), placed(&record)), (Some(&set), vec!["c1"]));
    }
    for usual in ["8/8/8/3pP3/3Pp3/8/8/8 b", "8/8/8/3Pp3/3pP3/8/8/8 b"] {
        assert_eq!(one(&format!("[FEN \"{usual}\"]\n1. f5")).set_position, None);
    }
}

#[test]
fn ggf_has_a_date_a_clock_times_and_an_agreed_score() {
    let record = one(
        "(;GM[Othello]DT[2003.12.15_12:33:18.MST]TI[05:00//02:00]RE[-4.00:s]B[f5//1:02.5]W[d6/2.39/0.01]B[c3];)",
    );
    assert_eq!((record.outcome.ranks, record.outcome.reason), (vec![2, 1], Reason::Agreement));
    assert_eq!(
        (record.finished_ms, record.clock_ms),
        (Some(1_071_491_598_000), Some((300_000, 0)))
    );
    assert_eq!(record.times_ms, [Some(62_500), Some(10), None]);
    assert_eq!(one("(;GM[Othello]DT[947375357]B[f5];)").finished_ms, Some(947_375_357_000));
}

#[test]
fn a_picture_or_a_file_of_no_known_kind_is_refused_as_such() {
    let cards = "<svg xmlns=\"x\">\n<title>(;B[aa])</title>\n<text>f5 d6 c3 d3</text></svg>";
    assert_eq!(read(&format!("<?xml version=\"1.0\"?>{cards}")), ["record.picture"]);
    for bytes in [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR f5 d6 c3 d3"[..], b"f\x005\0d\x006\0"] {
        assert!(records(bytes, None).remove(0).is_err_and(|why| why.message.contains("UTF-8")));
    }
}

#[test]
fn ggf_of_another_kind_is_refused_by_its_cause() {
    let text = "(;GM[Othello]BO[4 ---- -O*- -*O- ---- *]B[A2];) (;GM[Othello]TY[8a]B[f5];) (;GM[Amazons];)";
    assert_eq!(read(text), ["record.other_size", "record.other_rules", "record.other_game"]);
}

#[test]
fn psq_and_wthor_count_from_one_and_may_be_cut_short() {
    assert_eq!(
        read("Piskvorky 15x15, 11:11, 0\n1,1,0\n15,15,9\n1,1,0\nPiskvorky 20x20, 11:11, 0\n1,1,0"),
        ["a15 o1", "record.other_size"]
    );
    assert_eq!(read("Piskvorky 15x15, 11:11, 0\n1,1,0\n2,x,0\n3,3,0"), ["record.damaged"]);
    let wthor = [SAMPLES[7], &[1, 2, 3]].concat();
    let [Ok(whole), Err(cut)] = &records(&wthor, None)[..] else { panic!() };
    assert_eq!((placed(whole), &*cut.key), (vec!["f5", "d6", "c3"], "record.damaged"));
}

#[test]
fn gomoku_is_played_under_the_rule_that_is_named_or_else_that_fits() {
    let overline = "a1 a9 b1 b9 c1 c9 e1 e4 f1 f4 d1 h8";
    assert_eq!(one(overline).rules["variant"], "standard");
    assert_eq!(one(overline.trim_end_matches("h8")).rules["variant"], "freestyle");
    assert_eq!(one("(;GM[4]RU[4];B[hh])").rules["variant"], "renju");
    let swap2 = one("h8 i9 j7 two a1 b2 white c3\nWhite resigned.");
    assert_eq!((&swap2.rules["opening"], swap2.plies.len()), (&"swap2".into(), 8));
}

#[test]
fn the_board_decides_the_result_and_only_failing_that_the_file() {
    let result = |text: &str| (one(text).outcome.ranks, one(text).outcome.reason);
    let wrong = format!("[Result \"0-64\"]\n[Termination \"resigned\"]\n{WIPEOUT}");
    assert_eq!(result(&wrong), (vec![1, 2], Reason::NoMoves));
    assert_eq!(result("(;GM[4]RE[W+Time];B[hh])"), (vec![2, 1], Reason::Timeout));
    assert_eq!(result("(;GM[2]RE[B+12];B[f5])"), (vec![], Reason::Unfinished));
    let claimed =
        r#"{"game": "gomoku", "moves": ["h8"], "result": {"ranks": [1, 2], "reason": "five"}}"#;
    assert_eq!(result(claimed), (vec![], Reason::Unfinished));
}

#[test]
fn large_pathological_files_are_read_to_the_end() {
    for unit in [
        "(",
        "{",
        "((;",
        "(;B[",
        "f5",
        "f5\n",
        "\n",
        "[A \"b\"]\n",
        "[A \"b\"]\n1.\n\n",
        "Piskvorky 1,\n",
        "{\"a\":[",
        "[A \"\" ",
        "(;GM[4]AB[aa:oo])",
        " ",
    ] {
        let text = unit.repeat(200_000 / unit.len());
        assert!(!records(text.as_bytes(), None).is_empty());
        assert!(!records(format!("[A \"b\"]\n{text}").as_bytes(), None).is_empty());
    }
}
