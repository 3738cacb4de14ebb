//! The `normal` othello bot: a beginner's rules of thumb, and no search.

use rand::{Rng, RngExt};

use super::node::{CORNERS, Node};
use crate::games::othello::bits;

const EDGES: u64 = 0xff81_8181_8181_81ff;
/// How often it checks what the opponent could answer.
const CAREFUL_CHANCE: f64 = 0.8;

/// Prefers corners, edges and many flips, and avoids squares beside an empty corner. It ignores
/// mobility, which decides real games.
pub(super) fn choose(node: Node, rng: &mut impl Rng) -> Option<u8> {
    let is_careful = rng.random_bool(CAREFUL_CHANCE);
    let beside = |corner| bits::squares(u64::MAX).filter(move |&near| are_neighbours(near, corner));
    let risky: u64 =
        bits::squares(CORNERS & node.empty()).flat_map(beside).map(|near| 1 << near).sum();
    let flip_weight = if node.empties() < 12 { 3 } else { 1 };
    let score_of = |square: u8| {
        let is_in = |set: u64| (set >> square & 1) as i32;
        let corners_given = (node.after(square).moves() & CORNERS).count_ones() as i32;
        40 * is_in(CORNERS) + 6 * is_in(EDGES) - 12 * is_in(risky)
            + flip_weight * node.flips(square).count_ones() as i32 / 2
            - 30 * corners_given * i32::from(is_careful)
    };
    bits::squares(node.moves()).max_by_key(|&square| score_of(square) + rng.random_range(0..5))
}

fn are_neighbours(a: u8, b: u8) -> bool {
    (a % 8).abs_diff(b % 8).max((a / 8).abs_diff(b / 8)) == 1
}
