//! What a room is opened with, and the first events that this gives.

use std::{ops::RangeInclusive, time::Instant};

use parlor_protocol::{Error, ErrorCode, Listing, PlayerId, RoomCode, Rules, Seed, TimeControl};

use super::{
    Occupant, Parent, Person, PlayedMove, Policy, Room, Timeouts,
    clock::Clock,
    correspondence::days,
    event::{Event, Settings},
    occupant::seat_events,
    seating::checked_seat,
    series::SeriesSoFar,
};
use crate::{
    catalog::{self, CatalogEntry},
    games::{BySeat, GameKind, SeatId},
    journal::{self, StateMachine},
    store::Journal,
    text::{internal_error, text},
    time::Date,
};

const SERIES_GAMES: RangeInclusive<u64> = 1..=25;
const DAYS_A_MOVE: RangeInclusive<u64> = 1..=14;

/// A room that is yet to be opened. Whatever was asked for has been checked.
#[derive(Clone)]
pub(crate) struct RoomSpec {
    game: &'static CatalogEntry,
    /// With no `policy`, the room gets the usual one.
    pub(super) settings: Settings,
    pub(super) seats: BySeat<Option<Occupant>>,
    /// The moves that it begins with.
    pub(super) preset: Vec<Event>,
}

impl RoomSpec {
    /// A public room with nobody in it.
    pub fn new(game: &str, rules: &Rules, clock: Option<TimeControl>) -> Result<Self, Error> {
        let bad_rules = |text| ErrorCode::BadRules.because(text);
        let game = catalog::find(game).map_err(bad_rules)?;
        let rules = game.meta.complete_rules(rules).map_err(bad_rules)?;
        let mut spec = Self::unchecked(game, rules);
        if let Some(TimeControl { initial_ms, increment_ms, .. }) = clock {
            Clock::new(initial_ms, increment_ms, 0)
                .map_err(|text| ErrorCode::BadMessage.because(text))?;
            spec.settings.clock_ms = Some((initial_ms, increment_ms));
        }
        Ok(spec)
    }

    /// The same with no clock, for `rules` that are already complete.
    pub(super) fn unchecked(game: &'static CatalogEntry, rules: Rules) -> Self {
        let (name, rules_version) = (game.meta.name.to_owned(), game.meta.version);
        let settings =
            Settings { game: name, rules_version, rules: rules.into(), ..Settings::default() };
        Self { game, settings, seats: BySeat::new(vec![None; game.meta.seats]), preset: Vec::new() }
    }

    /// A room with a set position is private whatever is asked, so that no older program wanders in.
    pub fn private(self, private: bool) -> Self {
        let private = private || self.settings.set_position.is_some();
        Self { settings: Settings { private, ..self.settings }, ..self }
    }

    pub fn is_private(&self) -> bool {
        self.settings.private
    }

    pub fn game(&self) -> &'static CatalogEntry {
        self.game
    }

    /// With the defaults filled in.
    pub fn rules(&self) -> &Rules {
        &self.settings.rules
    }

    pub fn check_has_opponents(&self) -> Result<(), Error> {
        let game = self.game.meta.name;
        let alone = || text!("rules.alone", "{game} is played alone.", game = game);
        if self.seats.len() > 1 { Ok(()) } else { Err(ErrorCode::BadRules.because(alone())) }
    }

    pub fn series(mut self, games: Option<u64>) -> Result<Self, Error> {
        let Some(games) = games else { return Ok(self) };
        if !SERIES_GAMES.contains(&games) {
            let most = SERIES_GAMES.end();
            let text = text!("series.out_of_range", "A series has 1 to {most} games.", most = most);
            return Err(ErrorCode::BadMessage.because(text));
        }
        self.check_has_opponents()?;
        self.settings.series = Some(Box::new(SeriesSoFar::new(games as usize)));
        Ok(self)
    }

    pub fn days(mut self, days: Option<u64>) -> Result<Self, Error> {
        let Some(days) = days else { return Ok(self) };
        if !DAYS_A_MOVE.contains(&days) {
            let most = DAYS_A_MOVE.end();
            let text = text!("days.out_of_range", "A move may take 1 to {most} days.", most = most);
            return Err(ErrorCode::BadMessage.because(text));
        }
        if self.settings.clock_ms.is_some() {
            let text =
                text!("days.with_clock", "A game has either days a move or a clock, not both.");
            return Err(ErrorCode::BadMessage.because(text));
        }
        if self.game.meta.kind != GameKind::Board {
            let text = text!("days.board_only", "Only board games can be played over days.");
            return Err(ErrorCode::BadRules.because(text));
        }
        self.settings.days = Some(days as u32);
        Ok(self)
    }

    /// To be called after the starting position and the days are set.
    pub fn rated(self, rated: bool) -> Result<Self, Error> {
        if rated {
            self.check_has_opponents()?;
        }
        if rated && self.settings.days.is_some() {
            return Err(ErrorCode::BadRules
                .because(text!("days.unrated", "A game of days cannot be rated.")));
        }
        if rated && (self.settings.clock_ms.is_none() || self.has_start()) {
            let text =
                text!("rated.terms", "A rated game has a clock, and starts from the beginning.");
            return Err(ErrorCode::BadRules.because(text));
        }
        Ok(Self { settings: Settings { rated, ..self.settings }, ..self })
    }

    /// Keeps each seat for that player, or with `None` gives it to a bot.
    pub fn reserved_for(self, players: Vec<Option<PlayerId>>) -> Self {
        let owner = players.iter().flatten().next().cloned();
        let bot = Occupant::Bot(self.game.default_level());
        let seats =
            players.into_iter().map(|id| Some(id.map_or(bot.clone(), Occupant::reserved_for)));
        Self { settings: Settings { owner, ..self.settings }, seats: seats.collect(), ..self }
    }

    pub fn child_of(self, parent: Parent) -> Self {
        Self { settings: Settings { parent: Some(parent), ..self.settings }, ..self }
    }

    pub fn with_policy(self, policy: Policy) -> Self {
        Self { settings: Settings { policy: Some(policy), ..self.settings }, ..self }
    }

    /// The people who have seats.
    pub fn players(&self) -> impl Iterator<Item = &PlayerId> {
        self.seats.iter().filter_map(|seat| match seat {
            Some(Occupant::Person(person)) => Some(&person.id),
            _ => None,
        })
    }

    pub fn parent(&self) -> Option<Parent> {
        self.settings.parent
    }

    pub fn at_table(mut self, name: &str) -> Self {
        self.settings.table = Some(name.to_owned());
        self.child_of(Parent::StandingTable)
    }

    pub fn owned_by(mut self, owner: &PlayerId, seat: Option<usize>) -> Result<Self, Error> {
        if let Some(seat) = checked_seat(seat, self.seats.len())? {
            self.seats[seat] = Some(Occupant::Person(Person::new(owner.clone())));
        }
        self.settings.owner = Some(owner.clone());
        Ok(self)
    }

    pub fn check_seats_for(&self, invited: usize) -> Result<(), Error> {
        let free = self.seats.seats_where(Option::is_none).count();
        let text =
            || text!("invite.too_many", "Too many are invited. Free seats: {free}.", free = free);
        if invited <= free { Ok(()) } else { Err(ErrorCode::BadMessage.because(text())) }
    }

    /// Keeps the free seats for these players, in order.
    pub fn inviting(mut self, players: impl Iterator<Item = PlayerId>) -> Self {
        for (seat, player) in self.seats.iter_mut().filter(|seat| seat.is_none()).zip(players) {
            *seat = Some(Occupant::invited(player));
        }
        self
    }

    /// Whether a room that is already open plays what this one would.
    pub fn is_played_in(&self, room: &Listing) -> bool {
        let own = &self.settings;
        (&own.game, &*own.rules, own.time_control()) == (&room.game, &room.rules, room.clock)
    }

    /// The journal that the room starts with.
    pub fn journal(
        &self,
        code: RoomCode,
        seed: &Seed,
        timeouts: &Timeouts,
        today: Date,
        now: Instant,
    ) -> Result<Journal, Error> {
        let policy = self.settings.policy.or(Some(Policy::usual(self.settings.rated)));
        let mut events = vec![Settings { policy, ..self.settings.clone() }.into_event(seed)];
        events.extend(self.first_moves(seed));
        events.extend(seat_events(&self.seats)?);
        let journal = |events: &[Event]| Journal {
            room: code,
            rev: events.len() as u64,
            events: journal::encode(events),
        };
        let mut room = Room::replay(&journal(&events), now).map_err(|_| internal_error())?;
        room.set_date(today, now);
        if let Some(start) = room.start_if_full(&room.seats)? {
            let deadline = room.deadline_after(std::slice::from_ref(&start));
            events.extend([start].into_iter().chain(deadline));
        } else if room.inviter().is_some() || self.settings.days.is_some() {
            let kept_for = timeouts.lapse_after.max(days(self.settings.days.unwrap_or(0)));
            events.push(Event::Deadline { at_ms: Some(today.after(kept_for).ms) });
        }
        Ok(journal(&events))
    }
}

impl Room {
    /// The same game again with everybody moved on one seat, for the bots and these people. A game of
    /// days does not wait for them to join.
    pub(super) fn rematch_for(&self, is_staying: impl Fn(SeatId) -> bool) -> RoomSpec {
        let seat_again = |id| match self.settings.days {
            Some(_) => Occupant::Person(Person::new(id)),
            None => Occupant::reserved_for(id),
        };
        let carry_over = |(seat, occupant): (_, &Option<_>)| match occupant.clone()? {
            Occupant::Person(person) => is_staying(seat).then(|| seat_again(person.id)),
            other => Some(other),
        };
        let mut seats: BySeat<_> = self.seats.with_seats().map(carry_over).collect();
        seats.rotate_right(1);
        let staying =
            || self.people().filter(|&(seat, _)| is_staying(seat)).map(|(_, person)| &person.id);
        let owner = staying().find(|&id| self.is_owner(id)).or_else(|| staying().next());
        let preset = self.preset().iter().map(PlayedMove::event);
        let settings = Settings {
            rules_version: self.game.meta.version,
            table: None,
            parent: Some(Parent::RematchOf(self.code)),
            policy: None,
            played_ms: None,
            owner: owner.cloned(),
            series: self.settings.series.as_ref().map(|series| Box::new(series.restarted())),
            ..self.settings.clone()
        };
        RoomSpec { game: self.game, settings, seats, preset: preset.collect() }
    }
}
