//! Auto-watch, which goes from one lively game to the next.

use std::time::{Duration, Instant};

use parlor_protocol::{Listing, Lobby, RoomCode, Status};

use super::Controller;
use crate::{
    room_state::series_goes_on,
    session::{Entry, requests},
};

/// How long a game may go without a move, if another is under way.
const STALLED_AFTER: Duration = Duration::from_secs(30);
/// How often a stalled game's viewer looks for another.
const LOOK_EVERY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct AutoWatch {
    /// The lobby may go on naming this game as the liveliest for a moment after its end.
    last_watched: Option<RoomCode>,
    /// The room, ply and status that `alarm` was set for.
    position: Option<(RoomCode, usize, Status)>,
    /// When to leave a finished game, or to look for one that is not stalled.
    pub(super) alarm: Option<Instant>,
    is_stalled: bool,
}

impl Controller {
    pub(super) fn set_auto_watch(&mut self, is_on: bool) {
        (self.model.is_auto_watching, self.auto_watch) = (is_on, AutoWatch::default());
        self.watch_liveliest();
    }

    /// A game that cannot be entered is not tried again: the lobby will name another.
    pub(super) fn watch_liveliest(&mut self) {
        let liveliest = self.model.lobby.public.as_ref().and_then(|lobby| lobby.liveliest);
        if let Some(room) = liveliest.filter(|&room| Some(room) != self.auto_watch.last_watched)
            && self.model.is_auto_watching
            && !self.model.is_entering
        {
            self.auto_watch_room(room);
        }
    }

    pub(super) fn follow_liveliest(&mut self, now: Instant) {
        let watched = self.model.state().filter(|_| self.model.is_auto_watching);
        // A series is followed to its end.
        let watched = watched.filter(|state| !series_goes_on(state));
        let position = watched.map(|state| (state.room, state.ply, state.status));
        let is_over = position.is_some_and(|(.., status)| status == Status::Finished);
        let watch = &mut self.auto_watch;
        if position != watch.position {
            let wait = if is_over { self.policy.result_pause } else { STALLED_AFTER };
            (watch.position, watch.alarm, watch.is_stalled) =
                (position, position.map(|_| now + wait), false);
        }
        if watch.alarm.take_if(|alarm| *alarm <= now).is_none() {
            return;
        }
        if is_over {
            return self.leave();
        }
        (watch.alarm, watch.is_stalled) = (Some(now + LOOK_EVERY), true);
        if self.model.is_online {
            self.query(requests::list(false));
        }
    }

    /// Takes the next game in the lobby's order, so that two stalled ones cannot hide a third.
    pub(super) fn leave_stalled_game(&mut self, lobby: &Lobby) {
        let Some(stalled) = self.model.state().filter(|_| self.auto_watch.is_stalled) else {
            return;
        };
        let is_other = |listing: &&Listing| listing.room != stalled.room;
        let from_stalled = lobby.rooms.iter().skip_while(is_other).chain(&lobby.rooms);
        if let Some(next) = from_stalled.filter(is_other).find(|it| is_under_way(it)) {
            self.leave();
            self.auto_watch_room(next.room);
        }
    }

    fn auto_watch_room(&mut self, room: RoomCode) {
        self.auto_watch.last_watched = Some(room);
        self.enter(Entry::Watch(room.to_string()));
    }
}

/// Whether it has begun, and somebody is there to move or nobody needs to be.
fn is_under_way(listing: &Listing) -> bool {
    let people = || listing.seats.iter().flatten().filter(|seat| seat.bot.is_none());
    let is_attended = people().any(|seat| seat.connected != Some(false) && !seat.away);
    listing.status == Status::Playing && (is_attended || people().next().is_none())
}
