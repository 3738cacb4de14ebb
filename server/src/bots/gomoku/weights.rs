//! The weights of each pattern, for the evaluation and for move ordering.

use std::sync::LazyLock;

use super::shapes::CODES;

/// A score of so much means odds of e to 1.
pub(super) const SCALE: f32 = 200.0;
/// Which threats each side could make next, as five bits a side.
pub(super) const THREAT_TERMS: usize = 1 << 10;
/// The distances from the last two stones that are told apart.
pub(super) const DISTANCES: usize = 6;

/// Where each section of the weights begins. The first has four in a row for each pattern.
pub(super) const THREAT_TERMS_AT: usize = 4 * CODES;
pub(super) const DISTANCE_TERMS_AT: usize = THREAT_TERMS_AT + THREAT_TERMS;
pub(super) const WEIGHTS: usize = DISTANCE_TERMS_AT + DISTANCES * DISTANCES;

/// The four weights of a pattern at an empty point.
#[derive(Clone, Copy)]
pub(super) enum WeightKind {
    /// Evaluation: the mover has the pattern.
    Moving,
    /// Evaluation: the opponent has it.
    Waiting,
    /// Move ordering: the move makes the pattern.
    Attack,
    /// Move ordering: the move blocks the opponent's.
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
