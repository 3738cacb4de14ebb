//! Learning the network's weights from self-play.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use rand::{RngExt, rngs::StdRng, seq::IteratorRandom};

use super::{
    bitboards,
    network::{
        Counts, DIMENSIONS, DISC, EMBEDDINGS, EMPTIES_START, Network, PHASES, ROWS_PER_PHASE,
    },
    node::Node,
    patterns::{self, INSTANCES, PLACE_VALUES, STARTS},
    search::{Depths, Search},
};
use crate::{
    bots::{
        InstructionSet,
        instruction_set::with_simd,
        network::{Dimensions, ONE, WIDTH, Weights},
        root::Root,
        training::{
            Batch, Schedule, Trainer,
            parameters::{
                MAX_DENSE_WEIGHT, Parameters, SparseRows, ZERO, add_scaled, dot, from_dense,
                from_embedding, random_row, relu, through_relu, to_embedding,
            },
        },
        transposition::TranspositionTable,
    },
    games::othello::bits,
};

/// How deep self-play searches once so many games have been played.
const DEPTHS: [(u64, Depths); 4] = [
    (0, Depths { depth: 2, solve_empties: 10 }),
    (100_000, Depths { depth: 4, solve_empties: 12 }),
    (700_000, Depths { depth: 6, solve_empties: 14 }),
    (2_000_000, Depths { depth: 8, solve_empties: 16 }),
];
/// The share of a position's target that comes from the next position's, not from its own search.
const TD_LAMBDA: f32 = 0.8;
/// A search meets mostly bad moves, so the network must know what follows those too.
const RANDOM_MOVE_CHANCE: f64 = 0.05;
const EMBEDDING_RATE: f32 = 7e-4;
const DENSE_RATE: f32 = 1.5e-3;
/// An error of more discs than this pulls no harder (Huber's loss).
const MAX_ERROR: f32 = 10.0;
const DISCS_PER_OUTPUT: f32 = (ONE / DISC) as f32;
const MAX_EMBEDDING: f32 = 127.0 / ONE as f32;

/// By embedding, the row of parameters that it takes its values from.
static SOURCES: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let mut sources = patterns::representatives();
    sources.extend(sources.len() as u32..EMBEDDINGS as u32);
    sources
});

pub(in crate::bots) struct OthelloTrainer;

impl Trainer for OthelloTrainer {
    /// With the final lead to expect, in discs.
    type Sample = (Node, f32);
    const DIMENSIONS: Dimensions = DIMENSIONS;
    const SCHEDULE: Schedule = Schedule {
        round: [1000, 40_000],
        max_samples: 30_000_000,
        reuse: 5,
        rate_halves_at: 400_000,
    };

    fn untrained(rng: &mut StdRng) -> Parameters {
        let mut rows = vec![ZERO; EMBEDDINGS];
        rows[EMPTIES_START..][..64].fill(random_row(0.0..0.3, rng));
        let mut phase: Vec<_> = (0..WIDTH).map(|_| random_row(-0.4..0.4, rng)).collect();
        phase.extend([random_row(0.0..0.3, rng), random_row(-0.4..0.4, rng)]);
        rows.extend(phase.repeat(PHASES));
        Parameters::new(rows)
    }

    fn import(weights: &Weights) -> Parameters {
        let embeddings = weights.embeddings.iter().map(from_embedding);
        Parameters::new(embeddings.chain(weights.dense.iter().map(from_dense)).collect())
    }

    fn export(parameters: &Parameters, games: u64) -> Vec<u8> {
        let embedding = |&source: &u32| to_embedding(&parameters.rows[source as usize]);
        let embeddings: Vec<_> = SOURCES.iter().map(embedding).collect();
        let dense = parameters.dense_rows(EMBEDDINGS..parameters.rows.len());
        Weights { embeddings: &embeddings, dense, games }.to_bytes()
    }

    fn play(weights: &Weights, games: u64, rng: &mut StdRng) -> Vec<Self::Sample> {
        let (network, mut table) = (Network::new(weights), TranspositionTable::small());
        let mut search = Search::new(&network, &mut table);
        let (_, depths) = DEPTHS[DEPTHS.partition_point(|&(from, _)| from <= weights.games) - 1];
        (0..games).flat_map(|_| play_game(&mut search, depths, rng)).collect()
    }

    fn fit<'a>(
        parameters: &mut Parameters,
        batches: impl Iterator<Item = Batch<'a, Self::Sample>>,
    ) -> f64 {
        let (mut gradients, instructions) =
            (SparseRows::new(parameters.rows.len()), InstructionSet::detect());
        let step = |batch| with_simd!(instructions, simd => step(simd, parameters, &mut gradients, &batch));
        batches.map(step).map(f64::from).sum()
    }
}

fn play_game(search: &mut Search, depths: Depths, rng: &mut StdRng) -> Vec<(Node, f32)> {
    let (mut node, mut turns) = (Node::START, Vec::new());
    let random_until = rng.random_range(44..=57);
    while let Some(any) = bits::squares(node.moves()).choose(rng)
        && let Some(mut root) = Root::new(bits::squares(node.moves()), 1, || 0)
    {
        search.run(node, &mut root, depths, &mut |_, _, _| true);
        let is_random = node.empties() > random_until || rng.random_bool(RANDOM_MOVE_CHANCE);
        let square = if is_random { any } else { root.best().point };
        let next = node.after(square);
        let passes = next.moves() == 0;
        let follows_on = square == root.best().point && node.empties() > depths.solve_empties;
        let lambda = if follows_on { TD_LAMBDA } else { 0.0 };
        turns.push((node, root.best().score as f32 / DISC as f32, lambda, passes));
        node = if passes { next.passed() } else { next };
    }
    let mut target = -node.final_score() as f32;
    let sample = |(node, searched, lambda, passes): (Node, f32, f32, bool)| {
        target = (1.0 - lambda) * searched + lambda * if passes { target } else { -target };
        (node, target)
    };
    turns.into_iter().rev().map(sample).collect()
}

/// Gives the sum of the batch's squared errors, in discs.
#[simd]
fn step<S: Simd>(
    simd: S,
    parameters: &mut Parameters,
    gradients: &mut SparseRows,
    batch: &Batch<(Node, f32)>,
) -> f32 {
    let (sources, mut squares) = (&SOURCES[..], 0.0);
    for &&(node, target) in &batch.samples {
        let counts = Counts {
            own_moves: bitboards::moves(simd, node).count_ones(),
            other_moves: bitboards::moves(simd, node.passed()).count_ones(),
            empties: node.empties(),
        };
        let (features, mut inputs) = (PLACE_VALUES.features(simd, node), [0; INSTANCES + 2]);
        for instance in 0..INSTANCES {
            inputs[instance] =
                sources[STARTS[instance] + usize::from(features.0[instance])] as usize;
        }
        inputs[INSTANCES..].copy_from_slice(&counts.inputs());
        let layer = EMBEDDINGS + counts.phase() * ROWS_PER_PHASE;
        let output = layer + ROWS_PER_PHASE - 1;

        let mut sums = ZERO;
        for input in inputs {
            add_scaled(simd, &mut sums, &parameters.rows[input], 1.0);
        }
        let sums = relu(simd, sums);
        let hidden = relu(simd, parameters.forward(simd, layer, &sums));
        let error = dot(simd, &hidden, &parameters.rows[output]) * DISCS_PER_OUTPUT - target;
        squares += error * error;

        let slope = error.clamp(-MAX_ERROR, MAX_ERROR) / DISCS_PER_OUTPUT;
        let (mut of_hidden, mut of_sums) = (ZERO, ZERO);
        add_scaled(simd, gradients.of(output), &hidden, slope);
        add_scaled(simd, &mut of_hidden, &parameters.rows[output], slope);
        let of_hidden = through_relu(simd, of_hidden, &hidden);
        parameters.backward(simd, layer, &sums, &of_hidden, gradients, &mut of_sums);
        let of_sums = through_relu(simd, of_sums, &sums);
        for input in inputs {
            add_scaled(simd, gradients.of(input), &of_sums, 1.0);
        }
    }
    for (row, gradient) in gradients.iter() {
        let (rate, limit) = match row {
            ..EMBEDDINGS => (EMBEDDING_RATE, MAX_EMBEDDING),
            _ => (DENSE_RATE, MAX_DENSE_WEIGHT),
        };
        parameters.step(simd, row, gradient, rate * batch.rate, limit);
    }
    gradients.clear();
    squares
}
