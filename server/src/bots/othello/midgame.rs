//! Principal-variation search to a fixed depth.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    bitboards,
    network::{Counts, DISC},
    node::{CORNERS, Node},
    patterns::Features,
    prob_cut::{Confidence, parity_bias, shallow_depth},
    search::Search,
};
use crate::{bots::root::INFINITY, games::othello::bits};

/// The squares beside a corner, which are seldom the best.
const BESIDE_CORNERS: u64 = 0x42c3_0000_0000_c342;
/// The depths from which each technique pays for itself.
const PROB_CUT_FROM: i32 = 3;
const TABLE_FROM: i32 = 3;
/// After so many moves, one that looks too weak is first searched less deeply.
const UNREDUCED_MOVES: u32 = 2;
/// Even, so that the shallower search has the same bias.
const REDUCTION: i32 = 2;
/// In ordering moves, what each reply counts for.
const REPLY_COST: i32 = DISC * 3 / 8;

/// A node with its moves and its static evaluation.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub node: Node,
    pub moves: u64,
    pub eval: i32,
}

/// A move, and where it leads. The lowest `order` is tried first.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub position: Position,
    pub square: u8,
    pub order: i32,
}

pub(super) type Children = ArrayVec<Child, 62>;

/// Takes out the child to try next. Most nodes need only one or two, so they are not sorted.
#[inline]
pub(super) fn take_first(children: &mut Children) -> Option<Child> {
    let ranks = children.iter().zip(0..).map(|(child, at)| child.order << 6 | at);
    ranks.min().map(|rank| children.swap_remove(rank as usize & 63))
}

impl Search<'_> {
    #[inline]
    #[simd]
    pub fn evaluated<S: Simd>(&mut self, simd: S, node: Node, features: &Features) -> Position {
        self.limit.count_leaf();
        let (moves, replies) =
            (bitboards::moves(simd, node), bitboards::moves(simd, node.passed()));
        let (own_moves, other_moves) = (moves.count_ones(), replies.count_ones());
        let counts = Counts { own_moves, other_moves, empties: node.empties() };
        let eval = if moves != 0 {
            self.network.evaluate(simd, features, counts)
        } else if replies != 0 {
            let features = self.place_values.after(simd, features, 0, 0);
            let counts = Counts { own_moves: other_moves, other_moves: 0, ..counts };
            -self.network.evaluate(simd, &features, counts)
        } else {
            node.final_score() * DISC
        };
        Position { node, moves, eval }
    }

    #[inline]
    #[simd]
    pub fn child<S: Simd>(
        &mut self,
        simd: S,
        node: Node,
        features: &Features,
        square: u8,
    ) -> (Position, Features) {
        let flips = bitboards::flips(simd, node, square);
        let features = self.place_values.after(simd, features, 1 << square, flips);
        (self.evaluated(simd, node.after_flipping(square, flips), &features), features)
    }

    /// The mover's lead, or a bound on it if it is outside the window. `None` if it was stopped.
    #[simd]
    pub fn negamax<S: Simd>(
        &mut self,
        simd: S,
        position: &Position,
        features: &Features,
        depth: i32,
        window: Range<i32>,
    ) -> Option<i32> {
        let (node, mut alpha, beta) = (position.node, window.start, window.end);
        if depth <= 0 {
            return Some(position.eval);
        }
        if position.moves == 0 {
            return self.after_pass(simd, position, features, depth, window);
        }
        let is_null_window = alpha + 1 == beta;
        let lead = position.eval + parity_bias(depth) - beta;
        if is_null_window
            && lead.abs() >= Confidence::MIDGAME.margin(node.empties(), [depth, 0], beta)
        {
            return Some(if lead >= 0 { beta } else { alpha });
        }
        self.limit.count_node()?;
        if depth == 1 {
            return Some(self.best_leaf(simd, position, features, beta));
        }
        let key = node.key();
        let table = if depth >= TABLE_FROM { &*self.table } else { &self.shallow_table };
        let entry = table.get(key);
        if let Some(score) = entry.and_then(|entry| entry.cutoff(depth, window.clone())) {
            return Some(score);
        }
        if is_null_window
            && depth >= PROB_CUT_FROM
            && let depths = [depth, shallow_depth(depth)]
            && let Some(reaches) =
                self.prob_cut(simd, position, features, depths, beta, Confidence::MIDGAME)?
        {
            return Some(if reaches { beta } else { alpha });
        }

        let (mut best_score, mut best_square) = (-INFINITY, 0);
        // The table's move often gives a cutoff, and then the rest need no evaluating.
        let table_move = entry.map_or(0, |entry| 1 << (entry.best % 64) & position.moves);
        let (mut children, mut tried) = (Children::new(), 0);
        'search: for group in [table_move, position.moves & !table_move] {
            self.order(simd, node, features, group, depth, alpha..beta, &mut children)?;
            while let Some(Child { position: child, square, .. }) = take_first(&mut children) {
                let flips = node.other ^ child.node.own;
                let features = self.place_values.after(simd, features, 1 << square, flips);
                let (mut score, null_window) = (alpha + 1, -alpha - 1..-alpha);
                let is_late = is_null_window && tried >= UNREDUCED_MOVES;
                if is_late && depth > REDUCTION && -child.eval < alpha {
                    let reduced = depth - 1 - REDUCTION;
                    score = -self.negamax(simd, &child, &features, reduced, null_window.clone())?;
                }
                if tried > 0 && score > alpha {
                    score = -self.negamax(simd, &child, &features, depth - 1, null_window)?;
                }
                if tried == 0 || alpha < score && score < beta {
                    score = -self.negamax(simd, &child, &features, depth - 1, -beta..-alpha)?;
                }
                tried += 1;
                if score > best_score {
                    (best_score, best_square, alpha) = (score, square, alpha.max(score));
                    if alpha >= beta {
                        break 'search;
                    }
                }
            }
        }
        let table = if depth >= TABLE_FROM { &mut *self.table } else { &mut self.shallow_table };
        table.put(key, depth, window, best_score, best_square);
        Some(best_score)
    }

    #[cold]
    fn after_pass<S: Simd>(
        &mut self,
        simd: S,
        position: &Position,
        features: &Features,
        depth: i32,
        window: Range<i32>,
    ) -> Option<i32> {
        let node = position.node.passed();
        let passed = Position { node, moves: node.moves(), eval: -position.eval };
        if passed.moves == 0 {
            return Some(position.eval);
        }
        let features = self.place_values.after(simd, features, 0, 0);
        Some(-self.negamax(simd, &passed, &features, depth, -window.end..-window.start)?)
    }

    #[simd]
    fn best_leaf<S: Simd>(
        &mut self,
        simd: S,
        position: &Position,
        features: &Features,
        beta: i32,
    ) -> i32 {
        let mut best = -INFINITY;
        for group in [CORNERS, !(CORNERS | BESIDE_CORNERS), BESIDE_CORNERS] {
            for square in bits::squares(position.moves & group) {
                best = best.max(-self.child(simd, position.node, features, square).0.eval);
                if best >= beta {
                    return best;
                }
            }
        }
        best
    }

    /// Adds the children for `moves`: first those that look best, and leave the fewest replies.
    #[expect(clippy::too_many_arguments, reason = "a struct would only rename them")]
    #[simd]
    fn order<S: Simd>(
        &mut self,
        simd: S,
        node: Node,
        features: &Features,
        moves: u64,
        depth: i32,
        window: Range<i32>,
        children: &mut Children,
    ) -> Option<()> {
        let lookahead = if moves.count_ones() > 1 { depth / 3 - 2 } else { 0 };
        for square in bits::squares(moves) {
            let (position, features) = self.child(simd, node, features, square);
            let mut order = position.eval;
            // A move that is far behind is not worth a closer look.
            let hopeless = (6 * DISC - window.start).min(INFINITY);
            if lookahead > 0 && order < hopeless {
                order = self.negamax(simd, &position, &features, lookahead, -INFINITY..hopeless)?;
            }
            order += position.moves.count_ones() as i32 * REPLY_COST;
            children.push(Child { position, square, order });
        }
        Some(())
    }
}
