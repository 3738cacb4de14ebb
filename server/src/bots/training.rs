//! The training loop that the engines share: rounds of self-play, each followed by a fit.

pub(super) mod parameters;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use self::parameters::Parameters;
use super::network::{Dimensions, Weights};

const BATCH: usize = 256;

/// A network that learns from its own games.
pub(super) trait Trainer: 'static {
    /// A position and its targets.
    type Sample: Serialize + DeserializeOwned;
    const DIMENSIONS: Dimensions;
    const SCHEDULE: Schedule;

    fn untrained(rng: &mut StdRng) -> Parameters;
    fn import(weights: &Weights) -> Parameters;
    fn export(parameters: &Parameters, games: u64) -> Vec<u8>;
    fn play(weights: &Weights, games: u64, rng: &mut StdRng) -> Vec<Self::Sample>;
    /// Takes a gradient step for each batch. Gives the sum of the squared errors before the steps.
    fn fit<'a>(
        parameters: &mut Parameters,
        batches: impl Iterator<Item = Batch<'a, Self::Sample>>,
    ) -> f64;
}

pub(super) struct Batch<'a, T> {
    pub samples: Vec<&'a T>,
    /// Up to 1. It scales the learning rates.
    pub rate: f32,
}

pub(super) struct Schedule {
    /// The least and the most games in a round. In between, each adds an eighth to the total.
    pub round: [u64; 2],
    /// The size of the replay buffer.
    pub max_samples: usize,
    /// How often a sample is learnt from, on average.
    pub reuse: usize,
    /// The games after which the learning rate has halved.
    pub rate_halves_at: u64,
}

/// A run of training. It is deterministic, and a checkpoint changes nothing in what follows.
pub(crate) trait Training {
    /// Played so far.
    fn games(&self) -> u64;
    /// Plays up to so many games, and learns. Gives the root mean square error on the new games,
    /// before they were learnt from.
    fn round(&mut self, max_games: u64) -> f32;
    fn weights(&self) -> Vec<u8>;
    fn checkpoint(&self) -> postcard::Result<Vec<u8>>;
}

/// What a run starts from.
#[derive(Clone, Copy)]
pub(crate) enum Start<'a> {
    Untrained,
    Weights(&'a [u8]),
    Checkpoint(&'a [u8]),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TrainingError {
    #[error("it does not hold this game's weights, as this version writes them")]
    NotWeights,
    #[error("it is damaged, or no checkpoint of this game from this version")]
    NotCheckpoint,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Run<T: Trainer> {
    games: u64,
    parameters: Parameters,
    samples: VecDeque<T::Sample>,
}

pub(super) fn start<T: Trainer>(start: Start) -> Result<Box<dyn Training>, TrainingError> {
    let untrained = T::untrained(&mut StdRng::seed_from_u64(1));
    let fresh = |games, parameters| Run::<T> { games, parameters, samples: VecDeque::new() };
    Ok(Box::new(match start {
        Start::Untrained => fresh(0, untrained),
        Start::Weights(bytes) => {
            let weights = Weights::read(bytes, T::DIMENSIONS).ok_or(TrainingError::NotWeights)?;
            fresh(weights.games, T::import(&weights))
        }
        Start::Checkpoint(bytes) => (bytes.split_last_chunk())
            .filter(|(run, checksum)| crc32fast::hash(run).to_le_bytes() == **checksum)
            .and_then(|(run, _)| postcard::from_bytes::<Run<T>>(run).ok())
            .filter(|run| run.parameters.rows.len() == untrained.rows.len())
            .ok_or(TrainingError::NotCheckpoint)?,
    }))
}

impl<T: Trainer> Training for Run<T> {
    fn games(&self) -> u64 {
        self.games
    }

    fn round(&mut self, max_games: u64) -> f32 {
        let Schedule { round: [least, most], max_samples, reuse, rate_halves_at } = T::SCHEDULE;
        let mut rng = StdRng::seed_from_u64(self.games);
        let games = (self.games / 8).clamp(least, most).min(max_games);
        let bytes = self.weights();
        let weights = Weights::read(&bytes, T::DIMENSIONS).expect("it has just been written");
        let new = T::play(&weights, games, &mut rng);
        self.games += games;

        // This also shows the optimiser how large gradients are, which imported weights do not say.
        let unlearnt =
            new.chunks(BATCH).map(|it| Batch { samples: it.iter().collect(), rate: 0.0 });
        let error = (T::fit(&mut self.parameters, unlearnt) / new.len().max(1) as f64).sqrt();
        let steps = (new.len() * reuse).div_ceil(BATCH);
        // The oldest samples come from the weakest play.
        self.samples.drain(..new.len().min(self.samples.len()) / 3);
        self.samples.extend(new);
        self.samples.drain(..self.samples.len().saturating_sub(max_samples));

        let peak = (1.0 + 3.0 * self.games as f32 / rate_halves_at as f32).sqrt().recip();
        let mut any = || &self.samples[rng.random_range(0..self.samples.len())];
        // The rate falls to nothing, so that each round ends with weights that are fit to play.
        let batch = |step| Batch {
            samples: (0..BATCH).map(|_| any()).collect(),
            rate: peak * (1.0 - step as f32 / steps as f32),
        };
        T::fit(&mut self.parameters, (0..steps).map(batch));
        error as f32
    }

    fn weights(&self) -> Vec<u8> {
        T::export(&self.parameters, self.games)
    }

    fn checkpoint(&self) -> postcard::Result<Vec<u8>> {
        let mut bytes = postcard::to_stdvec(self)?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }
}
