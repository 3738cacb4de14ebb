use std::collections::BTreeSet;

use parlor_protocol::{Level, Seed, View};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::{TestGame, spaced};
use crate::{
    bots::{Query, Score, SearchTables},
    catalog,
};

const ROWS: [&str; 8] = [
    "X-------", "-O------", "--OX----", "---OX---", "---XOO--", "--------", "--------", "-------X",
];

fn read(pasted: &str) -> Result<String, String> {
    let read = TestGame::new("othello").position.set_position(pasted);
    read.map_err(|why| format!("{} {}", why.key, spaced(&Vec::from_iter(why.args.values()))))
}

fn drawn(row: impl Fn(usize, &str) -> String) -> String {
    (1..).zip(ROWS).map(|(number, squares)| row(number, squares)).collect()
}

fn spread(squares: &str) -> String {
    spaced(&Vec::from_iter(squares.chars()))
}

#[test]
fn a_position_is_read_however_it_was_copied() {
    let (line, lines) = (ROWS.concat(), ROWS.join("\n"));
    let labelled = drawn(|number, row| format!("{number} {} {number}\r\n", spread(row)));
    let frame = "  +-----------------+\n";
    let framed = drawn(|number, row| format!("{number} | {} |\n", spread(row)));
    for pasted in [
        format!("{line} O"),
        format!("{line}O"),
        format!("\u{FEFF} {} o;  G8:+18; H1:+12;\n", line.to_lowercase()),
        format!("{lines}\nO\n"),
        format!("{lines} O"),
        format!("{} O", ROWS.join(" ")),
        format!("{} w", ROWS.join("/")),
        format!("{} O", spread(&line)),
        format!("8 {} O", ROWS.join(" ").replace('X', "*")),
        format!("{} W", line.replace('X', "B").replace('O', "W").replace('-', ".")),
        format!("{}\n白番", lines.replace('X', "●").replace('O', "○").replace('-', "・")),
        format!("  A B C D E F G H\n{labelled}  A B C D E F G H\nWhite to move"),
        format!("  a b c d e f g h\n{}W", labelled.replace('X', "B").replace('O', "W")),
        format!("  a b c d e f g h {labelled} O").replace("\r\n", " "),
        format!("White to move:\n abcdefgh\n{}", drawn(|number, row| format!("{number}{row}\n"))),
        format!("{frame}{framed}{frame}O to move"),
        format!("{} Ｏ", line.replace('X', "Ｘ").replace('O', "Ｏ").replace('-', "－")),
        format!("{} o", line.replacen("X-", "x*", 1)),
    ] {
        assert_eq!(read(&pasted), Ok(format!("{line} O")), "{pasted}");
    }
    assert_eq!(read(&format!("{line} *")), Ok(format!("{line} X")));
}

#[test]
fn a_position_that_is_wrong_or_unclear_is_refused_with_the_cause() {
    let (line, lines) = (ROWS.concat(), ROWS.join("\n"));
    for (pasted, why) in [
        (String::new(), "setup.count 0"),
        (format!("{} X", &line[1..]), "setup.count 63"),
        (format!("-{line} X"), "setup.count 65"),
        (format!("{} X", lines.replacen("-\n-O", "\n--O", 1)), "setup.row_count 7 1"),
        (line.clone(), "setup.no_side "),
        (lines, "setup.no_side "),
        (spread(&line), "setup.no_side "),
        (format!("{} X", line.replacen('O', "0", 1)), "setup.bad_sign 0"),
        (format!("{} X", line.replacen('O', "\u{1b}", 1)), "setup.bad_sign \\u{1b}"),
        (format!("{} X", line.replace('O', "X")), "setup.over "),
        (format!("{} X", "XO".repeat(32)), "setup.over "),
        ("-".repeat(5000), "setup.too_long "),
    ] {
        assert_eq!(read(&pasted), Err(why.to_owned()), "{pasted}");
    }
    let gomoku = TestGame::new("gomoku").position.set_position(&format!("{line} X"));
    assert_eq!(gomoku.unwrap_err().key, "setup.not_here");
}

#[test]
fn every_level_plays_legally_from_positions_that_no_game_reaches() {
    let (mut rng, mut tables, mut played) = (StdRng::seed_from_u64(1), SearchTables::default(), 0);
    for attempt in 0..40 {
        let filled = [0.04, 0.1, 0.5, 0.9][attempt % 4];
        let square =
            |_| if rng.random_bool(filled) { ['X', 'O'][rng.random_range(0..2)] } else { '-' };
        let squares = match attempt {
            0 => format!("XO{}", "-".repeat(62)),
            _ => (0..64).map(square).collect(),
        };
        let mut table = TestGame::new("othello");
        if table.position.set_position(&format!("{squares} O")).is_err() {
            continue;
        }
        for level in [Level::Expert, Level::Hard, Level::Normal, Level::Easy].repeat(2) {
            if table.result().is_none() {
                let forced = table.position.forced();
                let mv = forced.unwrap_or_else(|| table.instant_move(level, &mut tables, &mut rng));
                table.play(&mv);
                played += 1;
            }
        }
    }
    assert!(played > 100, "{played}");
}

#[test]
fn a_game_keeps_the_last_name_that_it_passed_in_any_image_or_order() {
    for (moves, name) in [
        ("f5", None),
        ("f5 d6", Some("perpendicular")),
        ("f5 d6 c3 d3", Some("perpendicular")),
        ("f5 d6 c3 d3 c4", Some("tiger")),
        ("f5 d6 c4 d3 c3", Some("tiger")),
        ("e6 f4 c3 c4 d3", Some("tiger")),
        ("d3 c5 f6 f5 e6 e3", Some("tiger")),
        ("c4 c3 d3 c5 d6", Some("cow")),
        ("f5 d6 c5 f4 e3 c6 d3 f6 e6 d7", Some("rose")),
    ] {
        let View::Othello(view) = TestGame::new("othello").play(moves).view(None) else { panic!() };
        assert_eq!(view.opening_name.as_deref(), name, "{moves}");
    }
}

#[test]
fn random_openings_differ_and_the_engine_finds_them_level() {
    let (game, rules) =
        (catalog::find("othello").unwrap(), [("opening".into(), "random".into())].into());
    let draw = |seed| spaced(&game.draw_opening(&rules, &Seed::new([seed; 32])));
    let all = BTreeSet::from_iter((0..=255).map(draw));
    let firsts = BTreeSet::from_iter(all.iter().map(|moves| &moves[..2]));
    assert!(all.len() > 245 && firsts.len() == 4, "{} {firsts:?}", all.len());

    let mut tables = SearchTables::default();
    for moves in all.iter().step_by(16) {
        let observation = TestGame::new("othello").play(moves).observation();
        let query = Query { max_depth: 8, ..Query::BEST_LINE };
        let mut context = tables.context(1, 600_000);
        let found = (game.engine().unwrap().analyse)(&observation, query, &mut context, &mut drop);
        let score = found.unwrap().into_best().unwrap().score;
        assert!(matches!(score, Score::Discs(-2.0..=2.0)), "{moves}: {score:?}");
    }
}
