//! A game that is over, and so has no more secrets.

use std::{cell::Cell, time::Instant};

use parlor_protocol::{Replay, RoomCode, State, Status};

use super::{
    Names, Occupant, PlayedMove, Room, RoomSpec,
    clock::Clock,
    event::{Event, MoveSource},
};
use crate::{
    bots::Observation,
    catalog::CatalogEntry,
    games::{GameKind, Position},
    journal,
    records::{self, Record},
    store::{Append, Ending, Journal, Retention},
};

/// Only a room whose game is over can become one, which is what keeps open hands from leaking.
pub(crate) struct FinishedGame {
    room: Room,
    state: State,
    work: Cell<usize>,
}

impl FinishedGame {
    /// `archived_ms` is when the archive took it, which for an import is not when it was played.
    pub fn of(room: Room, names: &Names, archived_ms: Option<u64>, now: Instant) -> Option<Self> {
        let mut state =
            (room.status() == Status::Finished).then(|| room.state(names, None, now))?;
        let is_named = |seat: &Option<_>| matches!(seat, Some(Occupant::Named { .. }));
        let is_imported = room.seats.iter().all(is_named) && room.settings.tournament.is_none();
        state.finished_ms = if is_imported { room.settings.played_ms } else { archived_ms };
        if room.plies.iter().any(|ply| ply.spent_us > 0) {
            let is_chosen =
                |ply: &PlayedMove| matches!(ply.by, MoveSource::Occupant | MoveSource::StandIn);
            state.times_ms = room
                .plies
                .iter()
                .map(|ply| is_chosen(ply).then_some(ply.spent_us / 1000))
                .collect();
        }
        Some(Self { state, work: Cell::new(room.applied), room })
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
            records::formats(&end.game, &end.rules).map(|format| format.name.to_owned()).collect();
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
    opened.played_ms = record.finished_ms;
    opened.clock_ms =
        record.clock_ms.filter(|&(initial, more)| Clock::new(initial, more, 0).is_ok());
    let players =
        record.names.seats().zip(record.names.iter().cloned().zip(record.nonces.iter().cloned()));
    // Among moves that have times, one without was nobody's choice, and earned no increment.
    let is_timed = record.times_ms.iter().any(Option::is_some);
    let moved = |((seat, mv), time_ms): (&(_, _), &Option<u64>)| Event::Moved {
        seat: *seat,
        mv: Clone::clone(mv),
        by: if is_timed && time_ms.is_none() { MoveSource::Rules } else { MoveSource::Occupant },
        spent_us: time_ms.unwrap_or(0).saturating_mul(1000),
    };
    let events: Vec<_> = [opened.into_event(&record.seed)]
        .into_iter()
        .chain(players.map(|(seat, (name, nonce))| Event::Named { seat, name, nonce }))
        .chain([Event::Started { setup: record.setup.clone() }])
        .chain(record.resigned.iter().map(|&seat| Event::Resigned { seat }))
        .chain(record.plies.iter().zip(&record.times_ms).map(moved))
        .chain([Event::finished(record.outcome.ranks.clone(), record.outcome.reason, 0)])
        .collect();
    let (rev, events) = (events.len() as u64, journal::encode(&events));
    let ending = Ending { events: events.clone(), ..Ending::new(Retention::Imported, Vec::new()) };
    let journal = Journal { room: RoomCode::from_bits(0), rev, events };
    Append { ending: Some(ending), ..Append::new(journal, 0) }
}
