//! Learning the patterns' weights from self-play.

use rand::{RngExt, rngs::StdRng, seq::IteratorRandom};

use super::{
    node::Node,
    patterns::{DISC, EMPTIES_A_PHASE, LAYOUT, PHASES, Weights},
    search::{Reach, Search},
};
use crate::{
    bots::{search_limit::SearchLimit, training::Pupil, transposition::TranspositionTable},
    games::othello::bits,
};

const REACH: Reach = Reach { depth: 4, solves: 13 };
/// How much of a position's worth is taken from the next one's, rather than from its own search.
const TRUST_IN_LATER: f32 = 0.8;
/// People err, so the model must know what follows a bad move too.
const STRAY_CHANCE: f64 = 0.04;
const STEP: f32 = 0.004;
/// A weight is learnt at every tenth move and drawn straight between, on top of one for the whole
/// game. Rare arrangements so borrow from other phases.
const KNOTS: usize = 7;

pub(super) struct Patterns {
    representatives: Vec<usize>,
    /// In discs: the knots, then the part for the whole game.
    curves: Vec<[f32; KNOTS + 1]>,
    /// The worth of having the move, by empty squares.
    tempo: [f32; 61],
    memo: TranspositionTable,
}

impl Default for Patterns {
    fn default() -> Self {
        Self {
            representatives: LAYOUT.representatives(),
            curves: vec![[0.0; KNOTS + 1]; LAYOUT.size],
            tempo: [0.0; 61],
            memo: TranspositionTable::small(),
        }
    }
}

impl Pupil for Patterns {
    type Lesson = (Node, f32);
    const LONGEST_ROUND: usize = 20_000;
    const MEMORY: usize = 10_000_000;

    fn play(&mut self, weights: &[u8], rng: &mut StdRng) -> Vec<Self::Lesson> {
        self.memo = TranspositionTable::small();
        let mut search = Search {
            weights: Weights::of(weights),
            memo: &mut self.memo,
            effort: SearchLimit::UNLIMITED,
        };
        let (mut node, mut turns) = (Node::START, Vec::new());
        let random_until = rng.random_range(44..=56);
        while let Some(any) = bits::squares(node.moves()).choose(rng) {
            let Some(choice) = search.choose(node, REACH, || 0) else { break };
            let strays = node.empties() > random_until || rng.random_bool(STRAY_CHANCE);
            let next = node.after(if strays { any } else { choice.square });
            let passes = next.moves() == 0;
            let trust = if strays || node.empties() <= REACH.solves { 0.0 } else { TRUST_IN_LATER };
            turns.push((node, choice.score as f32 / DISC as f32, trust, passes));
            node = if passes { next.passed() } else { next };
        }
        let mut worth = 0.0_f32;
        let lesson = |(node, searched, trust, passes): (Node, f32, f32, bool)| {
            worth = (1.0 - trust) * searched + trust * if passes { worth } else { -worth };
            (node, worth)
        };
        turns.into_iter().rev().map(lesson).collect()
    }

    fn learn(&mut self, &(node, worth): &Self::Lesson, pace: f32) -> f32 {
        let empties = node.empties() as usize;
        let shares = shares(empties as f32);
        let indexes =
            LAYOUT.indexes(&LAYOUT.features(node)).map(|index| self.representatives[index]);
        let patterns: f32 = indexes.iter().map(|&index| weigh(&self.curves[index], &shares)).sum();
        let error = worth - patterns - self.tempo[empties];
        let step = error * STEP * pace;
        self.tempo[empties] += step;
        for index in indexes {
            self.curves[index]
                .iter_mut()
                .zip(shares)
                .for_each(|(part, share)| *part += step * share);
        }
        error
    }

    fn weights(&self) -> Vec<u8> {
        let phases = (0..PHASES).flat_map(|phase| {
            let shares =
                shares((phase * EMPTIES_A_PHASE) as f32 + (EMPTIES_A_PHASE + 1) as f32 / 2.0);
            self.representatives.iter().map(move |&index| weigh(&self.curves[index], &shares))
        });
        phases.chain(self.tempo).map(|discs| (discs * DISC as f32).round() as i8 as u8).collect()
    }
}

/// How much each part of a curve counts with so many squares empty.
fn shares(empties: f32) -> [f32; KNOTS + 1] {
    std::array::from_fn(|knot| match knot {
        KNOTS => 0.7,
        _ => (1.0 - (empties / 10.0 - knot as f32).abs()).max(0.0),
    })
}

fn weigh(curve: &[f32], shares: &[f32]) -> f32 {
    curve.iter().zip(shares).map(|(part, share)| part * share).sum()
}
