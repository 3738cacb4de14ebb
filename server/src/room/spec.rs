//! What a room is opened with, and the first events that this gives.

use std::time::Instant;

use parlor_protocol::{
    Error, ErrorCode, Listing, PlayerId, RoomCode, Rules, Seed, Text, TimeControl,
};

use super::{
    Occupant, Parent, Person, Ply, Policy, Room,
    clock::Clock,
    event::{Event, MoveSource, Opened},
    seating::checked_seat,
};
use crate::{
    catalog::{self, CatalogEntry},
    games::{BySeat, GameKind, SeatId},
    journal::{self, StateMachine},
    store::Journal,
    text::{excerpt, internal_error, text},
};

/// A room that is yet to be opened. Whatever was asked for has been checked.
#[derive(Clone)]
pub(crate) struct RoomSpec {
    game: &'static CatalogEntry,
    rules: Rules,
    clock: Option<TimeControl>,
    private: bool,
    rated: bool,
    table: Option<String>,
    parent: Option<Parent>,
    /// `None` for the usual one.
    policy: Option<Policy>,
    owner: Option<PlayerId>,
    seats: BySeat<Option<Occupant>>,
    preset: Vec<Event>,
}

impl RoomSpec {
    /// A public room with nobody in it.
    pub fn new(game: &str, rules: &Rules, clock: Option<TimeControl>) -> Result<Self, Error> {
        let bad_rules = |text| ErrorCode::BadRules.because(text);
        let game = catalog::find(game).map_err(bad_rules)?;
        let rules = game.meta.complete_rules(rules).map_err(bad_rules)?;
        if let Some(TimeControl { initial_ms, increment_ms, .. }) = clock {
            Clock::new(initial_ms, increment_ms, 0)
                .map_err(|text| ErrorCode::BadMessage.because(text))?;
        }
        Ok(Self { clock, ..Self::unchecked(game, rules) })
    }

    /// The same with no clock, for `rules` that are already complete.
    pub(super) fn unchecked(game: &'static CatalogEntry, rules: Rules) -> Self {
        Self {
            game,
            rules,
            clock: None,
            private: false,
            rated: false,
            table: None,
            parent: None,
            policy: None,
            owner: None,
            seats: BySeat::new(vec![None; game.meta.seats]),
            preset: Vec::new(),
        }
    }

    pub fn private(self, private: bool) -> Self {
        Self { private, ..self }
    }

    pub fn game(&self) -> &'static CatalogEntry {
        self.game
    }

    /// With the defaults filled in.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn check_has_opponents(&self) -> Result<(), Error> {
        let game = self.game.meta.name;
        let alone = || {
            ErrorCode::BadRules.because(text!(
                "rules.alone",
                "{game} is played alone.",
                game = game
            ))
        };
        if self.seats.len() > 1 { Ok(()) } else { Err(alone()) }
    }

    /// To be called after the starting position is set.
    pub fn rated(self, rated: bool) -> Result<Self, Error> {
        if rated {
            self.check_has_opponents()?;
        }
        if rated && (self.clock.is_none() || !self.preset.is_empty()) {
            let text =
                text!("rated.terms", "A rated game has a clock, and starts from the beginning.");
            return Err(ErrorCode::BadRules.because(text));
        }
        Ok(Self { rated, ..self })
    }

    /// Keeps each seat for that player, or with `None` gives it to a bot.
    pub fn reserved_for(self, players: Vec<Option<PlayerId>>) -> Self {
        let owner = players.iter().flatten().next().cloned();
        let bot = Occupant::Bot(self.game.default_level());

        let seats = players
            .into_iter()
            .map(|player| Some(player.map_or(bot.clone(), Occupant::reserved_for)))
            .collect();
        Self { owner, seats, ..self }
    }

    pub fn child_of(self, parent: Parent) -> Self {
        Self { parent: Some(parent), ..self }
    }

    pub fn with_policy(self, policy: Policy) -> Self {
        Self { policy: Some(policy), ..self }
    }

    pub fn parent(&self) -> Option<Parent> {
        self.parent
    }

    pub fn at_table(self, name: &str) -> Self {
        Self { table: Some(name.to_owned()), ..self.child_of(Parent::StandingTable) }
    }

    pub fn owned_by(mut self, owner: &PlayerId, seat: Option<usize>) -> Result<Self, Error> {
        if let Some(seat) = checked_seat(seat, self.seats.len())? {
            self.seats[seat] = Some(Occupant::Person(Person::new(owner.clone())));
        }
        Ok(Self { owner: Some(owner.clone()), ..self })
    }

    /// Starts from the position that these moves lead to.
    pub fn after(self, moves: &[String]) -> Result<Self, Error> {
        let preset = self.preset(moves).map_err(|text| ErrorCode::BadRules.because(text))?;
        Ok(Self { preset, ..self })
    }

    fn preset(&self, moves: &[String]) -> Result<Vec<Event>, Text> {
        if self.game.meta.kind != GameKind::Board && !moves.is_empty() {
            let game = self.game.meta.name;
            return Err(text!(
                "preset.not_here",
                "{game} cannot start from a position.",
                game = game
            ));
        }
        let mut position = self.game.position(&self.rules);
        let mut events = Vec::new();
        let mut typed = moves.iter().zip(1_usize..).peekable();
        loop {
            let mv = if let Some(forced) = position.forced() {
                // A forced move may be written or left out.
                typed.next_if(|(typed, _)| parlor_protocol::games::plain(typed) == *forced);
                forced
            } else if let Some((typed, number)) = typed.next() {
                position.validate(typed).map_err(|why| {
                    text!(
                        "preset.illegal",
                        "Move {number} of the starting position, {mv}, cannot be played. {why}",
                        number = number,
                        mv = excerpt(typed),
                        why = why,
                    )
                })?
            } else {
                return Ok(events);
            };
            let seat = position.turn();
            position.play(&mv)?;
            events.push(Event::Moved { seat, mv, by: MoveSource::Preset, spent_us: 0 });
            if position.outcome().is_some() {
                return Err(text!(
                    "preset.over",
                    "The starting moves end the game, so nothing is left to play."
                ));
            }
        }
    }

    /// Whether a room that is already open plays what this one would.
    pub fn is_played_in(&self, room: &Listing) -> bool {
        (self.game.meta.name, &self.rules, self.clock) == (&room.game, &room.rules, room.clock)
    }

    /// What a journal's first event says of this room.
    pub(super) fn opened(&self, seed: &Seed) -> Opened {
        Opened {
            game: self.game.meta.name.to_owned(),
            rules_version: self.game.meta.version,
            rules: self.rules.clone(),
            private: self.private,
            rated: self.rated,
            table: self.table.clone(),
            parent: self.parent,
            policy: self.policy,
            owner: self.owner.clone(),
            clock_ms: self.clock.map(|clock| (clock.initial_ms, clock.increment_ms)),
            seed: seed.reveal(),
        }
    }

    /// The events that seat everybody.
    pub(super) fn seat_events(&self) -> Result<Vec<Event>, Error> {
        let occupied =
            self.seats.with_seats().filter_map(|(seat, it)| Some(it.as_ref()?.events(seat)));
        Ok(occupied.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The journal that the room starts with.
    pub fn journal(&self, code: RoomCode, seed: &Seed, now: Instant) -> Result<Journal, Error> {
        let policy = self.policy.or(Some(Policy::usual(self.rated)));
        let mut events = vec![Event::Opened(Box::new(Opened { policy, ..self.opened(seed) }))];
        events.extend(self.preset.iter().cloned());
        events.extend(self.seat_events()?);
        let journal = |events: &[Event]| Journal {
            room: code,
            rev: events.len() as u64,
            events: journal::encode(events),
        };
        let room = Room::replay(&journal(&events), now).map_err(|_| internal_error())?;
        events.extend(room.start_if_full(&room.seats)?);
        Ok(journal(&events))
    }
}

impl Room {
    /// The room's settings and occupants as they are now, without its moves.
    pub(super) fn spec(&self) -> RoomSpec {
        RoomSpec {
            game: self.game,
            rules: self.rules.clone(),
            clock: self.clock.as_ref().map(Clock::control),
            private: self.private,
            rated: self.rated,
            table: self.table.clone(),
            parent: self.parent,
            policy: Some(self.policy),
            owner: self.owner.clone(),
            seats: self.seats.clone(),
            preset: Vec::new(),
        }
    }

    /// The same game again with everybody moved on one seat, for the bots and these people.
    pub(super) fn rematch_for(&self, is_staying: impl Fn(SeatId) -> bool) -> RoomSpec {
        let mut seats: BySeat<_> = self
            .seats
            .with_seats()
            .map(|(seat, occupant)| match occupant.clone()? {
                Occupant::Person(Person { id, .. }) => {
                    is_staying(seat).then_some(Occupant::reserved_for(id))
                }
                other => Some(other),
            })
            .collect();
        seats.rotate_right(1);
        let staying =
            || self.people().filter(|&(seat, _)| is_staying(seat)).map(|(_, person)| &person.id);
        let owner =
            staying().find(|&id| Some(id) == self.owner.as_ref()).or_else(|| staying().next());
        let preset =
            (self.plies.iter().take_while(|ply| ply.by == MoveSource::Preset)).map(Ply::event);
        RoomSpec {
            table: None,
            parent: Some(Parent::RematchOf(self.code)),
            policy: None,
            owner: owner.cloned(),
            seats,
            preset: preset.collect(),
            ..self.spec()
        }
    }
}
