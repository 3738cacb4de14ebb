//! Seat numbers, and collections that hold one value for each seat.

use std::{
    marker::PhantomData,
    ops::{Deref, DerefMut, Index, IndexMut},
};

use serde::{Deserialize, Serialize};

/// A seat, numbered from 0 and stored as that number. A deserialized one may be out of range for
/// its game, so look it up with [`BySeat::get`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SeatId(u8);

impl SeatId {
    pub const FIRST: Self = Self(0);
    pub const SECOND: Self = Self(1);

    /// `None` if a game of `count` seats has no seat of that number.
    pub fn new(number: usize, count: usize) -> Option<Self> {
        u8::try_from(number).ok().filter(|_| number < count).map(Self)
    }

    pub fn all(count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(|number| Self(number as u8))
    }

    /// The seat's number, as the protocol has it.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The seat after this one, wrapping round after the last of `count`.
    pub fn next(self, count: usize) -> Self {
        Self(((self.index() + 1) % count) as u8)
    }

    /// All `count` seats in turn order, starting with this one.
    pub fn in_turn(self, count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(move |step| Self(((self.index() + step) % count) as u8))
    }

    /// The other seat of a two-player game.
    pub fn opponent(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// One `T` for each seat; it derefs to the values in seat order. Indexing panics for a seat that
/// the game does not have.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct BySeat<T, Storage = Vec<T>>(Storage, PhantomData<T>);

/// Holds nothing on the heap, for state that a search copies.
pub(crate) type BySeatArray<T, const SEATS: usize> = BySeat<T, [T; SEATS]>;

impl<T, S: AsRef<[T]> + AsMut<[T]>> BySeat<T, S> {
    pub const fn new(values: S) -> Self {
        Self(values, PhantomData)
    }

    pub fn get(&self, seat: SeatId) -> Option<&T> {
        self.0.as_ref().get(seat.index())
    }

    pub fn get_mut(&mut self, seat: SeatId) -> Option<&mut T> {
        self.0.as_mut().get_mut(seat.index())
    }

    pub fn seats(&self) -> impl Iterator<Item = SeatId> + use<T, S> {
        SeatId::all(self.len())
    }

    pub fn with_seats(&self) -> impl Iterator<Item = (SeatId, &T)> {
        self.seats().zip(self.iter())
    }

    /// The seats whose values pass the test.
    pub fn seats_where(&self, test: impl Fn(&T) -> bool) -> impl Iterator<Item = SeatId> {
        self.with_seats().filter_map(move |(seat, value)| test(value).then_some(seat))
    }
}

impl<T> FromIterator<T> for BySeat<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self::new(Vec::from_iter(values))
    }
}

impl<T, S: AsRef<[T]>> Deref for BySeat<T, S> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_ref()
    }
}

impl<T, S: AsRef<[T]> + AsMut<[T]>> DerefMut for BySeat<T, S> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.0.as_mut()
    }
}

impl<T, S: AsRef<[T]>> Index<SeatId> for BySeat<T, S> {
    type Output = T;

    fn index(&self, seat: SeatId) -> &T {
        &self.0.as_ref()[seat.index()]
    }
}

impl<T, S: AsRef<[T]> + AsMut<[T]>> IndexMut<SeatId> for BySeat<T, S> {
    fn index_mut(&mut self, seat: SeatId) -> &mut T {
        &mut self.0.as_mut()[seat.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_from_outside_is_checked_and_never_wraps_to_a_seat() {
        assert_eq!(SeatId::new(1, 2), Some(SeatId::SECOND));
        assert_eq!([2, 256, usize::MAX].map(|number| SeatId::new(number, 2)), [None; 3]);
        let stored = |json| serde_json::from_str::<SeatId>(json).ok();
        assert_eq!(stored("256"), None);
        assert_eq!(BySeat::new(['a', 'b']).get(stored("2").unwrap()), None::<&char>);
        assert_eq!(serde_json::to_string(&SeatId::SECOND).unwrap(), "1");
    }

    #[test]
    fn turn_order_wraps_round() {
        let seat = SeatId::SECOND;
        assert_eq!(Vec::from_iter(seat.in_turn(4).map(SeatId::index)), [1, 2, 3, 0]);
        assert_eq!([seat.next(2), seat.opponent()], [SeatId::FIRST; 2]);
    }
}
