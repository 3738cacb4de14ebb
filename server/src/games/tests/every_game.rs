//! What holds for every game in the catalog, in seeded random play.

use std::collections::BTreeSet;

use parlor_protocol::{
    Move, Seed,
    games::{
        Point,
        paper::{Action, Direction},
        sevens::Card,
    },
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use super::TestGame;
use crate::{bots::SearchTables, catalog};

/// Calls `test` with `count` fresh games of each kind, under every set of rules.
fn for_each_game(count: u64, test: impl Fn(TestGame, &mut StdRng)) {
    let games = catalog::games().games;
    assert!(!games.is_empty());
    for info in games {
        let rule_sets = catalog::find(&info.game).unwrap().every_rule_set();
        for (rules, seed) in rule_sets.iter().flat_map(|set| (0..count).map(move |n| (set, n))) {
            println!("{}, {rules:?}, seed {seed}", info.game);
            let mut rng = StdRng::seed_from_u64(seed);
            let mut table = TestGame::under(&info.game, rules);
            let nonces = vec![String::new(); info.seats];
            let setup = table.position.generate_setup(&Seed::new(rng.random()), &nonces).unwrap();
            table.position.set_up(&setup).unwrap();
            test(table, &mut rng);
        }
    }
}

/// The moves of all games, and the points just off the largest board.
fn every_move() -> Vec<Move> {
    let points =
        (0..16).flat_map(|row| (0..16).map(move |column| Move::new(Point { column, row })));
    let cards = (Card::deck(true, true).into_iter())
        .flat_map(|card| [Move::new(card), Move::new(format!("JK:{card}"))]);
    let actions = [Action::Move, Action::Look, Action::Strike]
        .into_iter()
        .flat_map(|verb| Direction::ALL.map(verb))
        .map(Move::new);
    // Any point is taken for an offer or a keep where one is due, so a few of those are enough.
    let fifths = ["a1", "g7", "h8", "i9", "p1"]
        .into_iter()
        .flat_map(|point| ["offer", "keep"].map(|verb| Move::new(format!("{verb}:{point}"))));
    points
        .chain(cards)
        .chain(actions)
        .chain(fifths)
        .chain((0..10).map(|number| Move::new(format!("n:{number}"))))
        .chain(["pass", "black", "white", "two", "ten", "stay"].map(Move::new))
        .collect()
}

#[test]
fn every_legal_move_is_accepted_and_no_other() {
    let candidates = every_move();
    for_each_game(5, |mut table, rng| {
        loop {
            let legal = table.position.legal();
            let accepted = candidates.iter().filter_map(|mv| table.position.validate(mv).ok());
            assert_eq!(accepted.collect::<BTreeSet<_>>(), legal.iter().cloned().collect());
            assert_eq!(legal.is_empty(), table.result().is_some());
            if let Some(forced) = table.position.forced() {
                assert_eq!(legal, [forced]);
            }
            let Some(mv) = legal.choose(rng) else { break };
            table.position.play(mv).unwrap();
        }
    });
}

#[test]
fn no_move_from_a_damaged_journal_panics() {
    let candidates = every_move();
    for_each_game(4, |mut table, rng| {
        let seats = table.entry.meta.seats;
        for _ in 0..600 {
            let mv = candidates.choose(rng).unwrap();
            if table.position.play(mv).is_err() {
                continue;
            }
            assert!(table.turn() < seats);
            assert!(table.result().is_none_or(|(ranks, _)| ranks.len() == seats));
            assert_eq!(table.observation().legal.is_empty(), table.result().is_some());
            let _ = table.position.validate(candidates.choose(rng).unwrap());
        }
    });
}

#[test]
fn whatever_is_typed_is_refused_or_read_as_a_legal_move() {
    let junk: Vec<char> =
        "0159aAhjkpsz :,-+\0\n\u{301}\u{3000}\u{FE0F}ｆ５♠ßİ㍿𝟘".chars().collect();
    for_each_game(2, |mut table, rng| {
        loop {
            let legal = table.position.legal();
            let Some(mv) = legal.choose(rng) else { break };
            for _ in 0..10 {
                let mut typed: Vec<char> = mv.chars().collect();
                for _ in 0..rng.random_range(1..4) {
                    let at = rng.random_range(0..=typed.len());
                    let end = rng.random_range(at..=typed.len());
                    let inserted = [*junk.choose(rng).unwrap(), rng.random()];
                    typed.splice(at..end, inserted.into_iter().take(rng.random_range(0..3)));
                }
                let bytes: [u8; 4] = rng.random();
                for typed in [String::from_iter(typed), String::from_utf8_lossy(&bytes).into()] {
                    match table.position.validate(&typed) {
                        Ok(read) => assert!(legal.contains(&read), "{typed:?} gave {read}"),
                        Err(why) => assert!(!why.message.contains(char::is_control), "{why:?}"),
                    }
                }
            }
            table.position.play(mv).unwrap();
        }
    });
}

#[test]
fn easy_bots_play_legally_to_the_end() {
    for_each_game(10, |mut table, rng| {
        // The longest game is five levels of 80 turns.
        for _ in 0..400 {
            if table.result().is_none() {
                let mv = table.easy_move(rng);
                table.play(&mv);
            }
        }
        let (ranks, _) = table.result().unwrap();
        assert_eq!(ranks.len(), table.entry.meta.seats);
        assert!(ranks.contains(&1) || ranks == [2], "only a lone seat loses to nobody");
    });
}

#[test]
fn every_level_plays_legally_under_every_rule() {
    for_each_game(2, |mut table, rng| {
        let (levels, mut tables) = (Vec::from_iter(table.entry.levels()), SearchTables::default());
        while table.result().is_none() {
            let level = *levels.choose(rng).unwrap();
            let mv = table
                .position
                .forced()
                .unwrap_or_else(|| table.instant_move(level, &mut tables, rng));
            table.play(&mv);
        }
    });
}

#[test]
fn an_unreadable_move_is_quoted_short_and_harmless() {
    for_each_game(1, |table, _| {
        let refusal = table.refusal(&format!("\u{1b}[2J\u{202E}{}", "w".repeat(500)));
        assert!(refusal.key.ends_with(".unreadable"));
        assert_eq!(refusal.args["typed"], format!("[2J{}…", "w".repeat(29)));
        assert!(refusal.message.contains(&refusal.args["typed"]));
    });
}
