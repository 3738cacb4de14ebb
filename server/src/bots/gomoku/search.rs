//! One search: deeper and deeper iterations over the root's moves.

use std::cmp::Reverse;

use fearless_simd::prelude::*;

use super::{
    alpha_beta::{PLY, reduction},
    board::SearchBoard,
    cells::{Cell, Cells},
    network::{Accumulator, Network, SCALE},
    shapes::Threat,
    threats::Tactic,
};
use crate::bots::{
    InstructionSet,
    instruction_set::with_simd,
    root::{INFINITY, Probe, Root, RootMove},
    search_limit::SearchLimit,
    transposition::TranspositionTable,
};

/// A win scores this, less the stones on the board when it comes.
pub(super) const WIN: i32 = 30_000;
pub(super) const FORCED_WIN: i32 = WIN - 1000;
const ASPIRATION: i32 = SCALE / 4;
/// Beyond these, the root's unlikely moves join the search as it deepens.
const MIN_ROOT_MOVES: usize = 5;
/// Of a line that is shown.
const MAX_PLAY: usize = 60;

pub(super) struct Search<'a> {
    pub board: &'a mut SearchBoard,
    pub network: &'a Network,
    pub accumulator: Accumulator,
    pub table: &'a mut TranspositionTable,
    pub limit: SearchLimit,
    pub instructions: InstructionSet,
    /// By colour and cell: how well that move has done in this search.
    pub history: [[i16; 256]; 2],
}

impl<'a> Search<'a> {
    pub fn new(
        board: &'a mut SearchBoard,
        network: &'a Network,
        table: &'a mut TranspositionTable,
        limit: SearchLimit,
    ) -> Self {
        table.begin_search();
        let (accumulator, instructions) = (Accumulator::default(), InstructionSet::detect());
        Self { board, network, accumulator, table, limit, instructions, history: [[0; 256]; 2] }
    }

    /// The moves worth searching, the likeliest first; `None` if no candidate is legal.
    pub fn root(&mut self, lines: usize, bonus: impl FnMut() -> i32) -> Option<Root> {
        let own = self.board.mover();
        let allowed =
            |cells: Cells| Vec::from_iter(cells.filter(|&cell| self.board.allows(own, cell)));
        let mut cells = allowed(match self.board.tactic() {
            Tactic::Wins(cell, _) if lines == 1 => Cells::from_iter([cell]),
            Tactic::Block(cell) => Cells::from_iter([cell]),
            Tactic::Loses => self.board.threats(!own, Threat::Five),
            Tactic::Defend(defences) => defences,
            Tactic::Wins(..) | Tactic::Quiet => self.board.candidates(),
        });
        if cells.is_empty() {
            cells = allowed(self.board.candidates());
        }
        self.root_of(cells, lines, bonus)
    }

    /// The same for these moves.
    pub fn root_of(
        &mut self,
        mut cells: Vec<Cell>,
        lines: usize,
        bonus: impl FnMut() -> i32,
    ) -> Option<Root> {
        with_simd!(self.instructions, simd => {
            let output = self.network.evaluate(simd, self.board, &mut self.accumulator);
            let policy = self.network.policy(simd, self.board, &self.accumulator, &output);
            cells.sort_by_cached_key(|&cell| Reverse(policy.score(simd, cell)));
        });
        Root::new(cells.into_iter().map(|cell| cell.0), lines, bonus)
    }

    /// Ranks the moves of `root`. After each iteration `go_on` is given its depth, and says whether
    /// to go on. Returns the last such depth.
    pub fn run(
        &mut self,
        root: &mut Root,
        max_depth: i32,
        go_on: &mut dyn FnMut(&mut Self, &Root, i32) -> bool,
    ) -> i32 {
        let mut is_first = true;
        for depth in 1..=max_depth {
            let margin = if depth == 1 { INFINITY } else { ASPIRATION };
            let finished = with_simd!(self.instructions, simd => {
                root.iterate(depth, margin, |probe| {
                    // One move always gets a score, however little time there is.
                    self.limit.is_suspended = std::mem::take(&mut is_first);
                    self.probe(simd, probe, depth * PLY)
                })
            });
            if finished.is_none() {
                return depth - 1;
            }
            if !go_on(self, root, depth) {
                return depth;
            }
        }
        max_depth
    }

    /// The best move once each has had its `bonus` added.
    pub fn best_move(&mut self, max_depth: i32, bonus: impl FnMut() -> i32) -> Option<RootMove> {
        let mut root = self.root(1, bonus)?;
        self.run(&mut root, max_depth, &mut |_, root, _| !is_proven(root));
        Some(root.best())
    }

    fn probe<S: Simd>(&mut self, simd: S, probe: Probe, depth: i32) -> Option<i32> {
        let Probe { point, window, lateness, .. } = probe;
        if self.board.threat_at(self.board.mover(), Cell(point)) == Threat::Five {
            return Some(self.win_in(1));
        }
        let plies = (depth / PLY) as usize;
        if lateness > MIN_ROOT_MOVES + plies * plies && window.start.abs() < FORCED_WIN {
            return Some(window.start);
        }
        let reduce = (lateness > 0).then(|| reduction(depth, lateness));
        self.search_move(simd, Cell(point), depth - PLY, reduce, window)
    }

    /// The best play after `first`, as far as it is forced or the table remembers it.
    pub fn best_play(&mut self, first: Cell) -> Vec<Cell> {
        let (start, mut next) = (self.board.stones().len(), Some(first));
        while let Some(cell) = next {
            let is_five = self.board.threat_at(self.board.mover(), cell) == Threat::Five;
            self.board.place(cell);
            let is_over = is_five || self.board.stones().len() == start + MAX_PLAY;
            next = if is_over { None } else { self.remembered_move() };
        }
        let play = self.board.stones()[start + 1..].to_vec();
        (0..=play.len()).for_each(|_| self.board.undo());
        play
    }

    fn remembered_move(&mut self) -> Option<Cell> {
        let own = self.board.mover();
        let in_table = self.table.get(self.board.key()).map(|entry| Cell(entry.best));
        let by_fours = self.board.win_by_fours(&mut SearchLimit::nodes(1000)).map(|(cell, _)| cell);
        let cell = match self.board.tactic() {
            Tactic::Wins(cell, _) | Tactic::Block(cell) => cell,
            Tactic::Loses => self.board.threats(!own, Threat::Five).next()?,
            Tactic::Defend(mut defences) => by_fours.or(in_table).or_else(|| defences.next())?,
            Tactic::Quiet => by_fours.or(in_table)?,
        };
        (self.board.is_empty_at(cell) && self.board.allows(own, cell)).then_some(cell)
    }

    #[inline]
    pub fn win_in(&self, stones: i32) -> i32 {
        WIN - self.board.stones().len() as i32 - stones
    }
}

/// The best move, by a search with a table of its own, so that earlier ones do not affect it.
pub(super) fn search_alone(
    board: &mut SearchBoard,
    network: &Network,
    limit: SearchLimit,
    max_depth: i32,
    bonus: impl FnMut() -> i32,
) -> Option<RootMove> {
    Search::new(board, network, &mut TranspositionTable::small(), limit).best_move(max_depth, bonus)
}

/// Whether each line is a forced win or loss.
pub(super) fn is_proven(root: &Root) -> bool {
    root.lines().iter().all(|line| line.score.abs() > FORCED_WIN)
}
