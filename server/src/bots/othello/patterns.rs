//! The patterns of squares that the evaluation reads, and their arrangements in a position.

use std::{array, sync::LazyLock};

use fearless_simd::{prelude::*, u16x16};
use fearless_simd_macros::simd;

use super::node::Node;
use crate::{bots::network::Aligned, games::othello::bits};

/// Each also stands for its rotations and reflections. A square is 10 times its row plus its
/// column.
const PATTERNS: [&[u8]; 11] = [
    &[4, 15, 26, 37],
    &[3, 14, 25, 36, 47],
    &[2, 13, 24, 35, 46, 57],
    &[1, 12, 23, 34, 45, 56, 67],
    &[0, 11, 22, 33, 44, 55, 66, 77],
    &[30, 31, 32, 33, 34, 35, 36, 37],
    &[20, 21, 22, 23, 24, 25, 26, 27],
    &[10, 11, 12, 13, 14, 15, 16, 17],
    &[0, 1, 2, 10, 11, 12, 20, 21, 22],
    &[11, 0, 1, 2, 3, 4, 5, 6, 7, 16],
    &[0, 1, 2, 3, 4, 10, 11, 12, 13, 14],
];
/// By pattern, its distinct places on the board. Each of those is an instance.
const PLACES: [usize; PATTERNS.len()] = [4, 4, 4, 4, 2, 4, 4, 4, 4, 4, 8];
pub(super) const INSTANCES: usize = 46;
/// The same, rounded up to fill whole vectors.
const LANES: usize = 48;

/// The arrangements of all patterns are numbered together. By instance, where its pattern's begin;
/// and how many there are in all.
const NUMBERING: ([usize; INSTANCES], usize) = {
    let (mut starts, mut total, mut instance, mut pattern) = ([0; INSTANCES], 0, 0, 0);
    while pattern < PATTERNS.len() {
        let end = instance + PLACES[pattern];
        while instance < end {
            starts[instance] = total;
            instance += 1;
        }
        total += 3_usize.pow(PATTERNS[pattern].len() as u32);
        pattern += 1;
    }
    (starts, total)
};
pub(super) const STARTS: [usize; INSTANCES] = NUMBERING.0;
pub(super) const ARRANGEMENTS: usize = NUMBERING.1;

pub(super) static PLACE_VALUES: LazyLock<PlaceValues> = LazyLock::new(PlaceValues::new);

/// By instance, its arrangement: its squares as digits in base three, with 0 for the opponent, 1 for
/// an empty square and 2 for the mover.
#[derive(Debug, Clone, PartialEq)]
#[repr(align(32))]
pub(super) struct Features(pub [u16; LANES]);

pub(super) struct PlaceValues {
    /// By square, its place value in each instance.
    by_square: Aligned<[[u16; LANES]; 64]>,
    empty_board: Features,
}

type Lanes<S> = [u16x16<S>; 3];

impl PlaceValues {
    fn new() -> Self {
        let (mut by_square, mut empty_board) = ([[0; LANES]; 64], [0; LANES]);
        let mut covered = Vec::new();
        for squares in PATTERNS.into_iter().flat_map(images) {
            let (instance, set) = (covered.len(), set_of(&squares));
            if !covered.contains(&set) {
                covered.push(set);
                for (digit, square) in (0..).zip(squares) {
                    by_square[square][instance] = 3_u16.pow(digit);
                    empty_board[instance] += 3_u16.pow(digit);
                }
            }
        }
        Self { by_square: Aligned(by_square), empty_board: Features(empty_board) }
    }

    #[inline]
    #[simd]
    pub fn features<S: Simd>(&self, simd: S, node: Node) -> Features {
        let empty = load(simd, &self.empty_board.0);
        let (own, other) = (self.sum(simd, node.own), self.sum(simd, node.other));
        let mut features = Features([0; LANES]);
        for (at, lanes) in features.0.as_chunks_mut().0.iter_mut().enumerate() {
            (empty[at] + own[at] - other[at]).store_array(lanes);
        }
        features
    }

    /// The other side's features after a move. For a pass, `placed` and `flips` are empty.
    #[inline]
    #[simd]
    pub fn after<S: Simd>(&self, simd: S, before: &Features, placed: u64, flips: u64) -> Features {
        let (empty, before) = (load(simd, &self.empty_board.0), load(simd, &before.0));
        let (placed, flips) = (self.sum(simd, placed), self.sum(simd, flips));
        let mut features = Features([0; LANES]);
        for (at, lanes) in features.0.as_chunks_mut().0.iter_mut().enumerate() {
            (((empty[at] - flips[at]) << 1) - before[at] - placed[at]).store_array(lanes);
        }
        features
    }

    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S, squares: u64) -> Lanes<S> {
        let mut sums = [u16x16::splat(simd, 0); 3];
        for square in bits::squares(squares) {
            let [a, b, c] = load(simd, &self.by_square.0[usize::from(square % 64)]);
            sums = [sums[0] + a, sums[1] + b, sums[2] + c];
        }
        sums
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &[u16; LANES]) -> Lanes<S> {
    [
        u16x16::from_slice(simd, &lanes[..16]),
        u16x16::from_slice(simd, &lanes[16..32]),
        u16x16::from_slice(simd, &lanes[32..]),
    ]
}

/// For each arrangement, the lower of it and its mirror image, with which it shares its weights.
pub(super) fn representatives() -> Vec<u32> {
    let mut all = Vec::with_capacity(ARRANGEMENTS);
    for pattern in PATTERNS {
        let [own, others @ ..] = &images(pattern);
        let mirror = others.iter().find(|image| set_of(image) == set_of(own) && *image != own);
        let digits =
            mirror.unwrap_or(own).iter().filter_map(|at| own.iter().position(|it| it == at));
        let powers: Vec<u32> = digits.map(|digit| 3_u32.pow(digit as u32)).collect();
        let first = all.len() as u32;
        all.extend((0..3_u32.pow(pattern.len() as u32)).map(|index| {
            let digit = |at: u32| index / 3_u32.pow(at) % 3;
            first + index.min((0..).zip(&powers).map(|(at, power)| digit(at) * power).sum())
        }));
    }
    all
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
