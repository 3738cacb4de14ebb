//! Games of days: their deadlines, and what the store keeps so that they can sleep between moves.

use std::time::Duration;

use parlor_protocol::{Listing, PlayerId, Reason, RoomCode, Status};
use serde::{Deserialize, Serialize};

use super::{GameSummary, Names, Room, event::Event};
use crate::{
    games::SeatId,
    journal::StateMachine,
    store::{Correspondence, RoomIndex},
    time::Date,
};

pub(super) fn days(count: u32) -> Duration {
    Duration::from_hours(24) * count
}

/// A game of days as a list shows it. It is a stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct CorrespondenceSummary {
    game: GameSummary,
    turn: SeatId,
    deadline_ms: u64,
}

impl CorrespondenceSummary {
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice(bytes).ok()
    }

    pub fn players(&self) -> impl Iterator<Item = &PlayerId> {
        self.game.players()
    }

    pub fn into_listing(self, room: RoomCode, names: &Names, today: Date) -> Listing {
        let mut listing = self.game.into_listing(room, names);
        listing.turn = Some(self.turn.index());
        listing.deadline_ms = Some(today.in_unix_time(self.deadline_ms));
        listing
    }
}

impl Room {
    /// Whether it is a game of days that is under way.
    pub(super) fn is_correspondence(&self) -> bool {
        self.settings.days.is_some() && self.status() == Status::Playing
    }

    /// The deadline that must follow these events, if they begin a turn in a game of days.
    pub(super) fn deadline_after(&self, events: &[Event]) -> Option<Event> {
        let at_ms = Some(self.today.after(days(self.settings.days?)).ms);
        let begins_turn = |it: &Event| {
            matches!(it, Event::Started { .. } | Event::Moved { .. } | Event::TookBack { .. })
        };
        let goes_on = !matches!(events.last()?, Event::Finished { .. });
        (goes_on && events.iter().any(begins_turn)).then_some(Event::Deadline { at_ms })
    }

    /// `None` if these events do not change it.
    pub(super) fn index_after(&self, events: &[Event]) -> Option<RoomIndex> {
        let is_boundary =
            |it: &Event| matches!(it, Event::Finished { .. } | Event::Rematched { .. });
        let may_change = self.settings.days.is_some()
            || (self.settings.series.is_some() && events.iter().any(is_boundary));
        let mut after = may_change.then(|| self.clone())?;
        events.iter().try_for_each(|event| after.apply(event.clone(), self.today_at).ok())?;
        Some(after.index())
    }

    /// A room wakes at once if a bot is to move, or its series' next game is yet to be opened: a
    /// crash may have come in between.
    pub fn index(&self) -> RoomIndex {
        let correspondence = self.correspondence();
        let wake_ms = match correspondence {
            Some(_) if self.bot_to_move().is_none() => self.deadline,
            Some(_) => Some(0),
            None => self.next_in_series().map(|_| 0),
        };
        RoomIndex { wake_ms, correspondence }
    }

    fn correspondence(&self) -> Option<Correspondence> {
        let (turn, deadline_ms) = self.settings.days.and(self.turn()).zip(self.deadline)?;
        let game = GameSummary::of(self, Vec::new(), Reason::Unfinished.into(), false);
        let due = |seat| (seat == turn).then_some(deadline_ms);
        Some(Correspondence {
            players: self.people().map(|(seat, person)| (person.id.clone(), due(seat))).collect(),
            summary: serde_json::to_vec(&CorrespondenceSummary { game, turn, deadline_ms }).ok()?,
        })
    }
}
