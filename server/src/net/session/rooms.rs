//! A connection's way into rooms, and the limits that it meets there.

use std::sync::Arc;

use parlor_protocol::{Error, ErrorCode, OfferKind, RoomCode, request::Create};

use super::{Served, Session};
use crate::{
    net::Services,
    room::{Caller, Command, Joining, Names, Opening, RoomHandle, Visit, code_for_log},
    text::{internal_fault, text},
};

impl Session {
    pub(super) async fn create(&mut self, caller: &Arc<Caller>, create: Create) -> Served {
        let [private, rated] = [create.private, create.rated].map(Option::unwrap_or_default);
        let opening = Opening::new(&create.game, &create.rules.unwrap_or_default(), create.clock)?
            .private(private)
            .after(&create.moves.unwrap_or_default())?
            .rated(rated)?
            .owned_by(&caller.player, create.seat)?;
        if rated && create.seat.is_some() {
            self.own_account(caller)?;
        }
        self.make_space_to_follow().await?;
        let Services { lobby, limiter, .. } = &*self.services;
        let share = limiter.new_room(self.visitor, &caller.player, lobby)?;
        let names = Names::from([(caller.player.clone(), caller.name.clone())]);
        let code = lobby.open(&opening, names).await?;
        lobby.charge(code, || share);
        tracing::info!(room = %code_for_log(code, private), game = create.game, "opened a room");
        let visit = if create.seat.is_some() {
            self.joining(caller, Joining::default())
        } else {
            Visit::Watch
        };
        self.visit(caller, code.as_str(), visit).await
    }

    /// What was asked for, with what the server knows of the asker.
    pub(super) fn joining(&self, caller: &Caller, asked: Joining) -> Visit {
        let account = self.services.players.account(&caller.player);
        let engine = asked.engine || account.as_ref().is_some_and(|account| account.is_bot);
        Command::Join(Joining { engine, has_account: account.is_some(), ..asked }).into()
    }

    pub(super) async fn visit(
        &mut self,
        caller: &Arc<Caller>,
        code_or_table: &str,
        visit: Visit,
    ) -> Served {
        // A finished room may leave memory just as it is asked; then it is loaded again.
        for _ in 0..2 {
            let room = self.find(caller, code_or_table).await?;
            self.check_limits(caller, room.code(), &visit).await?;
            if let Ok(answer) = room.ask(caller, self.round_trip, visit.clone()).await {
                return answer.map(|()| self.note_visit(room, &visit));
            }
        }
        Err(internal_fault())
    }

    pub(super) async fn find(
        &self,
        caller: &Caller,
        code_or_table: &str,
    ) -> Result<RoomHandle, Error> {
        if let Some(room) = code_or_table.parse().ok().and_then(|code| self.following.get(&code)) {
            return Ok(room.clone());
        }
        let Services { lobby, limiter, .. } = &*self.services;
        // Nobody is kept from their own game, or a listed one, by a neighbour's guesses.
        if lobby.is_known_to(&caller.player, code_or_table) {
            return lobby.find(code_or_table).await;
        }
        let attempt = limiter.room_code(self.visitor, Some(&caller.player))?;
        let found = lobby.find(code_or_table).await;
        if !found.as_ref().is_err_and(|error| error.code == ErrorCode::NoSuchRoom) {
            attempt.was_right();
        }
        found
    }

    async fn check_limits(
        &mut self,
        caller: &Caller,
        room: RoomCode,
        visit: &Visit,
    ) -> Result<(), Error> {
        if visit.follows() && !self.following.contains_key(&room) {
            self.make_space_to_follow().await?;
        }
        let Services { lobby, limiter, .. } = &*self.services;
        let (visitor, player) = (self.visitor, &caller.player);
        match visit {
            Visit::Chat(line) => limiter.chat(visitor, player, line),
            Visit::Command(Command::Join(_)) if lobby.would_be_new_to(player, room) => {
                limiter.another_seat(visitor, player, lobby)
            }
            Visit::Command(Command::Offer(OfferKind::Rematch)) => {
                limiter.new_room(visitor, player, lobby).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// At the limit a finished room is let go, so that a client which never leaves can play on.
    async fn make_space_to_follow(&mut self) -> Result<(), Error> {
        let most = self.services.limiter.limits.max_rooms_followed;
        if self.following.len() < most || self.visitor.is_exempt() {
            return Ok(());
        }
        let finished = self.services.lobby.oldest_finished(self.following.keys().copied());
        let room = finished.and_then(|code| self.following.remove(&code)).ok_or_else(|| {
            ErrorCode::NotAllowed.because(text!(
                "limit.followed",
                "This connection follows {most} rooms. Leave one first.",
                most = most,
            ))
        })?;
        room.disconnected(self.connection).await;
        Ok(())
    }

    fn note_visit(&mut self, room: RoomHandle, visit: &Visit) -> Option<RoomCode> {
        let code = room.code();
        let Services { lobby, limiter, .. } = &*self.services;
        match visit {
            // A rematch, a standing table and a recovered game count against whoever joins first.
            Visit::Command(Command::Join(_)) => {
                lobby.charge(code, || limiter.room_share(self.visitor).ok().flatten());
            }
            Visit::Command(Command::Leave) => drop(self.following.remove(&code)),
            _ => {}
        }
        visit.follows().then(|| {
            self.following.insert(code, room);
            code
        })
    }
}
