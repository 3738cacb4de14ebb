//! The solver's last six plies, where sorting moves costs more than it saves.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{bitboards, node::Node};

/// Below any final score.
pub(super) const WORST: i32 = -66;

const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

/// A bound on the score, on the same side of the odd number `bar` as the score is.
#[inline(always)]
pub(super) fn solve<S: Simd>(simd: S, node: Node, moves: u64, bar: i32) -> i32 {
    let odd = odd_quadrants(node);
    match node.empties() {
        0 => node.final_score(),
        1 => last(node.own, node.empty().trailing_zeros() as u8),
        2 => last_two(simd, node, bar),
        3 => last_few::<S, 3>(simd, node, moves, odd, bar),
        4 => last_few::<S, 4>(simd, node, moves, odd, bar),
        5 => last_few::<S, 5>(simd, node, moves, odd, bar),
        _ => last_few::<S, 6>(simd, node, moves, odd, bar),
    }
}

/// The quadrants with an odd number of empty squares, where the mover can hope to move last.
#[inline]
pub(super) fn odd_quadrants(node: Node) -> u64 {
    let if_odd = |set: u64| set * u64::from((node.empty() & set).count_ones() % 2);
    if_odd(QUADRANTS[0]) | if_odd(QUADRANTS[1]) | if_odd(QUADRANTS[2]) | if_odd(QUADRANTS[3])
}

/// Each number of empty squares gets a copy, so that its branches are predicted apart.
#[simd]
fn last_few<S: Simd, const EMPTIES: u8>(
    simd: S,
    node: Node,
    moves: u64,
    odd: u64,
    bar: i32,
) -> i32 {
    if moves == 0 {
        return match bitboards::moves(simd, node.passed()) {
            0 => node.final_score(),
            replies => -last_few::<S, EMPTIES>(simd, node.passed(), replies, odd, -bar),
        };
    }
    let (mut best, mut untried) = (WORST, moves);
    loop {
        let preferred = if untried & odd == 0 { untried } else { untried & odd };
        let square = preferred.trailing_zeros() as u8;
        untried ^= 1 << square;
        let child = node.after_flipping(square, bitboards::flips(simd, node, square));
        let odd = odd ^ QUADRANTS[usize::from(square >> 2 & 1 | square >> 4 & 2)];
        let replies = if EMPTIES > 3 { bitboards::moves(simd, child) } else { 0 };
        best = best.max(-match EMPTIES {
            3 => last_two(simd, child, -bar),
            4 => last_few::<S, 3>(simd, child, replies, odd, -bar),
            5 => last_few::<S, 4>(simd, child, replies, odd, -bar),
            _ => last_few::<S, 5>(simd, child, replies, odd, -bar),
        });
        if best > bar || untried == 0 {
            return best;
        }
    }
}

#[inline]
#[simd]
fn last_two<S: Simd>(simd: S, node: Node, bar: i32) -> i32 {
    let empty = node.empty();
    let (a, b) = (empty.trailing_zeros() as u8, 63 - empty.leading_zeros() as u8);
    for (node, sign) in [(node, 1), (node.passed(), -1)] {
        let (by_a, by_b) = (bitboards::flips(simd, node, a), bitboards::flips(simd, node, b));
        let (mut best, bar) = (WORST, sign * bar);
        if by_a != 0 {
            best = -last(node.other ^ by_a, b);
        }
        if by_b != 0 && best < bar {
            best = best.max(-last(node.other ^ by_b, a));
        }
        if best != WORST {
            return sign * best;
        }
    }
    node.final_score()
}

/// The final score for `own`, who is to move, with only `square` empty.
#[inline(always)]
fn last(own: u64, square: u8) -> i32 {
    let lead = 2 * own.count_ones() as i32 - 63;
    let (won, lost) =
        (bitboards::last_flip_count(own, square), bitboards::last_flip_count(!own, square));
    let if_passed = if lost > 0 { lead - 2 * lost - 1 } else { lead + lead.signum() };
    if won > 0 { lead + 2 * won + 1 } else { if_passed }
}
