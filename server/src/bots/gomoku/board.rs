//! The search's board: it tracks, move by move, what a stone would make at each empty point.

use super::{
    cells::{Cell, Cells, NEIGHBOURHOODS},
    shapes::{self, BLOCKED, OWN, PATTERNS, Pattern, REACH, Shape, THREATS, Threat, power},
    weights::{DISTANCE_TERMS_AT, DISTANCES, THREAT_TERMS_AT, WeightKind, Weights},
};
use crate::{
    bots::transposition::mix_hash,
    games::{
        Colour,
        gomoku::{Board, Foul, Variant},
    },
};

const COLOURS: [Colour; 2] = [Colour::Black, Colour::White];
/// Below any score for a forced win.
const MAX_EVAL: i32 = 6000;

pub(super) struct SearchBoard<'a> {
    weights: &'a Weights,
    variant: Variant,
    /// By colour.
    shapes: [&'static [Shape]; 2],
    patterns: &'static [Pattern],
    /// By cell. One that has a stone stays as it was when it was last empty.
    cell_states: [[CellState; 2]; 256],
    totals: Totals,
    stones: Vec<Cell>,
    /// For each stone: the totals before it, and the length of `undo_log` then.
    history: Vec<(Totals, usize)>,
    undo_log: Vec<(Cell, [CellState; 2])>,
}

/// An empty point, as one colour sees it.
#[derive(Clone, Copy)]
struct CellState {
    /// By axis.
    keys: [u16; 4],
    /// Four bits for each axis.
    shapes: u16,
    pattern: Pattern,
}

#[derive(Clone, Default)]
struct Totals {
    /// By colour and threat, the empty points where it can be made.
    threats: [[Cells; THREATS]; 2],
    /// By the colour that would be to move.
    eval: [i32; 2],
    empty: Cells,
    near_stones: Cells,
    key: u64,
}

impl<'a> SearchBoard<'a> {
    /// The colours of `stones` alternate from black.
    pub fn new(
        weights: &'a Weights,
        variant: Variant,
        stones: impl IntoIterator<Item = Cell>,
    ) -> Self {
        let table = |colour| {
            if variant.wins(colour, 6) {
                &shapes::AT_LEAST_FIVE[..]
            } else {
                &shapes::EXACTLY_FIVE[..]
            }
        };
        let blank = CellState { keys: [0; 4], shapes: 0, pattern: PATTERNS[0] };
        let mut board = Self {
            weights,
            variant,
            shapes: COLOURS.map(table),
            patterns: &PATTERNS,
            cell_states: [[blank; 2]; 256],
            totals: Totals {
                empty: Cell::all().collect(),
                key: mix_hash(variant as u64),
                ..Totals::default()
            },
            stones: Vec::new(),
            history: Vec::new(),
            undo_log: Vec::new(),
        };
        for (cell, colour) in Cell::all().flat_map(|cell| COLOURS.map(|colour| (cell, colour))) {
            board.count(cell, colour, blank.pattern, 1);
            for axis in 0..4 {
                let walls = steps(REACH).filter(|&steps| cell.along(axis, steps).is_none());
                board.extend(cell, colour, axis, walls.map(|steps| power(steps) * BLOCKED).sum());
            }
        }
        stones.into_iter().for_each(|cell| board.place(cell));
        board
    }

    pub fn mover(&self) -> Colour {
        COLOURS[self.stones.len() % 2]
    }

    pub fn key(&self) -> u64 {
        self.totals.key
    }

    pub fn stones(&self) -> &[Cell] {
        &self.stones
    }

    /// The moves to search: the empty points near a stone.
    pub fn candidates(&self) -> Cells {
        if self.stones.is_empty() {
            return Cells::from_iter([Cell::CENTRE]);
        }
        self.totals.empty & self.totals.near_stones
    }

    #[inline]
    pub fn threats(&self, colour: Colour, threat: Threat) -> Cells {
        self.totals.threats[colour as usize][threat as usize]
    }

    /// Where `colour` would make this threat or a greater one.
    #[inline]
    pub fn threats_from(&self, colour: Colour, least: Threat) -> Cells {
        let sets = &self.totals.threats[colour as usize][least as usize..];
        sets.iter().fold(Cells::default(), |all, &set| all | set)
    }

    pub fn threat_at(&self, colour: Colour, cell: Cell) -> Threat {
        self.state(colour, cell).pattern.threat
    }

    pub fn shape_at(&self, colour: Colour, cell: Cell, axis: usize) -> Shape {
        self.shapes[colour as usize][usize::from(self.state(colour, cell).keys[axis])]
    }

    pub fn is_empty_at(&self, cell: Cell) -> bool {
        self.totals.empty.contains(cell)
    }

    pub fn has_fouls(&self, colour: Colour) -> bool {
        self.variant.has_fouls(colour)
    }

    /// Whether the rules let `colour` play at this empty point.
    #[inline]
    pub fn allows(&self, colour: Colour, cell: Cell) -> bool {
        !(self.has_fouls(colour)
            && self.state(colour, cell).pattern.may_be_foul
            && self.is_foul(cell))
    }

    fn is_foul(&self, cell: Cell) -> bool {
        let mut reference = Board::default();
        for (stone, colour) in self.stones.iter().zip(COLOURS.into_iter().cycle()) {
            reference.place(colour, stone.point());
        }
        Foul::at(&reference, cell.point()).is_some()
    }

    /// The static evaluation, for the side to move.
    pub fn evaluate(&self) -> i32 {
        let eval = self.totals.eval[self.mover() as usize] + self.weights.at(self.threat_term());
        eval.clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// The weights that `evaluate` adds up.
    pub fn evaluation_terms(&self) -> impl Iterator<Item = usize> {
        let terms = |cell| self.terms(cell, [WeightKind::Moving, WeightKind::Waiting]);
        self.totals.empty.flat_map(terms).chain([self.threat_term()])
    }

    /// The score that moves are ordered by, highest first.
    #[inline]
    pub fn move_score(&self, cell: Cell) -> i32 {
        self.move_score_terms(cell).into_iter().map(|term| self.weights.at(term)).sum()
    }

    /// The weights that `move_score` adds up.
    #[inline]
    pub fn move_score_terms(&self, cell: Cell) -> [usize; 3] {
        let distance = |back: usize| {
            let stone = self.stones.len().checked_sub(back).map_or(cell, |at| self.stones[at]);
            usize::from(stone.distance(cell)).min(DISTANCES - 1)
        };
        let [attack, defence] = self.terms(cell, [WeightKind::Attack, WeightKind::Defence]);
        [attack, defence, DISTANCE_TERMS_AT + distance(1) * DISTANCES + distance(2)]
    }

    fn terms(&self, cell: Cell, [own, other]: [WeightKind; 2]) -> [usize; 2] {
        let code = |colour| self.code(colour, self.state(colour, cell).pattern);
        [own.index(code(self.mover())), other.index(code(!self.mover()))]
    }

    /// The pattern's code for the weights. A likely foul gets 0, as it is worth nothing to black.
    #[inline]
    fn code(&self, colour: Colour, pattern: Pattern) -> u16 {
        let looks_foul = pattern.may_be_foul && pattern.threat != Threat::Unstoppable;
        if looks_foul && self.has_fouls(colour) { 0 } else { pattern.code }
    }

    fn threat_term(&self) -> usize {
        let sides =
            [self.mover(), !self.mover()].map(|colour| &self.totals.threats[colour as usize]);
        let sets =
            sides.into_iter().flat_map(|sets| &sets[Threat::Three as usize..Threat::Five as usize]);
        THREAT_TERMS_AT + sets.fold(0, |bits, &set| bits << 1 | usize::from(!set.is_empty()))
    }

    pub fn place(&mut self, stone: Cell) {
        let own = self.mover();
        self.history.push((self.totals.clone(), self.undo_log.len()));
        self.stones.push(stone);
        self.totals.empty.toggle(stone);
        self.totals.near_stones = self.totals.near_stones | NEIGHBOURHOODS[stone.index()];
        self.totals.key ^= mix_hash(1000 + stone.index() as u64 * 2 + own as u64);
        for colour in COLOURS {
            self.count(stone, colour, self.state(colour, stone).pattern, -1);
        }
        // Where an overline wins, nothing five points away matters.
        let reach = if self.variant == Variant::Freestyle { REACH - 1 } else { REACH };
        for axis in 0..4 {
            for (steps, power) in POWERS[REACH - reach..REACH + reach].iter().copied() {
                if let Some(cell) = stone.along(axis, -steps).filter(|&cell| self.is_empty_at(cell))
                {
                    self.undo_log.push((cell, self.cell_states[cell.index()]));
                    self.extend(cell, own, axis, power * OWN);
                    self.extend(cell, !own, axis, power * BLOCKED);
                }
            }
        }
    }

    pub fn undo(&mut self) {
        let Some((totals, logged)) = self.history.pop() else { return };
        self.stones.pop();
        self.totals = totals;
        for (cell, cell_states) in self.undo_log.drain(logged..) {
            self.cell_states[cell.index()] = cell_states;
        }
    }

    /// Places a stone, calls `look`, and undoes the stone.
    pub fn with_stone<T>(&mut self, cell: Cell, look: impl FnOnce(&mut Self) -> T) -> T {
        self.place(cell);
        let seen = look(self);
        self.undo();
        seen
    }

    fn state(&self, colour: Colour, cell: Cell) -> &CellState {
        &self.cell_states[cell.index()][colour as usize]
    }

    /// Adds `digits` to the key of one line through an empty point, and updates its pattern.
    #[inline(always)]
    fn extend(&mut self, cell: Cell, colour: Colour, axis: usize, digits: u16) {
        let state = &mut self.cell_states[cell.index()][colour as usize];
        state.keys[axis] += digits;
        let shape = self.shapes[colour as usize][usize::from(state.keys[axis])];
        state.shapes = state.shapes & !(15 << (4 * axis)) | (shape as u16) << (4 * axis);
        let after = self.patterns[usize::from(state.shapes)];
        let before = std::mem::replace(&mut state.pattern, after);
        if before.code != after.code {
            self.count(cell, colour, before, -1);
            self.count(cell, colour, after, 1);
        }
    }

    /// Adds a point to the totals, or with -1 takes it out.
    #[inline(always)]
    fn count(&mut self, cell: Cell, colour: Colour, pattern: Pattern, sign: i32) {
        let code = self.code(colour, pattern);
        self.totals.threats[colour as usize][pattern.threat as usize].toggle(cell);
        self.totals.eval[colour as usize] += sign * self.weights.at(WeightKind::Moving.index(code));
        self.totals.eval[!colour as usize] +=
            sign * self.weights.at(WeightKind::Waiting.index(code));
    }
}

/// Each offset from a line's middle, with its place value in the line's key.
static POWERS: [(isize, u16); 2 * REACH] = {
    let (mut powers, mut at) = ([(0, 0); 2 * REACH], 0);
    while at < 2 * REACH {
        let steps = at as isize - REACH as isize + (at >= REACH) as isize;
        powers[at] = (steps, power(steps));
        at += 1;
    }
    powers
};

/// From `-reach` to `reach`, without 0.
pub(super) fn steps(reach: usize) -> impl Iterator<Item = isize> {
    POWERS[REACH - reach..REACH + reach].iter().map(|&(steps, _)| steps)
}
