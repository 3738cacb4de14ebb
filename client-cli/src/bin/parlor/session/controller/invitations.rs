//! The invitations that the player has been sent. Accepting one is joining its room.

use parlor_protocol::{Invitation, OfferKind, RoomCode};

use super::Controller;
use crate::{
    session::{Feature, Notice, requests},
    text::{describe, t},
};

/// Far more than a server lets stand at once.
const MAX_INVITATIONS: usize = 100;

impl Controller {
    pub(super) fn on_invitation(&mut self, invitation: Box<Invitation>) {
        let (room, standing) = (invitation.listing.room, &mut self.model.invitations);
        if let Some(known) = standing.iter_mut().find(|it| it.listing.room == room) {
            *known = *invitation;
        } else if standing.len() < MAX_INVITATIONS {
            standing.push(Invitation::clone(&invitation));
            if !self.known_invitations.contains(&room) {
                self.notify(Notice::Invited(invitation));
            }
        }
    }

    pub(super) fn on_invitation_ended(&mut self, room: RoomCode) {
        let is_accepted = self.model.is_entering || self.is_in(room);
        if let Some(ended) = self.take_invitation(room).filter(|_| !is_accepted) {
            let news = t!("invitation.gone", name = describe::player(&ended.from));
            self.notify(Notice::Elsewhere { room, news, is_urgent: false });
        }
    }

    /// From the inviter, it withdraws.
    pub(super) fn decline_invitation(&mut self, room: RoomCode) {
        if self.require(Feature::Invitations) {
            self.query(requests::decline(room, OfferKind::Invitation));
            if let Some(declined) = self.take_invitation(room) {
                let name = describe::player(&declined.from);
                self.notify(Notice::Info(t!("invitation.you_decline", name = name)));
            }
        }
    }

    /// Forgets them all after a reconnect, since the server repeats those that still stand.
    pub(super) fn await_invitations(&mut self) {
        self.known_invitations =
            self.model.invitations.drain(..).map(|invitation| invitation.listing.room).collect();
    }

    fn take_invitation(&mut self, room: RoomCode) -> Option<Invitation> {
        let at = self.model.invitations.iter().position(|it| it.listing.room == room)?;
        Some(self.model.invitations.remove(at))
    }
}
