//! One player's rooms, awake or asleep: listing them, and telling the player when one changes.

use std::collections::HashSet;

use parlor_protocol::{Error, Listing, Message, PlayerId, RoomCode};

use super::{Lobby, directory::MAX_LISTED};
use crate::{
    coordinator::ListingUpdate,
    room::{CorrespondenceSummary, RoomSummary},
};

impl Lobby {
    /// For the `mine` message.
    pub async fn mine(&self, player: &PlayerId) -> Result<Vec<Listing>, Error> {
        // These first: a game of days that starts meanwhile is then in both lists, and not in neither.
        let codes = self.players.rooms_of(player);
        let mut others = self.directory.lock().listings(codes.iter().rev());
        let mut rooms = self.correspondence_of(player).await?;
        others.retain(|other| rooms.iter().all(|game| game.room != other.room));
        let is_to_move = |game: &&Listing| {
            let seat = game.turn.and_then(|turn| game.seats.get(turn)?.as_ref());
            seat.is_some_and(|seat| seat.player.as_ref() == Some(player))
        };
        let urgent = rooms.iter().take_while(is_to_move).count();
        rooms.splice(urgent..urgent, others);
        rooms.truncate(MAX_LISTED);
        Ok(rooms)
    }

    /// For `welcome`. If the games of days cannot be read, that keeps nobody from signing in.
    pub async fn codes_of(&self, player: &PlayerId) -> Vec<RoomCode> {
        let mut codes = self.players.rooms_of(player);
        let games = self.store.sleeping_store().correspondence_of(player.clone(), MAX_LISTED).await;
        for (room, _) in games.unwrap_or_default() {
            codes.extend((!codes.contains(&room)).then_some(room));
        }
        codes
    }

    async fn correspondence_of(&self, player: &PlayerId) -> Result<Vec<Listing>, Error> {
        let games =
            self.store.sleeping_store().correspondence_of(player.clone(), MAX_LISTED).await?;
        let games: Vec<_> = (games.into_iter())
            .filter_map(|(room, bytes)| Some((room, CorrespondenceSummary::decode(&bytes)?)))
            .collect();
        if games.is_empty() {
            return Ok(Vec::new());
        }
        let players: HashSet<_> =
            games.iter().flat_map(|(_, game)| game.players()).cloned().collect();
        let names = self.players.names(Vec::from_iter(players)).await?;
        let today = self.context.driver.calendar.today();
        Ok(games.into_iter().map(|(room, game)| game.into_listing(room, &names, today)).collect())
    }

    /// To its players' connections at this server.
    pub fn send_listing(&self, ListingUpdate { players, listing }: &ListingUpdate) {
        let frame = Message::Listing(Box::new(listing.clone())).into();
        players.iter().for_each(|player| self.players.send_to(player, &frame));
    }
}

/// What to tell the players of a room that they need not follow, if its seats, status or turn have
/// changed. A room that has just opened has no `before`.
pub(super) fn listing_update(
    before: Option<&RoomSummary>,
    after: &RoomSummary,
) -> Option<ListingUpdate> {
    let both = || before.into_iter().chain([after]);
    both().find(|room| room.tells_players)?;
    let essentials = |RoomSummary { listing, .. }: &RoomSummary| {
        let seats = listing
            .seats
            .iter()
            .map(|seat| seat.as_ref().map(|it| (it.player.clone(), it.reserved)));
        (Vec::from_iter(seats), listing.status, listing.turn, listing.deadline_ms)
    };
    if before.map(essentials) == Some(essentials(after)) {
        return None;
    }
    let seats =
        both().flat_map(|room| room.listing.seats.iter().flatten()).filter(|seat| !seat.invited);
    let players = seats.filter_map(|seat| seat.player.clone()).collect();
    Some(ListingUpdate { players, listing: after.listing.clone() })
}
