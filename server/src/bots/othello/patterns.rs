//! The evaluation: a weight for each arrangement of each pattern of squares, by phase.

use std::{array, sync::LazyLock};

use super::node::Node;
use crate::games::othello::bits;

/// Scores count in eighths of a disc.
pub(super) const DISC: i32 = 8;
pub(super) const EMPTIES_PER_PHASE: usize = 4;
pub(super) const PHASES: usize = 15;

/// Each also stands for its rotations and reflections. A square is 10 times its row plus its
/// column.
const PATTERNS: [&[u8]; 11] = [
    &[0, 1, 2, 10, 11, 12, 20, 21, 22],
    &[0, 1, 2, 3, 4, 10, 11, 12, 13, 14],
    &[11, 0, 1, 2, 3, 4, 5, 6, 7, 16],
    &[10, 11, 12, 13, 14, 15, 16, 17],
    &[20, 21, 22, 23, 24, 25, 26, 27],
    &[30, 31, 32, 33, 34, 35, 36, 37],
    &[0, 11, 22, 33, 44, 55, 66, 77],
    &[1, 12, 23, 34, 45, 56, 67],
    &[2, 13, 24, 35, 46, 57],
    &[3, 14, 25, 36, 47],
    &[4, 15, 26, 37],
];
/// The number of pattern instances: each pattern, in each of its distinct orientations.
pub(super) const INSTANCES: usize = 46;
/// The same, rounded up to fill whole vector registers.
const LANES: usize = 48;

pub(super) static INDEX: LazyLock<PatternIndex> = LazyLock::new(PatternIndex::new);

/// Where each instance's weights lie within a phase's table.
pub(super) struct PatternIndex {
    /// By square, its place value in each instance.
    powers: [[i16; LANES]; 64],
    /// By instance, the index for all of its squares empty.
    centres: [i32; INSTANCES],
    /// The arrangements of all patterns.
    pub size: usize,
}

/// By instance, its squares as digits in base three: 1 for the mover, -1 for the opponent. The
/// other side's features are therefore the negation.
#[derive(Clone)]
pub(super) struct Features([i16; LANES]);

/// Signed bytes: `PHASES` tables of `PatternIndex::size`, then a tempo bonus for each number of
/// empty squares.
#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    bytes: &'a [u8],
    pattern_index: &'a PatternIndex,
}

impl PatternIndex {
    fn new() -> Self {
        let mut pattern_index = Self { powers: [[0; LANES]; 64], centres: [0; INSTANCES], size: 0 };
        let mut covered = Vec::new();
        for pattern in PATTERNS {
            let arrangements = 3_usize.pow(pattern.len() as u32);
            for squares in images(pattern) {
                let (instance, set) = (covered.len(), set_of(&squares));
                if !covered.contains(&set) {
                    covered.push(set);
                    pattern_index.centres[instance] =
                        (pattern_index.size + arrangements / 2) as i32;
                    for (digit, square) in (0..).zip(squares) {
                        pattern_index.powers[square][instance] = 3_i16.pow(digit);
                    }
                }
            }
            pattern_index.size += arrangements;
        }
        pattern_index
    }

    #[inline]
    pub fn indexes(&self, features: &Features) -> [usize; INSTANCES] {
        array::from_fn(|instance| {
            (self.centres[instance] + i32::from(features.0[instance])) as usize
        })
    }

    /// For each index, the lower of it and its mirror image's, with which it shares a weight.
    pub fn representatives(&self) -> Vec<usize> {
        let mut all = Vec::with_capacity(self.size);
        for pattern in PATTERNS {
            let [own, others @ ..] = &images(pattern);
            let mirror = others.iter().find(|image| set_of(image) == set_of(own) && *image != own);
            let digits =
                mirror.unwrap_or(own).iter().filter_map(|at| own.iter().position(|it| it == at));
            let powers: Vec<usize> = digits.map(|digit| 3_usize.pow(digit as u32)).collect();
            let first = all.len();
            all.extend((0..3_usize.pow(pattern.len() as u32)).map(|index| {
                let digit = |at: u32| index / 3_usize.pow(at) % 3;
                first + index.min((0..).zip(&powers).map(|(at, power)| digit(at) * power).sum())
            }));
        }
        all
    }

    pub fn features(&self, node: Node) -> Features {
        let mut features = Features([0; LANES]);
        bits::squares(node.own).for_each(|square| self.add(&mut features, square, 1));
        bits::squares(node.other).for_each(|square| self.add(&mut features, square, -1));
        features
    }

    #[inline]
    pub fn after(&self, features: &Features, square: u8, flips: u64) -> Features {
        let mut next = features.passed();
        self.add(&mut next, square, -1);
        bits::squares(flips).for_each(|flipped| self.add(&mut next, flipped, -2));
        next
    }

    #[inline]
    fn add(&self, features: &mut Features, square: u8, times: i16) {
        for (sum, power) in features.0.iter_mut().zip(&self.powers[usize::from(square % 64)]) {
            *sum = sum.wrapping_add(power.wrapping_mul(times));
        }
    }
}

impl Features {
    #[inline]
    pub fn passed(&self) -> Self {
        Self(self.0.map(i16::wrapping_neg))
    }
}

impl<'a> Weights<'a> {
    /// Those that `parlor-server train othello` wrote.
    pub fn built_in() -> Self {
        Self::of(include_bytes!("weights.bin"))
    }

    pub fn of(bytes: &'a [u8]) -> Self {
        Self { bytes, pattern_index: &INDEX }
    }

    pub fn pattern_index(self) -> &'a PatternIndex {
        self.pattern_index
    }

    /// The mover's lead to expect at the end.
    #[inline]
    pub fn evaluate(self, features: &Features, empties: i32) -> i32 {
        let (empties, size) = (empties as usize, self.pattern_index.size);
        let phase = (empties.saturating_sub(1) / EMPTIES_PER_PHASE).min(PHASES - 1);
        let table = &self.bytes[phase * size..];
        let weight = |byte: u8| i32::from(byte as i8);
        let sum: i32 =
            self.pattern_index.indexes(features).iter().map(|&index| weight(table[index])).sum();
        (sum + weight(self.bytes[PHASES * size + empties])).clamp(-63 * DISC, 63 * DISC)
    }
}

/// The pattern's squares under each of the board's symmetries, the identity first.
fn images(pattern: &[u8]) -> [Vec<usize>; 8] {
    array::from_fn(|symmetry| {
        let image = |&square: &u8| {
            let flip =
                |line: u8, bit| usize::from(if symmetry & bit == 0 { line } else { 7 - line });
            let (row, column) = (flip(square / 10, 1), flip(square % 10, 2));
            if symmetry & 4 == 0 { row * 8 + column } else { column * 8 + row }
        };
        pattern.iter().map(image).collect()
    })
}

fn set_of(squares: &[usize]) -> u64 {
    squares.iter().map(|square| 1 << square).sum()
}
