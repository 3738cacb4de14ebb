//! What each crossing of shapes is worth, to the evaluation and to the order of moves.

use std::sync::LazyLock;

use super::shapes::CODES;

/// A score of so much means odds of e to 1.
pub(super) const SCALE: f32 = 200.0;
/// Which threats each side could make next, as five bits a side.
pub(super) const THREAT_TERMS: usize = 1 << 10;
/// The distances from the last two stones that are told apart.
pub(super) const DISTANCES: usize = 6;

/// Where each part begins. A code has four weights in a row.
pub(super) const THREAT_TERMS_AT: usize = 4 * CODES;
pub(super) const DISTANCE_TERMS_AT: usize = THREAT_TERMS_AT + THREAT_TERMS;
pub(super) const WEIGHTS: usize = DISTANCE_TERMS_AT + DISTANCES * DISTANCES;

/// A code's weights, at an empty point.
#[derive(Clone, Copy)]
pub(super) enum WeightKind {
    /// The worth of the mover's shapes there.
    Moving,
    /// The worth to the mover of the opponent's.
    Waiting,
    /// The urge to play there for the mover's own shapes.
    Attack,
    /// The urge to play there against the opponent's.
    Defence,
}

pub(super) struct Weights(Box<[i16; WEIGHTS]>);

/// Those that `parlor-server train gomoku` wrote.
pub(super) static BUILT_IN: LazyLock<Weights> =
    LazyLock::new(|| Weights::of(include_bytes!("weights.bin")));

impl WeightKind {
    pub fn index(self, code: u16) -> usize {
        4 * usize::from(code) + self as usize
    }
}

impl Weights {
    /// From 16-bit numbers, the low byte first.
    pub fn of(bytes: &[u8]) -> Self {
        let mut weights = Box::new([0; WEIGHTS]);
        for (weight, &pair) in weights.iter_mut().zip(bytes.as_chunks().0) {
            *weight = i16::from_le_bytes(pair);
        }
        Self(weights)
    }

    #[inline]
    pub fn at(&self, index: usize) -> i32 {
        self.0[index].into()
    }
}
