//! A room's state and summary: everything that leaves it, apart from the journal.

use std::{collections::HashMap, time::Instant};

use parlor_protocol::{
    self as wire, Deal, Error, Listing, Offer, PlayerId, RoomCode, Rules, Seat, State, Status,
};
use serde::{Deserialize, Serialize};

use super::{Action, Occupant, Person, Room, action::not_allowed, series::without_games};
use crate::{
    bots::Observation,
    games::{GameKind, Position, SeatId},
    text::text,
};

/// What the people in a room are called. Events hold only their ids.
pub(crate) type Names = HashMap<PlayerId, String>;

/// What the lobby keeps of a room.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct RoomSummary {
    pub listing: Listing,
    pub private: bool,
    pub owner: Option<PlayerId>,
    /// While any invitation stands.
    pub inviter: Option<Box<wire::Person>>,
    /// Its players need not follow it, and are sent its listing when that changes.
    pub tells_players: bool,
}

impl RoomSummary {
    pub fn is_finished(&self) -> bool {
        self.listing.status == Status::Finished
    }

    /// Whether it is a game of days that is under way. The store, and not the lobby, keeps track of
    /// whose those are, and they have limits of their own.
    pub fn is_correspondence(&self) -> bool {
        self.listing.days.is_some() && self.listing.status == Status::Playing
    }

    /// Whether it counts against the limits on rooms.
    pub fn is_limited(&self) -> bool {
        !self.is_finished() && !self.is_correspondence()
    }

    /// Those who own the room or are still playing in it, each once, while it counts against the
    /// limits.
    pub fn holders(&self) -> impl Iterator<Item = &PlayerId> {
        let unseated_owner = self.owner.iter().filter(|owner| self.seat_of(owner).is_none());
        let playing = self.people_playing().filter_map(|seat| seat.player.as_ref());
        unseated_owner.chain(playing).filter(|_| self.is_limited())
    }

    /// The people who have a game of their own to come back to here, other than one of days.
    pub fn seated(&self) -> Names {
        let named = |seat: &Seat| Some((seat.player.clone()?, seat.name.clone()));
        self.people_playing()
            .filter(|seat| self.is_limited() && !seat.proxy)
            .filter_map(named)
            .collect()
    }

    pub fn invited(&self) -> impl Iterator<Item = &PlayerId> {
        let seats = self.listing.seats.iter().flatten().filter(|_| !self.is_finished());
        seats.filter(|seat| seat.invited).filter_map(|seat| seat.player.as_ref())
    }

    pub fn seat_of(&self, player: &PlayerId) -> Option<&Seat> {
        self.listing.seats.iter().flatten().find(|seat| seat.player.as_ref() == Some(player))
    }

    /// The seats of the people who have accepted them, and have neither resigned nor been placed, until
    /// the game is over.
    pub fn people_playing(&self) -> impl Iterator<Item = &Seat> {
        let seats = self.listing.seats.iter().flatten().filter(|_| !self.is_finished());
        seats
            .filter(|seat| seat.player.is_some() && !seat.invited && !seat.resigned && !seat.placed)
    }
}

/// A private room's code is its invitation, so a log gets only enough to tell rooms apart.
pub(crate) fn code_for_log(code: RoomCode, private: bool) -> String {
    if private { format!("{code:*<8.3}") } else { code.to_string() }
}

/// What a deleted account is called.
pub(crate) const DELETED_NAME: &str = "?";

pub(crate) fn name_of(names: &Names, player: &PlayerId) -> String {
    names.get(player).map_or(DELETED_NAME, String::as_str).to_owned()
}

fn person(names: &Names, player: &PlayerId) -> wire::Person {
    wire::Person::builder().player(player.clone()).name(name_of(names, player)).build()
}

/// A room's bots are numbered from 1.
pub(crate) fn bot_name(number: usize) -> String {
    format!("Bot {number}")
}

impl Room {
    /// The room as the one in `seat`, or a spectator, may see it.
    pub fn state(&self, names: &Names, seat: Option<SeatId>, now: Instant) -> State {
        let turn = self.turn();
        let may_move = seat.is_some_and(|seat| self.may_move(seat));
        let (moves, movers) =
            self.plies.iter().map(|ply| (ply.mv.clone(), ply.seat.index())).unzip();
        let offer =
            |&(seat, kind): &(SeatId, _)| Offer::builder().seat(seat.index()).kind(kind).build();
        State::builder()
            .room(self.code)
            .rev(self.rev)
            .game(self.game.meta.name.to_owned())
            .rules(Rules::clone(&self.settings.rules))
            .private(self.settings.private)
            .rated(self.settings.rated)
            .unrated(self.unrated)
            .maybe_table(self.settings.table.clone())
            .status(self.status())
            .seats(self.seat_views(names))
            .maybe_owner(
                self.settings
                    .owner
                    .as_ref()
                    .and_then(|owner| self.seat_of(owner))
                    .map(SeatId::index),
            )
            .maybe_you(seat.map(SeatId::index))
            .maybe_turn(turn.map(SeatId::index))
            .maybe_setup(self.settings.set_position.as_deref().map(str::to_owned))
            .preset(self.preset().len())
            .ply(self.plies.len())
            .moves(moves)
            .movers(movers)
            .legal(if may_move { self.position.legal() } else { Vec::new() })
            .view(self.position.view(seat))
            .spectators(self.spectators())
            .maybe_clock(self.clock.as_ref().map(|clock| clock.read(turn, &self.turn_timer, now)))
            .maybe_result(self.result.clone())
            .closed(self.closed)
            .maybe_deal((self.kind() == GameKind::Cards).then(|| self.deal()))
            .offers(self.offers.iter().map(offer).collect())
            .maybe_next_room(self.next_room)
            .watchers(self.presence.watchers.clone())
            .maybe_series(self.series())
            .maybe_tournament(self.tournament_game())
            .maybe_days(self.settings.days)
            .maybe_deadline_ms(self.shown_deadline().filter(|_| self.is_correspondence()))
            .maybe_expires_ms(self.shown_deadline().filter(|_| self.keeps_seats()))
            .declined(self.declined.iter().map(|player| person(names, player)).collect())
            .lapsed(self.lapsed)
            .build()
    }

    pub fn summary(&self, names: &Names) -> RoomSummary {
        let listing = Listing::builder()
            .room(self.code)
            .game(self.game.meta.name.to_owned())
            .rules(Rules::clone(&self.settings.rules))
            .status(self.status())
            .seats(self.seat_views(names))
            .spectators(self.spectators())
            .maybe_clock(self.settings.time_control())
            .rated(self.settings.rated)
            .maybe_table(self.settings.table.clone())
            .maybe_series(self.series().map(without_games).map(Box::new))
            .maybe_tournament(self.tournament_game())
            .maybe_days(self.settings.days)
            .maybe_turn(self.settings.days.and(self.turn()).map(SeatId::index))
            .maybe_deadline_ms(self.shown_deadline().filter(|_| self.is_correspondence()))
            .maybe_expires_ms(self.shown_deadline().filter(|_| self.keeps_seats()))
            .build();
        let inviter = self.inviter().map(|player| Box::new(person(names, player)));
        let is_waiting = self.status() == Status::Waiting;
        RoomSummary {
            tells_players: self.settings.days.is_some()
                || (is_waiting && (self.has_kept_seats || listing.tournament.is_some())),
            listing,
            private: self.settings.private,
            owner: self.settings.owner.clone(),
            inviter,
        }
    }

    /// In Unix time.
    pub(super) fn shown_deadline(&self) -> Option<u64> {
        Some(self.today.in_unix_time(self.deadline?))
    }

    /// What the seat to move may see.
    pub(super) fn observation(&self) -> Observation {
        self.observation_of(&*self.position, self.plies.len())
    }

    /// The same for `position`, which is the game after so many moves.
    pub(super) fn observation_of(&self, position: &dyn Position, ply: usize) -> Observation {
        let (moves, movers) =
            self.plies.iter().take(ply).map(|ply| (ply.mv.clone(), ply.seat)).unzip();
        let seat = position.turn();
        Observation {
            rules: Rules::clone(&self.settings.rules),
            seat,
            moves,
            movers,
            view: position.view(Some(seat)),
            legal: position.legal(),
        }
    }

    /// The player's seat, if they may have a bot's advice now.
    pub(super) fn seat_for_hint(&self, player: &PlayerId) -> Result<SeatId, Error> {
        let seat = self.seat_of(player).ok_or_else(|| Action::Resign.not_seated())?;
        if !self.policy.hints || self.seats.len() == 1 || self.people().count() > 1 {
            let why = text!("hint.bots_only", "Hints are for games against bots.");
            return Err(self.refused_by_policy(why));
        }
        self.check_turn(seat).map_err(|refusal| not_allowed(refusal.text))?;
        Ok(seat)
    }

    pub(super) fn seat_views(&self, names: &Names) -> Vec<Option<Seat>> {
        let mut bots = 0;
        let mut describe = |seat, occupant: &Occupant| match occupant {
            Occupant::Bot(level) => {
                bots += 1;
                Seat::builder()
                    .name(self.entrant_name(seat).unwrap_or_else(|| bot_name(bots)))
                    .bot(*level)
                    .placed(self.is_placed(seat))
                    .build()
            }
            Occupant::Named { name, .. } => {
                let awaits_key = self.is_proxy(seat) && self.status() == Status::Waiting;
                let named = Seat::builder().name(name).reserved(awaits_key);
                named.resigned(self.resigned.contains(&seat)).build()
            }
            Occupant::Person(person) => {
                let rating = self.ratings.get(&person.id).filter(|_| !self.is_proxy(seat));
                Seat::builder()
                    .player(person.id.clone())
                    .name(self.entrant_name(seat).unwrap_or_else(|| name_of(names, &person.id)))
                    .proxy(self.is_proxy(seat))
                    .engine(person.engine)
                    .connected(self.presence.is_playing(&person.id))
                    .away(self.absence(seat).is_some())
                    .idle(self.is_idle(seat))
                    .placed(self.is_placed(seat))
                    .resigned(self.resigned.contains(&seat))
                    .stand_in(self.has_stand_in(seat))
                    .reserved(person.reserved)
                    .invited(person.invited)
                    .maybe_rating(rating.map(|it| it.rating))
                    .provisional(rating.is_some_and(|it| it.provisional))
                    .maybe_rating_change(rating.and_then(|it| it.change))
                    .build()
            }
        };
        self.seats
            .with_seats()
            .map(|(seat, occupant)| Some(describe(seat, occupant.as_ref()?)))
            .collect()
    }

    pub(super) fn deal(&self) -> Deal {
        let nonce = |occupant: &Option<Occupant>| match occupant {
            Some(Occupant::Person(Person { nonce, .. }) | Occupant::Named { nonce, .. }) => {
                nonce.clone()
            }
            _ => String::new(),
        };
        Deal::builder()
            .commitment(self.seed.commitment())
            .nonces(self.seats.iter().map(nonce).collect())
            .maybe_seed(self.result.as_ref().map(|_| self.seed.reveal()))
            .build()
    }
}
