use std::time::Instant;

use rand::{SeedableRng, rngs::StdRng};

use super::{
    patterns::{INDEX, Weights},
    *,
};
use crate::{bots::training::Trainer, games::tests::corpus};

/// Every position of a random game, with the side to move having a move.
fn random_game(seed: u64) -> Vec<Node> {
    let mut rng = StdRng::seed_from_u64(seed);
    let next = |node: &Node| {
        let next = node.after(bits::squares(node.moves()).choose(&mut rng)?);
        [next, next.passed()].into_iter().find(|node| node.moves() != 0)
    };
    std::iter::successors(Some(Node::START), next).collect()
}

fn minimax(node: Node) -> i32 {
    match bits::squares(node.moves()).map(|square| -minimax(node.after(square))).max() {
        Some(best) => best,
        None if node.passed().moves() == 0 => node.final_score(),
        None => -minimax(node.passed()),
    }
}

fn solve(node: Node, table: &mut TranspositionTable) -> BestMove {
    Search::unlimited(table).choose(node, Depths { depth: 60, solve_empties: 60 }, || 0).unwrap()
}

/// From its squares in order, with `-` for an empty one.
fn node_from(squares: &str, own: char) -> Node {
    let discs = |wanted: &dyn Fn(char) -> bool| {
        squares.chars().zip(0..).filter(|&(sign, _)| wanted(sign)).map(|(_, at)| 1 << at).sum()
    };
    Node { own: discs(&|sign| sign == own), other: discs(&|sign| sign != own && sign != '-') }
}

#[test]
fn the_solver_agrees_with_trying_everything() {
    let mut table = TranspositionTable::small();
    for node in (0..12).flat_map(random_game).filter(|node| node.empties() <= 9) {
        let (choice, best) = (solve(node, &mut table), minimax(node));
        assert_eq!(
            (choice.score, -minimax(node.after(choice.square))),
            (best * DISC, best),
            "{node:?}"
        );
    }
}

#[test]
fn a_longer_ending_is_worth_its_best_continuation() {
    for node in (0..3).flat_map(random_game).filter(|node| node.empties() == 13) {
        let after = |square| {
            -Search::unlimited(&mut TranspositionTable::small())
                .solve(node.after(square), -65..65)
                .unwrap()
        };
        let best = bits::squares(node.moves()).map(after).max().unwrap();
        assert_eq!(solve(node, &mut TranspositionTable::small()).score, best * DISC, "{node:?}");
    }
}

#[test]
fn a_disc_called_stable_is_never_flipped() {
    let mut found = 0;
    for game in (0..200).map(random_game) {
        for (at, node) in game.iter().enumerate() {
            let stable = node.others_stable_discs();
            found += stable.count_ones();
            let stays =
                |later: &Node| [later.own, later.other].iter().any(|side| stable & !side == 0);
            assert!(game[at..].iter().all(stays), "{node:?}");
        }
    }
    assert!(found > 10_000, "{found}");
}

#[test]
fn features_follow_the_moves_and_a_mirror_changes_no_score() {
    let weights = Weights::built_in();
    let score = |node: Node| weights.evaluate(&INDEX.features(node), node.empties());
    for node in random_game(1) {
        for square in bits::squares(node.moves()) {
            let followed = INDEX.after(&INDEX.features(node), square, node.flips(square));
            assert_eq!(
                INDEX.indexes(&followed),
                INDEX.indexes(&INDEX.features(node.after(square)))
            );
        }
        let transpose = |set| bits::squares(set).map(|at| 1 << (at % 8 * 8 + at / 8)).sum();
        for mirror in [u64::swap_bytes, u64::reverse_bits, transpose] {
            assert_eq!(
                score(Node { own: mirror(node.own), other: mirror(node.other) }),
                score(node)
            );
        }
    }
}

#[test]
fn the_search_finds_the_shortest_wipeout_and_the_way_out_of_it() {
    let after = |moves: &str| {
        let square =
            |typed: &str| typed.parse().map(|Point { column, row }| row * 8 + column).unwrap();
        moves.split(' ').fold(Node::START, |node, typed| node.after(square(typed)))
    };
    let best = |node| {
        Search::unlimited(&mut TranspositionTable::small())
            .choose(node, Depths { depth: 3, solve_empties: 0 }, || 0)
            .unwrap()
    };
    let wipeout = best(after("e6 f4 e3 f6 g5 d6 e7 f5"));
    assert_eq!((&*to_move(wipeout.square), wipeout.score), ("c5", 64 * DISC));
    assert_ne!(&*to_move(best(after("e6 f4 e3 f6 g5 d6 e7")).square), "f5");
}

#[test]
fn training_lowers_the_error_and_writes_weights_of_the_right_size() {
    let (mut trainer, mut rng) = (trainer::OthelloTrainer::default(), StdRng::seed_from_u64(1));
    let samples = trainer.play(include_bytes!("weights.bin"), &mut rng);
    let mut error = || samples.iter().map(|sample| trainer.learn(sample, 1.0).abs()).sum::<f32>();
    let errors = [(); 20].map(|()| error());
    assert!(errors[19] < errors[0] / 2.0, "{errors:?}");
    assert_eq!(trainer.weights().len(), include_bytes!("weights.bin").len());
}

/// `cargo test --release --lib corpus_endings -- --ignored --nocapture` times them all. A debug
/// build takes only the short ones.
#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn corpus_endings_are_solved_exactly() {
    for [number, squares, side, empties, score, best] in corpus::rows("othello/endgames.tsv") {
        if cfg!(debug_assertions) && empties.parse::<u8>().unwrap() > 16 {
            continue;
        }
        let (node, began) = (node_from(&squares, side.parse().unwrap()), Instant::now());
        let choice = solve(node, &mut TranspositionTable::default());
        println!("{number}: {:.2?}", began.elapsed());
        assert_eq!((choice.score / DISC).to_string(), score, "position {number}");
        assert!(best.contains(&*to_move(choice.square)), "position {number}");
    }
}
