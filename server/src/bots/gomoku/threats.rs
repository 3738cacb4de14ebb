//! Wins by force: with fours, which leave one answer, and with threes, which leave a few.

use super::{
    cells::{Cell, Cells},
    field::{Field, steps},
    shapes::{Shape, Threat},
};
use crate::{
    bots::{search_limit::SearchLimit, transposition::TranspositionTable},
    games::Colour,
};

/// A run of fours is followed no further than this many.
const MOST_FOURS: i32 = 20;

/// What the position leaves the mover no choice about.
pub(super) enum Urgency {
    /// Playing here wins, within so many stones.
    Wins(Cell, i32),
    /// The opponent makes five next, whatever is played.
    Loses,
    /// The opponent's four must be blocked here.
    Block(Cell),
    /// The opponent has an open three or the like. Only these answer it, and they may be none.
    Parry(Cells),
    Free,
}

/// The first move of a forced win, and the most stones that it takes.
pub(super) type Win = (Cell, i32);

impl Field<'_> {
    pub fn urgency(&self) -> Urgency {
        let (own, other) = (self.mover(), !self.mover());
        if let Some(five) = self.threats(own, Threat::Five).next() {
            return Urgency::Wins(five, 1);
        }
        let mut fives = self.threats(other, Threat::Five);
        if let Some(five) = fives.next() {
            let can_block = fives.is_empty() && self.allows(own, five);
            return if can_block { Urgency::Block(five) } else { Urgency::Loses };
        }
        if let Some(cell) = self.unstoppable(own).next() {
            return Urgency::Wins(cell, 3);
        }
        // The block of the four could only spoil the three by making a four itself.
        if let Some(cell) = self.threats(own, Threat::FourAndThree).next()
            && self.threats_from(other, Threat::Four).is_empty()
            && !self.has_fouls(own)
        {
            return Urgency::Wins(cell, 5);
        }
        let parries = self.unstoppable(other).map(|cell| self.parries(other, cell));
        match parries.reduce(|all, some| all & some) {
            Some(parries) => Urgency::Parry(parries | self.threats_from(own, Threat::Four)),
            None => Urgency::Free,
        }
    }

    fn unstoppable(&self, colour: Colour) -> impl Iterator<Item = Cell> {
        self.threats(colour, Threat::Unstoppable).filter(move |&cell| self.allows(colour, cell))
    }

    /// Every point that might spoil the fours that `attacker` would make at `cell`.
    fn parries(&self, attacker: Colour, cell: Cell) -> Cells {
        let makes_four = move |cell, axis| self.shape_at(attacker, cell, axis) >= Shape::Four;
        let on_line = |axis| {
            let line = steps(4).filter_map(move |steps| cell.along(axis, steps));
            line.filter(move |&near| self.is_empty_at(near) && makes_four(near, axis))
        };
        (0..4).filter(|&axis| makes_four(cell, axis)).flat_map(on_line).chain([cell]).collect()
    }

    /// A win by fours alone. Each after the first is near the one before, which keeps it quick.
    pub fn win_by_fours(&mut self, effort: &mut SearchLimit) -> Option<Win> {
        self.fours_after(None, MOST_FOURS, effort)
    }

    fn fours_after(
        &mut self,
        last: Option<Cell>,
        most: i32,
        effort: &mut SearchLimit,
    ) -> Option<Win> {
        let own = self.mover();
        let fours = self.threats_from(own, Threat::Four);
        let tries = match self.urgency() {
            Urgency::Wins(cell, stones) => return Some((cell, stones)),
            Urgency::Block(cell) if fours.contains(cell) => Cells::from_iter([cell]),
            Urgency::Block(_) | Urgency::Loses => return None,
            _ if most == 0 => return None,
            _ => fours.filter(|&cell| self.leads_on(cell, last)).collect(),
        };
        tries.into_iter().find_map(|cell| {
            effort.spend().filter(|()| self.allows(own, cell))?;
            let rest = self.trying(cell, |field| match field.urgency() {
                Urgency::Loses => Some(1),
                Urgency::Block(block) => field
                    .trying(block, |field| field.fours_after(Some(cell), (most - 1).max(0), effort))
                    .map(|(_, stones)| stones),
                _ => None,
            });
            Some((cell, rest? + 2))
        })
    }

    /// Whether a four is likely to lead to another.
    fn leads_on(&self, four: Cell, last: Option<Cell>) -> bool {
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
        effort: &mut SearchLimit,
    ) -> Option<Win> {
        let own = self.mover();
        let tries = match self.urgency() {
            Urgency::Wins(cell, stones) => return Some((cell, stones)),
            Urgency::Loses => return None,
            _ if threes <= 0 => return self.win_by_fours(effort),
            Urgency::Block(cell) => Cells::from_iter([cell]),
            Urgency::Parry(parries) => parries & self.threats_from(own, Threat::Three),
            Urgency::Free => self.threats_from(own, Threat::Three),
        };
        if failures.get(self.key()).and_then(|note| note.settles(threes, 0..1)).is_some() {
            return None;
        }
        let mut tries: Vec<_> = tries.filter(|&cell| self.allows(own, cell)).collect();
        tries.sort_by_cached_key(|&cell| -self.urge(cell));
        let win = tries.into_iter().find_map(|cell| {
            effort.spend()?;
            let rest =
                self.trying(cell, |field| field.longest_defence(threes - 1, failures, effort));
            Some((cell, rest? + 1))
        });
        if win.is_none() {
            failures.put(self.key(), threes, 0..1, 0, 0);
        }
        win
    }

    /// How many stones the mover can hold out for; `None` unless every answer loses.
    fn longest_defence(
        &mut self,
        threes: i32,
        failures: &mut TranspositionTable,
        effort: &mut SearchLimit,
    ) -> Option<i32> {
        let own = self.mover();
        let mut answers = match self.urgency() {
            Urgency::Loses => return Some(2),
            Urgency::Block(cell) => Cells::from_iter([cell]),
            Urgency::Parry(parries) => parries,
            Urgency::Wins(..) | Urgency::Free => return None,
        };
        answers.try_fold(4, |longest, cell| {
            if !self.allows(own, cell) {
                return Some(longest);
            }
            effort.spend()?;
            let (_, rest) =
                self.trying(cell, |field| field.win_by_threats(threes, failures, effort))?;
            Some(longest.max(rest + 1))
        })
    }
}
