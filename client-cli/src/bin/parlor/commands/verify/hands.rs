//! The hands that a seed gives, checked against the cards that were seen. No rule of play is needed.

use std::collections::BTreeSet;

use parlor_protocol::{
    Deal, Rules, Seed, State,
    games::sevens::{Card, SevensMove, SevensView},
};

use crate::{
    profile::deals::FirstHand,
    text::{describe, t},
};

pub(super) const SEATS: usize = 4;

pub(super) struct Hands([BTreeSet<Card>; SEATS]);

impl Hands {
    pub(super) fn deal(seed: &Seed, deal: &Deal, rules: &Rules) -> Self {
        let with_sevens = rules.get("variant").is_some_and(|variant| variant != "simple");
        let with_joker = rules.get("joker").is_some_and(|joker| joker == true);
        Self(seed.deal(&deal.nonces, Card::deck(with_sevens, with_joker)).map(BTreeSet::from_iter))
    }

    pub(super) fn lines(&self, end: &State) -> Vec<String> {
        let line = |(seat, hand)| {
            let name = describe::name(end, seat);
            t!("verify.dealt", seat = seat + 1, name = name, cards = spaced(hand))
        };
        self.0.iter().enumerate().map(line).collect()
    }

    /// The hand that the player saw must be the one dealt, less what was on the table by then.
    pub(super) fn check_seen(&self, seen: &FirstHand, end: &State) -> Result<(), String> {
        let expected = self.held(seen.seat, &seen.table, self.joker_holder(end, seen.ply));
        let cards = seen.cards.iter().copied().collect();
        if expected == cards || (cards.is_empty() && is_only_joker(&expected)) {
            return Ok(());
        }
        Err(t!("verify.other_hand", seen = spaced(&cards), dealt = spaced(&expected)))
    }

    /// Each card must have come from the hand that it was dealt to, and the rest be still there.
    pub(super) fn check_play(&self, end: &State, view: &SevensView) -> Result<(), String> {
        let mut laid = BTreeSet::new();
        for (ply, text) in end.moves.iter().enumerate() {
            let mover = end.movers.get(ply).copied();
            let mut is_laid_once = |card| view.table.contains(&card) && laid.insert(card);
            let is_possible = match text.parse() {
                Ok(SevensMove::Pass) => true,
                Ok(SevensMove::Lay(card)) => is_laid_once(card) && self.holder(card) == mover,
                Ok(SevensMove::JokerFor(card)) => {
                    is_laid_once(card)
                        && self.joker_holder(end, ply) == mover
                        && self.holder(card) != mover
                }
                Err(_) => false,
            };
            if !is_possible || mover.is_none() {
                let name = mover.map_or_else(|| t!("seat.somebody"), |by| describe::name(end, by));
                return Err(t!("verify.other_card", number = ply + 1, name = name, played = text));
            }
        }
        let joker_holder = self.joker_holder(end, end.moves.len());
        for seat in 0..SEATS {
            let held = self.held(seat, &view.table, joker_holder);
            let count = view.counts.get(seat).copied().unwrap_or_default();
            if count != held.len() && !(count == 0 && is_only_joker(&held)) {
                let name = describe::name(end, seat);
                let left = held.len();
                return Err(t!("verify.other_count", name = name, count = count, left = left));
            }
        }
        Ok(())
    }

    fn holder(&self, card: Card) -> Option<usize> {
        self.0.iter().position(|hand| hand.contains(&card))
    }

    /// Who had the joker before that ply: the holder of the last card that it replaced.
    fn joker_holder(&self, end: &State, ply: usize) -> Option<usize> {
        let replaced = end.moves.iter().take(ply).rev().find_map(|text| match text.parse() {
            Ok(SevensMove::JokerFor(card)) => Some(card),
            _ => None,
        });
        self.holder(replaced.unwrap_or(Card::JOKER))
    }

    fn held(&self, seat: usize, table: &[Card], joker_holder: Option<usize>) -> BTreeSet<Card> {
        let dealt = self.0.get(seat).into_iter().flatten().copied();
        let kept = dealt.filter(|card| *card != Card::JOKER && !table.contains(card));
        kept.chain((joker_holder == Some(seat)).then_some(Card::JOKER)).collect()
    }
}

/// Such a joker has left the game, so the hand shows as empty.
fn is_only_joker(hand: &BTreeSet<Card>) -> bool {
    hand.iter().eq([&Card::JOKER])
}

fn spaced(cards: &BTreeSet<Card>) -> String {
    cards.iter().map(Card::to_string).collect::<Vec<_>>().join(" ")
}
