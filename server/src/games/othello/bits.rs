//! The rule of flipping, on bitboards: bit 0 is a1, bit 7 is h1 and bit 63 is h8.

use std::iter;

/// Columns b to g. A run that is flipped across columns lies within them, so it cannot wrap.
const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// Each axis: the distance between neighbours in bits, and where a flipped disc may lie.
const AXES: [(u32, u64); 4] =
    [(1, INNER_COLUMNS), (7, INNER_COLUMNS), (8, u64::MAX), (9, INNER_COLUMNS)];

/// By square, the rest of each line through it: the four towards h8, then the four towards a1.
pub(crate) static RAYS: [[u64; 8]; 64] = {
    let steps = [(1, 0), (-1, 1), (0, 1), (1, 1), (-1, 0), (1, -1), (0, -1), (-1, -1)];
    let (mut rays, mut at) = ([[0; 8]; 64], 0);
    while at < 64 * 8 {
        let (square, (across, down)) = (at / 8, steps[at % 8]);
        let (mut column, mut row) = (square as i32 % 8 + across, square as i32 / 8 + down);
        while 0 <= column && column < 8 && 0 <= row && row < 8 {
            rays[square][at % 8] |= 1 << (row * 8 + column);
            (column, row) = (column + across, row + down);
        }
        at += 1;
    }
    rays
};

/// The empty squares where `own` would flip something.
#[inline]
pub(crate) fn moves(own: u64, other: u64) -> u64 {
    let mut beyond = 0;
    for (step, flippable) in AXES {
        let through = other & flippable;
        let (mut up, mut down) = (own << step & through, own >> step & through);
        up |= up << step & through;
        down |= down >> step & through;
        // A run has at most six discs: two so far, and two more in each double step.
        let pairs_up = through & through << step;
        let pairs_down = pairs_up >> step;
        for _ in 0..2 {
            up |= up << (2 * step) & pairs_up;
            down |= down >> (2 * step) & pairs_down;
        }
        beyond |= up << step | down >> step;
    }
    beyond & !(own | other)
}

/// The discs that `own` would turn over from `square`.
#[inline]
pub(crate) fn flips(own: u64, other: u64, square: u8) -> u64 {
    let rays = &RAYS[usize::from(square % 64)];
    let mut flips = 0;
    // Along each ray, the first square that is not the opponent's must be the mover's own.
    for &ray in &rays[..4] {
        let stops = ray & !other;
        let anchor = stops & stops.wrapping_neg() & own;
        flips |= anchor.saturating_sub(1) & ray;
    }
    for &ray in &rays[4..] {
        let anchor = 1 << (ray & !other | 1).ilog2() & ray & own;
        flips |= anchor.wrapping_neg() << 1 & ray;
    }
    flips
}

/// The squares in a set, from a1.
#[inline]
pub(crate) fn squares(mut set: u64) -> impl Iterator<Item = u8> {
    iter::from_fn(move || {
        let first = set.trailing_zeros() as u8;
        set &= set.checked_sub(1)?;
        Some(first)
    })
}
