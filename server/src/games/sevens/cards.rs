//! Sets of cards, a bit a card in the deck's order.

use std::{iter, ops::BitAnd};

use parlor_protocol::games::sevens::Card;

const ACES: u64 = 1 | 1 << 13 | 1 << 26 | 1 << 39;
const KINGS: u64 = ACES << 12;

/// A hand, or the cards on the table.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Cards(u64);

impl Cards {
    pub const SEVENS: Self = Self(ACES << 6);

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, card: Card) -> bool {
        self.0 & bit(card) != 0
    }

    pub fn insert(&mut self, card: Card) {
        self.0 |= bit(card);
    }

    pub fn remove(&mut self, card: Card) {
        self.0 &= !bit(card);
    }

    /// The cards outside this set that are one rank from a card of their suit in it.
    pub fn neighbours(self) -> Self {
        let suited = self.0 & !bit(Card::JOKER);
        Self(((suited & !KINGS) << 1 | (suited & !ACES) >> 1) & !self.0)
    }

    /// In the deck's order.
    pub fn iter(self) -> impl Iterator<Item = Card> {
        let mut left = self.0;
        iter::from_fn(move || {
            let first = left.trailing_zeros() as u8;
            left &= left.checked_sub(1)?;
            Card::from_index(first)
        })
    }
}

fn bit(card: Card) -> u64 {
    1 << card.index()
}

impl BitAnd for Cards {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        Self(cards.into_iter().fold(0, |set, card| set | bit(card)))
    }
}
