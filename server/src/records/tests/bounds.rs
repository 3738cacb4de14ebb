//! Files that are far larger than a game, and what is kept of them.

use super::*;
use crate::records::moves::{MAX_MOVE_BYTES, MAX_MOVES, Moves};

fn refusals(text: &str) -> Vec<String> {
    let all = records(text.as_bytes(), None).into_iter();
    all.filter_map(|record| Some(record.err()?.message)).collect()
}

#[test]
fn an_endless_list_of_moves_is_truncated() {
    let huge = "é".repeat(MAX_MOVE_BYTES);
    let moves: Moves = ["pass", &huge, "a1"].into_iter().cycle().take(10 * MAX_MOVES).collect();
    assert!(moves.is_truncated && moves.len() < 3 * MAX_MOVES);
    assert!(moves.iter().all(|mv| mv.len() < MAX_MOVE_BYTES + 4));
}

#[test]
fn an_endless_game_is_refused_for_its_own_cause() {
    let endless = "h8 ".repeat(5 * MAX_MOVES);
    assert_eq!(refusals(&endless), ["Move 2, h8, cannot be played. h8 is already taken."]);
    assert_eq!(read(&format!("{endless} pass i9")), ["record.pass"]);
    assert_eq!(read(&format!("{} o15", "a1 ".repeat(5 * MAX_MOVES))), ["record.illegal"]);
}

#[test]
fn a_game_is_never_loaded_without_its_end() {
    // Othello passes over swap2's choices.
    assert_eq!(read(&format!("f5{}d6", "two".repeat(9))), ["f5 d6"]);
    assert_eq!(read(&format!("f5{}d6", "two".repeat(5 * MAX_MOVES))), ["record.too_long"]);
}

#[test]
fn any_number_of_passes_and_any_length_of_name_may_stand_in_a_game() {
    let (times, name) = (5 * MAX_MOVES, "é".repeat(50_000));
    let passes = r#""pass","#.repeat(times);
    for text in [
        format!("(;GM[2]PB[{name}];B[f5]{};W[d6])", ";W[]".repeat(times)),
        format!("[Black \"{name}\"]\nf5 {} d6", "-- ".repeat(times)),
        format!(
            r#"{{"game":"othello","seats":[{{"name":"{name}"}}],"moves":["f5",{passes}"d6"]}}"#
        ),
    ] {
        let record = one(&text);
        assert_eq!(
            (placed(&record), &record.names[SeatId::FIRST]),
            (vec!["f5", "d6"], &"é".repeat(40))
        );
    }
}

#[test]
fn a_long_string_of_json_is_cut_between_its_escapes() {
    for indent in 0..12 {
        let name = " ".repeat(indent) + &r"\ud83d\ude00".repeat(5000);
        let text = format!(r#"{{"game":"othello","seats":[{{"name":"{name}"}}],"moves":["f5"]}}"#);
        assert_eq!(one(&text).names[SeatId::FIRST], "😀".repeat(40));
    }
}

#[test]
fn short_runs_in_prose_count_as_games_only_if_there_is_no_longer_one() {
    let mentions = "f5d6 or ".repeat(200);
    assert_eq!(read(&mentions), ["record.too_many"]);
    assert_eq!(read(&format!("{mentions} c4e3f6")), ["c4 e3 f6"]);
    assert_eq!(read("Try f5d6 or\n\nc4\n\nelse d3c3"), ["f5 d6", "c4", "d3 c3"]);
}

#[test]
fn a_json_error_gives_its_line_and_column_in_the_whole_file() {
    let game = r#"{"game":"othello","moves":["f5"]}"#;
    for end in [" {\"a\" 1}", "\n\n  [1,", " 1x", "\n 1trueé"] {
        let text = format!("[{game},\n{game}] [] {game}{end}");
        let whole = serde_json::Deserializer::from_str(&text).into_iter::<serde::de::IgnoredAny>();
        let faults: Vec<_> = whole.filter_map(Result::err).collect();
        let said = refusals(&text);
        assert_eq!(
            (said.len(), &read(&text)[..3]),
            (faults.len(), &["f5"; 3].map(String::from)[..])
        );
        for (said, error) in said.iter().zip(faults) {
            assert!(said.ends_with(&format!(": {error}.")), "{said} for {error}");
        }
    }
}

#[test]
fn counting_stops_at_the_first_game_too_many_and_can_pause_within_a_line() {
    for game in ["f5d6c3d3 or ", "(;B[])", "[A \"\"]\n1.\n", "Piskvorky 1,\n", "{\"a\":1}"] {
        let mut file = RecordFile::open(game.repeat(1000).into(), None, 3).unwrap();
        let steps = (0..).position(|_| file.count_step().is_err()).unwrap();
        // Plain text takes a step for each word.
        assert!(if game.starts_with("f5") { steps < 12 } else { steps == 3 }, "{steps}");
    }
}
