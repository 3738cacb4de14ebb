//! The side effects of a move of sevens, in words.

use parlor_protocol::{
    Reason, State, View,
    games::sevens::{Card, SevensMove},
};

use crate::text::{describe::name, t};

/// Who took the joker at that ply, and who finished or was put out by it.
pub(super) fn after(state: &State, ply: usize) -> Vec<String> {
    let View::Sevens(view) = &state.view else { return Vec::new() };
    let mut lines = Vec::new();
    let taker = joker_taker(state, ply);
    if let Some((seat, card)) = taker.zip(replaced(state, ply)) {
        lines.push(t!("event.takes_joker", name = name(state, seat), card = card));
    }
    let plays_on = state.result.as_ref().is_none_or(|result| result.reason != Reason::EmptyHand);
    for seat in state.movers.get(ply).copied().into_iter().chain(taker) {
        let acts_at =
            |ply| state.movers.get(ply) == Some(&seat) || joker_taker(state, ply) == Some(seat);
        if view.counts.get(seat) != Some(&0) || (ply + 1..state.moves.len()).any(acts_at) {
            continue;
        }
        let name = name(state, seat);
        let has_passed = taker.is_none() && state.moves.get(ply).is_some_and(|mv| &**mv == "pass");
        lines.extend(match view.out.get(seat) {
            Some(true) if has_passed => Some(t!("event.out_of_passes", name = name)),
            Some(true) => Some(t!("event.out_with_joker", name = name)),
            _ => plays_on.then(|| t!("event.finished", name = name)),
        });
    }
    lines
}

/// The card that the joker stood in for at that ply.
pub(super) fn replaced(state: &State, ply: usize) -> Option<Card> {
    match state.moves.get(ply)?.parse() {
        Ok(SevensMove::JokerFor(card)) => Some(card),
        _ => None,
    }
}

/// The view names only the last taker. Each earlier one is whoever played the joker next.
fn joker_taker(state: &State, ply: usize) -> Option<usize> {
    let View::Sevens(view) = &state.view else { return None };
    replaced(state, ply)?;
    match (ply + 1..state.moves.len()).find(|&later| replaced(state, later).is_some()) {
        Some(next) => state.movers.get(next).copied(),
        None => view.joker_taker,
    }
}
