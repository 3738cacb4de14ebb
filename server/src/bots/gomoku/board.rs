//! The search's board: it tracks, move by move, what a stone would make at each empty point.

use super::{
    cells::{Cell, Cells, NEIGHBOURHOODS},
    lines::{COLOURS, Line, Lines, MAX_CROSSINGS, place_value, steps},
    shapes::{Shape, THREATS, Threat},
};
use crate::{
    bots::{network::Aligned, transposition::mix_hash},
    games::{
        Colour,
        gomoku::{Board, Foul, Variant},
    },
};

const USUAL_STONES: usize = 80;

pub(super) struct SearchBoard {
    variant: Variant,
    lines: &'static Lines,
    /// By cell and axis: the line's key, and what that is.
    points: Aligned<[[(u32, Line); 4]; 256]>,
    totals: Totals,
    stones: Vec<Cell>,
    /// For each pass, the number of stones before it.
    passes: Vec<usize>,
    /// By stone. It does not shrink, so that placing a stone writes only what it must.
    undo_log: Vec<Undo>,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    /// By colour and threat, the empty points where it can be made. `Threat::None`'s mean nothing.
    threats: [[Cells; THREATS]; 2],
    /// By colour, a byte for each threat: the number of those points.
    threat_counts: [u64; 2],
    empty: Cells,
    near_stones: Cells,
    key: u64,
}

/// How things were before a stone.
struct Undo {
    totals: Totals,
    /// By crossing.
    lines: [(u32, Line); MAX_CROSSINGS],
}

impl SearchBoard {
    /// The colours of `stones` alternate from black.
    pub fn new(variant: Variant, stones: impl IntoIterator<Item = Cell>) -> Self {
        let (lines, empty) = (Lines::of(variant), Cells::from_iter(Cell::all()));
        let point = |keys: [u32; 4]| keys.map(|key| (key, lines.by_key[key as usize]));
        let (threat_counts, key) = ([empty.count() as u64; 2], mix_hash(variant as u64));
        let mut board = Self {
            variant,
            lines,
            points: Aligned(lines.empty_board.map(point)),
            totals: Totals { threat_counts, empty, key, ..Totals::default() },
            stones: Vec::with_capacity(USUAL_STONES),
            passes: Vec::new(),
            undo_log: Vec::with_capacity(USUAL_STONES),
        };
        stones.into_iter().for_each(|cell| board.place(cell));
        board
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    #[inline]
    pub fn mover(&self) -> Colour {
        COLOURS[(self.stones.len() + self.passes.len()) % 2]
    }

    #[inline]
    pub fn key(&self) -> u64 {
        self.totals.key
    }

    #[inline]
    pub fn stones(&self) -> &[Cell] {
        &self.stones
    }

    /// The moves to search: the empty points near a stone.
    #[inline]
    pub fn candidates(&self) -> Cells {
        if self.stones.is_empty() {
            Cells::from_iter([Cell::CENTRE])
        } else {
            self.totals.near_stones & self.totals.empty
        }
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

    /// Whether there is any such point.
    #[inline]
    pub fn has_threat_from(&self, colour: Colour, least: Threat) -> bool {
        self.totals.threat_counts[colour as usize] >> (8 * least as u32) != 0
    }

    #[inline]
    pub fn threat_at(&self, colour: Colour, cell: Cell) -> Threat {
        Line::threats(self.lines_at(cell))[colour as usize]
    }

    #[inline]
    pub fn lines_at(&self, cell: Cell) -> [Line; 4] {
        let [(_, a), (_, b), (_, c), (_, d)] = self.points.0[cell.index()];
        [a, b, c, d]
    }

    /// By axis.
    #[inline]
    pub fn shapes_at(&self, colour: Colour, cell: Cell) -> [Shape; 4] {
        [0, 1, 2, 3].map(|axis| self.shape_at(colour, cell, axis))
    }

    #[inline]
    pub fn shape_at(&self, colour: Colour, cell: Cell, axis: usize) -> Shape {
        self.lines.shapes[self.points.0[cell.index()][axis].0 as usize][colour as usize]
    }

    #[inline]
    pub fn is_empty_at(&self, cell: Cell) -> bool {
        self.totals.empty.contains(cell)
    }

    #[inline]
    pub fn has_fouls(&self, colour: Colour) -> bool {
        self.variant.has_fouls(colour)
    }

    /// Whether the rules let `colour` play at this empty point.
    #[inline]
    pub fn allows(&self, colour: Colour, cell: Cell) -> bool {
        !self.has_fouls(colour) || !self.is_foul(cell)
    }

    fn is_foul(&self, cell: Cell) -> bool {
        let shapes = self.shapes_at(Colour::Black, cell);
        let count = |wanted: fn(Shape) -> bool| shapes.into_iter().filter(|&it| wanted(it)).count();
        if shapes.contains(&Shape::Five) {
            return false;
        }
        if count(|shape| matches!(shape, Shape::Overline | Shape::DoubleFour)) > 0
            || count(|shape| shape >= Shape::Four) > 1
        {
            return true;
        }
        count(Shape::is_open_three) > 1
            && ((0..4).filter(|&axis| self.is_plain_three(cell, axis)).count() > 1
                || self.is_foul_by_the_rules(cell))
    }

    /// Whether black's stone would make a three that plainly can become an open four.
    fn is_plain_three(&self, cell: Cell, axis: usize) -> bool {
        let key = self.points.0[cell.index()][axis].0;
        let extends = |steps| {
            let Some(next) = cell.along(axis, steps).filter(|&next| self.is_empty_at(next)) else {
                return false;
            };
            let [extended, _] = self.lines.shapes[(key + u32::from(place_value(steps))) as usize];
            let mut crossing = self.shapes_at(Colour::Black, next);
            crossing[axis] = Shape::Dead;
            extended == Shape::OpenFour
                && crossing.into_iter().map(Shape::tally).sum::<u8>() <= Shape::OpenThree.tally()
                && !crossing.contains(&Shape::Overline)
        };
        self.shape_at(Colour::Black, cell, axis).is_open_three() && steps(3).any(extends)
    }

    #[cold]
    fn is_foul_by_the_rules(&self, cell: Cell) -> bool {
        let mut board = Board::default();
        for (at, stone) in self.stones.iter().enumerate() {
            let passes = self.passes.partition_point(|&stones| stones <= at);
            board.place(COLOURS[(at + passes) % 2], stone.point());
        }
        Foul::at(&board, cell.point()).is_some()
    }

    pub fn place(&mut self, stone: Cell) {
        let (own, by_key) = (self.mover(), &self.lines.by_key[..]);
        let crossings = &self.lines.crossings[stone.index()];
        if self.undo_log.len() == self.stones.len() {
            self.undo_log
                .push(Undo { totals: self.totals, lines: [Default::default(); MAX_CROSSINGS] });
        }
        let (undo, mut changed) = (&mut self.undo_log[self.stones.len()], 0_u64);
        undo.totals = self.totals;
        for (crossing, old) in crossings.iter().zip(&mut undo.lines).rev() {
            let line = &mut self.points.0[crossing.cell.index()][crossing.axis()];
            *old = *line;
            let key = old.0 + (u32::from(crossing.place_value) << own as u32);
            *line = (key, by_key[key as usize]);
            // Few threats change, and which cannot be predicted, so they are noted without a branch.
            changed = changed << 1 | u64::from(!line.1.threatens_like(old.1));
        }
        self.totals.change_threats(stone, Line::threats(self.lines_at(stone)), [Threat::None; 2]);
        while changed != 0 {
            let at = changed.trailing_zeros() as usize;
            changed &= changed - 1;
            let (cell, mut lines) = (crossings[at].cell, self.lines_at(crossings[at].cell));
            let new = Line::threats(lines);
            lines[crossings[at].axis()] = self.undo_log[self.stones.len()].lines[at].1;
            if self.is_empty_at(cell) {
                self.totals.change_threats(cell, Line::threats(lines), new);
            }
        }
        self.totals.empty.toggle(stone);
        self.totals.near_stones = self.totals.near_stones | NEIGHBOURHOODS[stone.index()];
        self.totals.key ^= mix_hash(1000 + stone.index() as u64 * 2 + own as u64);
        self.stones.push(stone);
    }

    /// It cannot be undone, and nor then can the stones before it.
    pub fn pass(&mut self) {
        self.passes.push(self.stones.len());
        self.totals.key ^= mix_hash(999);
    }

    pub fn undo(&mut self) {
        let Some(stone) = self.stones.pop() else { return };
        let undo = &self.undo_log[self.stones.len()];
        self.totals = undo.totals;
        for (crossing, &old) in self.lines.crossings[stone.index()].iter().zip(&undo.lines) {
            self.points.0[crossing.cell.index()][crossing.axis()] = old;
        }
    }

    /// Places a stone, calls `look`, and undoes the stone.
    #[inline]
    pub fn with_stone<T>(&mut self, cell: Cell, look: impl FnOnce(&mut Self) -> T) -> T {
        self.place(cell);
        let seen = look(self);
        self.undo();
        seen
    }
}

impl Totals {
    #[inline(always)]
    fn change_threats(&mut self, cell: Cell, old: [Threat; 2], new: [Threat; 2]) {
        for colour in 0..2 {
            let (old, new) = (old[colour] as usize, new[colour] as usize);
            self.threats[colour][old].toggle(cell);
            self.threats[colour][new].toggle(cell);
            self.threat_counts[colour] =
                self.threat_counts[colour] + (1 << (8 * new)) - (1 << (8 * old));
        }
    }
}
