//! Moves, and the ways that a game ends.

use std::time::{Duration, Instant};

use parlor_protocol::{Error, ErrorCode, Move, Outcome, PlayerId, Reason, Status};

use super::{
    Room,
    action::Decision,
    event::{Event, MoveSource},
};
use crate::{
    games::{GameKind, SeatId, demote_resigned, game_over},
    text::{internal_error, text},
};

impl Room {
    pub(super) fn play(
        &self,
        now: Instant,
        seat: SeatId,
        ply: usize,
        rev: Option<u64>,
        typed: &str,
    ) -> Decision {
        if ply != self.plies.len() {
            return Err(ErrorCode::StaleMove.because(text!(
                "move.stale",
                "That move answers ply {sent}, but the game is at ply {ply}.",
                sent = ply,
                ply = self.plies.len(),
            )));
        }
        if rev.is_some_and(|rev| rev < self.last_takeback) {
            let text =
                text!("move.taken_back", "That move answers a position from before the takeback.");
            return Err(ErrorCode::StaleMove.because(text));
        }
        self.check_turn(seat)?;
        let mv =
            self.position.validate(typed).map_err(|why| ErrorCode::IllegalMove.because(why))?;
        let is_away = self.person(seat).is_some_and(|person| person.away.is_some());
        let mut events = Vec::from_iter(is_away.then_some(Event::CameBack { seat }));
        self.push_move(&mut events, now, mv, MoveSource::Occupant)?;
        Ok(events)
    }

    /// The move of the bot that is to move. It is judged like anybody's.
    pub(super) fn play_for_bot(&self, now: Instant, mv: &Move) -> Decision {
        let mv = self.position.validate(mv).map_err(|why| ErrorCode::IllegalMove.because(why))?;
        let by =
            self.person(self.position.turn()).map_or(MoveSource::Occupant, |_| MoveSource::StandIn);
        let mut events = Vec::new();
        self.push_move(&mut events, now, mv, by)?;
        Ok(events)
    }

    pub(super) fn check_turn(&self, seat: SeatId) -> Result<(), Error> {
        let refuse = |why| ErrorCode::NotYourTurn.because(why);
        self.check_still_playing(seat).map_err(|refusal| refuse(refusal.text))?;
        if self.turn() != Some(seat) {
            return Err(refuse(text!("move.not_your_turn", "It is not your turn.")));
        }
        if self.flagged {
            return Err(refuse(text!(
                "move.flagged",
                "Your time ran out, so a bot makes this move."
            )));
        }
        Ok(())
    }

    /// Adds the move, the moves that it forces, and the end of the game if it brings that.
    fn push_move(
        &self,
        events: &mut Vec<Event>,
        now: Instant,
        mv: Move,
        by: MoveSource,
    ) -> Result<(), Error> {
        let mut position = self.position.boxed_clone();
        let mut next = Some((mv, by, self.spent_us(now)));
        while let Some((mv, by, spent_us)) = next {
            let seat = position.turn();
            position.play(&mv).map_err(|_| internal_error())?;
            events.push(Event::Moved { seat, mv, by, spent_us });
            if let Some(Outcome { ranks, reason, .. }) = position.outcome() {
                events.push(Event::finished(demote_resigned(&ranks, &self.resigned), reason, 0));
                break;
            }
            next = position.forced().map(|forced| (forced, MoveSource::Rules, 0));
        }
        Ok(())
    }

    pub(super) fn resign(&self, now: Instant, seat: SeatId) -> Decision {
        self.check_still_playing(seat)?;
        Ok(vec![match self.kind() {
            GameKind::Cards => Event::Resigned { seat },
            _ => self.loss_for(seat, Reason::Resignation, self.spent_us(now)),
        }])
    }

    pub(super) fn claim(&self, now: Instant, seat: SeatId) -> Decision {
        self.check_playing()?;
        match self.people().find(|&(other, person)| other != seat && person.away.is_some()) {
            Some((absent, _)) if self.kind() == GameKind::Board => {
                Ok(vec![self.loss_for(absent, Reason::Forfeit, self.spent_us(now))])
            }
            _ => Err(ErrorCode::NotAllowed.because(text!(
                "claim.nobody_away",
                "A win can be claimed only in a board game, when the opponent is away."
            ))),
        }
    }

    /// The game is under way, and the seat has not resigned.
    fn check_still_playing(&self, seat: SeatId) -> Result<(), Error> {
        self.check_playing()?;
        if self.resigned.contains(&seat) {
            return Err(ErrorCode::NotAllowed.because(text!("move.resigned", "You have resigned.")));
        }
        Ok(())
    }

    pub(super) fn check_playing(&self) -> Result<(), Error> {
        Err(ErrorCode::NotAllowed.because(match self.status() {
            Status::Waiting => text!("game.not_started", "The game has not started yet."),
            Status::Finished => game_over(),
            Status::Playing => return Ok(()),
        }))
    }

    pub(super) fn loss_for(&self, loser: SeatId, reason: Reason, spent_us: u64) -> Event {
        let ranks = self.seats.seats().map(|seat| if seat == loser { 2 } else { 1 }).collect();
        Event::finished(ranks, reason, spent_us)
    }

    /// What the present turn has cost the clock of the seat to move.
    pub(super) fn spent_us(&self, now: Instant) -> u64 {
        let (Some(seat), Some(_)) = (self.turn(), &self.clock) else { return 0 };
        let spent = self.turn_timer.elapsed(now).saturating_sub(self.lag_allowance(seat));
        spent.as_micros().try_into().unwrap_or(u64::MAX)
    }

    pub(super) fn clock_runs(&self) -> bool {
        self.clock.is_some() && self.turn().is_some()
    }

    pub(super) fn is_on_the_clock(&self, player: &PlayerId) -> bool {
        self.clock.is_some() && self.turn().is_some_and(|turn| self.seat_of(player) == Some(turn))
    }

    pub(super) fn lag_allowance(&self, seat: SeatId) -> Duration {
        self.person(seat).map_or(Duration::ZERO, |_| self.presence.of(seat).lag)
    }
}
