use std::collections::BTreeSet;

use parlor_protocol::{
    Level, Reason,
    games::{Point, gomoku::OpeningAction},
};
use rand::{SeedableRng, rngs::StdRng};

use super::{
    TestGame,
    gomoku::{under, view},
    spaced,
};
use crate::{bots::SearchTables, games::grid};

const TEN_OFFERS: &str = "a1 a2 a3 a4 a5 a6 a7 a8 a9 a10";

fn after(rule: &str, moves: &str) -> TestGame {
    let mut table = under("renju", rule);
    table.play(moves);
    table
}

/// The seat to move, what it must do, and the seat that has black, with `?` while that may change.
fn step(table: &TestGame) -> String {
    let view = view(table);
    let stone = view.next.map(|stone| format!("{stone:?}").to_lowercase()).unwrap_or_default();
    let wanted = match view.step {
        None => stone,
        Some(step) => match (step.action, step.square, step.offers) {
            (OpeningAction::Place, Some(side), _) => format!("{stone} in {side}"),
            (OpeningAction::Place, None, _) => stone,
            (action, _, Some(offers)) => format!("{action:?} {}/{offers}", view.offered.len()),
            (action, ..) => format!("{action:?}"),
        },
    };
    let black = match (view.black, view.step) {
        (Some(black), step) if step.is_none_or(|step| step.black == black) => black.to_string(),
        (None, Some(step)) => format!("{}?", step.black),
        other => panic!("{other:?}"),
    };
    format!("{} {}, black {black}", table.turn(), wanted.to_lowercase())
}

#[track_caller]
fn check_steps(mut table: TestGame, steps: &[(&str, String)]) {
    for (moves, then) in steps {
        assert_eq!(step(table.play(moves)), *then, "after {moves}");
    }
}

/// A choice by `chooser`, and the seats that then have black and white.
fn each_choice(chooser: usize) -> [(&'static str, usize, usize); 2] {
    [("black", chooser, 1 - chooser), ("white", 1 - chooser, chooser)]
}

#[test]
fn every_branch_of_soosyrv_gives_each_step_to_the_right_seat() {
    for (first, black, white) in each_choice(1) {
        for (second, last_black, last_white) in each_choice(black) {
            let steps = [
                ("", "0 black in 1, black 0?".to_owned()),
                ("h8", "0 white in 3, black 0?".to_owned()),
                ("h9", "0 black in 5, black 0?".to_owned()),
                ("j10", "1 choose, black 0?".to_owned()),
                (first, format!("{white} white, black {black}?")),
                ("a15", format!("{white} declare, black {black}?")),
                ("n:2", format!("{black} choose 0/2, black {black}?")),
                (second, format!("{last_black} offer 0/2, black {last_black}")),
                ("offer:o1", format!("{last_black} offer 1/2, black {last_black}")),
                ("offer:i9", format!("{last_white} keep 2/2, black {last_black}")),
                ("keep:o1", format!("{last_white} white, black {last_black}")),
                ("i9", format!("{last_black} black, black {last_black}")),
            ];
            check_steps(after("soosyrv8", ""), &steps);
        }
    }
}

#[test]
fn every_branch_of_taraguchi_gives_each_step_to_the_right_seat() {
    for choices in 0..1 << 5 {
        let (mut steps, mut placer) = (vec![("", "0 black in 1, black 0?".to_owned())], 0);
        let mut black = 0;
        for (number, stone) in ["h8", "i9", "j6", "e11", "l4"].into_iter().enumerate() {
            steps.push((stone, format!("{} choose, black {black}?", 1 - placer)));
            if number == 3 {
                let white = 1 - black;
                let ten = [
                    ("ten", format!("{black} offer 0/10, black {black}")),
                    (TEN_OFFERS, format!("{white} keep 10/10, black {black}")),
                    ("a7", format!("{white} white, black {black}")),
                ];
                check_steps(after("taraguchi10", ""), &[&steps[..], &ten].concat());
            }
            let (choice, now_black, white) = each_choice(1 - placer)[choices >> number & 1];
            let colour;
            (black, (placer, colour)) =
                (now_black, if number % 2 == 0 { (white, "white") } else { (now_black, "black") });
            steps.push(match number {
                4 => (choice, format!("{placer} white, black {black}")),
                _ => (choice, format!("{placer} {colour} in {}, black {black}?", 3 + 2 * number)),
            });
        }
        check_steps(after("taraguchi10", ""), &steps);
    }
}

#[test]
fn a_stone_outside_its_square_is_refused_with_the_square() {
    assert_eq!(after("soosyrv8", "").legal(), "h8");
    assert_eq!(after("soosyrv8", "").refusal("h9").key, "gomoku.centre");
    for (moves, outside, corners, free) in [
        ("h8 white", "h10", ["g7", "i9"], 8),
        ("h8 white h9 black", "e8", ["f6", "j10"], 23),
        ("h8 white h9 black h10 white", "l12", ["e5", "k11"], 46),
        ("h8 white h9 black h10 white e5 black", "h3", ["d4", "l12"], 77),
    ] {
        let table = after("taraguchi10", moves);
        let args = table.refusal(outside).args;
        assert_eq!([&args["first"], &args["last"]], corners);
        assert_eq!(table.position.legal().len(), free);
    }
}

#[test]
fn each_step_refuses_the_others_moves_and_says_what_it_wants() {
    let mut table = after("soosyrv8", "h8 h9 j10");
    assert_eq!(table.refusal("ten").args["choices"], "black, white");
    assert_eq!(table.play("white").refusal("n:1").key, "gomoku.no_choice");
    assert_eq!(table.play("g7").legal(), "n:1 n:2 n:3 n:4 n:5 n:6 n:7 n:8");
    for typed in ["n:0", "n:9", "9", "n:-1", "n:300", "n3", "black"] {
        assert_eq!(table.refusal(typed).key, "gomoku.must_declare", "{typed}");
    }
    for typed in ["2", " N：２", "n=2", "n: 2"] {
        assert_eq!(&*table.position.validate(typed).unwrap(), "n:2");
    }
    assert_eq!(table.play("2 black").refusal("keep:a1").key, "gomoku.must_offer");
    assert_eq!(table.refusal("offer:h8").key, "board.taken");
    assert_eq!(table.refusal("offer:p1").key, "board.outside");
    assert_eq!(&*table.position.validate("Offer I9").unwrap(), "offer:i9");
    assert_eq!(table.play("i9").refusal("i9").key, "gomoku.offered");
    assert_eq!(table.play("b2").legal(), "keep:i9 keep:b2");
    assert_eq!(table.refusal("c3").args["choices"], "i9, b2");
    let stones = |table: &TestGame| view(table).board.concat().replace('.', "").len();
    assert_eq!((stones(&table), &*spaced(&view(&table).offered)), (4, "i9 b2"));
    assert_eq!((stones(table.play("b2")), view(&table).offered), (5, Vec::new()));
    assert_eq!(
        &*after("taraguchi10", "h8 white h9 black h10 white e5").play("10").history[7].0,
        "ten"
    );
}

#[test]
fn an_offer_is_symmetric_only_under_what_leaves_the_four_stones_alone() {
    for (stones, refused) in [
        ("h8 h9 h10 white h11", "g9 i9"),
        ("h8 h9 h10 white i11", "g9"),
        ("h8 g7 f6 white e5", "g9 i7"),
        // The mirror would swap two stones of different colours.
        ("h8 h9 i8 white g8", "g9"),
        ("h8 h9 h6 white h7", "g9 i9"),
        ("h8 i9 g7 white j10", "g9 i7"),
        ("h8 i8 j8 white g8", "g7 g9"),
    ] {
        let table = after("soosyrv8", &format!("{stones} 3 black g9"));
        let legal = table.legal();
        let mut missing = Vec::from_iter(
            (crate::games::gomoku::Board::from_rows(&view(&table).board).empty_points())
                .filter(|point| !legal.split(' ').any(|mv| mv == format!("offer:{point}"))),
        );
        missing.sort();
        assert_eq!(spaced(&missing), refused);
    }
    let refusal = after("soosyrv8", "h8 h9 h10 white h11 2 black g9").refusal("i9");
    assert_eq!((&*refusal.key, &*refusal.args["earlier"]), ("gomoku.symmetric", "g9"));
}

#[test]
fn a_pass_is_allowed_from_the_seventh_stone_and_two_in_a_row_draw() {
    let mut table = after("soosyrv8", "h8 h9 j10 white a1 1 black o1 o1");
    assert_eq!(table.refusal("pass").key, "gomoku.no_pass");
    assert!(table.play("o15").legal().ends_with(" n15 pass"));
    assert_eq!(step(table.play("pass")), "1 white, black 0");
    assert_eq!(step(table.play("a2 pass a3 c3 pass")), "0 black, black 0");
    assert_eq!(view(&table).board[12], "o.x............");
    assert_eq!(table.play("pass").result(), Some((vec![1, 1], Reason::Passes)));
    for rule in ["none", "swap2"] {
        let choice = if rule == "none" { "" } else { "white" };
        let table = after(rule, &format!("h8 h9 j10 {choice} a1 o1 o15"));
        assert_eq!(table.refusal("pass").key, "board.unreadable");
    }
}

#[test]
fn after_a_pass_the_fouls_and_every_bot_keep_the_right_colours() {
    // Black has passed twice, and must now stop white's four.
    let table = after("soosyrv8", "h8 h9 j10 white a1 1 black o1 o1 a2 pass a3 pass a4");
    let mut rng = StdRng::seed_from_u64(1);
    for level in [Level::Easy, Level::Normal, Level::Hard, Level::Expert] {
        assert_eq!(&*table.instant_move(level, &mut SearchTables::default(), &mut rng), "a5");
    }
    let mut table = after("soosyrv8", "h8 g7 i8 white a1 1 black j9 j9");
    assert_eq!(spaced(&view(table.play("c1 j10 pass")).forbidden), "j8");
    assert_eq!(view(table.play("pass")).forbidden, []);
}

#[test]
fn a_searching_bot_swaps_declares_and_keeps_by_what_the_position_is_worth() {
    // `hard` plays these steps as `expert` does, within a number of nodes in place of a time.
    let (mut tables, mut rng) = (SearchTables::default(), StdRng::seed_from_u64(1));
    for (rule, moves, wanted) in [
        // White's fourth stone is wasted, so black is winning.
        ("soosyrv8", "h8 h9 i9 white a1 1", "black"),
        ("soosyrv8", "h8 h9 i9 white a1", "n:8"),
        ("soosyrv8", "h8 h9 i9 white g7 2 black j10 o1", "keep:o1"),
        ("taraguchi10", "h8 white h9 black i9 white e5", "ten"),
        ("taraguchi10", "h8 white h9 black i9 white e5 black i8", "black"),
        ("taraguchi10", "h8 white i9 black f6 white i8 black d12", "white"),
    ] {
        let chosen = after(rule, moves).instant_move(Level::Hard, &mut tables, &mut rng);
        assert_eq!(&*chosen, wanted, "{moves}");
    }
}

#[test]
fn each_of_the_26_openings_has_one_name_in_every_image() {
    let name = |stones: [Point; 3]| view(&after("none", &spaced(&stones))).opening_name;
    let mut names = BTreeSet::new();
    let table = after("soosyrv8", "h8");
    for second in table.position.legal() {
        for third in after("soosyrv8", &format!("h8 {second}")).position.legal() {
            let images = ["h8", &second, &third].map(|it| grid::images(it.parse().unwrap(), 15));
            let own = BTreeSet::from_iter((0..8).map(|at| name(images.map(|all| all[at]))));
            assert_eq!(own.len(), 1);
            names.insert(own.into_iter().next().unwrap().unwrap());
        }
    }
    assert_eq!(names.len(), 26);
    for (moves, name) in [
        ("h8 h9", None),
        ("h8 h9 i9", Some("kagetsu")),
        ("h8 g7 g8 a1 b2", Some("ungetsu")),
        ("h8 i9 i7", Some("hogetsu")),
        ("h8 h9 h11", None),
    ] {
        assert_eq!(view(&after("none", moves)).opening_name.as_deref(), name, "{moves}");
    }
}
