use rand::{SeedableRng, rngs::StdRng};

use super::{
    search::FORCED_WIN,
    shapes::{Shape, Threat},
    threats::Tactic,
    *,
};
use crate::{
    bots::training::Trainer,
    games::{Colour, gomoku::Foul},
};

const VARIANTS: [Variant; 3] = [Variant::Freestyle, Variant::Standard, Variant::Renju];

fn cell(typed: &str) -> Cell {
    Cell::of(typed.parse().unwrap())
}

/// Whoever has fewer stones gets more at the edge, where they do nothing. Black is to move.
fn board(variant: Variant, black: &str, white: &str) -> SearchBoard<'static> {
    let [black, white] =
        [black, white].map(|stones| Vec::from_iter(stones.split_whitespace().map(cell)));
    let mut idle = ["a15", "o15", "e15", "k15", "o11", "o1", "o6", "a11"].map(cell).into_iter();
    let pair =
        |at| [&black, &white].map(|own| own.get(at).copied().or_else(|| idle.next()).unwrap());
    SearchBoard::new(&BUILT_IN, variant, (0..black.len().max(white.len())).flat_map(pair))
}

fn best(board: &mut SearchBoard) -> (String, i32) {
    let choice = Search::new(board, &mut TranspositionTable::small(), SearchLimit::nodes(10_000))
        .choose(MAX_DEPTH, || 0);
    choice.map(|choice| (choice.cell.point().to_string(), choice.score)).unwrap()
}

#[test]
fn a_line_has_the_shape_that_players_would_call_it() {
    for (variant, black, white, shape) in [
        (Variant::Freestyle, "g8", "", Shape::FreeTwo),
        (Variant::Freestyle, "f8 g8", "", Shape::WideThree),
        (Variant::Freestyle, "e8 f8", "", Shape::OpenThree),
        (Variant::Freestyle, "f8 g8", "e8", Shape::Three),
        (Variant::Freestyle, "f8 g8", "e8 j8", Shape::Dead),
        (Variant::Freestyle, "e8 f8 g8", "", Shape::OpenFour),
        (Variant::Freestyle, "d8 e8 f8", "", Shape::Four),
        (Variant::Freestyle, "e8 f8 g8 i8 j8", "", Shape::Five),
        (Variant::Standard, "e8 f8 g8 i8 j8", "", Shape::Overline),
        (Variant::Standard, "e8 f8 g8 j8", "", Shape::Four),
    ] {
        assert_eq!(
            board(variant, black, white).shape_at(Colour::Black, cell("h8"), 0),
            shape,
            "{black}"
        );
    }
}

#[test]
fn the_search_board_agrees_with_the_rules_through_moves_and_undos() {
    let mut rng = StdRng::seed_from_u64(1);
    for variant in VARIANTS.repeat(2) {
        let (mut board, mut reference) =
            (SearchBoard::new(&BUILT_IN, variant, []), Board::default());
        for _ in 0..70 {
            let near_centre = board.candidates().filter(|cell| cell.distance(Cell::CENTRE) < 5);
            let [tried, stone] = near_centre.cycle().take(200).sample(&mut rng, 2)[..] else {
                panic!()
            };
            board.with_stone(tried, |_| ());
            reference.place(board.mover(), stone.point());
            board.place(stone);
            assert_eq!(
                board.evaluate(),
                board
                    .evaluation_terms()
                    .map(|term| BUILT_IN.at(term))
                    .sum::<i32>()
                    .clamp(-6000, 6000)
            );
            for (point, colour) in
                reference.empty_points().flat_map(|it| [(it, Colour::Black), (it, Colour::White)])
            {
                let wins = !reference.winning_stones(variant, colour, point).is_empty();
                assert_eq!(board.threats(colour, Threat::Five).contains(Cell::of(point)), wins);
                let is_foul = variant.has_fouls(colour) && Foul::at(&reference, point).is_some();
                assert_eq!(
                    board.allows(colour, Cell::of(point)),
                    !is_foul,
                    "{point} on {reference:?}"
                );
            }
        }
    }
}

#[test]
fn a_run_of_fours_is_found() {
    // h8 makes a four, and with it the three stones that make h7 two fours at once.
    let mut board = board(Variant::Freestyle, "e8 f8 g8 h4 h5 i7 j7 k7", "d8 h3 l7");
    assert!(matches!(board.tactic(), Tactic::Quiet));
    assert_eq!(
        board.win_by_fours(&mut SearchLimit::nodes(100_000)).map(|(_, stones)| stones),
        Some(5)
    );
    assert!(best(&mut board).1 > FORCED_WIN);
}

#[test]
fn two_threes_win_except_for_black_in_renju() {
    let mut free = board(Variant::Freestyle, "f8 g8 h6 h7", "");
    assert_eq!(free.win_by_fours(&mut SearchLimit::nodes(100_000)), None);
    assert!(
        free.win_by_threats(1, &mut TranspositionTable::small(), &mut SearchLimit::nodes(100_000))
            .is_some()
    );
    assert!(best(&mut free).1 > FORCED_WIN);
    assert_ne!(best(&mut board(Variant::Renju, "f8 g8 h6 h7", "")).0, "h8");
}

#[test]
fn white_wins_renju_with_a_four_that_black_may_not_block() {
    let (black, white) = ("f8 g8 h6 h7 m13 a1", "j10 k11 l12 c1 e1 a4");
    let mut renju = board(Variant::Renju, black, white);
    renju.place(cell("a7"));
    assert_eq!(renju.win_by_fours(&mut SearchLimit::nodes(100_000)), Some((cell("i9"), 3)));
}

#[test]
fn threats_are_defended_where_a_defence_exists() {
    for variant in VARIANTS {
        assert_eq!(best(&mut board(variant, "d8", "e8 f8 g8 h8")).0, "i8");
        let parry = best(&mut board(variant, "", "f8 g8 h8")).0;
        assert!(["e8", "i8"].contains(&&*parry), "{parry}");
        // Only the crossing point, or one on either line, stops a four and a three.
        let mut board = board(variant, "d8 f9 g7 i7 g5 i6", "e8 f8 g8 h10 h11");
        let parry = cell(&best(&mut board).0);
        let is_lost = |board: &mut SearchBoard| {
            board.win_by_fours(&mut SearchLimit::nodes(100_000)).is_some()
        };
        assert!(board.with_stone(cell("a1"), is_lost));
        assert!(
            board.threat_at(Colour::Black, parry) >= Threat::Four
                || !board.with_stone(parry, is_lost)
        );
    }
}

#[test]
fn a_win_that_is_announced_is_made_against_any_defence() {
    let (mut rng, mut wins) = (StdRng::seed_from_u64(2), 0);
    for variant in VARIANTS.repeat(4) {
        let mut board = SearchBoard::new(&BUILT_IN, variant, []);
        let find = |board: &mut SearchBoard| {
            board.win_by_threats(3, &mut TranspositionTable::small(), &mut SearchLimit::nodes(3000))
        };
        while find(&mut board).is_none() && board.stones().len() < 60 {
            board.place(casual::choose(&board, &mut rng).unwrap());
        }
        let (attacker, mut left) = (board.mover(), 30);
        while let Some((attack, stones)) = find(&mut board).filter(|_| left > 0) {
            if stones == 1 {
                wins += 1;
                break;
            }
            board.place(attack);
            let (defence, _) = best(&mut board);
            board.place(cell(&defence));
            assert!(
                find(&mut board).is_some(),
                "{attacker:?} lost the thread: {:?}",
                board.stones()
            );
            left -= 1;
        }
    }
    assert!(wins >= 10, "{wins}");
}

#[test]
fn training_lowers_the_error_and_writes_weights_of_the_right_size() {
    let (mut trainer, mut rng) = (trainer::GomokuTrainer::default(), StdRng::seed_from_u64(1));
    let samples = trainer.play(&trainer.weights(), &mut rng);
    let mut error = || samples.iter().map(|sample| trainer.learn(sample, 0.2).abs()).sum::<f32>();
    let errors = [(); 12].map(|()| error());
    assert!(errors[11] < errors[0], "{errors:?}");
    assert_eq!(trainer.weights().len(), include_bytes!("weights.bin").len());
}
