//! Renju's fouls and each variant's fives, in diagrams. `?` is the point in question.

use parlor_protocol::{Move, Reason, games::Point};

use super::{
    TestGame,
    gomoku::{point, under, view},
    spaced,
};

const OVERLINE: Option<&str> = Some("gomoku.overline");
const DOUBLE_FOUR: Option<&str> = Some("gomoku.double_four");
const DOUBLE_THREE: Option<&str> = Some("gomoku.double_three");

/// The points that hold `sign`, with the diagram's lower left corner on a1.
fn marked(diagram: &str, sign: char) -> Vec<Point> {
    let rows = diagram.trim().lines().rev().zip(0..);
    let cells = rows.flat_map(|(line, row)| {
        let signs = line.chars().filter(|c| !c.is_whitespace());
        signs.zip(0..).map(move |(shown, column)| (shown, Point { column, row }))
    });
    cells.filter(|&(shown, _)| shown == sign).map(|(_, point)| point).collect()
}

/// The diagram with `mover` to play, and its `?`. Idle stones along the top even out the count.
fn from_diagram(variant: &str, diagram: &str, mover: char) -> (TestGame, String) {
    let mut idle = (0..225).rev().step_by(2).map(point);
    let [mut black, mut white] = ['x', 'o'].map(|sign| marked(diagram, sign).into_iter());
    let mut table = under(variant, "none");
    while black.len() + white.len() > 0 || ['x', 'o'][table.turn()] != mover {
        let own = if table.turn() == 0 { black.next() } else { white.next() };
        table.position.play(&Move::new(own.or_else(|| idle.next()).unwrap())).unwrap();
    }
    assert_eq!(table.result(), None);
    (table, spaced(&marked(diagram, '?')))
}

/// Checks the refusal, the view and the legal moves; and that only renju's black is ever refused.
#[track_caller]
fn assert_foul(foul: Option<&str>, diagram: &str) {
    let (table, asked) = from_diagram("renju", diagram, 'x');
    assert_eq!(table.position.validate(&asked).err().as_ref().map(|why| &*why.key), foul);
    assert_eq!(view(&table).forbidden.contains(&asked.parse().unwrap()), foul.is_some());
    assert_eq!(table.position.legal().contains(&Move::new(&asked)), foul.is_none());

    let swapped = diagram.replace('x', "#").replace('o', "x").replace('#', "o");
    for (variant, diagram, mover) in [
        ("freestyle", diagram, 'x'),
        ("standard", diagram, 'x'),
        ("renju", diagram, 'o'),
        ("renju", &swapped, 'o'),
    ] {
        let (mut table, asked) = from_diagram(variant, diagram, mover);
        assert_eq!(view(&table).forbidden, []);
        table.play(&asked);
    }
}

/// Checks a diagram first without black stones on its `+` points, and then with them.
#[track_caller]
fn assert_turns(without: Option<&str>, with: Option<&str>, diagram: &str) {
    assert_foul(without, diagram);
    assert_foul(with, &diagram.replace('+', "x"));
}

#[test]
fn an_overline_is_a_foul() {
    assert_foul(OVERLINE, "x x x ? x x");
    assert_foul(OVERLINE, "x x x x ? x x x x");
}

#[test]
fn two_fours_on_two_lines_are_a_foul_even_if_closed() {
    assert_foul(
        DOUBLE_FOUR,
        ". . . . x .
         . . . . . .
         . . . . x .
         . . . . x .
         o x x x ? .",
    );
}

#[test]
fn two_fours_on_one_line_are_a_foul() {
    assert_foul(DOUBLE_FOUR, "x . x ? x . x");
    assert_foul(DOUBLE_FOUR, "x x . ? x . x x");
    assert_foul(DOUBLE_FOUR, "x x x . ? . x x x");
}

#[test]
fn a_straight_four_is_one_four_and_a_way_to_six_is_none() {
    assert_foul(None, ". x x ? x .");
    assert_foul(None, "x . x ? x . x x");
}

#[test]
fn two_threes_are_a_foul_but_a_four_and_a_three_are_not() {
    assert_turns(
        DOUBLE_THREE,
        None,
        ". . . . . x .
         . . . . x . .
         . . . . . . .
         . . ? x x + .
         . . . . . . .",
    );
}

#[test]
fn a_five_beats_every_foul() {
    let overline = ". . x . .
                    . . x . .
                    . . x . .
                    x x ? x +
                    . . x . .
                    . . x . .";
    let fours = "x . . x .
                 x . x . .
                 x x . . .
                 ? x x x +";
    let threes = ". . x . x
                  . . x x .
                  x x ? x +
                  . . . . .
                  . . . . .";
    for (foul, diagram) in [(OVERLINE, overline), (DOUBLE_FOUR, fours), (DOUBLE_THREE, threes)] {
        assert_turns(foul, None, diagram);
        let (mut table, asked) = from_diagram("renju", &diagram.replace('+', "x"), 'x');
        assert_eq!(table.play(&asked).result(), Some((vec![1, 2], Reason::Five)));
        assert_eq!(view(&table).line.len(), 5);
    }
}

#[test]
fn a_three_that_white_blocks_or_hems_in_is_false() {
    let with_row = |row| format!(". . . . x\n. . . . x\n{row}\n.\n.");
    assert_foul(DOUBLE_THREE, &with_row("o . x x ? . ."));
    assert_foul(None, &with_row(". o x x ? . ."));
    assert_foul(None, &with_row("o . x x ? . o"));
}

#[test]
fn a_three_against_the_edge_is_false() {
    let diagram = ". . x
                   . . x
                   x x ?
                   . . .
                   . . .";
    assert_foul(None, diagram);
    assert_foul(DOUBLE_THREE, &format!(".{}", diagram.replace('\n', "\n.")));
}

#[test]
fn a_three_whose_four_could_only_end_in_an_overline_is_false() {
    assert_turns(
        DOUBLE_THREE,
        None,
        ". . . . . x . . .
         . . . . . x . . .
         + . . x x ? . . +
         . . . . . . . . .
         . . . . . . . . .",
    );
}

#[test]
fn a_three_whose_extension_makes_a_five_is_false() {
    assert_turns(
        DOUBLE_THREE,
        None,
        ". . x + . .
         . . x + . .
         . x ? . x .
         . . . + . .
         . . . + . .",
    );
}

#[test]
fn a_three_whose_extension_makes_an_overline_is_false() {
    assert_turns(
        DOUBLE_THREE,
        None,
        ". . . + . .
         . . x + . .
         . . x + . .
         . x ? . x .
         . . . + . .
         . . . + . .",
    );
}

#[test]
fn a_three_whose_extension_is_a_double_four_is_false() {
    assert_turns(
        DOUBLE_THREE,
        None,
        ". . x + . .
         . . x + . .
         . x ? . x .
         . . . + . .
         . . . . . .",
    );
}

#[test]
fn a_three_whose_extension_is_a_double_three_is_false() {
    assert_turns(
        DOUBLE_THREE,
        None,
        ". x . . . +
         . x . . + .
         . ? x . x .
         . . . + . .
         . . . . . .
         . . . + . .
         . . . . . .",
    );
}

#[test]
fn a_three_is_true_again_when_its_extension_has_a_false_three() {
    // The row's extension, d5, makes two threes, until the column's own, d3, is a double four.
    assert_turns(
        None,
        DOUBLE_THREE,
        ". x . . . x .
         . x . . x . .
         . ? x . x . .
         . . . x . . .
         . . . . + + +
         . . . x . . .
         . . . . . . .",
    );
}

#[test]
fn six_in_a_row_win_as_the_variant_says_and_the_easy_bot_knows() {
    for (variant, mover, wins) in [
        ("freestyle", 'x', true),
        ("standard", 'x', false),
        ("standard", 'o', false),
        ("renju", 'o', true),
    ] {
        let diagram = "x x x ? x x".replace('x', &mover.to_string());
        let blocker = if mover == 'x' { 'o' } else { 'x' };
        assert_eq!(from_diagram(variant, &diagram, blocker).0.easy_moves() == "d1", wins);
        let (mut table, asked) = from_diagram(variant, &diagram, mover);
        assert_eq!(table.easy_moves() == asked, wins, "{variant} {mover}");
        assert_eq!(table.play(&asked).result().is_some(), wins, "{variant} {mover}");
    }
}

#[test]
fn black_with_only_a_foul_left_draws() {
    // Pairs of stones, shifted by two on each row, make no five.
    let rows = ["xxooxxooxxooxxo", "ooxxooxxooxxoox"].repeat(7).join("\n");
    let diagram = format!("{rows}\nxxx?xxoooxoooxo");
    let (freestyle, _) = from_diagram("freestyle", &diagram, 'x');
    assert_eq!(freestyle.legal(), "d1");

    let mut table = under("renju", "none");
    for (black, white) in marked(&diagram, 'x').into_iter().zip(marked(&diagram, 'o')) {
        assert_eq!(table.result(), None);
        [black, white].iter().for_each(|stone| table.position.play(&Move::new(stone)).unwrap());
    }
    assert_eq!((table.result(), &*table.legal()), (Some((vec![1, 1], Reason::NoMoves)), ""));
}
