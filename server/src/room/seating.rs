//! Taking and leaving seats, and the start of the game.

use parlor_protocol::{Error, ErrorCode, Level, PlayerId, Status};

use super::{
    Absence, Occupant, Person, Room,
    action::{Decision, Joining},
    event::{self, Event},
};
use crate::text::{internal_error, text};

const LONGEST_NONCE: usize = 64;

impl Room {
    pub(super) fn join(&self, player: &PlayerId, joining: &Joining) -> Decision {
        let &Joining { seat: wanted, engine, has_account, .. } = joining;
        let nonce = joining.nonce.as_deref().unwrap_or_default();
        if nonce.len() > LONGEST_NONCE || !nonce.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            let text = text!(
                "join.bad_nonce",
                "A nonce is at most {most} letters and digits.",
                most = LONGEST_NONCE
            );
            return Err(ErrorCode::BadMessage.because(text));
        }
        self.check_seat(wanted)?;
        if let Some((seat, person)) = self.people().find(|(_, person)| person.id == *player) {
            let is_news = engine && !person.engine && self.status() != Status::Finished;
            let mark = is_news.then_some(Event::EngineSat { seat });
            return Ok(mark.into_iter().chain(self.rejoin(seat, person, nonce)?).collect());
        }
        if self.status() == Status::Finished {
            return Err(ErrorCode::RoomFull
                .because(text!("join.finished", "That game is over, but you can watch it.")));
        }
        let seat = self.free_seats(wanted)?[0];
        if self.policy.accounts_only && !has_account {
            return Err(accounts_only());
        }
        let mut events = vec![Event::Sat { seat, player: player.clone(), reserved: false }];
        events.extend(engine.then_some(Event::EngineSat { seat }));
        if self.owner.is_none() {
            events.push(Event::OwnerChanged { owner: Some(player.clone()) });
        }
        events.extend(self.settle_in(seat, player, nonce)?);
        Ok(events)
    }

    fn rejoin(&self, seat: usize, person: &Person, nonce: &str) -> Decision {
        // Somebody who is stalling cannot shake that off without a move being made.
        let returns =
            person.away.is_some_and(|away| away != Absence::Idle { ply: self.plies.len() });
        match self.status() {
            Status::Waiting
                if person.reserved || (person.nonce.is_empty() && !nonce.is_empty()) =>
            {
                self.settle_in(seat, &person.id, nonce)
            }
            Status::Playing if returns => Ok(vec![Event::CameBack { seat }]),
            _ => Ok(Vec::new()),
        }
    }

    fn settle_in(&self, seat: usize, player: &PlayerId, nonce: &str) -> Decision {
        let mut seats = self.seats.clone();
        let person = Person { nonce: nonce.to_owned(), ..Person::new(player.clone()) };
        seats[seat] = Some(Occupant::Person(person));
        let joined = Event::Joined { seat, nonce: nonce.to_owned() };
        Ok([joined].into_iter().chain(self.start_if_full(&seats)?).collect())
    }

    pub(super) fn seat_bots(
        &self,
        player: &PlayerId,
        level: Option<Level>,
        wanted: Option<usize>,
        rated_games: &[String],
    ) -> Decision {
        let not_allowed = |text| ErrorCode::NotAllowed.because(text);
        self.check_seat(wanted)?;
        if self.status() != Status::Waiting {
            return Err(not_allowed(text!("start.started", "The game has already started.")));
        }
        if self.owner.as_ref() != Some(player) {
            return Err(not_allowed(text!(
                "start.not_owner",
                "Only the room's owner can seat bots."
            )));
        }
        if self.policy.accounts_only {
            return Err(accounts_only());
        }
        let game = self.game.profile.name;
        if !self.plies.is_empty() && rated_games.iter().any(|rated| rated == game) {
            return Err(no_help_while_rated());
        }
        let level = level.unwrap_or_else(|| self.game.default_level());
        let code =
            if level == Level::Unknown { ErrorCode::BadMessage } else { ErrorCode::NotAllowed };
        self.game.bot(level).map_err(|text| code.because(text))?;

        let (mut seats, mut events) = (self.seats.clone(), Vec::new());
        for seat in self.free_seats(wanted)? {
            seats[seat] = Some(Occupant::Bot(level));
            events.push(bot_sat(seat, level)?);
        }
        events.extend(self.start_if_full(&seats)?);
        Ok(events)
    }

    /// Before the game, frees the player's seat and passes the room on. Afterwards, nothing.
    pub(super) fn leave(&self, player: &PlayerId) -> Vec<Event> {
        if self.status() != Status::Waiting {
            return Vec::new();
        }
        let mut events = Vec::from_iter(self.seat_of(player).map(|seat| Event::Left { seat }));
        if self.owner.as_ref() == Some(player) {
            let heir = self.players().find(|&other| other != player).cloned();
            if heir.is_none() {
                // The next to come should not find a stranger's bots in the way.
                let bots = (0..self.seats.len())
                    .filter(|&seat| matches!(self.seats[seat], Some(Occupant::Bot(_))));
                events.extend(bots.map(|seat| Event::Left { seat }));
            }
            events.push(Event::OwnerChanged { owner: heir });
        }
        events
    }

    /// The start of the game, if `seats` leave nobody to wait for.
    pub(super) fn start_if_full(&self, seats: &[Option<Occupant>]) -> Result<Option<Event>, Error> {
        let nonces = seats.iter().map(|occupant| match occupant.as_ref()? {
            Occupant::Person(person) => (!person.reserved).then(|| person.nonce.clone()),
            _ => Some(String::new()),
        });
        let Some(nonces) = nonces.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let setup = self.position.draw(&self.seed, &nonces).map_err(|_| internal_error())?;
        Ok(Some(Event::Started { setup }))
    }

    fn check_seat(&self, seat: Option<usize>) -> Result<(), Error> {
        if seat.is_some_and(|seat| seat >= self.seats.len()) {
            Err(no_such_seat(self.seats.len()))
        } else {
            Ok(())
        }
    }

    /// The seat wanted, or else all that are free; never none.
    fn free_seats(&self, wanted: Option<usize>) -> Result<Vec<usize>, Error> {
        let is_free = |&seat: &usize| {
            self.seats[seat].is_none() && wanted.is_none_or(|wanted| wanted == seat)
        };
        let free: Vec<_> = (0..self.seats.len()).filter(is_free).collect();
        if !free.is_empty() {
            return Ok(free);
        }
        Err(ErrorCode::RoomFull.because(match wanted {
            Some(_) => text!("join.seat_taken", "That seat is taken."),
            None => text!("join.full", "Every seat is taken, but you can watch."),
        }))
    }
}

pub(super) fn bot_sat(seat: usize, level: Level) -> Result<Event, Error> {
    Ok(Event::BotSat { seat, level: event::Level::of(level).ok_or_else(internal_error)? })
}

pub(super) fn no_such_seat(seats: usize) -> Error {
    let text =
        text!("join.no_such_seat", "This game's seats are numbered 0 to {last}.", last = seats - 1);
    ErrorCode::BadMessage.because(text)
}

pub(crate) fn no_help_while_rated() -> Error {
    ErrorCode::NotAllowed.because(text!(
        "rated.no_help",
        "You are playing this game rated. Until that ends, it has no hints, no reviews, and no bot from a set position."
    ))
}

fn accounts_only() -> Error {
    ErrorCode::NotAllowed.because(text!(
        "rated.accounts_only",
        "This game is rated, so only accounts can sit in it."
    ))
}
