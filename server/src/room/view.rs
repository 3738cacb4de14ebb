//! All that leaves a room, the journal aside.

use std::{collections::HashMap, time::Instant};

use parlor_protocol::{Deal, Listing, Move, PlayerId, RoomCode, Seat, State, Status};

use super::{Occupant, Room, clock::Clock};
use crate::{bots::Sight, games::Kind};

/// What the people in a room are called. Events hold only their ids.
pub(crate) type Names = HashMap<PlayerId, String>;

/// What the lobby keeps of a room.
#[derive(Debug, Clone)]
pub(crate) struct Summary {
    pub listing: Listing,
    pub private: bool,
    pub owner: Option<PlayerId>,
}

impl Summary {
    pub fn is_finished(&self) -> bool {
        self.listing.status == Status::Finished
    }

    /// Those who sit in the room or own it, each once, until its game is over.
    pub fn holders(&self) -> impl Iterator<Item = &PlayerId> {
        let seated = self.listing.seats.iter().flatten().filter_map(|seat| seat.player.as_ref());
        let others = seated.filter(|&player| Some(player) != self.owner.as_ref());
        self.owner.iter().chain(others).filter(|_| !self.is_finished())
    }

    /// The people who have a game to come back to here.
    pub fn seated(&self) -> Names {
        let seats = self.listing.seats.iter().flatten().filter(|_| !self.is_finished());
        seats.filter_map(|seat| Some((seat.player.clone()?, seat.name.clone()))).collect()
    }
}

/// A private room's code is its invitation, so a log gets only enough to tell rooms apart.
pub(crate) fn code_for_log(code: RoomCode, private: bool) -> String {
    if private { format!("{code:*<8.3}") } else { code.to_string() }
}

impl Room {
    /// The room as the one in `seat`, or a spectator, may see it.
    pub fn state(&self, names: &Names, seat: Option<usize>, now: Instant) -> State {
        let turn = self.turn();
        let may_move = seat.is_some_and(|seat| turn == Some(seat) && !self.has_lost_the_say(seat));
        State::builder()
            .room(self.code)
            .rev(self.rev)
            .game(self.game.profile.name.to_owned())
            .rules(self.rules.clone())
            .private(self.private)
            .maybe_table(self.table.clone())
            .status(self.status())
            .seats(self.seats(names))
            .maybe_owner(self.owner.as_ref().and_then(|owner| self.seat_of(owner)))
            .maybe_you(seat)
            .maybe_turn(turn)
            .ply(self.plies.len())
            .moves(self.moves())
            .movers(self.movers())
            .legal(if may_move { self.position.legal() } else { Vec::new() })
            .view(self.position.view(seat))
            .spectators(self.spectators())
            .maybe_clock(self.clock.as_ref().map(|clock| clock.read(turn, &self.turn_watch, now)))
            .maybe_result(self.result.clone())
            .maybe_deal(self.deal())
            .offers(self.offers.clone())
            .maybe_next_room(self.next_room)
            .build()
    }

    pub fn summary(&self, names: &Names) -> Summary {
        let listing = Listing::builder()
            .room(self.code)
            .game(self.game.profile.name.to_owned())
            .rules(self.rules.clone())
            .status(self.status())
            .seats(self.seats(names))
            .spectators(self.spectators())
            .maybe_clock(self.clock.as_ref().map(Clock::control))
            .maybe_table(self.table.clone())
            .build();
        Summary { listing, private: self.private, owner: self.owner.clone() }
    }

    /// What the seat to move may see.
    pub(super) fn sight(&self) -> Sight {
        Sight {
            rules: self.rules.clone(),
            seat: self.position.turn(),
            moves: self.moves(),
            movers: self.movers(),
            view: self.position.view(self.turn()),
            legal: self.position.legal(),
        }
    }

    fn moves(&self) -> Vec<Move> {
        self.plies.iter().map(|ply| ply.mv.clone()).collect()
    }

    fn movers(&self) -> Vec<usize> {
        self.plies.iter().map(|ply| ply.seat).collect()
    }

    fn seats(&self, names: &Names) -> Vec<Option<Seat>> {
        let mut bots = 0;
        let mut describe = |seat, occupant: &Occupant| match occupant {
            Occupant::Bot(level) => {
                bots += 1;
                Seat::builder().name(format!("Bot {bots}")).bot(*level).build()
            }
            Occupant::Person(person) => Seat::builder()
                .player(person.id.clone())
                .name(names.get(&person.id).map_or("?", String::as_str))
                .engine(person.engine)
                .connected(self.presence.is_playing(&person.id))
                .away(person.away.is_some() && self.status() == Status::Playing)
                .resigned(self.resigned.contains(&seat))
                .stand_in(self.has_stand_in(seat))
                .reserved(person.reserved)
                .build(),
        };
        self.seats
            .iter()
            .enumerate()
            .map(|(seat, occupant)| Some(describe(seat, occupant.as_ref()?)))
            .collect()
    }

    fn deal(&self) -> Option<Deal> {
        let nonce = |seat| self.person(seat).map(|person| person.nonce.clone()).unwrap_or_default();
        (self.kind() == Kind::Cards).then(|| {
            Deal::builder()
                .commitment(self.seed.commitment())
                .nonces((0..self.seats.len()).map(nonce).collect())
                .maybe_seed(self.result.as_ref().map(|_| self.seed.reveal()))
                .build()
        })
    }
}
