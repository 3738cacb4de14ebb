//! What the engines' training has in common: rounds of self-play, each followed by a fit.

use std::collections::VecDeque;

use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};

/// A model that learns from its own games.
pub(super) trait Trainer {
    /// A position, and what it turned out to be worth.
    type Sample;
    /// Rounds double in games from a fortieth of this.
    const MAX_GAMES_PER_GENERATION: usize;
    /// How many of the latest lessons are kept.
    const MAX_SAMPLES: usize;

    fn play(&mut self, weights: &[u8], rng: &mut StdRng) -> Vec<Self::Sample>;
    /// Takes a step towards the lesson, and returns the error from before it. `rate` is up to 1.
    fn learn(&mut self, sample: &Self::Sample, rate: f32) -> f32;
    fn weights(&self) -> Vec<u8>;
}

/// Where training stands after a round.
pub(crate) struct Generation {
    pub games: usize,
    /// The root mean square, over what was learnt from.
    pub error: f32,
    pub weights: Vec<u8>,
}

/// Rounds without end, from no knowledge. They depend on nothing but the code.
pub(super) fn generations<P: Trainer + 'static>(
    mut trainer: P,
) -> Box<dyn Iterator<Item = Generation>> {
    let mut rng = StdRng::seed_from_u64(1);
    let (mut samples, mut games, mut length) =
        (VecDeque::new(), 0, P::MAX_GAMES_PER_GENERATION / 40);
    Box::new(std::iter::repeat_with(move || {
        let weights = trainer.weights();
        // The oldest were judged by the weakest play.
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
