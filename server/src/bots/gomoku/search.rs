//! Iterative-deepening alpha-beta, with late move reductions. Forced moves cost little depth.

use std::{cmp::Reverse, ops::Range};

use super::{
    board::SearchBoard,
    cells::{Cell, Cells},
    shapes::Threat,
    threats::Tactic,
};
use crate::bots::{search_limit::SearchLimit, transposition::TranspositionTable};

/// A win scores this, less the stones on the board when it comes.
const WIN: i32 = 30_000;
pub(super) const FORCED_WIN: i32 = WIN - 1000;
/// The depth of one move, so that reductions can be fractional.
const PLY: i32 = 4;
/// The share of the limit that is first spent on a threat-space search.
const THREAT_SHARE: f64 = 0.06;
const MAX_THREES: i32 = 8;
/// Per unit of depth left: a node whose static evaluation is this far outside the window is pruned.
const FUTILITY_MARGIN: i32 = 14;
const RAZOR_MARGIN: i32 = 60;

pub(super) struct Search<'a, 'w> {
    board: &'a mut SearchBoard<'w>,
    table: &'a mut TranspositionTable,
    limit: SearchLimit,
    /// The untried moves of every node on the current path, each with its move score.
    moves: Vec<(i32, Cell)>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct BestMove {
    pub cell: Cell,
    pub score: i32,
}

impl<'a, 'w> Search<'a, 'w> {
    pub fn new(
        board: &'a mut SearchBoard<'w>,
        table: &'a mut TranspositionTable,
        limit: SearchLimit,
    ) -> Self {
        table.begin_search();
        Self { board, table, limit, moves: Vec::new() }
    }

    /// The best move once each has had its `bonus` added; `None` if no candidate is legal.
    pub fn choose(&mut self, max_depth: i32, mut bonus: impl FnMut() -> i32) -> Option<BestMove> {
        let own = self.board.mover();
        let allowed =
            |cells: Cells| Vec::from_iter(cells.filter(|&cell| self.board.allows(own, cell)));
        let mut cells = allowed(match self.board.tactic() {
            Tactic::Wins(cell, stones) => {
                return Some(BestMove { cell, score: self.win_in(stones) });
            }
            Tactic::Block(cell) => Cells::from_iter([cell]),
            Tactic::Loses => self.board.threats(!own, Threat::Five),
            Tactic::Defend(defences) => defences,
            Tactic::Quiet => self.board.candidates(),
        });
        if cells.is_empty() {
            cells = allowed(self.board.candidates());
        }
        cells.sort_by_key(|&cell| Reverse(self.board.move_score(cell)));
        let mut moves: Vec<_> = cells.into_iter().map(|cell| (bonus(), cell)).collect();
        let mut best = BestMove { cell: moves.first()?.1, score: self.board.evaluate() };

        let (mut limit, mut failures) =
            (self.limit.fraction(THREAT_SHARE), TranspositionTable::small());
        let mut threes = 0..=MAX_THREES.min(max_depth / 2);
        let win =
            threes.find_map(|threes| self.board.win_by_threats(threes, &mut failures, &mut limit));
        if let Some((cell, stones)) = win {
            return Some(BestMove { cell, score: self.win_in(stones) });
        }
        for depth in 1..=max_depth {
            let is_finished = self.search_root(&mut moves, depth * PLY, &mut best).is_some();
            // A loss may only mean that the defence was pruned, so the search goes on for a while.
            if !is_finished || best.score > FORCED_WIN || best.score < -FORCED_WIN && depth > 12 {
                break;
            }
        }
        Some(best)
    }

    /// One iteration. Moves the best move to the front, and keeps what it found if time runs out.
    fn search_root(
        &mut self,
        moves: &mut [(i32, Cell)],
        depth: i32,
        best: &mut BestMove,
    ) -> Option<()> {
        let mut alpha = -WIN;
        for at in 0..moves.len() {
            let (bonus, cell) = moves[at];
            let bonus = if alpha.abs() > FORCED_WIN && at > 0 { 0 } else { bonus };
            let reduce = if alpha > -FORCED_WIN { reduction(depth, at) / 2 } else { 0 };
            let score = self.search_move(
                cell,
                depth - PLY,
                (at > 0).then_some(reduce),
                alpha - bonus..WIN,
            )?;
            let biased = if score.abs() > FORCED_WIN { score } else { score + bonus };
            if biased > alpha {
                alpha = biased;
                *best = BestMove { cell, score };
                moves[..=at].rotate_right(1);
            }
        }
        Some(())
    }

    /// A move's score. With `reduce` it is expected to fail low, and first gets a null-window
    /// search at that much less depth.
    fn search_move(
        &mut self,
        cell: Cell,
        depth: i32,
        reduce: Option<i32>,
        window: Range<i32>,
    ) -> Option<i32> {
        let (alpha, beta) = (window.start, window.end);
        self.board.place(cell);
        let mut look = |depth, beta: i32| Some(-self.negamax(depth, -beta..-alpha)?);
        let mut score = reduce.map_or(Some(alpha + 1), |reduce| look(depth - reduce, alpha + 1));
        if reduce.is_some_and(|reduce| reduce > 0) && score > Some(alpha) {
            score = look(depth, alpha + 1);
        }
        if reduce.is_none() || score.is_some_and(|score| alpha < score && score < beta) {
            score = look(depth, beta);
        }
        self.board.undo();
        score
    }

    /// The mover's score, or a bound on it if it is outside the window. `None` if the time is up.
    fn negamax(&mut self, depth: i32, window: Range<i32>) -> Option<i32> {
        self.limit.count_node()?;
        let (cells, is_quiet) = match self.board.tactic() {
            Tactic::Wins(_, stones) => return Some(self.win_in(stones)),
            Tactic::Loses => return Some(-self.win_in(2)),
            Tactic::Block(cell) => return self.search_move(cell, depth, None, window),
            Tactic::Defend(defences) => (defences, false),
            Tactic::Quiet => (self.board.candidates(), true),
        };
        if cells.is_empty() {
            return Some(if is_quiet { 0 } else { -self.win_in(4) });
        }
        let static_eval = self.board.evaluate();
        if depth <= if is_quiet { 0 } else { -2 * PLY } {
            let win = (static_eval < window.end).then(|| self.board.win_by_fours(&mut self.limit));
            return Some(win.flatten().map_or(static_eval, |(_, stones)| self.win_in(stones)));
        }
        let entry = self.table.get(self.board.key());
        if window.len() == 1 {
            if let Some(score) = entry.and_then(|entry| entry.cutoff(depth, window.clone())) {
                return Some(score);
            }
            if is_quiet && window.end.abs() < FORCED_WIN {
                if static_eval - FUTILITY_MARGIN * depth >= window.end {
                    return Some(static_eval);
                }
                if depth <= 2 * PLY && static_eval + RAZOR_MARGIN * depth < window.start {
                    return self.negamax(0, window);
                }
            }
        }
        let table_move = entry.map(|entry| Cell(entry.best)).filter(|&cell| cells.contains(cell));
        let first = self.moves.len();
        let best = self.search_moves(cells, table_move, is_quiet, depth, window.clone());
        self.moves.truncate(first);
        let best = best?;
        self.table.put(self.board.key(), depth, window, best.score, best.cell.0);
        Some(best.score)
    }

    fn search_moves(
        &mut self,
        mut cells: Cells,
        table_move: Option<Cell>,
        is_quiet: bool,
        depth: i32,
        window: Range<i32>,
    ) -> Option<BestMove> {
        let (own, first) = (self.board.mover(), self.moves.len());
        let (mut alpha, beta) = (window.start, window.end);
        let mut best = BestMove { cell: Cell::CENTRE, score: -self.win_in(4) };
        let cost = if is_quiet { PLY } else { PLY / 2 };
        let breadth = (3 + 2 * depth.max(0) / PLY) as usize;
        table_move.inspect(|&cell| cells.toggle(cell));
        for tried in 0.. {
            let Some(cell) =
                table_move.filter(|_| tried == 0).or_else(|| self.next_move(&mut cells, first))
            else {
                break;
            };
            let is_safe = best.score > -FORCED_WIN;
            // While every move loses, more are tried, but not all: such a loss is unproven.
            if is_quiet && tried >= if is_safe { breadth } else { 6 * breadth } {
                best.score = best.score.max(1000 - FORCED_WIN);
                break;
            }
            if !self.board.allows(own, cell) {
                continue;
            }
            let reduce = if is_quiet { reduction(depth, tried) } else { 0 };
            let cost = if self.board.threat_at(own, cell) >= Threat::Four { PLY } else { cost };
            let score =
                self.search_move(cell, depth - cost, (tried > 0).then_some(reduce), alpha..beta)?;
            if score > best.score {
                best = BestMove { cell, score };
                alpha = alpha.max(score);
                if alpha >= beta {
                    break;
                }
            }
        }
        Some(best)
    }

    /// The best untried move. `cells` are scored lazily, on the first call.
    fn next_move(&mut self, cells: &mut Cells, first: usize) -> Option<Cell> {
        self.moves.extend(std::mem::take(cells).map(|cell| (self.board.move_score(cell), cell)));
        let best = (first..self.moves.len()).max_by_key(|&at| self.moves[at].0)?;
        Some(self.moves.swap_remove(best).1)
    }

    fn win_in(&self, stones: i32) -> i32 {
        WIN - self.board.stones().len() as i32 - stones
    }
}

/// How much less depth a move gets when so many have been tried before it.
fn reduction(depth: i32, tried: usize) -> i32 {
    let log = |number: usize| number.max(1).ilog2() as i32;
    log((depth.max(0) / PLY) as usize + 1) * log(tried + 1) * 2
}
