//! A board that knows, move by move, what a stone of either colour would make at each empty point.

use super::{
    cells::{Cell, Cells, SURROUNDINGS},
    shapes::{self, BLOCKED, CROSSINGS, Crossing, OWN, REACH, Shape, THREATS, Threat, power},
    weights::{DISTANCES, NEARNESS, Role, SITUATION, Weights},
};
use crate::{
    bots::transposition::scramble,
    games::{
        Colour,
        gomoku::{Board, Foul, Variant},
    },
};

const COLOURS: [Colour; 2] = [Colour::Black, Colour::White];
/// Short of any score for a forced win.
const MOST_EXPECTED: i32 = 6000;

pub(super) struct Field<'a> {
    weights: &'a Weights,
    variant: Variant,
    /// By colour.
    shapes: [&'static [Shape]; 2],
    crossings: &'static [Crossing],
    /// By cell. One that has a stone stays as it was when it was last empty.
    spots: [[Spot; 2]; 256],
    totals: Totals,
    stones: Vec<Cell>,
    /// For each stone: the totals before it, and how long the log was.
    history: Vec<(Totals, usize)>,
    log: Vec<(Cell, [Spot; 2])>,
}

/// An empty point, as one colour sees it.
#[derive(Clone, Copy)]
struct Spot {
    /// By axis.
    keys: [u16; 4],
    /// Four bits for each axis.
    shapes: u16,
    crossing: Crossing,
}

#[derive(Clone, Default)]
struct Totals {
    /// By colour and threat, the empty points where it can be made.
    threats: [[Cells; THREATS]; 2],
    /// By the colour that would be to move.
    worth: [i32; 2],
    empty: Cells,
    near_stones: Cells,
    key: u64,
}

impl<'a> Field<'a> {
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
        let blank = Spot { keys: [0; 4], shapes: 0, crossing: CROSSINGS[0] };
        let mut field = Self {
            weights,
            variant,
            shapes: COLOURS.map(table),
            crossings: &CROSSINGS,
            spots: [[blank; 2]; 256],
            totals: Totals {
                empty: Cell::all().collect(),
                key: scramble(variant as u64),
                ..Totals::default()
            },
            stones: Vec::new(),
            history: Vec::new(),
            log: Vec::new(),
        };
        for (cell, colour) in Cell::all().flat_map(|cell| COLOURS.map(|colour| (cell, colour))) {
            field.count(cell, colour, blank.crossing, 1);
            for axis in 0..4 {
                let walls = steps(REACH).filter(|&steps| cell.along(axis, steps).is_none());
                field.extend(cell, colour, axis, walls.map(|steps| power(steps) * BLOCKED).sum());
            }
        }
        stones.into_iter().for_each(|cell| field.place(cell));
        field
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

    /// The empty points that are worth a thought.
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
        self.spot(colour, cell).crossing.threat
    }

    pub fn shape_at(&self, colour: Colour, cell: Cell, axis: usize) -> Shape {
        self.shapes[colour as usize][usize::from(self.spot(colour, cell).keys[axis])]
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
            && self.spot(colour, cell).crossing.may_be_foul
            && self.is_foul(cell))
    }

    fn is_foul(&self, cell: Cell) -> bool {
        let mut board = Board::default();
        for (stone, colour) in self.stones.iter().zip(COLOURS.into_iter().cycle()) {
            board.place(colour, stone.point());
        }
        Foul::at(&board, cell.point()).is_some()
    }

    /// The mover's prospects, short of any search.
    pub fn evaluate(&self) -> i32 {
        let worth = self.totals.worth[self.mover() as usize] + self.weights.at(self.situation());
        worth.clamp(-MOST_EXPECTED, MOST_EXPECTED)
    }

    /// The weights that `evaluate` adds up.
    pub fn evaluation_terms(&self) -> impl Iterator<Item = usize> {
        let terms = |cell| self.terms(cell, [Role::Moving, Role::Waiting]);
        self.totals.empty.flat_map(terms).chain([self.situation()])
    }

    /// How promising a move looks.
    #[inline]
    pub fn urge(&self, cell: Cell) -> i32 {
        self.urge_terms(cell).into_iter().map(|term| self.weights.at(term)).sum()
    }

    /// The weights that `urge` adds up.
    #[inline]
    pub fn urge_terms(&self, cell: Cell) -> [usize; 3] {
        let distance = |back: usize| {
            let stone = self.stones.len().checked_sub(back).map_or(cell, |at| self.stones[at]);
            usize::from(stone.distance(cell)).min(DISTANCES - 1)
        };
        let [attack, defence] = self.terms(cell, [Role::Attack, Role::Defence]);
        [attack, defence, NEARNESS + distance(1) * DISTANCES + distance(2)]
    }

    fn terms(&self, cell: Cell, [own, other]: [Role; 2]) -> [usize; 2] {
        let code = |colour| self.code(colour, self.spot(colour, cell).crossing);
        [own.index(code(self.mover())), other.index(code(!self.mover()))]
    }

    /// What looks like a foul is worth nothing to black.
    #[inline]
    fn code(&self, colour: Colour, crossing: Crossing) -> u16 {
        let looks_foul = crossing.may_be_foul && crossing.threat != Threat::Unstoppable;
        if looks_foul && self.has_fouls(colour) { 0 } else { crossing.code }
    }

    fn situation(&self) -> usize {
        let sides =
            [self.mover(), !self.mover()].map(|colour| &self.totals.threats[colour as usize]);
        let sets =
            sides.into_iter().flat_map(|sets| &sets[Threat::Three as usize..Threat::Five as usize]);
        SITUATION + sets.fold(0, |bits, &set| bits << 1 | usize::from(!set.is_empty()))
    }

    pub fn place(&mut self, stone: Cell) {
        let own = self.mover();
        self.history.push((self.totals.clone(), self.log.len()));
        self.stones.push(stone);
        self.totals.empty.toggle(stone);
        self.totals.near_stones = self.totals.near_stones | SURROUNDINGS[stone.index()];
        self.totals.key ^= scramble(1000 + stone.index() as u64 * 2 + own as u64);
        for colour in COLOURS {
            self.count(stone, colour, self.spot(colour, stone).crossing, -1);
        }
        // Where an overline wins, nothing five points away matters.
        let reach = if self.variant == Variant::Freestyle { REACH - 1 } else { REACH };
        for axis in 0..4 {
            for (steps, power) in POWERS[REACH - reach..REACH + reach].iter().copied() {
                if let Some(cell) = stone.along(axis, -steps).filter(|&cell| self.is_empty_at(cell))
                {
                    self.log.push((cell, self.spots[cell.index()]));
                    self.extend(cell, own, axis, power * OWN);
                    self.extend(cell, !own, axis, power * BLOCKED);
                }
            }
        }
    }

    pub fn take_back(&mut self) {
        let Some((totals, logged)) = self.history.pop() else { return };
        self.stones.pop();
        self.totals = totals;
        for (cell, spots) in self.log.drain(logged..) {
            self.spots[cell.index()] = spots;
        }
    }

    /// The result of `look` with a stone placed for its duration.
    pub fn trying<T>(&mut self, cell: Cell, look: impl FnOnce(&mut Self) -> T) -> T {
        self.place(cell);
        let seen = look(self);
        self.take_back();
        seen
    }

    fn spot(&self, colour: Colour, cell: Cell) -> &Spot {
        &self.spots[cell.index()][colour as usize]
    }

    /// Adds digits to one line of an empty point.
    #[inline(always)]
    fn extend(&mut self, cell: Cell, colour: Colour, axis: usize, digits: u16) {
        let spot = &mut self.spots[cell.index()][colour as usize];
        spot.keys[axis] += digits;
        let shape = self.shapes[colour as usize][usize::from(spot.keys[axis])];
        spot.shapes = spot.shapes & !(15 << (4 * axis)) | (shape as u16) << (4 * axis);
        let after = self.crossings[usize::from(spot.shapes)];
        let before = std::mem::replace(&mut spot.crossing, after);
        if before.code != after.code {
            self.count(cell, colour, before, -1);
            self.count(cell, colour, after, 1);
        }
    }

    /// Adds a point to the totals, or with -1 takes it out.
    #[inline(always)]
    fn count(&mut self, cell: Cell, colour: Colour, crossing: Crossing, sign: i32) {
        let code = self.code(colour, crossing);
        self.totals.threats[colour as usize][crossing.threat as usize].toggle(cell);
        self.totals.worth[colour as usize] += sign * self.weights.at(Role::Moving.index(code));
        self.totals.worth[!colour as usize] += sign * self.weights.at(Role::Waiting.index(code));
    }
}

/// The steps from a line's middle, each with its digit's worth.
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
