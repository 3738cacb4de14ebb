//! Sets of cards, a bit a card in the deck's order.

use std::{
    iter,
    ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign},
};

use parlor_protocol::games::sevens::Card;

const ACES: u64 = 1 | 1 << 13 | 1 << 26 | 1 << 39;
const KINGS: u64 = ACES << 12;
const SPADES: u64 = (1 << 13) - 1;

/// A hand, or the cards on the table.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Cards(u64);

impl Cards {
    pub const SEVENS: Self = Self(ACES << 6);
    /// The seven of diamonds, whose holder begins where the sevens are dealt.
    pub const FIRST_SEVEN: Self = Self(1 << (26 + 6));
    pub const ACE_TO_SEVEN: Self = Self(ACES * 0x7F);
    pub const SEVEN_TO_KING: Self = Self(Self::ACE_TO_SEVEN.0 << 6);
    pub const JOKER: Self = Self(1 << 52);

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, card: Card) -> bool {
        self.0 & bit(card) != 0
    }

    /// The card one rank above each of these; where runs wrap, the ace is above the king.
    pub fn above(self, wraps: bool) -> Self {
        let round = if wraps { (self.0 & KINGS) >> 12 } else { 0 };
        Self(((self - Self::JOKER).0 & !KINGS) << 1 | round)
    }

    /// The card one rank below each of these; where runs wrap, the king is below the ace.
    pub fn below(self, wraps: bool) -> Self {
        let round = if wraps { (self.0 & ACES) << 12 } else { 0 };
        Self(((self - Self::JOKER).0 & !ACES) >> 1 | round)
    }

    /// All that lie between one of these and its seven, and the seven itself.
    pub fn towards_sevens(self) -> Self {
        let (high, low) = (Self::SEVEN_TO_KING, Self::ACE_TO_SEVEN);
        Self(
            (self & high).spread(high, |bits, by| bits >> by)
                | (self & low).spread(low, |bits, by| bits << by),
        )
    }

    /// All that lie further from the seven than one of these.
    pub fn away_from_sevens(self) -> Self {
        let (high, low) = (Self::SEVEN_TO_KING, Self::ACE_TO_SEVEN);
        Self(
            (self & high).spread(high, |bits, by| bits << by)
                | (self & low).spread(low, |bits, by| bits >> by),
        )
    }

    /// The cards from one to six steps on. Halves of suits lie six apart, so no step leaps a gap.
    fn spread(self, within: Self, shift: impl Fn(u64, u32) -> u64) -> u64 {
        let next = shift(self.0, 1) & within.0;
        [1, 2, 2].into_iter().fold(next, |reached, by| reached | shift(reached, by) & within.0)
    }

    /// Every card of each suit in which this set lacks none of `wanted`.
    pub fn suits_with(self, wanted: Self) -> Self {
        let lacking = (wanted - self).0;
        Self((0..4).map(|suit| SPADES << (13 * suit)).filter(|suit| suit & lacking == 0).sum())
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

impl BitOr for Cards {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Cards {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Sub for Cards {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl SubAssign for Cards {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl From<Card> for Cards {
    fn from(card: Card) -> Self {
        Self(bit(card))
    }
}

impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        Self(cards.into_iter().fold(0, |set, card| set | bit(card)))
    }
}
