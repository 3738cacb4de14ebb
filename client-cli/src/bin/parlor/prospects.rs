//! What a player might do now, besides move.

use parlor_protocol::{Offer, OfferKind, State, Status};

use crate::wording::{has_free_seat, seat};

/// The newest offer from another seat that this player has not joined in.
pub(crate) fn offer_to_answer(state: &State) -> Option<&Offer> {
    state.you?;
    state.offers.iter().rfind(|offer| !has_offered(state, offer.kind))
}

pub(crate) fn has_offered(state: &State, kind: OfferKind) -> bool {
    state.offers.iter().any(|offer| offer.kind == kind && Some(offer.seat) == state.you)
}

pub(crate) fn may_seat_bots(state: &State) -> bool {
    state.you.is_some() && state.you == state.owner && has_free_seat(state) && !state.rated
}

/// Whether this client's player counts as away, and could come back.
pub(crate) fn may_come_back(state: &State) -> bool {
    state.you.is_some_and(|you| is_away(state, you))
}

/// Whether the one opponent is away.
pub(crate) fn may_claim(state: &State) -> bool {
    let is_absent_opponent =
        |index| state.you.is_some_and(|you| you != index) && is_away(state, index);
    state.seats.len() == 2 && (0..2).any(is_absent_opponent)
}

fn is_away(state: &State, index: usize) -> bool {
    state.status == Status::Playing
        && seat(state, index).is_some_and(|seat| seat.away && !seat.resigned)
}
