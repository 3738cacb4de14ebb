//! Iterative-deepening principal-variation search, with ProbCut.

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

pub(super) const INFINITY: i32 = 66 * DISC;
/// With so few squares left, solving costs less than evaluating.
const ALWAYS_SOLVED: i32 = 8;
/// Solving 20 empty squares takes about this long, and each further one this much longer.
const SECONDS_FOR_20: f64 = 0.25;
const GROWTH: f64 = 2.3;

pub(super) struct Search<'a> {
    pub weights: Weights<'a>,
    pub table: &'a mut TranspositionTable,
    pub limit: SearchLimit,
}

/// How far a search is to go.
#[derive(Clone, Copy)]
pub(super) struct Depths {
    pub depth: i32,
    /// The most empty squares to solve exactly.
    pub solve_empties: i32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct BestMove {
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

impl Depths {
    /// As far as the time allows.
    pub fn within(limit: SearchLimit) -> Self {
        let more = limit.seconds_left().map_or(40.0, |left| (left / SECONDS_FOR_20).log(GROWTH));
        Self { depth: 60, solve_empties: (20.0 + more).max(0.0) as i32 }
    }
}

impl<'a> Search<'a> {
    pub fn unlimited(table: &'a mut TranspositionTable) -> Self {
        Self { weights: Weights::built_in(), table, limit: SearchLimit::UNLIMITED }
    }

    /// The best move once each has had its `bonus` added; `None` if there is no move.
    pub fn choose(
        &mut self,
        node: Node,
        depths: Depths,
        mut bonus: impl FnMut() -> i32,
    ) -> Option<BestMove> {
        self.table.begin_search();
        let features = self.weights.pattern_index().features(node);
        let mut children = children(node, node.moves());
        children.iter_mut().for_each(|child| child.order = bonus());
        let mut best = BestMove { square: children.first()?.square, score: 0 };

        let (whole, empties) = (self.limit, node.empties());
        let is_solved = empties <= depths.solve_empties;
        // The solver needs only a guess and an order of moves.
        let max_depth = if is_solved { (empties - 10).max(1) } else { empties };
        for depth in 1..=depths.depth.min(max_depth) {
            // One ply is always finished, so that the move is never a blind one.
            self.limit = if depth == 1 { SearchLimit::UNLIMITED } else { whole };
            if self.search_root(&mut children, &features, depth, &mut best).is_none() {
                break;
            }
        }
        self.limit = whole;
        if is_solved {
            self.solve_root(&mut children, &mut best);
        }
        Some(best)
    }

    /// One iteration. Moves the best child to the front, and keeps what it found if time runs out.
    fn search_root(
        &mut self,
        children: &mut Children,
        features: &Features,
        depth: i32,
        best: &mut BestMove,
    ) -> Option<()> {
        let mut alpha = -INFINITY;
        for at in 0..children.len() {
            let (child, bonus) = (&children[at], children[at].order);
            let window = alpha - bonus..INFINITY;
            let score = self.search_move(child, features, depth, window, at == 0)?;
            if score + bonus > alpha {
                alpha = score + bonus;
                *best = BestMove { square: child.square, score };
                children[..=at].rotate_right(1);
            }
        }
        Some(())
    }

    /// A child's score for its parent. All but the first get a null-window search first.
    fn search_move(
        &mut self,
        child: &Child,
        features: &Features,
        depth: i32,
        window: Range<i32>,
        is_first: bool,
    ) -> Option<i32> {
        let features = self.weights.pattern_index().after(features, child.square, child.flips);
        let (alpha, beta) = (window.start, window.end);
        if !is_first && alpha + 1 < beta {
            let score = -self.negamax(child.node, &features, depth - 1, -alpha - 1..-alpha)?;
            if score <= alpha || score >= beta {
                return Some(score);
            }
        }
        Some(-self.negamax(child.node, &features, depth - 1, -beta..-alpha)?)
    }

    /// The mover's lead, or a bound on it if it is outside the window. `None` if the time is up.
    pub fn negamax(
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
        self.limit.count_node()?;
        let moves = node.moves();
        if moves == 0 {
            if node.passed().moves() == 0 {
                return Some(node.final_score() * DISC);
            }
            return Some(-self.negamax(node.passed(), &features.passed(), depth, -beta..-alpha)?);
        }
        if depth == 1 {
            return Some(self.best_leaf(node, features, moves, beta));
        }
        let entry = self.table.get(node.key());
        if let Some(score) = entry.and_then(|entry| entry.cutoff(depth, window.clone())) {
            return Some(score);
        }
        if alpha + 1 == beta
            && let Some(score) = self.prob_cut(node, features, depth, beta)?
        {
            return Some(score);
        }

        let mut best = BestMove { square: 0, score: -INFINITY };
        // The table's move often gives a cutoff, and then the rest need no sorting.
        let table_move = entry.map_or(0, |entry| 1 << (entry.best % 64) & moves);
        'search: for group in [table_move, moves & !table_move] {
            let mut children = children(node, group);
            if children.len() > 1 {
                self.sort(&mut children, features, depth)?;
            }
            for child in &children {
                let score =
                    self.search_move(child, features, depth, alpha..beta, best.score == -INFINITY)?;
                if score > best.score {
                    best = BestMove { square: child.square, score };
                    alpha = alpha.max(score);
                    if alpha >= beta {
                        break 'search;
                    }
                }
            }
        }
        self.table.put(node.key(), depth, window, best.score, best.square);
        Some(best.score)
    }

    fn best_leaf(&self, node: Node, features: &Features, moves: u64, beta: i32) -> i32 {
        let (mut best, empties) = (-INFINITY, node.empties() - 1);
        for square in bits::squares(moves) {
            let features = self.weights.pattern_index().after(features, square, node.flips(square));
            best = best.max(-self.weights.evaluate(&features, empties));
            if best >= beta {
                break;
            }
        }
        best
    }

    /// Buro's ProbCut: a bound, if a much shallower search lands far enough to one side of `beta`.
    fn prob_cut(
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
        let static_eval = self.weights.evaluate(features, node.empties());
        Some(if static_eval >= beta {
            (high < INFINITY && self.negamax(node, features, shallow, high - 1..high)? >= high)
                .then_some(beta)
        } else {
            (low > -INFINITY && self.negamax(node, features, shallow, low - 1..low)? < low)
                .then_some(beta - 1)
        })
    }

    /// First the moves that look best, and that leave the fewest answers to search.
    fn sort(&mut self, children: &mut Children, features: &Features, depth: i32) -> Option<()> {
        for child in children.iter_mut() {
            child.order = child.node.moves().count_ones() as i32 * DISC;
            if depth > 2 {
                let features =
                    self.weights.pattern_index().after(features, child.square, child.flips);
                child.order +=
                    self.negamax(child.node, &features, (depth - 5) / 3, -INFINITY..INFINITY)?;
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
