//! The endgame solver: exact scores, in discs.

use std::ops::Range;

use super::{
    node::{CORNERS, Node},
    patterns::DISC,
    search::{BestMove, Child, Children, INFINITY, Search, children},
};
use crate::games::othello::bits;

const WORST: i32 = -65;
/// The number of empty squares from which each technique pays for itself.
const SORTS_FROM: i32 = 6;
const TABLE_FROM: i32 = 9;
const CHILD_LOOKUP_FROM: i32 = 12;
const EVALUATES_FROM: i32 = 11;

const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

impl Search<'_> {
    /// MTD(f): narrows the score by null-window searches, from the guess in `best`. If time runs
    /// out, `best` is the move with the highest proven score, or else unchanged.
    pub fn solve_root(&mut self, children: &mut Children, best: &mut BestMove) -> Option<()> {
        let (mut at_least, mut at_most) = (WORST, 64);
        // Final scores are even, so each probe is too.
        let mut guess = (best.score / DISC) & !1;
        while at_least < at_most {
            let wanted = guess.clamp((at_least + 2) & !1, at_most);
            guess = WORST;
            for at in 0..children.len() {
                guess = guess.max(-self.solve(children[at].node, -wanted..1 - wanted)?);
                if guess >= wanted {
                    children[..=at].rotate_right(1);
                    break;
                }
            }
            if guess >= wanted {
                at_least = guess;
                *best = BestMove { square: children[0].square, score: guess * DISC };
            } else {
                at_most = guess;
            }
        }
        Some(())
    }

    /// The mover's final lead, or a bound on it if it is outside the window.
    pub fn solve(&mut self, node: Node, window: Range<i32>) -> Option<i32> {
        let (empties, mut alpha, beta) = (node.empties(), window.start, window.end);
        if empties < SORTS_FROM {
            return Some(solve_shallow(node, odd_quadrants(node), alpha, beta));
        }
        self.limit.count_node()?;
        if alpha >= 2 * empties && alpha >= 64 - 2 * node.other.count_ones() as i32 {
            let at_most = 64 - 2 * node.others_stable_discs().count_ones() as i32;
            if at_most <= alpha {
                return Some(at_most);
            }
        }
        let moves = node.moves();
        if moves == 0 {
            if node.passed().moves() == 0 {
                return Some(node.final_score());
            }
            return Some(-self.solve(node.passed(), -beta..-alpha)?);
        }
        let key = (empties >= TABLE_FROM).then(|| solved_key(node));
        let entry = key.and_then(|key| self.table.get(key));
        if let Some(score) = entry.and_then(|entry| entry.cutoff(0, window.clone())) {
            return Some(score);
        }
        let mut children = children(node, moves);
        if empties >= CHILD_LOOKUP_FROM {
            let known =
                |child: &Child| self.table.get(solved_key(child.node))?.cutoff(0, -beta..-alpha);
            if let Some(score) = children.iter().filter_map(known).find(|score| -score >= beta) {
                return Some(-score);
            }
        }
        if children.len() > 1 {
            self.order_children(node, &mut children, entry.map(|entry| entry.best), alpha)?;
        }

        let mut best = BestMove { square: 0, score: WORST };
        while let Some(next) = (0..children.len()).min_by_key(|&at| children[at].order) {
            let child = children.swap_remove(next);
            let score = -self.solve(child.node, -beta..-alpha)?;
            if score > best.score {
                best = BestMove { square: child.square, score };
                alpha = alpha.max(score);
                if alpha >= beta {
                    break;
                }
            }
        }
        if let Some(key) = key {
            self.table.put(key, empties, window, best.score, best.square);
        }
        Some(best.score)
    }

    /// Fastest first: a move that leaves few replies is quick to prove, so that counts beside its
    /// score.
    fn order_children(
        &mut self,
        node: Node,
        children: &mut Children,
        table_move: Option<u8>,
        alpha: i32,
    ) -> Option<()> {
        let (empties, odd, pattern_index) =
            (node.empties(), odd_quadrants(node), self.weights.pattern_index());
        let features = (empties >= EVALUATES_FROM).then(|| pattern_index.features(node));
        for child in children {
            if table_move == Some(child.square) {
                child.order = i32::MIN;
                continue;
            }
            let replies = child.node.moves();
            let mobility = (replies.count_ones() + (replies & CORNERS).count_ones()) as i32;
            child.order = mobility * 2 * DISC;
            if let Some(features) = &features {
                let features = pattern_index.after(features, child.square, child.flips);
                let hopeless = ((12 - alpha) * DISC).clamp(1 - INFINITY, INFINITY);
                child.order +=
                    self.negamax(child.node, &features, (empties - 13) / 2, -INFINITY..hopeless)?;
            } else {
                let is_in = |set: u64| (set >> child.square & 1) as i32;
                child.order -= (is_in(odd) + is_in(CORNERS)) * DISC;
            }
        }
        Some(())
    }
}

/// Exact scores are kept apart from estimates.
fn solved_key(node: Node) -> u64 {
    !node.key()
}

/// The quadrants with an odd number of empty squares, where the mover can hope to move last.
fn odd_quadrants(node: Node) -> u64 {
    bits::squares(node.empty()).fold(0, |odd, square| odd ^ quadrant(square))
}

fn quadrant(square: u8) -> u64 {
    QUADRANTS[usize::from(square >> 2 & 1 | square >> 4 & 2)]
}

/// Near the end it is quicker to try every empty square than to list the moves.
fn solve_shallow(node: Node, odd: u64, mut alpha: i32, beta: i32) -> i32 {
    let empty = node.empty();
    if empty & empty.wrapping_sub(1) == 0 {
        return solve_last(node);
    }
    let mut best = WORST;
    for group in [empty & odd, empty & !odd] {
        for square in bits::squares(group) {
            let flips = node.flips(square);
            if flips != 0 {
                let child = node.after_flipping(square, flips);
                best = best.max(-solve_shallow(child, odd ^ quadrant(square), -beta, -alpha));
                if best >= beta {
                    return best;
                }
                alpha = alpha.max(best);
            }
        }
    }
    match best {
        WORST if node.passed().moves() == 0 => node.final_score(),
        WORST => -solve_shallow(node.passed(), odd, -beta, -alpha),
        _ => best,
    }
}

#[inline]
fn solve_last(node: Node) -> i32 {
    let lead = |own: u64| 2 * own.count_ones() as i32 - 64;
    let Some(square) = bits::squares(node.empty()).next() else { return lead(node.own) };
    match node.flips(square) {
        0 => match node.passed().flips(square) {
            0 => node.final_score(),
            lost => lead(node.own ^ lost),
        },
        won => lead(node.own | won) + 2,
    }
}
