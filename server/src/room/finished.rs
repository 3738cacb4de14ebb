//! A game that is over, and so has no more secrets.

use std::time::Instant;

use parlor_protocol::{PastGame, PlayerId, Replay, RoomCode, State, Status};

use super::{
    Names, Room,
    clock::Clock,
    event::{self, Author, Event, Opened},
};
use crate::{
    bots::Sight,
    catalog::Entry,
    games::{Kind, Position},
    records::{self, Record},
    store::Journal,
};

/// Only a room whose game is over can become one, which is what keeps open hands from leaking.
pub(crate) struct Finished {
    room: Room,
    state: State,
}

impl Finished {
    pub fn of(room: Room, names: &Names, now: Instant) -> Option<Self> {
        (room.status() == Status::Finished)
            .then(|| Self { state: room.state(names, None, now), room })
    }

    pub fn game(&self) -> &'static Entry {
        self.room.game
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn replay(&self) -> Replay {
        let mut end = self.state.clone();
        // A puzzle's record needs its seed too, to be imported.
        end.deal = (self.room.kind() != Kind::Board).then(|| self.room.deal());
        let formats = records::formats(&end.game).map(|format| format.name.to_owned()).collect();
        Replay::builder()
            .views(self.each_position(|position, _| position.open_view()))
            .formats(formats)
            .end(end)
            .build()
    }

    /// What the seat to move saw before each move and after the last; `None` where it had no say.
    pub fn sights(&self) -> Vec<Option<Sight>> {
        self.each_position(|position, ply| {
            let has_say = position.outcome().is_none() && position.forced().is_none();
            has_say.then(|| self.room.sight_of(position, ply))
        })
    }

    /// The game as a line of that player's history.
    pub fn summary(self, player: &PlayerId, finished_ms: u64) -> Option<PastGame> {
        let Self { room, state } = self;
        let past = PastGame::builder()
            .room(state.room)
            .game(state.game)
            .rules(state.rules)
            .maybe_clock(room.clock.as_ref().map(Clock::control))
            .rated(state.rated)
            .seats(state.seats)
            .seat(room.seat_of(player)?)
            .ply(state.ply)
            .result(state.result?)
            .finished_ms(finished_ms);
        Some(past.build())
    }

    fn each_position<T>(&self, look: impl Fn(&dyn Position, usize) -> T) -> Vec<T> {
        let room = &self.room;
        let mut position = room.game.position(&room.rules);
        // The same setup and moves have just been replayed, so none can fail.
        let _ = room.setup.as_ref().map(|setup| position.set_up(setup));
        let mut seen = vec![look(&*position, 0)];
        for ply in &room.plies {
            let _ = position.play(&ply.mv);
            seen.push(look(&*position, seen.len()));
        }
        seen
    }
}

/// The journal of a game that was played elsewhere.
pub(crate) fn imported_journal(record: &Record, code: RoomCode) -> Journal {
    let opened = Event::Opened(Box::new(Opened {
        game: record.game.profile.name.to_owned(),
        rules_version: record.game.profile.version,
        rules: record.rules.clone(),
        private: true,
        rated: false,
        table: None,
        owner: None,
        clock_ms: None,
        seed: record.seed.reveal(),
    }));
    let players = record.names.iter().cloned().zip(record.nonces.iter().cloned()).enumerate();
    let moved = |(seat, mv): &(usize, _)| Event::Moved {
        seat: *seat,
        mv: Clone::clone(mv),
        by: Author::Occupant,
        spent_us: 0,
    };
    let (ranks, reason) = (record.outcome.ranks.clone(), record.outcome.reason.into());
    let events: Vec<_> = [opened]
        .into_iter()
        .chain(players.map(|(seat, (name, nonce))| Event::Named { seat, name, nonce }))
        .chain([Event::Started { setup: record.setup.clone() }])
        .chain(record.resigned.iter().map(|&seat| Event::Resigned { seat }))
        .chain(record.plies.iter().map(moved))
        .chain([Event::Finished { ranks, reason, spent_us: 0 }])
        .collect();
    Journal { room: code, rev: events.len() as u64, events: event::encode(&events) }
}
