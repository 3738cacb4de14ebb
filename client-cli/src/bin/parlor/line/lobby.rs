//! The lobby, as a table of rooms.

use parlor_protocol::{Listing, Lobby, RoomCode, Welcome};

use crate::text::{columns, describe, t};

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
    if !welcome.rooms.is_empty() {
        let rooms = describe::list(welcome.rooms.iter().map(RoomCode::to_string));
        lines.extend([String::new(), t!("lobby.unfinished", rooms = rooms)]);
    }
    lines
}

fn row(listing: &Listing) -> [String; 6] {
    let names = || listing.seats.iter().flatten().map(|seat| describe::player(&seat.name));
    [
        describe::room(listing.room, listing.table.as_deref()),
        describe::game(&listing.game, &listing.rules, listing.clock, listing.rated),
        describe::status(listing.status),
        format!("{}/{}", names().count(), listing.seats.len()),
        listing.spectators.to_string(),
        describe::list(names()),
    ]
}
