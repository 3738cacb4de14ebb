use parlor_protocol::{Reason, games::gomoku::Stone};

use super::{
    TestGame,
    gomoku::{under, view},
    spaced,
};

fn after(moves: &str) -> TestGame {
    let mut table = under("renju", "swap2");
    table.play(moves);
    table
}

#[test]
fn every_path_gives_the_turn_and_the_colours_to_the_right_seats() {
    let (black, white) = (Some(Stone::Black), Some(Stone::White));
    for (moves, turn, next, black_seat) in [
        ("", 0, black, None),
        ("h8", 0, white, None),
        ("h8 a1", 0, black, None),
        ("h8 a1 i8", 1, None, None),
        ("h8 a1 i8 black", 0, white, Some(1)),
        ("h8 a1 i8 black c1", 1, black, Some(1)),
        ("h8 a1 i8 white", 1, white, Some(0)),
        ("h8 a1 i8 white c1", 0, black, Some(0)),
        ("h8 a1 i8 two", 1, white, None),
        ("h8 a1 i8 two c1", 1, black, None),
        ("h8 a1 i8 two c1 j8", 0, None, None),
        ("h8 a1 i8 two c1 j8 black", 1, white, Some(0)),
        ("h8 a1 i8 two c1 j8 white", 0, white, Some(1)),
    ] {
        let table = after(moves);
        let view = view(&table);
        assert_eq!((table.turn(), view.next, view.black), (turn, next, black_seat), "{moves}");
    }
}

#[test]
fn the_win_goes_to_the_seat_that_has_the_colour() {
    for (opening, ranks) in [
        ("black c1 j8", [2, 1]),
        ("white c1 j8", [1, 2]),
        ("two c1 j8 black", [1, 2]),
        ("two c1 j8 white", [2, 1]),
    ] {
        for variant in ["freestyle", "standard", "renju"] {
            let mut table = under(variant, "swap2");
            table.play("h8 a1 i8").play(opening).play("e1 k8 g1 l8");
            assert_eq!(table.result(), Some((ranks.to_vec(), Reason::Five)), "{opening}");
            assert_eq!(view(&table).next, None);
        }
    }
}

#[test]
fn fouls_follow_the_colour_and_not_the_seat() {
    let table = after("h8 a1 i8 black c1 j9 e1 j10 g1");
    assert_eq!((table.turn(), &*spaced(&view(&table).forbidden)), (1, "j8"));
}

#[test]
fn choices_and_stones_each_have_their_time() {
    let mut table = after("h8 a1");
    assert_eq!(table.refusal("black").key, "gomoku.no_choice");
    assert_eq!(table.play("i8").legal(), "black white two");
    assert_eq!(table.refusal("c1").args["choices"], "black, white, two");
    assert_eq!(&*table.position.validate(" Ｔｗｏ\r").unwrap(), "two");
    assert_eq!(table.play("two c1 j8").legal(), "black white");
    assert_eq!(table.refusal("two").args["choices"], "black, white");
    assert_eq!(table.play("white").refusal("black").key, "gomoku.no_choice");
    assert_eq!(under("renju", "none").play("h8 a1 i8").refusal("white").key, "gomoku.no_choice");
}

#[test]
fn the_easy_bot_lays_out_and_chooses() {
    assert_eq!(after("").easy_moves(), "h8");
    assert_eq!(after("h8 a1 i8").easy_moves(), "black two white");
    assert_eq!(after("h8 a1 i8 two c1 j8").easy_moves(), "black white");
}
