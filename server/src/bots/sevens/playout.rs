//! Cheap move choices, for playouts and for the `normal` bot.

use parlor_protocol::games::sevens::{Card, SevensMove};
use rand::{Rng, RngExt};

use crate::games::sevens::{Cards, Sevens};

pub(super) fn choose(game: &Sevens, is_careful: bool, rng: &mut impl Rng) -> SevensMove {
    if is_careful { heuristic_move(game) } else { random_move(game, rng) }
}

/// Any card that can be laid.
fn random_move(game: &Sevens, rng: &mut impl Rng) -> SevensMove {
    let playable = game.playable();
    let card = playable.iter().nth(rng.random_range(0..playable.len().max(1)));
    card.map_or_else(|| joker_or_pass(game), SevensMove::Lay)
}

/// Opens the way to its own cards, and keeps for last those that only free other people's.
fn heuristic_move(game: &Sevens) -> SevensMove {
    let hand = game.hand();
    let theirs = |cards: Cards| cards - hand - game.laid();
    let in_the_way = theirs(hand.towards_sevens());
    let score = |&card: &Card| {
        let beyond = Cards::from(card).away_from_sevens();
        let (needed, own) = ((beyond & in_the_way).len() as i32, (beyond & hand).len() as i32);
        // Cards behind another of its own stay shut in.
        let freed = theirs(beyond - (beyond & hand).away_from_sevens()).len() as i32;
        8 * needed + own - 2 * freed
    };
    let best = game.playable().iter().max_by_key(score);
    best.map_or_else(|| joker_or_pass(game), SevensMove::Lay)
}

fn joker_or_pass(game: &Sevens) -> SevensMove {
    game.replaceable().iter().next().map_or(SevensMove::Pass, SevensMove::JokerFor)
}
