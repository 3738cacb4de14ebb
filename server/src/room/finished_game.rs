//! A game that is over, and so has no more secrets.

use std::{cell::Cell, time::Instant};

use parlor_protocol::{Replay, RoomCode, State, Status};

use super::{
    Names, Room, RoomSpec,
    event::{Event, MoveSource},
};
use crate::{
    bots::Observation,
    catalog::CatalogEntry,
    games::{GameKind, Position},
    journal,
    records::{self, Record, Terms},
    store::{Append, Ending, Journal, Retention},
};

/// Only a room whose game is over can become one, which is what keeps open hands from leaking.
pub(crate) struct FinishedGame {
    room: Room,
    state: State,
    work: Cell<usize>,
}

impl FinishedGame {
    pub fn of(room: Room, names: &Names, now: Instant) -> Option<Self> {
        let work = Cell::new(room.applied);
        (room.status() == Status::Finished).then(|| Self {
            state: room.state(names, None, now),
            room,
            work,
        })
    }

    pub fn game(&self) -> &'static CatalogEntry {
        self.room.game
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn replay(&self) -> Replay {
        let mut end = self.state.clone();
        // A puzzle's record needs its seed too, to be imported.
        end.deal = (self.room.kind() != GameKind::Board).then(|| self.room.deal());
        let formats =
            records::formats(Terms::of(&end)).map(|format| format.name.to_owned()).collect();
        Replay::builder()
            .views(self.each_position(|position, _| position.revealed_view()))
            .formats(formats)
            .end(end)
            .build()
    }

    /// What the seat to move saw before each move and after the last; `None` where it had no
    /// choice.
    pub fn observations(&self) -> Vec<Option<Observation>> {
        self.each_position(|position, ply| {
            let is_drawn = self.room.plies.get(ply).is_some_and(|it| it.by == MoveSource::Drawn);
            let has_choice =
                !is_drawn && position.outcome().is_none() && position.forced().is_none();
            has_choice.then(|| self.room.observation_of(position, ply))
        })
    }

    /// The positions that have been shown or replayed so far, as [`Position::work`] counts them.
    pub fn work(&self) -> usize {
        self.work.get()
    }

    fn each_position<T>(&self, look: impl Fn(&dyn Position, usize) -> T) -> Vec<T> {
        let (seen, work) = self.room.each_position(look);
        self.work.update(|earlier| earlier + work);
        seen
    }
}

/// The write that archives a game from elsewhere, with a code that is yet to be chosen.
pub(crate) fn imported(record: &Record) -> Append {
    let mut opened = RoomSpec::unchecked(record.game, record.rules.clone()).private(true).settings;
    opened.set_position = record.set_position.as_deref().map(Box::from);
    let players =
        record.names.seats().zip(record.names.iter().cloned().zip(record.nonces.iter().cloned()));
    let moved = |(seat, mv): &(_, _)| Event::Moved {
        seat: *seat,
        mv: Clone::clone(mv),
        by: MoveSource::Occupant,
        spent_us: 0,
    };
    let events: Vec<_> = [opened.into_event(&record.seed)]
        .into_iter()
        .chain(players.map(|(seat, (name, nonce))| Event::Named { seat, name, nonce }))
        .chain([Event::Started { setup: record.setup.clone() }])
        .chain(record.resigned.iter().map(|&seat| Event::Resigned { seat }))
        .chain(record.plies.iter().map(moved))
        .chain([Event::finished(record.outcome.ranks.clone(), record.outcome.reason, 0)])
        .collect();
    let (rev, events) = (events.len() as u64, journal::encode(&events));
    let ending = Ending { events: events.clone(), ..Ending::new(Retention::Imported, Vec::new()) };
    let journal = Journal { room: RoomCode::from_bits(0), rev, events };
    Append { ending: Some(ending), ..Append::new(journal, 0) }
}
