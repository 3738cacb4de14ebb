use super::*;
use crate::bots::{
    gomoku::{self, GomokuTrainer},
    othello::{self, OthelloTrainer},
};

/// The error on one game's samples before and after learning from them.
fn errors<T: Trainer>() -> [f64; 2] {
    let mut rng = StdRng::seed_from_u64(1);
    let mut parameters = T::untrained(&mut rng);
    let bytes = T::export(&parameters, 0);
    let samples = T::play(&Weights::read(&bytes, T::DIMENSIONS).unwrap(), 1, &mut rng);
    let batch = |rate| Batch { samples: samples.iter().take(8).collect(), rate };
    let before = T::fit(&mut parameters, [batch(0.0)].into_iter());
    T::fit(&mut parameters, (0..20).map(|_| batch(0.2)));
    [before, T::fit(&mut parameters, [batch(0.0)].into_iter())]
}

#[test]
fn learning_lowers_the_error() {
    for [before, after] in [errors::<OthelloTrainer>(), errors::<GomokuTrainer>()] {
        assert!(after < before / 2.0, "{before} to {after}");
    }
}

#[test]
fn a_run_from_the_built_in_weights_begins_with_exactly_those() {
    for (engine, weights) in
        [(othello::ENGINE, &othello::WEIGHTS.0), (gomoku::ENGINE, gomoku::WEIGHTS)]
    {
        let training = (engine.train)(Start::Weights(weights)).unwrap();
        assert!(training.games() > 0 && training.weights() == weights);
        assert_eq!(
            (engine.train)(Start::Weights(&weights[1..])).err(),
            Some(TrainingError::NotWeights)
        );
    }
}
