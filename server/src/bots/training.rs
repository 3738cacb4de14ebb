//! What the engines' training has in common: rounds of self-play, each followed by a fit.

use std::collections::VecDeque;

use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};

/// A model that learns from its own games.
pub(super) trait Pupil {
    /// A position, and what it turned out to be worth.
    type Lesson;
    /// Rounds double in games from a fortieth of this.
    const LONGEST_ROUND: usize;
    /// How many of the latest lessons are kept.
    const MEMORY: usize;

    fn play(&mut self, weights: &[u8], rng: &mut StdRng) -> Vec<Self::Lesson>;
    /// Takes a step towards the lesson, and returns the error from before it. `pace` is up to 1.
    fn learn(&mut self, lesson: &Self::Lesson, pace: f32) -> f32;
    fn weights(&self) -> Vec<u8>;
}

/// Where training stands after a round.
pub(crate) struct Round {
    pub games: usize,
    /// The root mean square, over what was learnt from.
    pub error: f32,
    pub weights: Vec<u8>,
}

/// Rounds without end, from no knowledge. They depend on nothing but the code.
pub(super) fn rounds<P: Pupil + 'static>(mut pupil: P) -> Box<dyn Iterator<Item = Round>> {
    let mut rng = StdRng::seed_from_u64(1);
    let (mut lessons, mut games, mut length) = (VecDeque::new(), 0, P::LONGEST_ROUND / 40);
    Box::new(std::iter::repeat_with(move || {
        let weights = pupil.weights();
        // The oldest were judged by the weakest play.
        lessons.drain(..lessons.len() / 8);
        (0..length).for_each(|_| lessons.extend(pupil.play(&weights, &mut rng)));
        lessons.drain(..lessons.len().saturating_sub(P::MEMORY));
        (games, length) = (games + length, P::LONGEST_ROUND.min(length * 3 / 2));

        let mut order: Vec<_> = lessons.iter().collect();
        order.shuffle(&mut rng);
        let pace = |at: usize| 1.0 - at as f32 / order.len() as f32;
        let errors = order.iter().enumerate().map(|(at, lesson)| pupil.learn(lesson, pace(at)));
        let squares: f64 = errors.map(|error| f64::from(error * error)).sum();
        Round {
            games,
            error: (squares / order.len() as f64).sqrt() as f32,
            weights: pupil.weights(),
        }
    }))
}
