use parlor_protocol::{
    Reason, View,
    games::{Point, gomoku::GomokuView},
};

use super::{TestGame, spaced};

pub(super) fn under(variant: &str, opening: &str) -> TestGame {
    let rules = [("variant", variant), ("opening", opening)];
    TestGame::under("gomoku", &rules.map(|(name, choice)| (name.to_owned(), choice.into())).into())
}

fn after(moves: &str) -> TestGame {
    let mut table = TestGame::new("gomoku");
    table.play(moves);
    table
}

pub(super) fn view(table: &TestGame) -> GomokuView {
    let View::Gomoku(view) = table.view(None) else { panic!("another game's view") };
    view
}

pub(super) fn point(index: u8) -> Point {
    Point { column: index % 15, row: index / 15 }
}

/// The seat plays these stones, while the other plays where it makes no line.
fn with_stones(seat: usize, stones: &[Point]) -> TestGame {
    let mut idle = (0..225).step_by(2).map(point).filter(|point| !stones.contains(point));
    let mut table = after("");
    for stone in stones {
        if table.turn() != seat {
            table.play(&idle.next().unwrap().to_string());
        }
        table.play(&stone.to_string());
    }
    table
}

/// Every five points that are evenly spaced when the rows are laid end to end, a step apart that
/// could be a line's; and whether they really lie in a line.
fn fives_of_joined_rows() -> impl Iterator<Item = ([Point; 5], bool)> {
    [1, 14, 15, 16].into_iter().flat_map(|step| {
        (0..225_u16).map(move |start| {
            let five = [0, 1, 2, 3, 4].map(|nth| point(((start + nth * step) % 225) as u8));
            let adjacent = |pair: &[Point]| {
                pair[0].column.abs_diff(pair[1].column) <= 1
                    && pair[0].row.abs_diff(pair[1].row) <= 1
            };
            (five, five.windows(2).all(adjacent))
        })
    })
}

#[test]
fn all_572_fives_win_for_either_colour() {
    let fives: Vec<_> = fives_of_joined_rows().filter(|&(_, straight)| straight).collect();
    assert_eq!(fives.len(), 572);
    for (nth, (mut five, _)) in fives.into_iter().enumerate() {
        for (seat, ranks) in [(0, vec![1, 2]), (1, vec![2, 1])] {
            // The last stone falls at each place in the line in turn.
            five.rotate_left(nth % 5);
            let table = with_stones(seat, &five);
            assert_eq!(table.result(), Some((ranks, Reason::Five)), "{five:?}");
            five.sort();
            assert_eq!(view(&table).line, five);
        }
    }
}

#[test]
fn no_line_wraps_round_an_edge() {
    let wrapped: Vec<_> = fives_of_joined_rows().filter(|&(_, straight)| !straight).collect();
    assert_eq!(wrapped.len(), 4 * 225 - 572);
    for (five, _) in wrapped {
        let mirrored = five.map(|Point { column, row }| Point { column: row, row: column });
        for five in [five, mirrored] {
            assert_eq!(with_stones(0, &five).result(), None, "{five:?}");
        }
    }
}

#[test]
fn a_longer_line_wins_and_a_broken_one_does_not() {
    let mut table = after("a8 a1 b8 c1 c8 e1 e8 g1 f8 i1");
    assert_eq!((table.result(), view(&table).line), (None, vec![]));
    assert_eq!(spaced(&view(table.play("d8")).line), "a8 b8 c8 d8 e8 f8");
    assert_eq!(table.refusal("o15").key, "game.over");

    assert_eq!(after("a8 d8 b8 c1 c8 e1 e8 g1 f8").result(), None);
}

#[test]
fn two_fives_at_once_are_both_marked() {
    let table = after("b1 a15 c1 c15 d1 e15 e1 g15 a2 i15 a3 k15 a4 m15 a5 o15 a1");
    assert_eq!(spaced(&view(&table).line), "a1 a2 a3 a4 a5 b1 c1 d1 e1");
}

#[test]
fn a_full_board_is_a_draw() {
    // Pairs of stones, shifted by two on each row, make no line longer than two.
    let (black, white): (Vec<_>, Vec<_>) =
        (0..225).map(point).partition(|point| (point.column + 2 * point.row) % 4 < 2);
    let mut table = after("");
    for (black, white) in black.iter().zip(&white) {
        table.play(&format!("{black} {white}"));
    }
    assert_eq!(table.result(), None);
    assert_eq!(table.play(&black[112].to_string()).result(), Some((vec![1, 1], Reason::NoMoves)));
}

#[test]
fn row_one_is_at_the_bottom_and_column_i_exists() {
    let view = view(&after("A1 15ｉ"));
    assert_eq!(view.board[0], "........o......");
    assert_eq!(view.board[14], "x..............");
    assert_eq!((view.board.len(), view.black), (15, Some(0)));
}

#[test]
fn a_refusal_says_why() {
    let table = after("h8");
    for (typed, key) in [
        ("pass", "board.unreadable"),
        ("p1", "board.outside"),
        ("a16", "board.outside"),
        ("H8", "board.taken"),
    ] {
        assert_eq!(table.refusal(typed).key, key, "{typed}");
    }
}

#[test]
fn the_easy_bot_wins_before_it_blocks() {
    assert_eq!(after("a1 a15 b1 b15 c1 c15 d1 d15").easy_moves(), "e1");
    assert_eq!(after("a1 a15 b1 b15 c1 c15 h8 d15 d1").easy_moves(), "e15");
}

#[test]
fn the_easy_bot_blocks_a_five() {
    assert_eq!(after("a1 a15 b2 c15 d4 e15 e5").easy_moves(), "c3");
    assert_eq!(after("a15 o1 c15 o2 e15 o3 g15 o4").easy_moves(), "o5");
}

#[test]
fn the_easy_bot_opens_in_the_centre_and_stays_near_the_stones() {
    assert_eq!(after("").easy_moves(), "h8");
    assert_eq!(after("a1").easy_moves(), "a2 b1 b2");
}
