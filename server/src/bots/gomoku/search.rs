//! Alpha-beta, deepened step by step. Unpromising moves get less depth, and forced ones cost little.

use std::{cmp::Reverse, ops::Range};

use super::{
    cells::{Cell, Cells},
    field::Field,
    shapes::Threat,
    threats::Urgency,
};
use crate::bots::{search_limit::SearchLimit, transposition::TranspositionTable};

/// A win scores this, less the stones on the board when it comes.
const WIN: i32 = 30_000;
pub(super) const SURE: i32 = WIN - 1000;
/// Depth counts in parts of a move.
const PLY: i32 = 4;
/// The share of the effort that goes on looking for a win by threats first.
const THREAT_SHARE: f64 = 0.06;
const MOST_THREES: i32 = 8;
/// For each part of depth that is left: a score this far outside the window is not searched on.
const SAFE_LEAD: i32 = 14;
const HOPELESS_LAG: i32 = 60;

pub(super) struct Search<'a, 'w> {
    field: &'a mut Field<'w>,
    memo: &'a mut TranspositionTable,
    effort: SearchLimit,
    /// The moves of every node on the path, each with its urge.
    moves: Vec<(i32, Cell)>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Choice {
    pub cell: Cell,
    pub score: i32,
}

impl<'a, 'w> Search<'a, 'w> {
    pub fn new(
        field: &'a mut Field<'w>,
        memo: &'a mut TranspositionTable,
        effort: SearchLimit,
    ) -> Self {
        memo.begin_search();
        Self { field, memo, effort, moves: Vec::new() }
    }

    /// The best move once each has had its `bonus` added; `None` if no point near a stone is allowed.
    pub fn choose(&mut self, deepest: i32, mut bonus: impl FnMut() -> i32) -> Option<Choice> {
        let own = self.field.mover();
        let allowed =
            |cells: Cells| Vec::from_iter(cells.filter(|&cell| self.field.allows(own, cell)));
        let mut cells = allowed(match self.field.urgency() {
            Urgency::Wins(cell, stones) => {
                return Some(Choice { cell, score: self.win_in(stones) });
            }
            Urgency::Block(cell) => Cells::from_iter([cell]),
            Urgency::Loses => self.field.threats(!own, Threat::Five),
            Urgency::Parry(parries) => parries,
            Urgency::Free => self.field.candidates(),
        });
        if cells.is_empty() {
            cells = allowed(self.field.candidates());
        }
        cells.sort_by_key(|&cell| Reverse(self.field.urge(cell)));
        let mut moves: Vec<_> = cells.into_iter().map(|cell| (bonus(), cell)).collect();
        let mut best = Choice { cell: moves.first()?.1, score: self.field.evaluate() };

        let (mut effort, mut failures) =
            (self.effort.part(THREAT_SHARE), TranspositionTable::small());
        let mut threes = 0..=MOST_THREES.min(deepest / 2);
        let win =
            threes.find_map(|threes| self.field.win_by_threats(threes, &mut failures, &mut effort));
        if let Some((cell, stones)) = win {
            return Some(Choice { cell, score: self.win_in(stones) });
        }
        for depth in 1..=deepest {
            let is_finished = self.deepen(&mut moves, depth * PLY, &mut best).is_some();
            // A loss may only mean that the defence was among the moves cut short, so it goes on a while.
            if !is_finished || best.score > SURE || best.score < -SURE && depth > 12 {
                break;
            }
        }
        Some(best)
    }

    /// Moves the best to the front. What is found before the time is up is kept.
    fn deepen(&mut self, moves: &mut [(i32, Cell)], depth: i32, best: &mut Choice) -> Option<()> {
        let mut alpha = -WIN;
        for at in 0..moves.len() {
            let (bonus, cell) = moves[at];
            let bonus = if alpha.abs() > SURE && at > 0 { 0 } else { bonus };
            let cut = if alpha > -SURE { reduction(depth, at) / 2 } else { 0 };
            let score =
                self.scout(cell, depth - PLY, (at > 0).then_some(cut), alpha - bonus..WIN)?;
            let liking = if score.abs() > SURE { score } else { score + bonus };
            if liking > alpha {
                alpha = liking;
                *best = Choice { cell, score };
                moves[..=at].rotate_right(1);
            }
        }
        Some(())
    }

    /// A move's worth. With a `cut` it is expected to fail, and is first tested for that at less depth.
    fn scout(
        &mut self,
        cell: Cell,
        depth: i32,
        cut: Option<i32>,
        window: Range<i32>,
    ) -> Option<i32> {
        let (alpha, beta) = (window.start, window.end);
        self.field.place(cell);
        let mut look = |depth, beta: i32| Some(-self.value(depth, -beta..-alpha)?);
        let mut score = cut.map_or(Some(alpha + 1), |cut| look(depth - cut, alpha + 1));
        if cut.is_some_and(|cut| cut > 0) && score > Some(alpha) {
            score = look(depth, alpha + 1);
        }
        if cut.is_none() || score.is_some_and(|score| alpha < score && score < beta) {
            score = look(depth, beta);
        }
        self.field.take_back();
        score
    }

    /// The mover's prospects, or a bound on them if they are outside the window. `None` if the time is up.
    fn value(&mut self, depth: i32, window: Range<i32>) -> Option<i32> {
        self.effort.spend()?;
        let (cells, is_free) = match self.field.urgency() {
            Urgency::Wins(_, stones) => return Some(self.win_in(stones)),
            Urgency::Loses => return Some(-self.win_in(2)),
            Urgency::Block(cell) => return self.scout(cell, depth, None, window),
            Urgency::Parry(parries) => (parries, false),
            Urgency::Free => (self.field.candidates(), true),
        };
        if cells.is_empty() {
            return Some(if is_free { 0 } else { -self.win_in(4) });
        }
        let guess = self.field.evaluate();
        if depth <= if is_free { 0 } else { -2 * PLY } {
            let win = (guess < window.end).then(|| self.field.win_by_fours(&mut self.effort));
            return Some(win.flatten().map_or(guess, |(_, stones)| self.win_in(stones)));
        }
        let note = self.memo.get(self.field.key());
        if window.len() == 1 {
            if let Some(score) = note.and_then(|note| note.settles(depth, window.clone())) {
                return Some(score);
            }
            if is_free && window.end.abs() < SURE {
                if guess - SAFE_LEAD * depth >= window.end {
                    return Some(guess);
                }
                if depth <= 2 * PLY && guess + HOPELESS_LAG * depth < window.start {
                    return self.value(0, window);
                }
            }
        }
        let hint = note.map(|note| Cell(note.best)).filter(|&cell| cells.contains(cell));
        let first = self.moves.len();
        let best = self.best_of(cells, hint, is_free, depth, window.clone());
        self.moves.truncate(first);
        let best = best?;
        self.memo.put(self.field.key(), depth, window, best.score, best.cell.0);
        Some(best.score)
    }

    fn best_of(
        &mut self,
        mut cells: Cells,
        hint: Option<Cell>,
        is_free: bool,
        depth: i32,
        window: Range<i32>,
    ) -> Option<Choice> {
        let (own, first) = (self.field.mover(), self.moves.len());
        let (mut alpha, beta) = (window.start, window.end);
        let mut best = Choice { cell: Cell::CENTRE, score: -self.win_in(4) };
        let cost = if is_free { PLY } else { PLY / 2 };
        let breadth = (3 + 2 * depth.max(0) / PLY) as usize;
        hint.inspect(|&cell| cells.toggle(cell));
        for tried in 0.. {
            let Some(cell) =
                hint.filter(|_| tried == 0).or_else(|| self.next_move(&mut cells, first))
            else {
                break;
            };
            let is_safe = best.score > -SURE;
            // Until some move holds, more are tried, but not all: a loss here is only very likely.
            if is_free && tried >= if is_safe { breadth } else { 6 * breadth } {
                best.score = best.score.max(1000 - SURE);
                break;
            }
            if !self.field.allows(own, cell) {
                continue;
            }
            let cut = if is_free { reduction(depth, tried) } else { 0 };
            let cost = if self.field.threat_at(own, cell) >= Threat::Four { PLY } else { cost };
            let score = self.scout(cell, depth - cost, (tried > 0).then_some(cut), alpha..beta)?;
            if score > best.score {
                best = Choice { cell, score };
                alpha = alpha.max(score);
                if alpha >= beta {
                    break;
                }
            }
        }
        Some(best)
    }

    /// The most promising move that is left. `cells` are weighed only when the first is wanted.
    fn next_move(&mut self, cells: &mut Cells, first: usize) -> Option<Cell> {
        self.moves.extend(std::mem::take(cells).map(|cell| (self.field.urge(cell), cell)));
        let best = (first..self.moves.len()).max_by_key(|&at| self.moves[at].0)?;
        Some(self.moves.swap_remove(best).1)
    }

    fn win_in(&self, stones: i32) -> i32 {
        WIN - self.field.stones().len() as i32 - stones
    }
}

/// How much less depth a move gets when so many have been tried before it.
fn reduction(depth: i32, tried: usize) -> i32 {
    let log = |number: usize| number.max(1).ilog2() as i32;
    log((depth.max(0) / PLY) as usize + 1) * log(tried + 1) * 2
}
