use parlor_protocol::{Rules, games::sevens::Card};
use rand::rngs::StdRng;
use serde_json::json;

use super::*;
use crate::{
    bots::SearchTables,
    games::{SeatId, sevens::Cards},
};

fn cards(names: &str) -> Cards {
    names.split_whitespace().map(|name| name.parse::<Card>().unwrap()).collect()
}

/// What seat 0 sees, to move, with all but its own hand and `unseen` on the table.
fn observation(
    variant: &str,
    hand: &str,
    unseen: &str,
    counts: [usize; 4],
    last_round: &str,
) -> Observation {
    let table =
        Card::deck(true, false).into_iter().collect::<Cards>() - cards(hand) - cards(unseen);
    let listed = |cards: Cards| Vec::from_iter(cards.iter());
    let view = json!({
        "table": listed(table), "stranded": [], "open": [], "hand": listed(cards(hand)),
        "counts": counts, "passes": [0, 0, 0, 0], "passed": [false, false, false, false],
        "out": [false, false, false, false],
    });
    let last_round: Vec<_> = last_round.split_whitespace().map(Move::new).collect();
    let moves: Vec<_> = table.iter().map(Move::new).chain(last_round.iter().cloned()).collect();
    Observation {
        rules: Rules::from([("variant".to_owned(), variant.into())]),
        seat: SeatId::FIRST,
        movers: table
            .iter()
            .map(|_| SeatId::FIRST)
            .chain(SeatId::SECOND.in_turn(SEATS).take(last_round.len()))
            .collect(),
        moves,
        view: View::Sevens(serde_json::from_value(view).unwrap()),
        legal: Vec::new(),
    }
}

fn choice(observation: &Observation) -> String {
    monte_carlo(observation, &mut SearchTables::default().context(1, 3_600_000), 200)
        .unwrap()
        .to_string()
}

#[test]
fn runs_reach_from_a_card_to_its_seven_and_to_the_end() {
    assert!(cards("KS 5H").towards_sevens() == cards("7S 8S 9S 10S JS QS 6H 7H"));
    assert!(cards("JS 3H AC").away_from_sevens() == cards("QS KS 2H AH"));
    assert_eq!(cards("7D").away_from_sevens().len(), 12);
}

#[test]
fn the_card_that_others_wait_for_is_kept_to_the_last() {
    assert_eq!(choice(&observation("simple", "10S AH", "JS QS KS", [2, 1, 1, 1], "")), "AH");
}

#[test]
fn it_passes_on_purpose_when_that_puts_the_others_out() {
    let mut observation = observation("japanese", "9S KS", "10S JS QS", [2, 1, 1, 1], "");
    let View::Sevens(view) = &mut observation.view else { unreachable!() };
    view.passes = vec![0, 3, 3, 3];
    assert_eq!(choice(&observation), "pass");
}

#[test]
fn sampled_deals_fit_the_counts_and_the_passes() {
    let observation = observation("western", "KD", "QS KS 2H AH", [1, 1, 2, 1], "pass");
    let ((view, moves, seen), mut rng) = (parse(&observation).unwrap(), StdRng::seed_from_u64(1));
    let mut sampler = DealSampler::new(&observation, view, &moves, &mut rng);
    let mut held = Cards::default();
    for _ in 0..100 {
        let mut game = sampler.sample(&seen, &mut rng);
        game.play(SevensMove::Pass);
        assert_eq!(game.hand().len(), 1);
        held |= game.hand();
    }
    assert!(held == cards("KS AH"));
}
