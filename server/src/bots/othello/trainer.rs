//! Learning the patterns' weights from self-play.

use rand::{RngExt, rngs::StdRng, seq::IteratorRandom};

use super::{
    node::Node,
    patterns::{DISC, EMPTIES_PER_PHASE, INDEX, PHASES, Weights},
    search::{Depths, Search},
};
use crate::{
    bots::{training::Trainer, transposition::TranspositionTable},
    games::othello::bits,
};

const DEPTHS: Depths = Depths { depth: 4, solve_empties: 13 };
/// The share of a position's target that comes from the next position's, not from its own search.
const TD_LAMBDA: f32 = 0.8;
/// People err, so the model must know what follows a bad move too.
const RANDOM_MOVE_CHANCE: f64 = 0.04;
const LEARNING_RATE: f32 = 0.004;
/// A weight is a curve over the game: knots ten moves apart, interpolated linearly, plus a
/// constant. Rare arrangements thereby share what other phases have learnt.
const KNOTS: usize = 7;

pub(super) struct OthelloTrainer {
    representatives: Vec<usize>,
    /// In discs: the knots, then the constant.
    curves: Vec<[f32; KNOTS + 1]>,
    /// The bonus for having the move, by empty squares.
    tempo: [f32; 61],
    table: TranspositionTable,
}

impl Default for OthelloTrainer {
    fn default() -> Self {
        Self {
            representatives: INDEX.representatives(),
            curves: vec![[0.0; KNOTS + 1]; INDEX.size],
            tempo: [0.0; 61],
            table: TranspositionTable::small(),
        }
    }
}

impl Trainer for OthelloTrainer {
    type Sample = (Node, f32);
    const MAX_GAMES_PER_GENERATION: usize = 20_000;
    const MAX_SAMPLES: usize = 10_000_000;

    fn play(&mut self, weights: &[u8], rng: &mut StdRng) -> Vec<Self::Sample> {
        self.table = TranspositionTable::small();
        let mut search =
            Search { weights: Weights::of(weights), ..Search::unlimited(&mut self.table) };
        let (mut node, mut turns) = (Node::START, Vec::new());
        let random_until = rng.random_range(44..=56);
        while let Some(any) = bits::squares(node.moves()).choose(rng) {
            let Some(choice) = search.choose(node, DEPTHS, || 0) else { break };
            let is_random = node.empties() > random_until || rng.random_bool(RANDOM_MOVE_CHANCE);
            let next = node.after(if is_random { any } else { choice.square });
            let passes = next.moves() == 0;
            let lambda =
                if is_random || node.empties() <= DEPTHS.solve_empties { 0.0 } else { TD_LAMBDA };
            turns.push((node, choice.score as f32 / DISC as f32, lambda, passes));
            node = if passes { next.passed() } else { next };
        }
        let mut target = 0.0_f32;
        let sample = |(node, searched, lambda, passes): (Node, f32, f32, bool)| {
            target = (1.0 - lambda) * searched + lambda * if passes { target } else { -target };
            (node, target)
        };
        turns.into_iter().rev().map(sample).collect()
    }

    fn learn(&mut self, &(node, target): &Self::Sample, rate: f32) -> f32 {
        let empties = node.empties() as usize;
        let basis = basis(empties as f32);
        let indexes = INDEX.indexes(&INDEX.features(node)).map(|index| self.representatives[index]);
        let patterns: f32 = indexes.iter().map(|&index| dot(&self.curves[index], &basis)).sum();
        let error = target - patterns - self.tempo[empties];
        let step = error * LEARNING_RATE * rate;
        self.tempo[empties] += step;
        for index in indexes {
            self.curves[index]
                .iter_mut()
                .zip(basis)
                .for_each(|(knot, factor)| *knot += step * factor);
        }
        error
    }

    fn weights(&self) -> Vec<u8> {
        let phases = (0..PHASES).flat_map(|phase| {
            let basis =
                basis((phase * EMPTIES_PER_PHASE) as f32 + (EMPTIES_PER_PHASE + 1) as f32 / 2.0);
            self.representatives.iter().map(move |&index| dot(&self.curves[index], &basis))
        });
        phases.chain(self.tempo).map(|discs| (discs * DISC as f32).round() as i8 as u8).collect()
    }
}

/// The coefficient of each of a curve's parameters, with that many squares empty.
fn basis(empties: f32) -> [f32; KNOTS + 1] {
    std::array::from_fn(|knot| match knot {
        KNOTS => 0.7,
        _ => (1.0 - (empties / 10.0 - knot as f32).abs()).max(0.0),
    })
}

fn dot(curve: &[f32], basis: &[f32]) -> f32 {
    curve.iter().zip(basis).map(|(knot, factor)| knot * factor).sum()
}
