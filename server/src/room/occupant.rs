//! Who sits in a seat, and the events that put them there.

use parlor_protocol::{Error, Level, PlayerId};

use super::event::{self, Event};
use crate::{
    games::{BySeat, SeatId},
    text::internal_error,
};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Occupant {
    Person(Person),
    Bot(Level),
    /// Known only by name: a player of an imported game, or a tournament's entrant on a real board
    /// for whom nobody moves yet.
    Named {
        name: String,
        nonce: String,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Person {
    pub id: PlayerId,
    pub nonce: String,
    /// The seat is held for them, and they have yet to `join`.
    pub reserved: bool,
    /// Nor have they said that they will.
    pub invited: bool,
    /// A program chooses the moves.
    pub engine: bool,
    pub away: Option<Absence>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Absence {
    Disconnected,
    /// Connected, but would not make the move at this ply.
    Idle {
        ply: usize,
    },
}

impl Person {
    pub fn new(id: PlayerId) -> Self {
        Self {
            id,
            nonce: String::new(),
            reserved: false,
            invited: false,
            engine: false,
            away: None,
        }
    }

    /// The event that says that they have come, if their seat is still reserved.
    pub fn arrival(&self, seat: SeatId) -> Option<Event> {
        self.reserved.then(|| Event::Joined { seat, nonce: self.nonce.clone() })
    }
}

impl Occupant {
    pub fn reserved_for(id: PlayerId) -> Self {
        Self::Person(Person { reserved: true, ..Person::new(id) })
    }

    pub fn invited(id: PlayerId) -> Self {
        Self::Person(Person { reserved: true, invited: true, ..Person::new(id) })
    }

    /// The events that put this occupant in `seat`, absence aside. Fails only for a bot level that
    /// has no stored form.
    pub fn events(&self, seat: SeatId) -> Result<Vec<Event>, Error> {
        Ok(match self.clone() {
            Self::Person(Person { id, nonce, reserved, invited, engine, .. }) => {
                let mut events = vec![Event::Sat { seat, player: id, reserved, invited }];
                events.extend(engine.then_some(Event::EngineSat { seat }));
                if !nonce.is_empty() {
                    events.push(Event::Joined { seat, nonce });
                    events.extend(reserved.then_some(Event::Reserved { seat }));
                }
                events
            }
            Self::Bot(level) => {
                vec![Event::BotSat {
                    seat,
                    level: event::Level::of(level).ok_or_else(internal_error)?,
                }]
            }
            Self::Named { name, nonce } => vec![Event::Named { seat, name, nonce }],
        })
    }
}

/// The events that seat everybody.
pub(super) fn seat_events(seats: &BySeat<Option<Occupant>>) -> Result<Vec<Event>, Error> {
    let occupied = seats.with_seats().filter_map(|(seat, it)| Some(it.as_ref()?.events(seat)));
    Ok(occupied.collect::<Result<Vec<_>, _>>()?.concat())
}
