//! The endgame solver. It searches with null windows: `bar` is an odd number of discs, and since
//! final scores are even, each search finds a bound that is either above it or below it.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    bitboards,
    last_moves::{self, WORST, odd_quadrants},
    midgame::{Child, Children, Position, take_first},
    network::DISC,
    node::{CORNERS, Node},
    patterns::Features,
    prob_cut::{Confidence, shallow_depth},
    search::Search,
};
use crate::{bots::root::INFINITY, games::othello::bits};

/// The number of empty squares from which each technique pays for itself.
const SORTS_FROM: i32 = 7;
const SHALLOW_TABLE_FROM: i32 = 8;
const EVALUATES_FROM: i32 = 13;
const LOOKS_AHEAD_FROM: i32 = 17;
const CHILD_LOOKUP_FROM: i32 = 14;
/// In ordering moves by the evaluation, what each reply counts for.
const REPLY_COST: i32 = 3 * DISC / 2;
/// A move is not looked into if it seems to fail or to succeed by so many discs.
const PLAIN_MARGINS: [i32; 2] = [8, 12];

impl Search<'_> {
    /// MTD(f): narrows the score from `guess`, until it is known or outside the window. All three
    /// are in the evaluation's units.
    pub fn solve_within<S: Simd>(
        &mut self,
        simd: S,
        node: Node,
        window: Range<i32>,
        guess: i32,
    ) -> Option<i32> {
        let (mut at_least, mut at_most) = (-64, 64);
        // The nearest final scores that are outside the window.
        let below = window.start.div_euclid(2 * DISC) * 2;
        let above = -(-window.end).div_euclid(2 * DISC) * 2;
        let mut bar = guess.div_euclid(DISC) | 1;
        while at_least < at_most && at_least < above && at_most > below {
            bar = bar.clamp(at_least.max(below) + 1, at_most.min(above) - 1);
            let bound = self.solve(simd, node, node.moves(), bar)?;
            if bound > bar {
                (at_least, bar) = (bound.min(at_most), bound + 1);
            } else {
                (at_most, bar) = (bound.max(at_least), bound - 1);
            }
        }
        Some(if at_most <= below { at_most } else { at_least } * DISC)
    }

    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, node: Node, moves: u64, bar: i32) -> Option<i32> {
        if node.empties() >= EVALUATES_FROM {
            self.solve_deep(simd, node, moves, bar)
        } else {
            Some(self.solve_shallow(simd, node, moves, bar))
        }
    }

    /// Where the evaluation orders the moves.
    #[simd]
    fn solve_deep<S: Simd>(&mut self, simd: S, node: Node, moves: u64, bar: i32) -> Option<i32> {
        self.limit.count_node()?;
        if let Some(at_most) = stability_cutoff(simd, node, bar) {
            return Some(at_most);
        }
        if moves == 0 {
            return match node.passed().moves() {
                0 => Some(node.final_score()),
                replies => Some(-self.solve_deep(simd, node.passed(), replies, -bar)?),
            };
        }
        let (key, empties) = (node.key(), node.empties());
        let entry = self.table.get(key);
        let depth = self.table_depth(empties);
        if let Some(score) = entry.and_then(|entry| entry.cutoff(depth, around(bar))) {
            return Some(score / DISC);
        }
        if empties >= CHILD_LOOKUP_FROM {
            for square in bits::squares(moves) {
                let child = node.after_flipping(square, bitboards::flips(simd, node, square));
                if let Some(entry) = self.table.get(child.key())
                    && let Some(score) = entry.cutoff(self.table_depth(empties - 1), around(-bar))
                    && -score / DISC > bar
                {
                    self.table.put(key, depth, around(bar), -score, square);
                    return Some(-score / DISC);
                }
            }
        }
        let features = self.place_values.features(simd, node);
        if self.confidence != Confidence::EXACT
            && let Some(is_above) = self.likely_side(simd, node, &features, bar)?
        {
            return Some(if is_above { bar + 1 } else { bar - 1 });
        }

        let (mut best_score, mut best_square) = (WORST, 0);
        let table_move = entry.map_or(0, |entry| 1 << (entry.best % 64) & moves);
        let mut children = Children::new();
        'search: for group in [table_move, moves & !table_move] {
            let lookahead =
                if group.count_ones() > 1 { (empties - LOOKS_AHEAD_FROM + 2) / 2 } else { 0 };
            let unclear = -(bar + PLAIN_MARGINS[1]) * DISC..(PLAIN_MARGINS[0] - bar) * DISC;
            for square in bits::squares(group) {
                let (position, features) = self.child(simd, node, &features, square);
                let mut order = position.eval;
                if lookahead > 0 && unclear.contains(&order) {
                    order = self.negamax(
                        simd,
                        &position,
                        &features,
                        lookahead,
                        -INFINITY..unclear.end,
                    )?;
                }
                order += replies(position.moves) * REPLY_COST;
                children.push(Child { position, square, order });
            }
            while let Some(Child { position, square, .. }) = take_first(&mut children) {
                let Position { node: child, moves, .. } = position;
                let score = -self.solve(simd, child, moves, -bar)?;
                if score > best_score {
                    (best_score, best_square) = (score, square);
                    if score > bar {
                        break 'search;
                    }
                }
            }
        }
        self.table.put(key, depth, around(bar), best_score * DISC, best_square);
        Some(best_score)
    }

    /// ProbCut for the solver: whether the score is very likely above `bar`, or very likely below.
    #[simd]
    fn likely_side<S: Simd>(
        &mut self,
        simd: S,
        node: Node,
        features: &Features,
        bar: i32,
    ) -> Option<Option<bool>> {
        let (position, empties) = (self.evaluated(simd, node, features), node.empties());
        let (beta, confidence) = (bar * DISC, self.confidence);
        if (position.eval - beta).abs() >= confidence.margin(empties, [empties, 0], beta) {
            return Some(Some(position.eval > beta));
        }
        let depths = [empties, shallow_depth(empties - 8)];
        self.prob_cut(simd, &position, features, depths, beta, confidence)
    }

    /// Where mobility alone orders the moves. It is always exact, and too short to be stopped.
    #[simd]
    fn solve_shallow<S: Simd>(&mut self, simd: S, node: Node, moves: u64, bar: i32) -> i32 {
        let empties = node.empties();
        if empties < SORTS_FROM {
            return last_moves::solve(simd, node, moves, bar);
        }
        self.limit.count_leaf();
        if let Some(at_most) = stability_cutoff(simd, node, bar) {
            return at_most;
        }
        if moves == 0 {
            return match bitboards::moves(simd, node.passed()) {
                0 => node.final_score(),
                replies => -self.solve_shallow(simd, node.passed(), replies, -bar),
            };
        }
        let key = (empties >= SHALLOW_TABLE_FROM).then(|| !node.key());
        let entry = key.and_then(|key| self.shallow_table.get(key));
        if let Some(score) = entry.and_then(|entry| entry.cutoff(0, bar - 1..bar + 1)) {
            return score;
        }
        let (odd, table_move) = (odd_quadrants(node), entry.map(|entry| entry.best));
        let mut children = Children::new();
        for square in bits::squares(moves) {
            let node = node.after_flipping(square, bitboards::flips(simd, node, square));
            let moves = bitboards::moves(simd, node);
            let is_in = |set: u64| (set >> square & 1) as i32;
            let order = 8 * replies(moves) + (node.frontier() & node.empty()).count_ones() as i32
                - 4 * is_in(odd)
                - 6 * is_in(CORNERS)
                - 1000 * i32::from(table_move == Some(square));
            children.push(Child { position: Position { node, moves, eval: 0 }, square, order });
        }
        let (mut best_score, mut best_square) = (WORST, 0);
        while best_score < bar
            && let Some(Child { position, square, .. }) = take_first(&mut children)
        {
            let score = -self.solve_shallow(simd, position.node, position.moves, -bar);
            if score > best_score {
                (best_score, best_square) = (score, square);
            }
        }
        if let Some(key) = key {
            self.shallow_table.put(key, 0, bar - 1..bar + 1, best_score, best_square);
        }
        best_score
    }

    /// A solved position's depth in the table: beyond any midgame's, and more with more confidence.
    #[inline]
    fn table_depth(&self, empties: i32) -> i32 {
        64 + 4 * empties + i32::from(self.confidence.0)
    }
}

/// The window that holds only `bar`, in the evaluation's units.
#[inline]
fn around(bar: i32) -> Range<i32> {
    (bar - 1) * DISC..(bar + 1) * DISC
}

/// A move that leaves few replies is quick to prove. Corners count twice.
#[inline]
fn replies(moves: u64) -> i32 {
    (moves.count_ones() + (moves & CORNERS).count_ones()) as i32
}

/// An upper bound below `bar`, if the opponent's stable discs give one.
#[inline(always)]
fn stability_cutoff<S: Simd>(simd: S, node: Node, bar: i32) -> Option<i32> {
    let at_most = |kept: u64| 64 - 2 * kept.count_ones() as i32;
    // With a lower bar or more empty squares, there are seldom enough of them.
    if bar < 2 * node.empties() - 8 || at_most(node.other) > bar {
        return None;
    }
    Some(at_most(bitboards::others_stable_discs(simd, node))).filter(|&at_most| at_most < bar)
}
