//! Seats that are kept for people who have yet to say whether they will play.

use parlor_protocol::{PlayerId, Status};

use super::{
    Person, Room,
    action::{Decision, not_allowed},
    event::{Event, InvitationEnd},
};
use crate::text::text;

impl Room {
    /// Whether the room waits, and nobody loses a seat in it by being away.
    pub(super) fn keeps_seats(&self) -> bool {
        self.status() == Status::Waiting && self.deadline.is_some()
    }

    pub(super) fn is_invited(&self, player: &PlayerId) -> bool {
        self.people().any(|(_, person)| person.invited && person.id == *player)
    }

    /// While any invitation stands.
    pub(super) fn inviter(&self) -> Option<&PlayerId> {
        let is_inviting =
            self.status() == Status::Waiting && self.people().any(|(_, it)| it.invited);
        self.settings.owner.as_ref().filter(|_| is_inviting)
    }

    /// Turns the player's invitation down, or withdraws those that they made.
    pub(super) fn decline_invitation(&self, player: &PlayerId) -> Decision {
        match (self.inviter(), self.seat_of(player)) {
            (Some(inviter), _) if inviter == player => {
                Ok(self.end_invitations(InvitationEnd::Withdrawn))
            }
            (Some(_), Some(seat)) if self.is_invited(player) => {
                Ok(vec![Event::InvitationEnded { seat, why: InvitationEnd::Declined }])
            }
            _ => {
                Err(not_allowed(text!("invite.none", "There is no such invitation, or no longer.")))
            }
        }
    }

    /// Frees every invited seat. The others are then kept no longer, unless the game is one of days.
    pub(super) fn end_invitations(&self, why: InvitationEnd) -> Vec<Event> {
        let invited = self.people().filter(|(_, person)| person.invited);
        let stops_keeping = self.keeps_seats() && self.settings.days.is_none();
        (invited.map(|(seat, _)| Event::InvitationEnded { seat, why }))
            .chain(stops_keeping.then_some(Event::Deadline { at_ms: None }))
            .collect()
    }

    /// The `start`, allowing for those whose seats were kept while they were gone. A game on a clock
    /// waits for them instead, and any other goes on keeping their seats. `present` is the player whose
    /// request has filled the room.
    pub(super) fn start_with_the_absent(&self, start: Event, present: &PlayerId) -> Vec<Event> {
        let matters = self.keeps_seats() && self.settings.days.is_none();
        let mut events: Vec<_> = (self.people().filter(|_| matters))
            .filter(|(_, person)| person.id != *present && !self.presence.is_playing(&person.id))
            .map(|(seat, _)| Event::Reserved { seat })
            .collect();
        if events.is_empty() {
            events.push(start);
        } else if self.clock.is_none() {
            events.extend([start, Event::Deadline { at_ms: self.deadline }]);
        }
        events
    }

    /// Whether the game has started without them, and they do not yet count as away or idle.
    pub(super) fn is_awaited(&self, person: &Person) -> bool {
        person.reserved && self.deadline.is_some()
    }
}
