//! The evaluation and the order of moves: a small network over the lines through each candidate.
//!
//! Each line's pattern has an embedding for each colour. A candidate's features are the clipped sum
//! of its four. Summed over the board they feed a hidden layer, which gives the position's value, and
//! the weights by which each candidate's own features are scored as a move.

use std::{array, sync::OnceLock};

use fearless_simd::{i8x32, prelude::*, u8x32};
use fearless_simd_macros::simd;

use super::{
    board::SearchBoard,
    cells::{Cell, Cells, STARS},
    lines::{self, COLOURS, PATTERNS},
};
use crate::{
    bots::network::{
        Activations, Aligned, DenseRow, Dimensions, Embedding, Layer, ONE, WEIGHT_BITS, WIDTH,
        Weights, add_widened, dot, load_embedding, load_row, relu,
    },
    games::{Colour, gomoku::Variant},
};

/// A score of so much means odds of e to 1, for a result and for a move alike.
pub(super) const SCALE: i32 = ONE;
/// Below any score for a forced win.
const MAX_EVAL: i32 = 20 * SCALE;
/// The hidden layer's inputs are the sums over the board, divided by 2 to this power.
pub(super) const SUM_BITS: u32 = 1;

/// Each of these has its own embeddings: freestyle, standard, black in renju and white in renju.
pub(super) const ROLES: usize = 4;
/// Where each part begins among the dense rows of a role.
pub(super) const HIDDEN: usize = 0;
pub(super) const VALUE: usize = HIDDEN + Layer::<4>::ROWS;
pub(super) const POLICY: usize = VALUE + 1;
/// A row for the last stone and one for the stone before: a move's bonus by its offset from that.
pub(super) const PROXIMITY: usize = POLICY + Layer::<2>::ROWS;
pub(super) const ROWS_PER_ROLE: usize = PROXIMITY + 2;
pub(super) const DIMENSIONS: Dimensions =
    Dimensions { embeddings: ROLES * PATTERNS, dense_rows: ROLES * ROWS_PER_ROLE };

/// What `parlor-server train gomoku` wrote.
pub(in crate::bots) static WEIGHTS: &[u8] = include_bytes!("weights.bin");

/// The weights for one variant.
pub(super) struct Network {
    /// By pattern and colour.
    embeddings: Vec<Aligned<[Embedding; 2]>>,
    /// By the colour to move.
    heads: Box<[Head; 2]>,
}

struct Head {
    hidden: Layer<4>,
    value: DenseRow,
    policy: Layer<2>,
    /// By how many stones ago, and by `offset_index`.
    proximity: [[i16; 1024]; 2],
}

/// The candidates' features and their sums, as they were when a position was last evaluated. Only
/// what has changed since is worked out again, so moves that are never evaluated cost nothing.
pub(super) struct Accumulator {
    /// By cell and colour.
    features: Box<[Aligned<[Embedding; 2]>; 256]>,
    sums: Aligned<[DenseRow; 2]>,
    stones: Vec<Cell>,
    candidates: Cells,
}

/// What `Network::evaluate` finds.
pub(super) struct Output<S: Simd> {
    /// For the side to move.
    pub eval: i32,
    hidden: Activations<S>,
}

/// Scores the moves of the position that was last evaluated.
pub(super) struct Policy<'a, S: Simd> {
    weights: Activations<S>,
    accumulator: &'a Accumulator,
    mover: Colour,
    proximity: &'a [[i16; 1024]; 2],
    recent: [Cell; 2],
}

impl Network {
    pub fn built_in(variant: Variant) -> &'static Self {
        static ALL: [OnceLock<Network>; 3] = [const { OnceLock::new() }; 3];
        ALL[variant as usize].get_or_init(|| {
            Self::new(
                &Weights::read(WEIGHTS, DIMENSIONS).expect("the weights fit the network"),
                variant,
            )
        })
    }

    pub fn new(weights: &Weights, variant: Variant) -> Self {
        let [black, white] = COLOURS.map(|colour| role(variant, colour));
        // Embeddings are stored as black sees a line.
        let both = |(pattern, (_, swapped))| {
            Aligned(
                [black * PATTERNS + pattern, white * PATTERNS + swapped]
                    .map(|at: usize| weights.embeddings[at]),
            )
        };
        Self {
            embeddings: lines::patterns().enumerate().map(both).collect(),
            heads: Box::new(
                [black, white].map(|it| Head::new(&weights.dense[it * ROWS_PER_ROLE..])),
            ),
        }
    }

    #[simd]
    pub fn evaluate<S: Simd>(
        &self,
        simd: S,
        board: &SearchBoard,
        accumulator: &mut Accumulator,
    ) -> Output<S> {
        let sums = self.update(simd, board, accumulator);
        let (own, head) = (board.mover(), &self.heads[board.mover() as usize]);
        let ([a, b], [c, d]) = (sums[own as usize], sums[!own as usize]);
        let inputs = [a >> SUM_BITS, b >> SUM_BITS, c >> SUM_BITS, d >> SUM_BITS];
        let hidden = relu(head.hidden.forward(simd, inputs));
        let eval = dot(hidden, load_row(simd, &head.value)) >> WEIGHT_BITS;
        Output { eval: eval.clamp(-MAX_EVAL, MAX_EVAL), hidden }
    }

    #[inline]
    #[simd]
    pub fn policy<'a, S: Simd>(
        &'a self,
        simd: S,
        board: &SearchBoard,
        accumulator: &'a Accumulator,
        output: &Output<S>,
    ) -> Policy<'a, S> {
        let (mover, head) = (board.mover(), &self.heads[board.mover() as usize]);
        let weights = head.policy.forward(simd, output.hidden);
        Policy { weights, accumulator, mover, proximity: &head.proximity, recent: recent(board) }
    }

    /// Brings the accumulator up to date, and gives its sums by colour.
    #[inline]
    #[simd]
    fn update<S: Simd>(
        &self,
        simd: S,
        board: &SearchBoard,
        accumulator: &mut Accumulator,
    ) -> [Activations<S>; 2] {
        let (stones, candidates, stars) = (board.stones(), board.candidates(), &*STARS);
        let same = stones.iter().zip(&accumulator.stones).take_while(|(a, b)| a == b).count();
        let mut stale = candidates - accumulator.candidates;
        for stone in stones[same..].iter().chain(&accumulator.stones[same..]) {
            stale = stale | stars[stone.index()];
        }
        let [black, white] = &accumulator.sums.0;
        let mut sums = [load_row(simd, black), load_row(simd, white)];
        let (zero, embeddings) = (i8x32::splat(simd, 0), &self.embeddings[..PATTERNS]);
        for cell in accumulator.candidates - candidates {
            let [black, white] = &mut accumulator.features[cell.index()].0;
            replace(simd, black, zero, &mut sums[0]);
            replace(simd, white, zero, &mut sums[1]);
        }
        for cell in stale & candidates {
            let [a, b, c, d] = board.lines_at(cell).map(|line| &embeddings[line.pattern()].0);
            for colour in 0..2 {
                // An embedding's values are so small that two can be added in a byte.
                let first = load_embedding(simd, &a[colour]) + load_embedding(simd, &b[colour]);
                let second = load_embedding(simd, &c[colour]) + load_embedding(simd, &d[colour]);
                let stored = &mut accumulator.features[cell.index()].0[colour];
                replace(simd, stored, first.saturating_add(second).max(zero), &mut sums[colour]);
            }
        }
        for (stored, [low, high]) in accumulator.sums.0.iter_mut().zip(sums) {
            low.combine(high).store_array(stored);
        }
        accumulator.candidates = candidates;
        accumulator.stones.truncate(same);
        accumulator.stones.extend(&stones[same..]);
        sums
    }
}

impl Head {
    fn new(rows: &[DenseRow]) -> Self {
        let bonuses = |row: &DenseRow| {
            array::from_fn(|index| {
                let [across, up] = [index % 32, index / 32].map(|it| it.abs_diff(15) as u8);
                ((i32::from(row[proximity_class(across, up)]) * SCALE) >> WEIGHT_BITS) as i16
            })
        };
        Self {
            hidden: Layer::new(&rows[HIDDEN..]),
            value: rows[VALUE],
            policy: Layer::new(&rows[POLICY..]),
            proximity: [bonuses(&rows[PROXIMITY]), bonuses(&rows[PROXIMITY + 1])],
        }
    }
}

impl Default for Accumulator {
    fn default() -> Self {
        Self {
            features: Box::new([Aligned([[0; WIDTH]; 2]); 256]),
            sums: Aligned([[0; WIDTH]; 2]),
            stones: Vec::new(),
            candidates: Cells::default(),
        }
    }
}

impl<S: Simd> Policy<'_, S> {
    /// The move's log-odds of being the best, plus some constant.
    #[inline(always)]
    pub fn score(&self, simd: S, cell: Cell) -> i32 {
        let features = &self.accumulator.features[cell.index()].0[self.mover as usize];
        let (low, high) = load_embedding(simd, features).widen();
        let bonus =
            |ago: usize| i32::from(self.proximity[ago][offset_index(cell, self.recent[ago])]);
        (dot([low, high], self.weights) >> ONE.ilog2()) + bonus(0) + bonus(1)
    }
}

#[inline(always)]
fn replace<S: Simd>(simd: S, features: &mut Embedding, new: i8x32<S>, sums: &mut Activations<S>) {
    add_widened(sums, new - load_embedding(simd, features));
    new.bitcast::<u8x32<S>>().store_array(features);
}

/// Which of the `ROLES` a colour is.
pub(super) fn role(variant: Variant, colour: Colour) -> usize {
    match variant {
        Variant::Freestyle => 0,
        Variant::Standard => 1,
        Variant::Renju => 2 + colour as usize,
    }
}

/// The last stone and the one before.
#[inline]
pub(super) fn recent(board: &SearchBoard) -> [Cell; 2] {
    let mut stones = board.stones().iter().rev().copied();
    [stones.next().unwrap_or(Cell::CENTRE), stones.next().unwrap_or(Cell::CENTRE)]
}

/// Offsets that are mirror images share a class, and so do all of more than six points.
#[inline]
pub(super) fn proximity_class(across: u8, up: u8) -> usize {
    let (long, short) = (usize::from(across.max(up)), usize::from(across.min(up)));
    if long > 6 { WIDTH - 1 } else { long * (long + 1) / 2 + short }
}

/// 32 times the difference in rows plus that in columns, each with 15 added.
#[inline]
fn offset_index(cell: Cell, from: Cell) -> usize {
    let spread = |cell: Cell| cell.index() + (cell.index() & 0xf0);
    (15 * 33 + spread(cell) - spread(from)) % 1024
}
