//! When a position's fouls are found, and the work that is counted for them.

use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};

use super::*;

/// Black is to move, and h8 would make two threes.
const DOUBLE_THREE: &str = "f8 a1 g8 c1 h9 e1 h10 g1";

fn after(variant: &str, moves: &str) -> Gomoku {
    let mut game = Gomoku::new(&[("variant".to_owned(), variant.into())].into());
    for mv in moves.split_whitespace().map(|mv| Gomoku::parse_move(mv).unwrap()) {
        game.check(mv).unwrap();
        game.play(mv);
        assert_eq!(game.outcome(), None);
    }
    game
}

#[test]
fn fouls_are_found_when_first_shown_and_kept_until_the_next_stone() {
    let mut game = after("renju", DOUBLE_THREE);
    assert!(game.fouls.get().is_none());
    game.view(None);
    let found = Arc::clone(game.fouls.get().unwrap());
    assert_eq!(found.at(Board::CENTRE), Some(Foul::DoubleThree));
    let copy = game.clone();
    assert_eq!(copy.legal().len(), 225 - 8 - 1);
    assert!(Arc::ptr_eq(copy.fouls.get().unwrap(), &found));

    game.play(Gomoku::parse_move("o15").unwrap());
    assert!(game.check(Move::Place(Board::CENTRE)).is_ok() && game.fouls.get().is_none());
}

#[test]
fn other_variants_never_look_for_fouls() {
    for game in ["freestyle", "standard"].map(|variant| after(variant, DOUBLE_THREE)) {
        game.view(None);
        assert_eq!((game.legal().len(), game.work()), (225 - 8, 1));
        assert!(game.fouls.get().is_none());
    }
}

#[test]
fn a_point_has_the_same_verdict_alone_and_random_games_are_ordinary_work() {
    for seed in 0..10 {
        let (mut game, mut rng) = (after("renju", ""), StdRng::seed_from_u64(seed));
        let mut work = 0;
        loop {
            let alone = Vec::from_iter(game.board.empty_points().map(|point| game.foul(point)));
            let (was_over, legal) = (game.is_over(), game.legal());
            assert!(game.board.empty_points().map(|point| game.foul(point)).eq(alone));
            assert_eq!(was_over, legal.is_empty());
            // A replay counts each move's event too.
            work += 1 + game.work();
            let Some(&mv) = legal.choose(&mut rng) else { break };
            game.play(mv);
        }
        assert!(work < 1000, "seed {seed}: {work}");
    }
}
