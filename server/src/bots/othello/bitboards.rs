//! Moves, flips and stable discs, with one axis in each lane of a vector.

use fearless_simd::{prelude::*, u64x4};
use fearless_simd_macros::simd;

use super::node::Node;
use crate::games::othello::bits::RAYS;

/// The distance between neighbours along each axis, in the order of `RAYS`.
const STEPS: [u64; 4] = [1, 7, 8, 9];
const SIDES: u64 = 0x8181_8181_8181_8181;
const ENDS: u64 = 0xff00_0000_0000_00ff;
/// Where each axis ends.
const EDGES: [u64; 4] = [SIDES, SIDES | ENDS, ENDS, SIDES | ENDS];

/// By place in a line and the mover's discs on it, the discs flipped if the line is otherwise full.
static FLIPS_ON_FULL_LINE: [[u8; 256]; 8] = {
    let (mut counts, mut at) = ([[0; 256]; 8], 0);
    while at < 8 * 256 {
        let (place, own) = (at as u32 / 256, at as u32 % 256);
        let (above, below) = (own >> (place + 1), own & ((1 << place) - 1));
        let up = if above == 0 { 0 } else { above.trailing_zeros() };
        let down = if below == 0 { 0 } else { place - 1 - below.ilog2() };
        counts[at / 256][at % 256] = (up + down) as u8;
        at += 1;
    }
    counts
};

#[inline]
#[simd]
pub(super) fn moves<S: Simd>(simd: S, node: Node) -> u64 {
    let steps = u64x4::load_array(simd, STEPS);
    let own = u64x4::splat(simd, node.own);
    let through = !u64x4::load_array(simd, EDGES) & node.other;
    let (mut up, mut down) = (own << steps & through, own >> steps & through);
    up |= up << steps & through;
    down |= down >> steps & through;
    // A run has at most six discs: two so far, and two more in each double step.
    let pairs_up = through & through << steps;
    let (pairs_down, double_steps) = (pairs_up >> steps, steps + steps);
    for _ in 0..2 {
        up |= up << double_steps & pairs_up;
        down |= down >> double_steps & pairs_down;
    }
    union(up << steps | down >> steps) & node.empty()
}

#[inline]
#[simd]
pub(super) fn flips<S: Simd>(simd: S, node: Node, square: u8) -> u64 {
    let rays = &RAYS[usize::from(square % 64)];
    let (up, down) = (u64x4::from_slice(simd, &rays[..4]), u64x4::from_slice(simd, &rays[4..]));
    let (own, other) = (u64x4::splat(simd, node.own), u64x4::splat(simd, node.other));
    let (none, steps) = (u64x4::splat(simd, 0), u64x4::load_array(simd, STEPS));

    // Along each ray, the first square that is not the opponent's must be the mover's own.
    let stops = up & !other;
    let anchors = stops & (none - stops) & own;
    let upwards = anchors.simd_eq(none).select(none, (anchors - 1) & up);

    let stops = down & !other;
    let mut beyond = stops | stops >> steps;
    beyond |= beyond >> (steps << 1);
    beyond |= beyond >> (steps << 2);
    let is_anchored = (down & own).cast_signed().simd_gt((stops & !own).cast_signed());
    union(upwards | is_anchored.select(down & !beyond, none))
}

/// How many discs `own` flips from the last empty square.
#[inline]
pub(super) fn last_flip_count(own: u64, square: u8) -> i32 {
    const COLUMN: u64 = 0x0101_0101_0101_0101;
    let (column, row) = (usize::from(square % 8), usize::from(square / 8 % 8));
    let rays = &RAYS[usize::from(square % 64)];
    let count = |place: usize, line: u64| FLIPS_ON_FULL_LINE[place][usize::from(line as u8)];
    // Each product gathers a line's squares in its top byte.
    let diagonal = |axis: usize| (own & (rays[axis] | rays[axis + 4])).wrapping_mul(COLUMN) >> 56;
    let upright = (own >> column & COLUMN).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    i32::from(
        count(column, own >> (8 * row))
            + count(row, upright)
            + count(column, diagonal(1))
            + count(column, diagonal(3)),
    )
}

/// Some of the opponent's discs that can never be flipped.
#[inline]
#[simd]
pub(super) fn others_stable_discs<S: Simd>(simd: S, node: Node) -> u64 {
    let (steps, edges) = (u64x4::load_array(simd, STEPS), u64x4::load_array(simd, EDGES));
    let empty = u64x4::splat(simd, node.empty());
    let (mut up, mut down, mut may_go_up, mut may_go_down) = (empty, empty, !edges, !edges);
    // Emptiness spreads along each line, twice as far each time. What it misses is full.
    for doublings in 0..3_u32 {
        let reach = steps << doublings;
        up |= up << reach & may_go_up;
        down |= down >> reach & may_go_down;
        may_go_up &= may_go_up << reach;
        may_go_down &= may_go_down >> reach;
    }
    // Along an axis a disc is safe at the edge, in a full line, or beside a stable disc.
    let safe = edges | !(up | down);
    let mut stable = 0;
    loop {
        let known = u64x4::splat(simd, stable);
        let grown = node.other & !union(!(safe | known << steps | known >> steps));
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

#[inline(always)]
fn union<S: Simd>(sets: u64x4<S>) -> u64 {
    let (low, high) = sets.split();
    let pair = low | high;
    (pair | pair.reverse())[0]
}
