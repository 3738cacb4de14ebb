use parlor_protocol::{Reason, Rules, View, games::othello::OthelloView};

use super::{TestGame, spaced};
use crate::games::{
    Game,
    othello::{Move, Othello},
};

/// Leaves black to move, with no move.
const BEFORE_A_PASS: &str = "d3 c3 b3 b2 f5 a3 a1 c1";

fn after(moves: &str) -> TestGame {
    let mut table = TestGame::new("othello");
    table.play(moves);
    table
}

pub(super) fn view(table: &TestGame) -> OthelloView {
    let View::Othello(view) = table.view(None) else { panic!("another game's view") };
    view
}

/// The lines of play of that length from the start, where a pass is `pass_plies` long.
pub(super) fn perft(depth: u32, pass_plies: u32) -> u64 {
    fn leaves(game: &Othello, depth: u32, pass_plies: u32) -> u64 {
        if depth == 0 {
            return 1;
        }
        let legal = game.legal();
        let plies = if legal == [Move::Pass] { pass_plies } else { 1 };
        if legal.is_empty() || depth == plies {
            return legal.len().max(1) as u64;
        }
        let below = |mv| {
            let mut next = game.clone();
            next.play(mv);
            leaves(&next, depth - plies, pass_plies)
        };
        legal.into_iter().map(below).sum()
    }
    leaves(&Othello::new(&Rules::new()), depth, pass_plies)
}

#[test]
fn move_counts_match_the_published_ones() {
    let counts: Vec<u64> = (1..=9).map(|depth| perft(depth, 1)).collect();
    assert_eq!(counts, [4, 12, 56, 244, 1396, 8200, 55_092, 390_216, 3_005_288]);
}

#[test]
fn black_opens_and_row_one_is_on_top() {
    let mut table = after("");
    assert_eq!((table.turn(), table.legal().as_str()), (0, "d3 c4 f5 e6"));
    assert_eq!(view(&table).board[3..5], ["...ox...", "...xo..."]);

    let view = view(table.play("d3"));
    assert_eq!(view.board[2..6], ["...x....", "...xx...", "...xo...", "........"]);
    assert_eq!((view.discs, spaced(&view.flipped).as_str()), ([4, 1], "d4"));
    assert_eq!(table.turn(), 1);
}

#[test]
fn moves_are_read_as_people_type_them() {
    for typed in ["F5", " f5 ", "5f", "ｆ５", "f5\r"] {
        assert_eq!(&*after("").position.validate(typed).unwrap(), "f5");
    }
    assert_eq!(&*after(BEFORE_A_PASS).position.validate(" PASS ").unwrap(), "pass");
}

#[test]
fn a_refusal_says_why() {
    let table = after("");
    for (typed, key) in [
        ("", "board.unreadable"),
        ("i1", "board.outside"),
        ("a9", "board.outside"),
        ("d4", "board.taken"),
        ("e3", "othello.no_flips"),
        ("pass", "othello.no_pass"),
    ] {
        assert_eq!(table.refusal(typed).key, key, "{typed}");
    }
    assert_eq!(table.refusal("Z99").message, "z99 is off the board, which runs from a1 to h8.");
}

#[test]
fn a_player_with_no_move_is_skipped_and_the_last_flips_stay() {
    let mut table = after(BEFORE_A_PASS);
    assert_eq!(table.position.forced().as_deref(), Some("pass"));
    assert_eq!(table.result(), None);

    table.play("pass");
    assert_eq!((table.turn(), table.position.forced()), (1, None));
    assert_eq!(spaced(&view(&table).flipped), "b2");
}

#[test]
fn the_game_ends_when_neither_can_move() {
    let table = after("e6 f4 e3 f6 g5 d6 e7 f5 c5");
    assert_eq!(view(&table).discs, [13, 0]);
    assert_eq!(table.result(), Some((vec![1, 2], Reason::NoMoves)));
    assert_eq!(table.position.forced(), None);
    assert_eq!(table.refusal("pass").key, "game.over");
}

#[test]
fn equal_discs_are_a_draw() {
    let table = after(
        "d3 c3 e6 f6 g6 e3 f5 d6 c5 b4 d7 g5 c4 c7 e2 h6 h5 e1 b5 c8 f7 b6 a6 d2 d8 f4 a3 h7 g3 e7 \
         h4 g7 f2 c6 c1 g2 h2 f3 b8 b3 f8 d1 h8 h3 c2 g1 a4 h1 g4 a5 b2 b1 a7 b7 a1 a2 f1 a8 pass \
         g8 e8",
    );
    assert_eq!(view(&table).discs, [32, 32]);
    assert_eq!(table.result(), Some((vec![1, 1], Reason::NoMoves)));
}

#[test]
fn the_easy_bot_flips_the_most_and_breaks_ties_in_reading_order() {
    assert_eq!(after("").easy_moves(), "d3");
    assert_eq!(after("f5").easy_moves(), "f4");
    // White moves twice running: e3 flips two, and f6 three.
    let mut table = after(BEFORE_A_PASS);
    assert_eq!(table.play("pass").legal(), "e3 f6");
    assert_eq!(table.easy_moves(), "f6");
}

#[test]
fn no_move_flips_more_than_the_easy_bots_for_either_colour() {
    let mut played = String::new();
    for _ in 0..20 {
        let table = after(&played);
        let flips = |mv: &str| view(after(&played).play(mv)).flipped.len();
        let choice = table.easy_moves();
        assert_eq!(Some(flips(&choice)), table.legal().split(' ').map(flips).max());
        played = format!("{played} {choice}");
    }
}
