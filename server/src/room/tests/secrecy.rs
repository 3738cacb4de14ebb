//! What a seat is sent must not depend on the cards that it cannot see.

use parlor_protocol::{Message, Status, View, games::sevens::Card};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::{Action, Event, Harness, RoomSpec, player};
use crate::{
    catalog,
    games::{
        SeatId,
        tests::sevens::{Hands, shuffle_hidden},
    },
    journal,
    pubsub::Frame,
    room::updates::{Broadcast, Updates},
    store::Journal,
};

#[test]
fn swapping_hidden_cards_changes_no_byte_that_anybody_is_sent() {
    for (index, rules) in catalog::find("sevens").unwrap().every_rule_set().iter().enumerate() {
        let (mut swaps, mut updates) = (0, 0);
        for seed in (0..4).map(|round| (4 * index + round) as u64) {
            let mut rng = StdRng::seed_from_u64(seed);
            let spec = RoomSpec::new("sevens", rules, "5+3".parse().ok()).unwrap();
            let (journal, table) = unfinished_game(&spec, &mut rng);
            for observer in [None, Some(0), Some(1), Some(2), Some(3)] {
                let dealt = hands(&journal);
                let swapped = swap_hidden(&dealt, observer, &table, &mut rng);
                swaps += usize::from(swapped != dealt);
                let [real, other] =
                    [dealt, swapped].map(|hands| all_sent_to(observer, &journal, &hands));
                assert_eq!(real.len(), other.len());
                updates += real.iter().filter(|it| it.starts_with(r#"{"type":"update""#)).count();
                for (real, other) in real.iter().zip(&other) {
                    assert_eq!(real, other, "seed {seed}, {rules:?}, seen from {observer:?}");
                }
            }
        }
        assert!(updates > 10, "only {updates} updates were compared under {rules:?}");
        assert!(swaps > 10, "only {swaps} deals differed under {rules:?}");
    }
}

#[test]
fn the_comparison_would_notice_a_card_that_shows() {
    let mut rng = StdRng::seed_from_u64(0);
    let journal = Harness::open(&super::spec("sevens", None), [0; 32]).fill().journal;
    let (dealt, swapped) = (hands(&journal), swap_hidden(&hands(&journal), None, &[], &mut rng));
    assert_ne!(all_sent_to(Some(2), &journal, &dealt), all_sent_to(Some(2), &journal, &swapped));
}

/// The journal of a game stopped at a random point before its end, and the cards then laid out.
fn unfinished_game(spec: &RoomSpec, rng: &mut StdRng) -> (Journal, Vec<Card>) {
    let mut harness = Harness::open(spec, rng.random()).fill();
    let mut stops = Vec::new();
    while harness.room.status() == Status::Playing {
        let View::Sevens(view) = harness.state(None).view else { unreachable!() };
        stops.push((harness.journal.clone(), view.table));
        harness.play_random(rng);
    }
    stops.swap_remove(rng.random_range(0..stops.len()))
}

fn events(journal: &Journal) -> impl Iterator<Item = Event> {
    journal::decode(&journal.events).map(Option::unwrap)
}

fn hands(journal: &Journal) -> Hands {
    let setup = events(journal)
        .find_map(|event| if let Event::Started { setup } = event { Some(setup) } else { None });
    serde_json::from_value(setup.unwrap()).unwrap()
}

fn swap_hidden(dealt: &Hands, observer: Option<usize>, table: &[Card], rng: &mut StdRng) -> Hands {
    // Who holds the joker or the opening seven can show in the play without being laid.
    let is_hidden =
        |card: &Card| !table.contains(card) && card.rank().is_some_and(|rank| rank != 7);
    shuffle_hidden(dealt, observer, is_hidden, rng)
}

/// Had these been the hands: the observer's state and update after every event, the lobby's
/// listing, and at the end the answer to every move that the observer might try.
fn all_sent_to(observer: Option<usize>, journal: &Journal, hands: &Hands) -> Vec<String> {
    let mut events = events(journal);
    let opened = journal::encode(&[events.next().unwrap()]);
    let mut harness = Harness::recover(
        Journal { room: journal.room, rev: 1, events: opened },
        std::time::Instant::now(),
    );
    let (seat, mut sent) = (observer.map(|number| SeatId::new(number, 4).unwrap()), Vec::new());
    for event in events {
        let last = Broadcast::of(&harness.room);
        harness.commit(vec![match event {
            Event::Started { .. } => Event::Started { setup: serde_json::to_value(hands).unwrap() },
            other => other,
        }]);
        sent.push(Frame::from(Message::State(Box::new(harness.state(seat)))).0.to_string());
        let updates = Updates::new(&harness.room, &Default::default(), last, true, harness.now);
        sent.extend(updates.map(|mut updates| updates.of(seat, None).0.to_string()));
    }
    sent.push(format!("{:?}", harness.room.summary(&Default::default())));
    let cards = || Card::deck(true, true).into_iter();
    for typed in cards()
        .map(|card| card.to_string())
        .chain(cards().map(|card| format!("JK:{card}")))
        .chain(["pass".into()])
    {
        let mv = Action::Move { ply: harness.room.plies.len(), rev: None, typed };
        sent.push(format!(
            "{:?}",
            harness.room.decide_action(harness.now, &player(observer.unwrap_or(9)), &mv).err()
        ));
    }
    sent
}
