//! The player's own rooms, and what happens in those that they are not following.

use parlor_protocol::{Listing, Mine, PlayerId, Request, Status};

use super::Controller;
use crate::{
    listing,
    session::{Entry, Feature, Notice, Purpose},
    text::{listings, t},
};

/// As many as `mine` lists.
const MAX_OWN_ROOMS: usize = 100;

impl Controller {
    pub(super) fn ask_for_own_rooms(&mut self, purpose: Purpose) {
        self.recent_listings.clear();
        self.request(Request::Mine, purpose);
    }

    /// For when `listing` messages may have been missed, or have nothing to add to.
    pub(super) fn refresh_own_rooms(&mut self) {
        if self.model.has(Feature::Days) {
            self.ask_for_own_rooms(Purpose::Query);
        }
    }

    pub(super) fn on_own_rooms(&mut self, Mine { rooms: mut mine, tournaments, .. }: Mine) {
        self.model.lobby.tournaments = tournaments;
        for listing in &self.recent_listings {
            replace(&mut mine, listing, &self.model.welcome.player);
        }
        if self.model.room.is_none() {
            let is_live = |it: &&Listing| it.status == Status::Playing && it.days.is_none();
            self.model.kept_seat = mine.iter().find(is_live).map(|listing| listing.room);
        }
        listing::sort_by_urgency(&mut mine, &self.model.welcome.player);
        self.model.lobby.mine = mine;
    }

    pub(super) fn on_listing(&mut self, new: Listing) {
        let is_followed = self.is_in(new.room) || self.model.is_entering;
        let (mine, player) = (&mut self.model.lobby.mine, &self.model.welcome.player);
        let old = replace(mine, &new, player);
        listing::sort_by_urgency(mine, player);
        mine.truncate(MAX_OWN_ROOMS);
        if !is_followed && let Some(news) = listings::news(old.as_ref(), &new, player) {
            let is_live = new.status == Status::Playing && new.days.is_none();
            let is_urgent = is_live || listing::waits_for(&new, player);
            self.notify(Notice::Elsewhere { room: new.room, news, is_urgent });
        }
        if !is_followed && old.is_some_and(|old| old.status == Status::Waiting) {
            self.calls.repeat_if_begun(&new);
        }
        self.recent_listings.retain(|recent| recent.room != new.room);
        self.recent_listings.insert(0, new);
        self.recent_listings.truncate(MAX_OWN_ROOMS);
    }

    pub(super) fn go_to_next_game(&mut self) {
        if self.skip_series_pause() {
            return;
        }
        let next = self.model.awaiting().next().map(|listing| listing.room.to_string());
        match next {
            Some(room) => self.enter_chosen(Entry::Join { room, seat: None }),
            None => self.notify(Notice::NotSent(t!("mine.none_waits"))),
        }
    }
}

/// Takes the room's old line out, and puts the new one in if the player still has a part in it.
fn replace(mine: &mut Vec<Listing>, new: &Listing, player: &PlayerId) -> Option<Listing> {
    let old = mine.iter().position(|it| it.room == new.room).map(|at| mine.remove(at));
    let is_seated = listing::own_seat(new, player).is_some_and(|seat| !seat.invited);
    if is_seated && new.status != Status::Finished {
        mine.insert(0, new.clone());
    }
    old
}
