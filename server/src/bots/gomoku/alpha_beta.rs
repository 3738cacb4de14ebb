//! Alpha-beta, which spends its depth on the moves that the network thinks likely. A forced win that
//! it reports is proven: while every move loses, none is pruned.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    cells::{Cell, Cells},
    network::{Output, SCALE},
    search::{FORCED_WIN, Search},
    shapes::Threat,
    threats::Tactic,
};

/// The depth of one move, so that reductions can be fractional.
pub(super) const PLY: i32 = 8;
/// The depth that an answer to an open three costs.
const DEFENCE_COST: i32 = PLY / 4;
/// For each ply left: a node whose evaluation is this far outside the window is pruned.
const FUTILITY_MARGIN: i32 = SCALE / 4;
const RAZOR_MARGIN: i32 = SCALE;
/// A move is pruned if its log-odds are further below the likeliest's than the first of these, plus
/// the second for each ply left.
const MAX_GAP: [i32; 2] = [300, 110];
/// Added to the margins where a threat must be answered, since more depends on one move there.
const DEFENCE_MARGIN: i32 = SCALE;
/// The most that a move's history adds to its log-odds, and the same in the history's own units.
const HISTORY_WEIGHT: i32 = SCALE;
const MAX_HISTORY: i32 = 4096;

/// Moves with their scores: 256 times the score, plus the cell.
type Moves = ArrayVec<i32, 225>;

#[derive(Clone, Copy)]
struct Node {
    depth: i32,
    /// The opponent threatens nothing that must be answered.
    is_quiet: bool,
    table_move: Option<Cell>,
}

impl Search<'_> {
    /// A move's score. With `reduce` it is expected to fail low, and first gets a null-window
    /// search at that much less depth.
    #[inline(always)]
    pub fn search_move<S: Simd>(
        &mut self,
        simd: S,
        cell: Cell,
        depth: i32,
        reduce: Option<i32>,
        window: Range<i32>,
    ) -> Option<i32> {
        let (alpha, beta) = (window.start, window.end);
        self.board.place(cell);
        let mut look = |depth, beta: i32| Some(-self.negamax(simd, depth, -beta..-alpha)?);
        let mut score = reduce.map_or(Some(alpha + 1), |reduce| look(depth - reduce, alpha + 1));
        if reduce.is_some_and(|reduce| reduce > 0 && depth > 0) && score > Some(alpha) {
            score = look(depth, alpha + 1);
        }
        if reduce.is_none() || score.is_some_and(|score| alpha < score && score < beta) {
            score = look(depth, beta);
        }
        self.board.undo();
        score
    }

    /// The mover's score, or a bound on it if it is outside the window. `None` if it was stopped.
    #[simd]
    fn negamax<S: Simd>(&mut self, simd: S, depth: i32, window: Range<i32>) -> Option<i32> {
        self.limit.count_node()?;
        let (cells, is_quiet) = match self.board.tactic() {
            Tactic::Wins(_, stones) => return Some(self.win_in(stones)),
            Tactic::Loses => return Some(-self.win_in(2)),
            Tactic::Block(cell) => return self.search_move(simd, cell, depth, None, window),
            Tactic::Defend(defences) => (defences, false),
            Tactic::Quiet => (self.board.candidates(), true),
        };
        if cells.is_empty() {
            return Some(if is_quiet { 0 } else { -self.win_in(4) });
        }
        if self.win_in(3) <= window.start {
            return Some(window.start);
        }
        if -self.win_in(4) >= window.end {
            return Some(window.end);
        }
        let is_leaf = depth <= 0;
        let entry = if is_leaf { None } else { self.table.get(self.board.key()) };
        let is_null_window = window.len() == 1;
        if is_null_window
            && let Some(score) = entry.and_then(|entry| entry.cutoff(depth, window.clone()))
        {
            return Some(score);
        }
        let output = self.network.evaluate(simd, self.board, &mut self.accumulator);
        let (eval, margin) = (output.eval, |per_ply: i32| per_ply * depth.max(0) / PLY);
        let may_prune = is_null_window && window.end.abs() < FORCED_WIN;
        let extra = if is_quiet { 0 } else { DEFENCE_MARGIN };
        if may_prune && eval - margin(FUTILITY_MARGIN) - extra >= window.end {
            return Some(eval);
        }
        if is_leaf || may_prune && is_quiet && eval + margin(RAZOR_MARGIN) < window.start {
            let win = (eval < window.end).then(|| self.board.win_by_fours(&mut self.limit));
            return Some(win.flatten().map_or(eval, |(_, stones)| self.win_in(stones)));
        }
        let table_move = entry.map(|entry| Cell(entry.best)).filter(|&cell| cells.contains(cell));
        let mut moves = self.scored(simd, cells, &output);
        let node = Node { depth, is_quiet, table_move };
        let (cell, score) = self.search_moves(simd, node, &mut moves, window.clone())?;
        // A proven result holds at any depth, but a deeper search may find a quicker win.
        let is_proven = score > FORCED_WIN.max(window.start) || score < window.end.min(-FORCED_WIN);
        let depth = if is_proven { depth + 8 * PLY } else { depth };
        self.table.put(self.board.key(), depth, window, score, cell.0);
        Some(score)
    }

    #[inline(always)]
    fn scored<S: Simd>(&self, simd: S, cells: Cells, output: &Output<S>) -> Moves {
        let policy = self.network.policy(simd, self.board, &self.accumulator, output);
        let (history, mut moves) = (&self.history[self.board.mover() as usize], Moves::new());
        for cell in cells {
            let score = policy.score(simd, cell)
                + i32::from(history[cell.index()]) * HISTORY_WEIGHT / MAX_HISTORY;
            moves.push(score << 8 | i32::from(cell.0));
        }
        moves
    }

    #[inline(always)]
    fn search_moves<S: Simd>(
        &mut self,
        simd: S,
        Node { depth, is_quiet, mut table_move }: Node,
        moves: &mut Moves,
        window: Range<i32>,
    ) -> Option<(Cell, i32)> {
        let (own, mut alpha, beta) = (self.board.mover(), window.start, window.end);
        let (mut best_cell, mut best_score) = (Cell::CENTRE, -self.win_in(4));
        let (likeliest, mut tried) = (moves.iter().max()? >> 8, ArrayVec::<Cell, 225>::new());
        let max_tries = (2 + depth / PLY) as usize;
        let max_gap =
            MAX_GAP[0] + MAX_GAP[1] * depth / PLY + if is_quiet { 0 } else { DEFENCE_MARGIN };
        while let Some((cell, score)) = take(moves, table_move.take()) {
            let gap = likeliest - score;
            if best_score > -FORCED_WIN && (gap > max_gap || is_quiet && tried.len() >= max_tries) {
                break;
            }
            if !self.board.allows(own, cell) {
                continue;
            }
            let is_four = self.board.threat_at(own, cell) >= Threat::Four;
            let cost = if is_four || is_quiet { PLY } else { DEFENCE_COST };
            let reduce = (!tried.is_empty()).then(|| {
                let late = if is_quiet { reduction(depth, tried.len()) } else { 0 };
                late + gap * PLY / (2 * SCALE)
            });
            let score = self.search_move(simd, cell, depth - cost, reduce, alpha..beta)?;
            if score > best_score || tried.is_empty() {
                (best_cell, best_score, alpha) = (cell, score, alpha.max(score));
            }
            if alpha >= beta {
                self.record_cutoff(cell, &tried, depth);
                break;
            }
            tried.push(cell);
        }
        // With no legal move near the stones, renju's black has lost nothing by force.
        Some((best_cell, if is_quiet && tried.is_empty() && alpha < beta { 0 } else { best_score }))
    }

    fn record_cutoff(&mut self, cell: Cell, failed: &[Cell], depth: i32) {
        let history = &mut self.history[self.board.mover() as usize];
        let bonus = ((depth + PLY) * 12).min(MAX_HISTORY / 2);
        let mut add = |cell: Cell, change: i32| {
            let old = i32::from(history[cell.index()]);
            history[cell.index()] = (old + change - old * bonus / MAX_HISTORY) as i16;
        };
        add(cell, bonus);
        failed.iter().for_each(|&cell| add(cell, -bonus));
    }
}

/// Takes out the move at `wanted`, or else the best. Most nodes need only a few, so none are sorted.
#[inline(always)]
fn take(moves: &mut Moves, wanted: Option<Cell>) -> Option<(Cell, i32)> {
    let cell =
        wanted.map_or_else(|| moves.iter().copied().max().map(|it| it as u8), |it| Some(it.0))?;
    let taken = moves.swap_remove(moves.iter().position(|&it| it as u8 == cell)?);
    Some((Cell(cell), taken >> 8))
}

/// How much less depth a move gets when so many have been tried before it.
#[inline]
pub(super) fn reduction(depth: i32, tried: usize) -> i32 {
    // In halves.
    let log2 = |number: i32| (number * number).max(1).ilog2() as i32;
    log2(depth / PLY + 1) * log2(tried as i32 + 1) * 5 / 8
}
