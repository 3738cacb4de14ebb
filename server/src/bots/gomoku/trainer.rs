//! Learning the network's weights: its value from results, and its policy from the search's moves.
//!
//! An embedding is the sum of three rows: one for the line's two shapes, one for its pattern, and one
//! for its pattern in one role. A rare pattern thereby starts out sensible, and each rule learns from
//! the others' games. The sum is rounded as in play, since a board adds up its error many times.

use fearless_simd::{Fallback, prelude::*};
use fearless_simd_macros::simd;
use rand::rngs::StdRng;

use super::{
    board::SearchBoard,
    cells::Cell,
    lines::{self, PATTERNS},
    network::{
        DIMENSIONS, HIDDEN, POLICY, PROXIMITY, ROLES, ROWS_PER_ROLE, SUM_BITS, VALUE,
        proximity_class, recent, role,
    },
    self_play::{self, Sample, VARIANTS},
    shapes::{SHAPES, Shape},
    threats::Tactic,
};
use crate::bots::{
    InstructionSet,
    instruction_set::with_simd,
    network::{Dimensions, ONE, WIDTH, Weights},
    training::{
        Batch, Schedule, Trainer,
        parameters::{
            MAX_DENSE_WEIGHT, Parameters, Row, SparseRows, ZERO, add_scaled, clamp, dot,
            from_dense, from_embedding, random_row, relu, round, through_relu, to_embedding,
        },
    },
};

/// Where each kind of row begins. Those of one role, and the dense ones, are in the file's order.
const DENSE: usize = DIMENSIONS.embeddings;
const BY_PATTERN: usize = DENSE + DIMENSIONS.dense_rows;
const BY_SHAPES: usize = BY_PATTERN + PATTERNS;
const ROWS: usize = BY_SHAPES + SHAPES.len() * SHAPES.len();

/// For an embedding's three rows.
const EMBEDDING_RATES: [f32; 3] = [2e-4, 8e-4, 6e-4];
const DENSE_RATE: f32 = 3e-3;
/// Below this rate the embeddings stand still, and the dense layers adapt to their rounding.
const FROZEN_BELOW: f32 = 0.03;
const POLICY_WEIGHT: f32 = 0.2;
const MAX_EMBEDDING: f32 = 63.0 / ONE as f32;
const MAX_FEATURE: f32 = 127.0 / ONE as f32;
const SUM_SCALE: f32 = 1.0 / (1 << SUM_BITS) as f32;

pub(in crate::bots) struct GomokuTrainer;

impl Trainer for GomokuTrainer {
    type Sample = Sample;
    const DIMENSIONS: Dimensions = DIMENSIONS;
    const SCHEDULE: Schedule =
        Schedule { round: [300, 8000], max_samples: 8_000_000, reuse: 7, rate_halves_at: 150_000 };

    fn untrained(rng: &mut StdRng) -> Parameters {
        let mut rows = vec![ZERO; ROWS];
        rows[BY_SHAPES..].fill_with(|| random_row(-0.03..0.03, rng));
        let mut dense = vec![ZERO; ROWS_PER_ROLE];
        dense[HIDDEN..VALUE].fill_with(|| random_row(-0.15..0.15, rng));
        dense[VALUE] = random_row(-0.1..0.1, rng);
        dense[POLICY..PROXIMITY - 1].fill_with(|| random_row(-0.2..0.2, rng));
        dense[PROXIMITY - 1] = random_row(-2.0..4.0, rng);
        rows[DENSE..BY_PATTERN].copy_from_slice(&dense.repeat(ROLES));
        Parameters::new(rows)
    }

    fn import(weights: &Weights) -> Parameters {
        let embeddings = weights.embeddings.iter().map(from_embedding);
        let mut rows: Vec<_> = embeddings.chain(weights.dense.iter().map(from_dense)).collect();
        rows.resize(ROWS, ZERO);
        Parameters::new(rows)
    }

    fn export(parameters: &Parameters, games: u64) -> Vec<u8> {
        let patterns = Patterns::new();
        let embedding = |at| to_embedding(&patterns.embedding(Fallback::new(), parameters, at));
        let embeddings: Vec<_> = (0..DIMENSIONS.embeddings).map(embedding).collect();
        let dense = parameters.dense_rows(DENSE..BY_PATTERN);
        Weights { embeddings: &embeddings, dense, games }.to_bytes()
    }

    fn play(weights: &Weights, games: u64, rng: &mut StdRng) -> Vec<Sample> {
        self_play::play(weights, games, rng)
    }

    fn fit<'a>(
        parameters: &mut Parameters,
        batches: impl Iterator<Item = Batch<'a, Sample>>,
    ) -> f64 {
        let mut fit = Fit {
            parameters,
            patterns: Patterns::new(),
            embeddings: SparseRows::new(DIMENSIONS.embeddings),
            gradients: SparseRows::new(ROWS),
        };
        let instructions = InstructionSet::detect();
        batches
            .map(|batch| f64::from(with_simd!(instructions, simd => fit.step(simd, &batch))))
            .sum()
    }
}

/// By pattern: the row for its shapes, and the pattern with the colours swapped.
struct Patterns(Vec<(usize, usize)>);

impl Patterns {
    fn new() -> Self {
        let shapes_row =
            |[own, other]: [Shape; 2]| BY_SHAPES + own as usize * SHAPES.len() + other as usize;
        Self(lines::patterns().map(|(shapes, swapped)| (shapes_row(shapes), swapped)).collect())
    }

    #[inline(always)]
    fn rows(&self, embedding: usize) -> [usize; 3] {
        [embedding, BY_PATTERN + embedding % PATTERNS, self.0[embedding % PATTERNS].0]
    }

    #[inline(always)]
    fn embedding<S: Simd>(&self, simd: S, parameters: &Parameters, embedding: usize) -> Row {
        let mut sum = ZERO;
        for row in self.rows(embedding) {
            add_scaled(simd, &mut sum, &parameters.rows[row], 1.0);
        }
        round(simd, clamp(simd, sum, -MAX_EMBEDDING..MAX_EMBEDDING))
    }
}

struct Fit<'a> {
    parameters: &'a mut Parameters,
    patterns: Patterns,
    /// The values of those that this batch has used.
    embeddings: SparseRows,
    /// An embedding's is kept under its first row until the batch ends.
    gradients: SparseRows,
}

/// A candidate move in a sample. Its arrays have the mover first.
struct Candidate {
    cell: Cell,
    embeddings: [[usize; 4]; 2],
    features: [Row; 2],
    /// The gradient of the policy's loss by this move's score.
    slope: f32,
}

impl Fit<'_> {
    /// Gives the sum of the batch's squared errors of value.
    #[simd]
    fn step<S: Simd>(&mut self, simd: S, batch: &Batch<Sample>) -> f32 {
        let squares =
            batch.samples.iter().map(|sample| self.add_sample(simd, sample).powi(2)).sum();
        for (embedding, _) in self.embeddings.iter() {
            let ([own, shared @ ..], gradients) =
                (self.patterns.rows(embedding), &mut self.gradients);
            let gradient = *gradients.of(own);
            for row in shared {
                add_scaled(simd, gradients.of(row), &gradient, 1.0);
            }
        }
        let slowed = (batch.rate - FROZEN_BELOW).max(0.0);
        for (row, gradient) in self.gradients.iter() {
            let (rate, limit) = match row {
                ..DENSE => (EMBEDDING_RATES[0] * slowed, MAX_EMBEDDING),
                DENSE..BY_PATTERN => (DENSE_RATE * batch.rate, MAX_DENSE_WEIGHT),
                BY_PATTERN..BY_SHAPES => (EMBEDDING_RATES[1] * slowed, MAX_EMBEDDING),
                BY_SHAPES.. => (EMBEDDING_RATES[2] * slowed, MAX_EMBEDDING),
            };
            self.parameters.step(simd, row, gradient, rate, limit);
        }
        self.gradients.clear();
        self.embeddings.clear();
        squares
    }

    /// Adds the sample's gradients, and gives its error of value.
    #[simd]
    fn add_sample<S: Simd>(&mut self, simd: S, sample: &Sample) -> f32 {
        let board =
            SearchBoard::new(VARIANTS[usize::from(sample.variant)], sample.stones.iter().copied());
        let mut candidates = self.candidates(simd, &board);
        let dense = DENSE + role(board.variant(), board.mover()) * ROWS_PER_ROLE;
        let mut sums = [ZERO; 2];
        for candidate in &candidates {
            add_scaled(simd, &mut sums[0], &candidate.features[0], SUM_SCALE);
            add_scaled(simd, &mut sums[1], &candidate.features[1], SUM_SCALE);
        }
        let hidden = relu(simd, self.parameters.forward(simd, dense + HIDDEN, sums.as_flattened()));
        let value = &self.parameters.rows[dense + VALUE];
        let error = 1.0 / (1.0 + (-dot(simd, &hidden, value)).exp()) - sample.target;
        let (mut of_hidden, mut of_sums) = (ZERO, [ZERO; 2]);
        add_scaled(simd, &mut of_hidden, value, error);
        add_scaled(simd, self.gradients.of(dense + VALUE), &hidden, error);

        let policy = self.parameters.forward(simd, dense + POLICY, &hidden);
        let of_policy = self.add_policy(simd, &board, &mut candidates, &policy, dense, sample.best);
        let Self { parameters, gradients, .. } = self;
        parameters.backward(simd, dense + POLICY, &hidden, &of_policy, gradients, &mut of_hidden);
        let (inputs, of_inputs) = (sums.as_flattened(), of_sums.as_flattened_mut());
        parameters.backward(
            simd,
            dense + HIDDEN,
            inputs,
            &through_relu(simd, of_hidden, &hidden),
            gradients,
            of_inputs,
        );
        for candidate in &candidates {
            for (colour, slope) in [candidate.slope, 0.0].into_iter().enumerate() {
                let mut of_features = ZERO;
                add_scaled(simd, &mut of_features, &of_sums[colour], SUM_SCALE);
                add_scaled(simd, &mut of_features, &policy, slope);
                let of_features = through_relu(simd, of_features, &candidate.features[colour]);
                for embedding in candidate.embeddings[colour] {
                    add_scaled(simd, gradients.of(embedding), &of_features, 1.0);
                }
            }
        }
        error
    }

    #[simd]
    fn candidates<S: Simd>(&mut self, simd: S, board: &SearchBoard) -> Vec<Candidate> {
        let mut candidates = Vec::with_capacity(board.candidates().count());
        for cell in board.candidates() {
            let (mut embeddings, mut features) = ([[0; 4]; 2], [ZERO; 2]);
            for (at, colour) in [board.mover(), !board.mover()].into_iter().enumerate() {
                for (axis, line) in board.lines_at(cell).into_iter().enumerate() {
                    let pattern = line.pattern();
                    let pattern = [pattern, self.patterns.0[pattern].1][colour as usize];
                    let embedding = role(board.variant(), colour) * PATTERNS + pattern;
                    let values = self.embeddings.get_or_insert_with(
                        embedding,
                        #[inline(always)]
                        || self.patterns.embedding(simd, self.parameters, embedding),
                    );
                    add_scaled(simd, &mut features[at], values, 1.0);
                    embeddings[at][axis] = embedding;
                }
                features[at] = clamp(simd, features[at], 0.0..MAX_FEATURE);
            }
            candidates.push(Candidate { cell, embeddings, features, slope: 0.0 });
        }
        candidates
    }

    /// Softmax and cross-entropy over the moves that the search would try. Sets their slopes, and
    /// gives the gradient of the `policy` weights.
    #[simd]
    fn add_policy<S: Simd>(
        &mut self,
        simd: S,
        board: &SearchBoard,
        candidates: &mut [Candidate],
        policy: &Row,
        dense: usize,
        best: Cell,
    ) -> Row {
        let moves =
            if let Tactic::Defend(moves) = board.tactic() { moves } else { board.candidates() };
        let (mut of_policy, mut of_bonuses, mut total) = (ZERO, [ZERO; 2], 0.0);
        if !moves.contains(best) {
            return of_policy;
        }
        let classes = |cell: Cell| {
            recent(board).map(|stone| {
                let (across, up) = cell.offset_from(stone);
                proximity_class(across, up) % WIDTH
            })
        };
        let bonuses = &self.parameters.rows[dense + PROXIMITY..][..2];
        let is_move =
            |it: &&mut Candidate| moves.contains(it.cell) && board.allows(board.mover(), it.cell);
        let mut moves: Vec<_> = candidates.iter_mut().filter(is_move).collect();
        let mut highest = f32::MIN;
        for candidate in &mut moves {
            let [last, before] = classes(candidate.cell);
            candidate.slope =
                dot(simd, &candidate.features[0], policy) + bonuses[0][last] + bonuses[1][before];
            highest = highest.max(candidate.slope);
        }
        for candidate in &mut moves {
            candidate.slope = (candidate.slope - highest).max(-20.0).exp();
            total += candidate.slope;
        }
        for candidate in moves {
            candidate.slope =
                POLICY_WEIGHT * (candidate.slope / total - f32::from(candidate.cell == best));
            add_scaled(simd, &mut of_policy, &candidate.features[0], candidate.slope);
            for (of_bonuses, class) in of_bonuses.iter_mut().zip(classes(candidate.cell)) {
                of_bonuses[class] += candidate.slope;
            }
        }
        for (row, of_bonuses) in (dense + PROXIMITY..).zip(&of_bonuses) {
            add_scaled(simd, self.gradients.of(row), of_bonuses, 1.0);
        }
        of_policy
    }
}
