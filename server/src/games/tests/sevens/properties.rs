//! What holds under every combination of options, in seeded play.

use std::collections::BTreeSet;

use parlor_protocol::{
    Move, Rules, Seed,
    games::sevens::{Card, SevensView},
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::json;

use super::{Hands, TestGame, shuffle_hidden, under, view};
use crate::catalog;

/// No card waits for more than a round of passes and a round of the duty to play.
const MAX_GAME: usize = 52 * 8;

struct Played {
    rules: Rules,
    dealt: Hands,
    moves: Vec<Move>,
    /// Before each move, and after the last.
    tables: Vec<TestGame>,
}

/// Whole games under each rule set, by players who pass never, sometimes, or whenever they may.
fn games(each: u64) -> impl Iterator<Item = Played> {
    let rule_sets = catalog::find("sevens").unwrap().every_rule_set();
    assert_eq!(rule_sets.len(), 12);
    (0..).zip(rule_sets).flat_map(move |(index, rules)| {
        (0..each).map(move |round| {
            play(&rules, index * each + round, [0.0, 0.1, 0.4, 1.0][round as usize % 4])
        })
    })
}

fn play(rules: &Rules, seed: u64, passing: f64) -> Played {
    println!("{rules:?}, seed {seed}");
    let mut rng = StdRng::seed_from_u64(seed);
    let setup = under(json!(rules)).position.generate_setup(&Seed::new(rng.random()), &[]).unwrap();
    let dealt = serde_json::from_value(setup).unwrap();
    let mut table = set_up(rules, &dealt);
    let (mut moves, mut tables) = (Vec::new(), vec![table.copy()]);
    while table.result().is_none() {
        assert!(moves.len() < MAX_GAME, "the game does not end");
        let (passes, cards): (Vec<Move>, _) =
            table.position.legal().into_iter().partition(|mv| &**mv == "pass");
        let pass = passes.first().filter(|_| cards.is_empty() || rng.random_bool(passing));
        let mv = pass.or(cards.choose(&mut rng)).unwrap();
        tables.push(table.play(mv).copy());
        moves.push(mv.clone());
    }
    Played { rules: rules.clone(), dealt, moves, tables }
}

fn set_up(rules: &Rules, hands: &Hands) -> TestGame {
    let mut table = under(json!(rules));
    table.position.set_up(&json!(hands)).unwrap();
    table
}

fn hands(table: &TestGame) -> Hands {
    std::array::from_fn(|seat| view(table, Some(seat)).hand.unwrap())
}

fn every_move() -> Vec<String> {
    let cards = Card::deck(true, true).into_iter();
    cards.flat_map(|card| [card.to_string(), format!("JK:{card}")]).chain(["pass".into()]).collect()
}

#[test]
fn each_card_is_always_in_exactly_one_place() {
    for game in games(12) {
        let mut has_joker = game.rules["joker"] == true;
        let mut joker_holder = game.dealt.iter().position(|hand| hand.contains(&Card::JOKER));
        for table in &game.tables {
            let (view, hands) = (view(table, None), hands(table));
            joker_holder = view.joker_taker.or(joker_holder);
            has_joker &= joker_holder.is_some_and(|seat| !view.out[seat]);
            let mut cards = [hands.concat(), view.table].concat();
            cards.sort();
            assert_eq!(cards, Card::deck(true, has_joker));
            assert_eq!(view.counts, hands.map(|hand| hand.len()));
        }
    }
}

#[test]
fn every_game_ends_with_complete_ranks() {
    for game in games(24) {
        let last = game.tables.last().unwrap();
        let ((ranks, _), view) = (last.result().unwrap(), view(last, None));
        let mut order = [0, 1, 2, 3];
        order.sort_by_key(|&seat| ranks[seat]);
        if game.rules["variant"] == "japanese" {
            assert_eq!(order.map(|seat| ranks[seat]), [1, 2, 3, 4]);
            assert!(order.is_sorted_by_key(|&seat| (view.out[seat], view.counts[seat])));
        } else {
            assert_eq!(view.counts[order[0]], 0);
            let ahead =
                |seat: usize| view.counts.iter().filter(|&&n| n < view.counts[seat]).count();
            assert_eq!(ranks, [0, 1, 2, 3].map(|seat| 1 + ahead(seat)));
        }
    }
}

#[test]
fn every_legal_move_is_accepted_and_no_other() {
    let (candidates, mut jokers) = (every_move(), 0);
    for table in games(3).flat_map(|game| game.tables) {
        let legal: BTreeSet<Move> = table.position.legal().into_iter().collect();
        let accepted = candidates.iter().filter_map(|mv| table.position.validate(mv).ok());
        assert_eq!(accepted.collect::<BTreeSet<_>>(), legal);
        jokers += legal.iter().filter(|mv| mv.starts_with("JK:")).count();
    }
    assert!(jokers > 10, "the joker could be played only {jokers} times");
}

#[test]
fn nothing_that_a_seat_is_told_depends_on_hidden_cards() {
    let (candidates, mut rng) = (every_move(), StdRng::seed_from_u64(0));
    let (mut changed, mut jokers_moved) = (0, 0);
    for game in games(8) {
        for observer in [None, Some(0), Some(1), Some(2), Some(3)] {
            let own_turn =
                |&ply: &usize| observer.is_none_or(|seat| game.tables[ply].turn() == seat);
            let plies: Vec<usize> = (0..game.moves.len()).filter(own_turn).collect();
            let ply = *plies.choose(&mut rng).unwrap();
            let real = &game.tables[ply];
            let swapped = swap_hidden(&game.dealt, observer, &view(real, None), &mut rng);
            let mut other = set_up(&game.rules, &swapped);
            game.moves[..ply].iter().for_each(|mv| other.position.play(mv).unwrap());

            assert_eq!(view(real, observer), view(&other, observer));
            if observer.is_some() {
                assert_eq!(real.legal(), other.legal());
                for mv in &candidates {
                    assert_eq!(real.position.validate(mv), other.position.validate(mv));
                }
            }
            let joker = |table| hands(table).map(|hand| hand.contains(&Card::JOKER));
            changed += usize::from(hands(real) != hands(&other));
            jokers_moved += usize::from(joker(real) != joker(&other));
        }
    }
    assert!(changed > 400 && jokers_moved > 10, "{changed} deals, {jokers_moved} jokers");
}

/// Another deal that could have led to the same view.
fn swap_hidden(
    dealt: &Hands,
    observer: Option<usize>,
    seen: &SevensView,
    rng: &mut StdRng,
) -> Hands {
    // The joker shows by being played, or by putting out whoever is left with it.
    let joker_is_hidden = seen.joker_taker.is_none() && seen.counts.iter().all(|&count| count > 1);
    let is_hidden = |card: &Card| match *card {
        Card::JOKER => joker_is_hidden,
        card => !seen.table.contains(&card) && card.to_string() != "7D",
    };
    shuffle_hidden(dealt, observer, is_hidden, rng)
}

#[test]
fn the_easy_bot_passes_only_when_it_must() {
    let mut rng = StdRng::seed_from_u64(0);
    for table in games(2).flat_map(|game| game.tables).filter(|table| table.result().is_none()) {
        let mv = table.easy_move(&mut rng);
        assert!(table.position.legal().contains(&mv));
        assert_eq!(&*mv == "pass", table.legal() == "pass");
    }
}
