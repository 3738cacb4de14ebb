use fearless_simd::Fallback;
use rand::{SeedableRng, rngs::StdRng};

use super::{
    network::Accumulator,
    self_play::VARIANTS,
    shapes::{Shape, Threat},
    threats::Tactic,
    *,
};
use crate::{
    bots::{InstructionSet, SearchTables, instruction_set::with_simd},
    catalog,
    games::{Colour, gomoku::Foul},
};

fn cell(typed: &str) -> Cell {
    Cell::of(typed.parse().unwrap())
}

/// Whoever has fewer stones gets more at the edge, where they do nothing. Black is to move.
fn board(variant: Variant, black: &str, white: &str) -> SearchBoard {
    let [black, white] =
        [black, white].map(|stones| Vec::from_iter(stones.split_whitespace().map(cell)));
    let mut idle = ["a15", "o15", "e15", "k15", "o11", "o1", "o6", "a11"].map(cell).into_iter();
    let pair =
        |at| [&black, &white].map(|own| own.get(at).copied().or_else(|| idle.next()).unwrap());
    SearchBoard::new(variant, (0..black.len().max(white.len())).flat_map(pair))
}

fn best_within(board: &mut SearchBoard, nodes: u64) -> RootMove {
    let network = Network::built_in(board.variant());
    search_alone(board, network, SearchLimit::nodes(nodes), MAX_DEPTH, || 0).unwrap()
}

fn best(board: &mut SearchBoard) -> (String, i32) {
    let best = best_within(board, 3000);
    (Cell(best.point).point().to_string(), best.score)
}

fn observation(opening: &str, moves: &str) -> Observation {
    let game = catalog::find("gomoku").unwrap();
    let rules = Rules::from_iter([("opening".to_owned(), opening.into())]);
    let rules = game.meta.complete_rules(&rules).unwrap();
    let moves: Vec<_> = moves.split_whitespace().map(Move::new).collect();
    let mut position = game.position(&rules);
    moves.iter().for_each(|mv| position.play(&position.validate(mv).unwrap()).unwrap());
    let (seat, view, legal) = (position.turn(), position.view(None), position.legal());
    Observation { rules, seat, moves, movers: Vec::new(), view, legal }
}

/// Every report, and then the result.
fn analysis(moves: &str, lines: usize, max_depth: u8, set: InstructionSet) -> Vec<Evaluation> {
    let (mut tables, mut reports) = (SearchTables::default(), Vec::new());
    let mut context = SearchContext { instructions: set, ..tables.context(1, 3_600_000) };
    let (observation, query) =
        (observation("none", moves), Query { lines, max_depth, is_for_play: false });
    let last = analyse(&observation, query, &mut context, &mut |report| reports.push(report));
    reports.extend(last);
    reports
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
        (Variant::Renju, "e8 g8 i8 k8", "", Shape::DoubleFour),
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
    for variant in [&VARIANTS[..], &[Variant::Renju; 8]].concat() {
        let (mut board, mut reference) = (SearchBoard::new(variant, []), Board::default());
        for _ in 0..75 {
            let near_centre = board.candidates().filter(|cell| cell.distance(Cell::CENTRE) < 5);
            let [tried, stone] = near_centre.cycle().take(200).sample(&mut rng, 2)[..] else {
                panic!()
            };
            board.with_stone(tried, |_| ());
            reference.place(board.mover(), stone.point());
            board.place(stone);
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
fn an_evaluation_is_the_same_by_any_route_and_in_a_mirror() {
    let mut rng = StdRng::seed_from_u64(3);
    for variant in VARIANTS {
        let (network, mut board) = (Network::built_in(variant), SearchBoard::new(variant, []));
        let mut kept = Accumulator::default();
        for _ in 0..60 {
            match rng.random_range(0..4) {
                0 => (0..2).for_each(|_| board.undo()),
                steps => (0..steps)
                    .for_each(|_| board.place(board.candidates().choose(&mut rng).unwrap())),
            }
            let followed = with_simd!(InstructionSet::detect(), simd => {
                network.evaluate(simd, &board, &mut kept).eval
            });
            let images: [fn(&Cell) -> Cell; 3] =
                [|it| *it, |it| Cell(it.0.rotate_left(4)), |it| Cell(0xee - it.0)];
            for image in images {
                let board = SearchBoard::new(variant, board.stones().iter().map(image));
                let afresh = network.evaluate(Fallback::new(), &board, &mut Accumulator::default());
                assert_eq!(afresh.eval, followed);
            }
        }
    }
}

#[test]
fn each_depth_is_reported_alike_by_the_vector_path_and_the_portable_one() {
    let reports = analysis("h8 j9 k6 g6", 3, 4, InstructionSet::detect());
    assert_eq!(reports, analysis("h8 j9 k6 g6", 3, 4, InstructionSet::Portable));
    assert_eq!(Vec::from_iter(reports.iter().map(|it| it.depth)), [1, 2, 3, 4, 4]);
    for Evaluation { lines, .. } in reports {
        assert_eq!(lines.len(), 3);
        assert!(lines.is_sorted_by(|a, b| a.chances >= b.chances));
    }
}

#[test]
fn a_proven_line_says_how_long_it_is_and_ends_in_five() {
    let open_three = "h8 a1 i8 a3 j8 a15";
    let lines = analysis(open_three, 2, 6, InstructionSet::detect()).pop().unwrap().lines;
    for line in &lines {
        assert!(["g8", "k8"].contains(&&*line.first), "{line:?}");
        assert_eq!((line.score, line.rest.len()), (Score::WinsIn(3), 2));
    }
    let lost = analysis(&format!("{open_three} k8"), 1, 6, InstructionSet::detect()).pop().unwrap();
    assert_eq!(lost.into_best().unwrap().score, Score::LosesIn(2));
}

#[test]
fn swap2_takes_a_clearly_better_colour_and_otherwise_adds_two_stones() {
    let choice = |moves, score| {
        ranked_lines(&observation("swap2", moves), swap2::choices(score)).remove(0).first
    };
    for (score, first, second) in
        [(300, "white", "white"), (-300, "black", "black"), (-10, "two", "black")]
    {
        assert_eq!(&*choice("h8 i9 k6", score), first);
        assert_eq!(&*choice("h8 i9 k6 two f4 g7", score), second);
    }
    let mut tables = SearchTables::default();
    let lopsided = observation("swap2", "h8 a1 i8");
    assert_eq!(&*expert(&lopsided, &mut tables.context(1, 20)).unwrap(), "black");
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

/// Both sides play their best until one can make five.
fn winner_of(board: &mut SearchBoard) -> Colour {
    loop {
        let best = Cell(best_within(board, 20_000).point);
        if board.threat_at(board.mover(), best) == Threat::Five {
            return board.mover();
        }
        board.place(best);
    }
}

#[test]
fn a_win_that_is_announced_holds_against_any_defence() {
    let (mut rng, mut wins) = (StdRng::seed_from_u64(2), 0);
    for variant in VARIANTS.repeat(4) {
        let mut board = SearchBoard::new(variant, []);
        while best_within(&mut board, 150).score < FORCED_WIN && board.stones().len() < 60 {
            board.place(casual::choose(&board, &mut rng).unwrap());
        }
        let announced = best_within(&mut board, 150);
        if announced.score < FORCED_WIN {
            continue;
        }
        wins += 1;
        let attacker = board.mover();
        if board.threat_at(attacker, Cell(announced.point)) == Threat::Five {
            continue;
        }
        board.place(Cell(announced.point));
        let defences: Vec<_> =
            board.candidates().filter(|&it| board.allows(!attacker, it)).collect();
        for defence in defences {
            assert_ne!(board.threat_at(!attacker, defence), Threat::Five);
            let next = board.with_stone(defence, |board| best_within(board, 20_000));
            assert!(next.score > FORCED_WIN, "{defence:?} holds: {:?}", board.stones());
        }
        assert_eq!(winner_of(&mut board), attacker, "{:?}", board.stones());
    }
    assert!(wins >= 10, "{wins}");
}
