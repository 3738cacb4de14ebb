//! What threats force, and wins by continuous fours (VCF).

use super::{
    board::SearchBoard,
    cells::{Cell, Cells, LINE_MATES},
    shapes::{Shape, Threat},
};
use crate::{bots::search_limit::SearchLimit, games::Colour};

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

impl SearchBoard {
    #[inline]
    pub fn tactic(&self) -> Tactic {
        let (own, other) = (self.mover(), !self.mover());
        if self.has_threat_from(own, Threat::Five)
            && let Some(five) = self.threats(own, Threat::Five).next()
        {
            return Tactic::Wins(five, 1);
        }
        if self.has_threat_from(other, Threat::Five)
            && let mut fives = self.threats(other, Threat::Five)
            && let Some(five) = fives.next()
        {
            let can_block = fives.is_empty() && self.allows(own, five);
            return if can_block { Tactic::Block(five) } else { Tactic::Loses };
        }
        if self.has_threat_from(own, Threat::TwoThrees)
            && let Some((cell, stones)) = self.quick_win()
        {
            return Tactic::Wins(cell, stones);
        }
        if !self.has_threat_from(other, Threat::Unstoppable) {
            return Tactic::Quiet;
        }
        let defences = self.unstoppable(other).map(|cell| self.defences(other, cell));
        match defences.reduce(|all, some| all & some) {
            Some(defences) => Tactic::Defend(defences | self.threats_from(own, Threat::Four)),
            None => Tactic::Quiet,
        }
    }

    /// A win that needs no search, where neither side can make five.
    fn quick_win(&self) -> Option<Win> {
        let own = self.mover();
        if let Some(cell) = self.unstoppable(own).next() {
            return Some((cell, 3));
        }
        // One stone stops only one of two threats, unless it makes a four or turns one into a foul.
        if self.has_threat_from(!own, Threat::Four) || self.has_fouls(own) {
            return None;
        }
        let mut doubles =
            self.threats(own, Threat::FourAndThree) | self.threats(own, Threat::TwoThrees);
        Some((doubles.next()?, 5))
    }

    fn unstoppable(&self, colour: Colour) -> impl Iterator<Item = Cell> {
        self.threats(colour, Threat::Unstoppable).filter(move |&cell| self.allows(colour, cell))
    }

    /// Every point that might spoil the fours that `attacker` would make at `cell`.
    fn defences(&self, attacker: Colour, cell: Cell) -> Cells {
        let makes_four = |cell: Cell, axis: usize| self.lines_at(cell)[axis].makes_four(attacker);
        let mut defences = Cells::from_iter([cell]);
        for axis in (0..4).filter(|&axis| makes_four(cell, axis)) {
            let on_line =
                LINE_MATES[cell.index()][axis] & self.threats_from(attacker, Threat::Four);
            defences = defences | on_line.filter(|&near| makes_four(near, axis)).collect();
        }
        defences
    }

    /// A win by fours alone. Each after the first is near the one before, which keeps it quick.
    #[inline]
    pub fn win_by_fours(&mut self, limit: &mut SearchLimit) -> Option<Win> {
        if !self.has_threat_from(self.mover(), Threat::Four) {
            return None;
        }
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
        let threes = self.shapes_at(own, four).into_iter().filter(|&it| it >= Shape::Three).count();
        let may_trap = self.has_fouls(!own);
        (threes > 1 || may_trap) && last.is_none_or(|last| last.distance(four) <= 4)
    }
}
