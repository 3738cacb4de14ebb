//! Bots for sevens.

use parlor_protocol::{Move, View, games::sevens::Card};
use rand::{rngs::StdRng, seq::IteratorRandom};

use super::Sight;

/// Lays a random playable card, and passes only when it must.
pub(crate) fn easy(sight: &Sight, rng: &mut StdRng) -> Option<Move> {
    let View::Sevens(_) = sight.view else { return None };
    let cards = sight.legal.iter().filter(|mv| mv.parse::<Card>().is_ok());
    cards.choose(rng).or(sight.legal.first()).cloned()
}
