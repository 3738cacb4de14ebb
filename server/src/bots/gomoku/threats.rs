//! Threat-space search: wins by continuous fours (VCF), and by fours and threes (VCT).

use super::{
    board::{SearchBoard, steps},
    cells::{Cell, Cells},
    shapes::{Shape, Threat},
};
use crate::{
    bots::{search_limit::SearchLimit, transposition::TranspositionTable},
    games::Colour,
};

/// A run of fours is followed no further than this many.
const MAX_FOURS: i32 = 20;

/// What the threats on the board force on the side to move.
pub(super) enum Tactic {
    /// Playing here wins, within so many stones.
    Wins(Cell, i32),
    /// The opponent makes five next, whatever is played.
    Loses,
    /// The opponent's four must be blocked here.
    Block(Cell),
    /// The opponent has an open three or the like. Only these moves defend, and there may be none.
    Defend(Cells),
    Quiet,
}

/// The first move of a forced win, and the most stones that it takes.
pub(super) type Win = (Cell, i32);

impl SearchBoard<'_> {
    pub fn tactic(&self) -> Tactic {
        let (own, other) = (self.mover(), !self.mover());
        if let Some(five) = self.threats(own, Threat::Five).next() {
            return Tactic::Wins(five, 1);
        }
        let mut fives = self.threats(other, Threat::Five);
        if let Some(five) = fives.next() {
            let can_block = fives.is_empty() && self.allows(own, five);
            return if can_block { Tactic::Block(five) } else { Tactic::Loses };
        }
        if let Some(cell) = self.unstoppable(own).next() {
            return Tactic::Wins(cell, 3);
        }
        // The block of the four could only spoil the three by making a four itself.
        if let Some(cell) = self.threats(own, Threat::FourAndThree).next()
            && self.threats_from(other, Threat::Four).is_empty()
            && !self.has_fouls(own)
        {
            return Tactic::Wins(cell, 5);
        }
        let defences = self.unstoppable(other).map(|cell| self.defences(other, cell));
        match defences.reduce(|all, some| all & some) {
            Some(defences) => Tactic::Defend(defences | self.threats_from(own, Threat::Four)),
            None => Tactic::Quiet,
        }
    }

    fn unstoppable(&self, colour: Colour) -> impl Iterator<Item = Cell> {
        self.threats(colour, Threat::Unstoppable).filter(move |&cell| self.allows(colour, cell))
    }

    /// Every point that might spoil the fours that `attacker` would make at `cell`.
    fn defences(&self, attacker: Colour, cell: Cell) -> Cells {
        let makes_four = move |cell, axis| self.shape_at(attacker, cell, axis) >= Shape::Four;
        let on_line = |axis| {
            let line = steps(4).filter_map(move |steps| cell.along(axis, steps));
            line.filter(move |&near| self.is_empty_at(near) && makes_four(near, axis))
        };
        (0..4).filter(|&axis| makes_four(cell, axis)).flat_map(on_line).chain([cell]).collect()
    }

    /// A win by fours alone. Each after the first is near the one before, which keeps it quick.
    pub fn win_by_fours(&mut self, limit: &mut SearchLimit) -> Option<Win> {
        self.fours_after(None, MAX_FOURS, limit)
    }

    fn fours_after(
        &mut self,
        last: Option<Cell>,
        most: i32,
        limit: &mut SearchLimit,
    ) -> Option<Win> {
        let own = self.mover();
        let fours = self.threats_from(own, Threat::Four);
        let tries = match self.tactic() {
            Tactic::Wins(cell, stones) => return Some((cell, stones)),
            Tactic::Block(cell) if fours.contains(cell) => Cells::from_iter([cell]),
            Tactic::Block(_) | Tactic::Loses => return None,
            _ if most == 0 => return None,
            _ => fours.filter(|&cell| self.is_promising_four(cell, last)).collect(),
        };
        tries.into_iter().find_map(|cell| {
            limit.count_node().filter(|()| self.allows(own, cell))?;
            let rest = self.with_stone(cell, |board| match board.tactic() {
                Tactic::Loses => Some(1),
                Tactic::Block(block) => board
                    .with_stone(block, |board| {
                        board.fours_after(Some(cell), (most - 1).max(0), limit)
                    })
                    .map(|(_, stones)| stones),
                _ => None,
            });
            Some((cell, rest? + 2))
        })
    }

    /// Whether a four is likely to lead to another.
    fn is_promising_four(&self, four: Cell, last: Option<Cell>) -> bool {
        let own = self.mover();
        let threes = (0..4).filter(|&axis| self.shape_at(own, four, axis) >= Shape::Three).count();
        let may_trap = self.has_fouls(!own);
        (threes > 1 || may_trap) && last.is_none_or(|last| last.distance(four) <= 4)
    }

    /// A win by fours and up to so many threes. `failures` remembers where there was none.
    pub fn win_by_threats(
        &mut self,
        threes: i32,
        failures: &mut TranspositionTable,
        limit: &mut SearchLimit,
    ) -> Option<Win> {
        let own = self.mover();
        let tries = match self.tactic() {
            Tactic::Wins(cell, stones) => return Some((cell, stones)),
            Tactic::Loses => return None,
            _ if threes <= 0 => return self.win_by_fours(limit),
            Tactic::Block(cell) => Cells::from_iter([cell]),
            Tactic::Defend(defences) => defences & self.threats_from(own, Threat::Three),
            Tactic::Quiet => self.threats_from(own, Threat::Three),
        };
        if failures.get(self.key()).and_then(|entry| entry.cutoff(threes, 0..1)).is_some() {
            return None;
        }
        let mut tries: Vec<_> = tries.filter(|&cell| self.allows(own, cell)).collect();
        tries.sort_by_cached_key(|&cell| -self.move_score(cell));
        let win = tries.into_iter().find_map(|cell| {
            limit.count_node()?;
            let rest =
                self.with_stone(cell, |board| board.longest_defence(threes - 1, failures, limit));
            Some((cell, rest? + 1))
        });
        if win.is_none() {
            failures.put(self.key(), threes, 0..1, 0, 0);
        }
        win
    }

    /// How many stones the defender can last; `None` unless every defence loses.
    fn longest_defence(
        &mut self,
        threes: i32,
        failures: &mut TranspositionTable,
        limit: &mut SearchLimit,
    ) -> Option<i32> {
        let own = self.mover();
        let mut answers = match self.tactic() {
            Tactic::Loses => return Some(2),
            Tactic::Block(cell) => Cells::from_iter([cell]),
            Tactic::Defend(defences) => defences,
            Tactic::Wins(..) | Tactic::Quiet => return None,
        };
        answers.try_fold(4, |longest, cell| {
            if !self.allows(own, cell) {
                return Some(longest);
            }
            limit.count_node()?;
            let (_, rest) =
                self.with_stone(cell, |board| board.win_by_threats(threes, failures, limit))?;
            Some(longest.max(rest + 1))
        })
    }
}
