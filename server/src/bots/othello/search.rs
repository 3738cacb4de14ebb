//! One search: deeper and deeper iterations, and then the solver with more and more confidence.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::{
    network::{DISC, MAX_ESTIMATE, Network},
    node::Node,
    patterns::{PLACE_VALUES, PlaceValues},
    prob_cut::{Confidence, parity_bias},
};
use crate::{
    bots::{
        InstructionSet,
        instruction_set::with_simd,
        root::{INFINITY, Probe, Root},
        search_limit::SearchLimit,
        transposition::TranspositionTable,
    },
    games::othello::bits,
};

/// The depth of a root move whose score is exact.
pub(super) const EXACT: i32 = i32::MAX;
/// The solver takes over from an iteration that would leave fewer empty squares than this.
const SOLVER_LEAD: i32 = 7;
/// A search to a given depth solves this many more empty squares than that.
const SOLVED_BEYOND_DEPTH: i32 = 11;
/// With no more empty squares than this, a selective pass saves the exact one nothing.
const EXACT_AT_ONCE: i32 = 17;
/// Finished however short the time, so that no move overlooks a reply that takes every disc.
const LEAST_DEPTH: i32 = 2;
const ASPIRATION: i32 = DISC;

pub(super) struct Search<'a> {
    pub network: &'a Network<'a>,
    pub place_values: &'a PlaceValues,
    pub table: &'a mut TranspositionTable,
    /// For the last plies, where a cache miss would cost more than a hit saves.
    pub shallow_table: TranspositionTable,
    pub limit: SearchLimit,
    pub instructions: InstructionSet,
    /// The solver's.
    pub confidence: Confidence,
}

/// How far a search is to go.
#[derive(Clone, Copy)]
pub(super) struct Depths {
    pub depth: i32,
    /// The most empty squares to solve.
    pub solve_empties: i32,
}

impl Depths {
    pub fn up_to(depth: i32) -> Self {
        Self { depth, solve_empties: depth + SOLVED_BEYOND_DEPTH }
    }
}

impl<'a> Search<'a> {
    pub fn new(network: &'a Network<'a>, table: &'a mut TranspositionTable) -> Self {
        Self {
            network,
            place_values: &PLACE_VALUES,
            table,
            shallow_table: TranspositionTable::small(),
            limit: SearchLimit::UNLIMITED,
            instructions: InstructionSet::detect(),
            confidence: Confidence::EXACT,
        }
    }

    /// Ranks the moves of `root`. After each iteration `go_on` is given its depth, and says whether
    /// to go on. Returns the last such depth.
    pub fn run(
        &mut self,
        node: Node,
        root: &mut Root,
        depths: Depths,
        go_on: &mut dyn FnMut(&mut Self, &Root, i32) -> bool,
    ) -> i32 {
        self.table.begin_search();
        self.shallow_table.begin_search();
        let empties = node.empties();
        let is_solved = empties <= depths.solve_empties;
        let last = depths.depth.min(if is_solved { empties - SOLVER_LEAD } else { empties });
        let confidences = match empties {
            _ if !is_solved => &[][..],
            ..=EXACT_AT_ONCE => &[Confidence::EXACT],
            _ => &Confidence::ALL,
        };
        let midgame = (1..=last.max(1)).map(|depth| (depth, None));
        let mut reached = 0;
        for (depth, confidence) in midgame.chain(confidences.iter().map(|&it| (empties, Some(it))))
        {
            self.limit.is_suspended = confidence.is_none() && depth <= LEAST_DEPTH;
            let finished = with_simd!(self.instructions, simd => match confidence {
                None => self.deepen(simd, node, root, depth),
                Some(confidence) => self.solve_root(simd, node, root, confidence),
            });
            self.limit.is_suspended = false;
            if finished.is_none() {
                break;
            }
            reached = depth;
            if !go_on(self, root, depth) && depth >= LEAST_DEPTH.min(last) {
                break;
            }
        }
        reached
    }

    fn deepen<S: Simd>(&mut self, simd: S, node: Node, root: &mut Root, depth: i32) -> Option<()> {
        let margin = if depth == 1 { INFINITY } else { ASPIRATION };
        root.iterate(depth, margin, |Probe { point, window, .. }| {
            let child = node.after(point);
            // Without its bias, one iteration's score is a good guess at the next's. A result has none.
            let is_over = child.moves() | child.passed().moves() == 0;
            let bias = if is_over { 0 } else { parity_bias(depth) };
            let features = self.place_values.features(simd, child);
            let child = self.evaluated(simd, child, &features);
            let score =
                -self.negamax(simd, &child, &features, depth - 1, reply_window(window, bias))?;
            Some(without_bias(score, bias))
        })
    }

    fn solve_root<S: Simd>(
        &mut self,
        simd: S,
        node: Node,
        root: &mut Root,
        confidence: Confidence,
    ) -> Option<()> {
        self.confidence = confidence;
        let depth = if confidence == Confidence::EXACT { EXACT } else { node.empties() };
        root.iterate(depth, INFINITY, |Probe { point, window, guess, .. }| {
            Some(-self.solve_within(simd, node.after(point), -window.end..-window.start, -guess)?)
        })
    }

    /// The best play from `node`, with `None` for a pass. With the node's `exact` score it is perfect
    /// and, if the time allows, complete; without, it is what the table remembers.
    pub fn best_play(&mut self, mut node: Node, mut exact: Option<i32>) -> Vec<Option<u8>> {
        let mut play = Vec::new();
        loop {
            let remembered = self.table.get(node.key()).map(|entry| entry.best % 64);
            let remembered = remembered.filter(|square| node.moves() >> square & 1 == 1);
            let square = match (node.moves(), exact) {
                (0, _) if node.passed().moves() == 0 => return play,
                (0, _) => None,
                (_, None) if remembered.is_some() => remembered,
                (moves, Some(score))
                    if let squares = remembered.into_iter().chain(bits::squares(moves))
                        && let Some(square) = self.first_to_reach(node, squares, score) =>
                {
                    Some(square)
                }
                _ => return play,
            };
            play.push(square);
            node = square.map_or(node.passed(), |square| node.after(square));
            exact = exact.map(|score| -score);
        }
    }

    fn first_to_reach(
        &mut self,
        node: Node,
        squares: impl Iterator<Item = u8>,
        score: i32,
    ) -> Option<u8> {
        for square in squares {
            let (child, window) = (node.after(square), -score..1 - score);
            let reply = with_simd!(self.instructions, simd => self.solve_within(simd, child, window, -score));
            if -reply? >= score {
                return Some(square);
            }
        }
        None
    }
}

/// No estimate reaches the score of a wipeout, which is therefore a result and has no bias.
fn without_bias(score: i32, bias: i32) -> i32 {
    if score.abs() > MAX_ESTIMATE { score } else { (score - bias).max(-MAX_ESTIMATE) }
}

/// Near a wipeout not every score is moved by the bias, so a bound there could pass for a score.
fn reply_window(window: Range<i32>, bias: i32) -> Range<i32> {
    let is_near_wipeout = |bound: i32| (MAX_ESTIMATE - bias..INFINITY).contains(&bound.abs());
    if bias != 0 && (is_near_wipeout(window.start) || is_near_wipeout(window.end)) {
        return -INFINITY..INFINITY;
    }
    -window.end - bias..-window.start - bias
}
