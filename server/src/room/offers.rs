//! Offers: draws, takebacks and rematches, which need the other players' consent.

use std::time::Instant;

use parlor_protocol::{Error, ErrorCode, OfferKind, Reason, Status};

use super::{
    Absence, Room, RoomSpec,
    action::{Decision, not_allowed},
    alarms::MAX_EVENTS,
    event::{self, Event, MoveSource},
    tournament_game::not_in_a_tournament,
};
use crate::{
    games::{GameKind, SeatId},
    text::text,
};

/// Only a rematch can be offered repeatedly between moves, and the archive keeps those offers.
const MAX_OFFERS_PER_MOVE: usize = 50;

impl Room {
    /// Makes an offer, or accepts the same one from another seat.
    pub(super) fn offer(&self, now: Instant, seat: SeatId, kind: OfferKind) -> Decision {
        let stored = stored_kind(kind)?;
        self.check_offer_allowed(kind)?;
        // So that a request sent twice does no harm.
        if self.has_offered(seat, kind) || self.next_room.is_some() {
            return Ok(Vec::new());
        }
        if self.rev >= MAX_EVENTS || self.offered_this_ply.len() >= MAX_OFFERS_PER_MOVE {
            return Err(not_allowed(text!("offer.too_many", "This room has had too many offers.")));
        }
        let pending = self.offerers(kind).next();
        let against_bot = self.people().count() == 1;
        match (kind, pending) {
            (OfferKind::Draw, Some(_)) => {
                let draw = Event::finished(vec![1, 1], Reason::Agreement, self.spent_us(now));
                return Ok(vec![draw]);
            }
            (OfferKind::Draw, None) if against_bot => {
                return Err(not_allowed(text!("offer.bot_plays_on", "Bots play to the end.")));
            }
            (OfferKind::Takeback, _) => {
                let ply = self.last_ply_of(pending.unwrap_or(seat))?;
                if pending.is_some() || against_bot {
                    return Ok(self.take_back(now, ply));
                }
            }
            _ => {}
        }
        if kind != OfferKind::Rematch && self.offered_this_ply.contains(&(seat, kind)) {
            return Err(not_allowed(text!(
                "offer.repeated",
                "You can ask that again after the next move."
            )));
        }
        Ok(vec![Event::Offered { seat, kind: stored }])
    }

    /// Idle players are no longer away afterwards: the position that they stalled in is gone.
    fn take_back(&self, now: Instant, ply: usize) -> Vec<Event> {
        (self.people().filter(|(_, person)| matches!(person.away, Some(Absence::Idle { .. }))))
            .map(|(seat, _)| Event::CameBack { seat })
            .chain([Event::TookBack { ply, spent_us: self.spent_us(now) }])
            .collect()
    }

    /// Withdraws the seat's own offer, or else turns down the others'.
    pub(super) fn decline(&self, seat: SeatId, kind: OfferKind) -> Decision {
        let stored = stored_kind(kind)?;
        let withdraws = self.has_offered(seat, kind);
        let ended = self.offerers(kind).filter(|&offerer| !withdraws || offerer == seat);
        let events: Vec<_> = ended.map(|seat| Event::OfferEnded { seat, kind: stored }).collect();
        if events.is_empty() {
            return Err(not_allowed(text!("offer.none", "There is no such offer to decline.")));
        }
        Ok(events)
    }

    pub(super) fn withdraw_rematch(&self, seat: SeatId) -> Option<Event> {
        self.has_offered(seat, OfferKind::Rematch)
            .then_some(Event::OfferEnded { seat, kind: event::OfferKind::Rematch })
    }

    /// The rematch, once all who are still here want it and have somebody to play.
    pub(super) fn agreed_rematch(&self) -> Option<RoomSpec> {
        if self.status() != Status::Finished || self.offers.is_empty() {
            return None;
        }
        let wants = |seat| self.has_offered(seat, OfferKind::Rematch);
        let unanimous = self
            .people()
            .all(|(seat, person)| wants(seat) || !self.presence.is_playing(&person.id));
        let enough = self.offers.len() >= self.people().count().min(2);
        (unanimous && enough).then(|| self.rematch_for(wants))
    }

    fn check_offer_allowed(&self, kind: OfferKind) -> Result<(), Error> {
        match kind {
            OfferKind::Rematch if !self.policy.rematches => Err(not_in_a_tournament()),
            OfferKind::Rematch if self.status() == Status::Finished && self.setup.is_some() => {
                Ok(())
            }
            OfferKind::Rematch => {
                Err(not_allowed(text!("offer.too_early", "A rematch follows a finished game.")))
            }
            OfferKind::Takeback if !self.policy.takebacks => Err(self
                .refused_by_policy(text!("rated.no_takebacks", "A rated game has no takebacks."))),
            _ if self.kind() == GameKind::Board => self.check_playing(),
            _ => Err(not_allowed(text!(
                "offer.board_only",
                "Only board games have draws and takebacks."
            ))),
        }
    }

    fn has_offered(&self, seat: SeatId, kind: OfferKind) -> bool {
        self.offerers(kind).any(|offerer| offerer == seat)
    }

    /// The seats with an open offer of that kind, the earliest first.
    fn offerers(&self, kind: OfferKind) -> impl Iterator<Item = SeatId> {
        self.offers.iter().filter(move |offer| offer.1 == kind).map(|offer| offer.0)
    }

    /// The ply at which the seat last chose a move.
    fn last_ply_of(&self, seat: SeatId) -> Result<usize, Error> {
        (self.plies.iter().rposition(|ply| ply.seat == seat && ply.by == MoveSource::Occupant))
            .ok_or_else(|| {
                not_allowed(text!("offer.nothing_to_take_back", "You have no move to take back."))
            })
    }
}

fn stored_kind(kind: OfferKind) -> Result<event::OfferKind, Error> {
    event::OfferKind::of(kind).ok_or_else(|| {
        ErrorCode::BadMessage
            .because(text!("offer.unknown", "An offer is a draw, a takeback or a rematch."))
    })
}
