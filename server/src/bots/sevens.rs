//! Bots for sevens.

use parlor_protocol::{Move, View, games::sevens::SevensMove};
use rand::seq::IteratorRandom;

use super::{Desk, Sight};

/// Lays a random playable card, with or without the joker, and passes only when it must.
pub(crate) fn easy(sight: &Sight, Desk { rng, .. }: &mut Desk) -> Option<Move> {
    let View::Sevens(_) = sight.view else { return None };
    let cards = sight.legal.iter().filter(|mv| mv.parse() != Ok(SevensMove::Pass));
    cards.choose(rng).or(sight.legal.first()).cloned()
}
