//! The training loop that the engines share: generations of self-play, each followed by a fit.

use std::collections::VecDeque;

use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};

/// A model that learns from its own games.
pub(super) trait Trainer {
    /// A position and its target value.
    type Sample;
    /// Generations start at a fortieth of this, and grow by half each time.
    const MAX_GAMES_PER_GENERATION: usize;
    /// The size of the replay buffer.
    const MAX_SAMPLES: usize;

    fn play(&mut self, weights: &[u8], rng: &mut StdRng) -> Vec<Self::Sample>;
    /// One gradient step. Returns the error before it. `rate`, up to 1, scales the learning rate.
    fn learn(&mut self, sample: &Self::Sample, rate: f32) -> f32;
    fn weights(&self) -> Vec<u8>;
}

/// The result of one generation.
pub(crate) struct Generation {
    pub games: usize,
    /// The root mean square, over the samples.
    pub error: f32,
    pub weights: Vec<u8>,
}

/// Endless generations from untrained weights. They are deterministic.
pub(super) fn generations<P: Trainer + 'static>(
    mut trainer: P,
) -> Box<dyn Iterator<Item = Generation>> {
    let mut rng = StdRng::seed_from_u64(1);
    let (mut samples, mut games, mut length) =
        (VecDeque::new(), 0, P::MAX_GAMES_PER_GENERATION / 40);
    Box::new(std::iter::repeat_with(move || {
        let weights = trainer.weights();
        // The oldest samples come from the weakest play.
        samples.drain(..samples.len() / 8);
        (0..length).for_each(|_| samples.extend(trainer.play(&weights, &mut rng)));
        samples.drain(..samples.len().saturating_sub(P::MAX_SAMPLES));
        (games, length) = (games + length, P::MAX_GAMES_PER_GENERATION.min(length * 3 / 2));

        let mut order: Vec<_> = samples.iter().collect();
        order.shuffle(&mut rng);
        let rate = |at: usize| 1.0 - at as f32 / order.len() as f32;
        let errors = order.iter().enumerate().map(|(at, sample)| trainer.learn(sample, rate(at)));
        let squares: f64 = errors.map(|error| f64::from(error * error)).sum();
        Generation {
            games,
            error: (squares / order.len() as f64).sqrt() as f32,
            weights: trainer.weights(),
        }
    }))
}
