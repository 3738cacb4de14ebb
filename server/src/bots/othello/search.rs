//! Principal-variation search, deepened step by step, with cuts that a shallow search makes likely.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::{
    node::Node,
    patterns::{DISC, Features, Weights},
};
use crate::{
    bots::{search_limit::SearchLimit, transposition::TranspositionTable},
    games::othello::bits,
};

pub(super) const BEYOND: i32 = 66 * DISC;
/// With so few squares left, solving costs less than evaluating.
const ALWAYS_SOLVED: i32 = 8;
/// An exact search of 20 empty squares takes about this long, and each further one this much longer.
const SECONDS_FOR_20: f64 = 0.25;
const GROWTH: f64 = 2.3;

pub(super) struct Search<'a> {
    pub weights: Weights<'a>,
    pub memo: &'a mut TranspositionTable,
    pub effort: SearchLimit,
}

/// How far a search is to go.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub depth: i32,
    /// The most empty squares to solve exactly.
    pub solves: i32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Choice {
    pub square: u8,
    pub score: i32,
}

/// A move, and where it leads. The lowest `order` is tried first.
pub(super) struct Child {
    pub order: i32,
    pub square: u8,
    pub flips: u64,
    pub node: Node,
}

pub(super) type Children = ArrayVec<Child, 60>;

impl Reach {
    /// As far as the time allows.
    pub fn within(effort: SearchLimit) -> Self {
        let more = effort.seconds_left().map_or(40.0, |left| (left / SECONDS_FOR_20).log(GROWTH));
        Self { depth: 60, solves: (20.0 + more).max(0.0) as i32 }
    }
}

impl Search<'_> {
    /// The best move once each has had its `bonus` added; `None` if there is no move.
    pub fn choose(
        &mut self,
        node: Node,
        reach: Reach,
        mut bonus: impl FnMut() -> i32,
    ) -> Option<Choice> {
        self.memo.begin_search();
        let features = self.weights.layout().features(node);
        let mut children = children(node, node.moves());
        children.iter_mut().for_each(|child| child.order = bonus());
        let mut best = Choice { square: children.first()?.square, score: 0 };

        let (whole, empties) = (self.effort, node.empties());
        let solves = empties <= reach.solves;
        // The solver needs only a guess and an order of moves.
        let deepest = if solves { (empties - 10).max(1) } else { empties };
        for depth in 1..=reach.depth.min(deepest) {
            // One ply is always finished, so that the move is never a blind one.
            self.effort = if depth == 1 { SearchLimit::UNLIMITED } else { whole };
            if self.deepen(&mut children, &features, depth, &mut best).is_none() {
                break;
            }
        }
        self.effort = whole;
        if solves {
            self.solve_root(&mut children, &mut best);
        }
        Some(best)
    }

    /// Moves the best child to the front. What is found before the time is up is kept.
    fn deepen(
        &mut self,
        children: &mut Children,
        features: &Features,
        depth: i32,
        best: &mut Choice,
    ) -> Option<()> {
        let mut alpha = -BEYOND;
        for at in 0..children.len() {
            let (child, bonus) = (&children[at], children[at].order);
            let window = alpha - bonus..BEYOND;
            let score = self.scout(child, features, depth, window, at == 0)?;
            if score + bonus > alpha {
                alpha = score + bonus;
                *best = Choice { square: child.square, score };
                children[..=at].rotate_right(1);
            }
        }
        Some(())
    }

    /// A child's worth to its parent. All but the first are expected to fail, and tested for that.
    fn scout(
        &mut self,
        child: &Child,
        features: &Features,
        depth: i32,
        window: Range<i32>,
        is_first: bool,
    ) -> Option<i32> {
        let features = self.weights.layout().after(features, child.square, child.flips);
        let (alpha, beta) = (window.start, window.end);
        if !is_first && alpha + 1 < beta {
            let score = -self.value(child.node, &features, depth - 1, -alpha - 1..-alpha)?;
            if score <= alpha || score >= beta {
                return Some(score);
            }
        }
        Some(-self.value(child.node, &features, depth - 1, -beta..-alpha)?)
    }

    /// The mover's lead, or a bound on it if it is outside the window. `None` if the time is up.
    pub fn value(
        &mut self,
        node: Node,
        features: &Features,
        depth: i32,
        window: Range<i32>,
    ) -> Option<i32> {
        let (empties, mut alpha, beta) = (node.empties(), window.start, window.end);
        if empties <= ALWAYS_SOLVED.min(depth + 2) {
            let in_discs = alpha.div_euclid(DISC)..-(-beta).div_euclid(DISC);
            return Some(self.solve(node, in_discs)? * DISC);
        }
        if depth <= 0 {
            return Some(self.weights.evaluate(features, empties));
        }
        self.effort.spend()?;
        let moves = node.moves();
        if moves == 0 {
            if node.passed().moves() == 0 {
                return Some(node.final_score() * DISC);
            }
            return Some(-self.value(node.passed(), &features.passed(), depth, -beta..-alpha)?);
        }
        if depth == 1 {
            return Some(self.best_leaf(node, features, moves, beta));
        }
        let note = self.memo.get(node.key());
        if let Some(score) = note.and_then(|note| note.settles(depth, window.clone())) {
            return Some(score);
        }
        if alpha + 1 == beta
            && let Some(score) = self.likely_cut(node, features, depth, beta)?
        {
            return Some(score);
        }

        let mut best = Choice { square: 0, score: -BEYOND };
        // The remembered move often ends the search, and then the rest need no sorting.
        let hint = note.map_or(0, |note| 1 << (note.best % 64) & moves);
        'search: for group in [hint, moves & !hint] {
            let mut children = children(node, group);
            if children.len() > 1 {
                self.sort(&mut children, features, depth)?;
            }
            for child in &children {
                let score =
                    self.scout(child, features, depth, alpha..beta, best.score == -BEYOND)?;
                if score > best.score {
                    best = Choice { square: child.square, score };
                    alpha = alpha.max(score);
                    if alpha >= beta {
                        break 'search;
                    }
                }
            }
        }
        self.memo.put(node.key(), depth, window, best.score, best.square);
        Some(best.score)
    }

    fn best_leaf(&self, node: Node, features: &Features, moves: u64, beta: i32) -> i32 {
        let (mut best, empties) = (-BEYOND, node.empties() - 1);
        for square in bits::squares(moves) {
            let features = self.weights.layout().after(features, square, node.flips(square));
            best = best.max(-self.weights.evaluate(&features, empties));
            if best >= beta {
                break;
            }
        }
        best
    }

    /// Buro's ProbCut: a bound, if a much shallower search lands far enough to one side of `beta`.
    fn likely_cut(
        &mut self,
        node: Node,
        features: &Features,
        depth: i32,
        beta: i32,
    ) -> Option<Option<i32>> {
        // Of the same parity, since the side that moves last looks the better.
        let shallow = depth / 4 * 2 + depth % 2;
        let margin = 3 * DISC + (depth - shallow) * DISC / 4 + beta.abs() / 8;
        let (high, low) = (beta + margin, beta - margin);
        let guess = self.weights.evaluate(features, node.empties());
        Some(if guess >= beta {
            (high < BEYOND && self.value(node, features, shallow, high - 1..high)? >= high)
                .then_some(beta)
        } else {
            (low > -BEYOND && self.value(node, features, shallow, low - 1..low)? < low)
                .then_some(beta - 1)
        })
    }

    /// First the moves that look best, and that leave the fewest answers to search.
    fn sort(&mut self, children: &mut Children, features: &Features, depth: i32) -> Option<()> {
        for child in children.iter_mut() {
            child.order = child.node.moves().count_ones() as i32 * DISC;
            if depth > 2 {
                let features = self.weights.layout().after(features, child.square, child.flips);
                child.order +=
                    self.value(child.node, &features, (depth - 5) / 3, -BEYOND..BEYOND)?;
            }
        }
        children.sort_unstable_by_key(|child| child.order);
        Some(())
    }
}

#[inline]
pub(super) fn children(node: Node, moves: u64) -> Children {
    let child = |square| {
        let flips = node.flips(square);
        Child { order: 0, square, flips, node: node.after_flipping(square, flips) }
    };
    bits::squares(moves).map(child).collect()
}
