//! Bots for sevens.

mod playout;
mod sampler;
#[cfg(test)]
mod tests;

use std::time::Instant;

use parlor_protocol::{
    Move, View,
    games::sevens::{SevensMove, SevensView},
};
use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IteratorRandom};

use self::sampler::DealSampler;
use super::{Observation, SearchContext};
use crate::games::{
    Game,
    sevens::{SEATS, Sevens},
};

/// By rank. Winning is what counts, but a lost game is still played for a place.
const REWARDS: [f32; SEATS] = [1.0, 0.2, 0.08, 0.0];
/// The chance that `normal` plays the heuristic move, and not a random one.
const CAREFUL_CHANCE: f64 = 0.6;
/// The same for the other seats in a playout.
const OTHERS_CAREFUL_CHANCE: f64 = 0.3;

/// Lays a random playable card, with or without the joker, and passes only when it must.
pub(crate) fn easy(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    let View::Sevens(_) = observation.view else { return None };
    let cards = observation.legal.iter().filter(|mv| mv.parse() != Ok(SevensMove::Pass));
    cards.choose(&mut context.rng).or(observation.legal.first()).cloned()
}

/// Mostly plays towards its own cards. It never passes on purpose.
pub(crate) fn normal(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    let (_, _, game) = parse(observation)?;
    let is_careful = context.rng.random_bool(CAREFUL_CHANCE);
    Some(Move::new(playout::choose(&game, is_careful, &mut context.rng)))
}

pub(crate) fn hard(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    monte_carlo(observation, context, 60)
}

/// More samples than these change next to nothing.
pub(crate) fn expert(observation: &Observation, context: &mut SearchContext) -> Option<Move> {
    monte_carlo(observation, context, 5000)
}

/// Determinized Monte Carlo: the move with the best playouts over up to `max_samples` deals.
fn monte_carlo(
    observation: &Observation,
    context: &mut SearchContext,
    max_samples: usize,
) -> Option<Move> {
    let (view, moves, seen) = parse(observation)?;
    let mut rng = SmallRng::from_rng(&mut context.rng);
    let mut totals: Vec<_> = seen.legal().into_iter().map(|mv| (mv, 0.0_f32)).collect();
    let mut sampler = DealSampler::new(observation, view, &moves, &mut rng);
    for _ in 0..max_samples {
        let game = sampler.sample(&seen, &mut rng);
        // Every move gets the same deal and the same random numbers, which lowers the variance.
        let playout_rng = SmallRng::from_rng(&mut rng);
        for (mv, total) in &mut totals {
            *total += REWARDS[rank_after(game.clone(), *mv, &mut playout_rng.clone()) - 1];
        }
        if totals.len() == 1 || Instant::now() >= context.deadline {
            break;
        }
    }
    // On a tie a card goes down, since the pass is listed last.
    totals.into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(mv, _)| Move::new(mv))
}

fn rank_after(mut game: Sevens, mut mv: SevensMove, rng: &mut SmallRng) -> usize {
    let own = game.turn();
    loop {
        game.play(mv);
        if let Some(rank) = game.rank(own) {
            return rank;
        }
        let is_careful = game.turn() == own || rng.random_bool(OTHERS_CAREFUL_CHANCE);
        mv = playout::choose(&game, is_careful, rng);
    }
}

fn parse(observation: &Observation) -> Option<(&SevensView, Vec<SevensMove>, Sevens)> {
    let View::Sevens(view) = &observation.view else { return None };
    let moves: Vec<_> =
        observation.moves.iter().map(|mv| mv.parse().ok()).collect::<Option<_>>()?;
    let game = Sevens::from_view(&observation.rules, view, observation.seat, &moves);
    Some((view, moves, game))
}
