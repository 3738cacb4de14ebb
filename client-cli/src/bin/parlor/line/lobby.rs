//! The lobby and the player's own games, as tables of rooms.

use parlor_protocol::{Invitation, Listing, Lobby, PlayerId, RoomCode, Welcome};

use super::tournament;
use crate::{
    text::{columns, describe, listings, t},
    tournament::listed,
};

/// More codes than this are no help to read.
const MAX_CODES_LISTED: usize = 5;

pub(crate) fn lines(lobby: &Lobby, welcome: &Welcome) -> Vec<String> {
    let mut lines = vec![
        t!("lobby.online", name = describe::player(&welcome.name), count = lobby.online),
        String::new(),
    ];
    if lobby.rooms.is_empty() {
        lines.push(t!("lobby.empty"));
    } else {
        let heading = [
            t!("lobby.room"),
            t!("lobby.game"),
            t!("lobby.status"),
            t!("lobby.seats"),
            t!("lobby.watching"),
            t!("lobby.players"),
        ];
        lines.extend(columns::align([heading].into_iter().chain(lobby.rooms.iter().map(row))));
    }
    if !lobby.tournaments.is_empty() {
        lines.extend([String::new(), t!("tournament.title")]);
        lines.extend(tournament::list(&listed(&[], Some(lobby))));
    }
    if !lobby.seeking.is_empty() {
        lines.push(String::new());
        lines.extend(lobby.seeking.iter().map(listings::seeking));
    }
    if welcome.rooms.len() > MAX_CODES_LISTED {
        lines.extend([String::new(), t!("mine.how_many", count = welcome.rooms.len())]);
    } else if !welcome.rooms.is_empty() {
        let rooms = describe::list(welcome.rooms.iter().map(RoomCode::to_string));
        lines.extend([String::new(), t!("lobby.unfinished", rooms = rooms)]);
    }
    lines
}

/// The player's rooms, and then their invitations.
pub(crate) fn own(mine: &[Listing], invitations: &[Invitation], player: &PlayerId) -> Vec<String> {
    let row = |listing: &Listing, status, names| {
        let left = listings::time_left(listing).unwrap_or_default();
        [listing.room.to_string(), status, left, listings::game(listing), names]
    };
    let own = mine
        .iter()
        .map(|it| row(it, listings::status(it, player), listings::opponents(it, player)));
    let invited = (invitations.iter())
        .map(|it| row(&it.listing, t!("mine.status.invitation"), describe::player(&it.from)));
    let mut lines = columns::align(own.chain(invited));
    lines.extend(lines.is_empty().then(|| t!("mine.empty")));
    lines
}

fn row(listing: &Listing) -> [String; 6] {
    let names = || listing.seats.iter().flatten().map(|seat| describe::player(&seat.name));
    [
        describe::room(listing.room, listing.table.as_deref()),
        listings::game(listing),
        describe::status(listing.status),
        format!("{}/{}", names().count(), listing.seats.len()),
        listing.spectators.to_string(),
        describe::list(names()),
    ]
}
