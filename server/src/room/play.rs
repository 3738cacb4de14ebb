//! Moves, and the ways that a game ends.

use std::time::{Duration, Instant};

use parlor_protocol::{Error, ErrorCode, Move, Outcome, PlayerId, Reason, Status};

use super::{
    Room,
    action::{Decision, not_allowed},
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
        let is_away = self.person(seat).is_some_and(|person| person.away.is_some());
        let came_back = is_away.then_some(Event::CameBack { seat });
        let arrival = self.person(seat).and_then(|person| person.arrival(seat));
        Ok(arrival
            .into_iter()
            .chain(came_back)
            .chain(self.move_events(now, typed, MoveSource::Occupant)?)
            .collect())
    }

    /// The move of the bot that is to move. It is validated like anybody's.
    pub(super) fn play_for_bot(&self, now: Instant, mv: &Move) -> Decision {
        let stands_in = self.person(self.position.turn()).is_some();
        self.move_events(
            now,
            mv,
            if stands_in { MoveSource::StandIn } else { MoveSource::Occupant },
        )
    }

    pub(super) fn check_turn(&self, seat: SeatId) -> Result<(), Error> {
        Err(ErrorCode::NotYourTurn.because(match self.check_still_playing(seat) {
            Err(refusal) => refusal.text,
            Ok(()) if self.turn() != Some(seat) => {
                text!("move.not_your_turn", "It is not your turn.")
            }
            Ok(()) if self.flagged => {
                text!("move.flagged", "Your time ran out, so a bot makes this move.")
            }
            Ok(()) => return Ok(()),
        }))
    }

    /// The move if it is legal, the moves that it forces, and the end of the game if it brings that.
    fn move_events(&self, now: Instant, typed: &str, by: MoveSource) -> Decision {
        let (mut position, mut events) = (self.position.clone(), Vec::new());
        let mv = position.validate(typed).map_err(|why| ErrorCode::IllegalMove.because(why))?;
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
        Ok(events)
    }

    pub(super) fn resign(&self, now: Instant, seat: SeatId) -> Decision {
        self.check_still_playing(seat)?;
        if self.is_placed(seat) {
            return Ok(Vec::new());
        }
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
            _ => Err(not_allowed(text!(
                "claim.nobody_away",
                "A win can be claimed only in a board game, when the opponent is away."
            ))),
        }
    }

    /// The game is under way, and the seat has not resigned.
    fn check_still_playing(&self, seat: SeatId) -> Result<(), Error> {
        self.check_playing()?;
        if self.resigned.contains(&seat) {
            return Err(not_allowed(text!("move.resigned", "You have resigned.")));
        }
        Ok(())
    }

    pub(super) fn check_playing(&self) -> Result<(), Error> {
        Err(not_allowed(match self.status() {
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
