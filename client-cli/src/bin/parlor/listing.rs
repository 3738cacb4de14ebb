//! Questions about a room as the lobby lists it, from one player's side.

use parlor_protocol::{Listing, PlayerId, Seat, Status};

pub(crate) fn own_seat<'a>(listing: &'a Listing, player: &PlayerId) -> Option<&'a Seat> {
    listing.seats.iter().flatten().find(|seat| seat.player.as_ref() == Some(player))
}

/// Whether it is a game of days in which the player is to move.
pub(crate) fn is_turn_of(listing: &Listing, player: &PlayerId) -> bool {
    let to_move = listing.turn.and_then(|turn| listing.seats.get(turn)?.as_ref());
    to_move.is_some_and(|seat| seat.player.as_ref() == Some(player))
}

/// Whether the game cannot begin until the player comes to the seat that is kept for them.
pub(crate) fn expects(listing: &Listing, player: &PlayerId) -> bool {
    listing.status == Status::Waiting
        && own_seat(listing, player).is_some_and(|seat| seat.reserved && !seat.invited)
}

pub(crate) fn waits_for(listing: &Listing, player: &PlayerId) -> bool {
    is_turn_of(listing, player) || expects(listing, player)
}

/// Whether it is a game of days that has no need of the player at present.
pub(crate) fn is_dormant(listing: &Listing, player: &PlayerId) -> bool {
    listing.days.is_some() && !waits_for(listing, player)
}

/// Puts the rooms that wait for the player first, by their deadlines, and dormant games last.
pub(crate) fn sort_by_urgency(listings: &mut [Listing], player: &PlayerId) {
    listings.sort_by_key(|it| (!waits_for(it, player), is_dormant(it, player), it.deadline_ms));
}
