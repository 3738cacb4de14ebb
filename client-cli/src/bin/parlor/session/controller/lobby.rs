//! The lobby: everybody's rooms, and the games to start.

use anyhow::Result;
use parlor_cli::Answer;
use parlor_protocol::{Games, Lobby, Request, Status};

use super::Controller;
use crate::session::{Notice, Operation, Purpose, requests};

impl Controller {
    /// Forgets the room, with `notice` to say why.
    pub(super) fn return_to_lobby(&mut self, notice: Notice) {
        self.model.room = None;
        self.notify(notice);
        self.notices.extend(self.model.tournament().cloned().map(Notice::TournamentShown));
        self.open_lobby();
    }

    /// Fetches as much of the lobby as is needed, and follows its changes.
    pub(in crate::session) fn open_lobby(&mut self) {
        if self.policy.shows_lobby {
            self.ask_for_own_rooms(Purpose::Query);
            self.query(Request::Games);
        }
        if self.needs_lobby() {
            self.request(requests::list(true), Purpose::SubscribeToLobby);
        }
    }

    pub(super) fn unsubscribe_from_lobby(&mut self) {
        if self.needs_lobby() {
            self.request(requests::list(false), Purpose::SubscribeToLobby);
        }
    }

    fn needs_lobby(&self) -> bool {
        self.policy.shows_lobby || self.model.is_auto_watching || self.model.wall.is_some()
    }

    pub(super) fn on_subscribed(&mut self, answer: Result<Answer>) {
        let is_idle = self.model.room.is_none() && !self.model.is_entering;
        match answer {
            Ok(_) if is_idle && self.model.is_auto_watching => self.notify(Notice::NothingToWatch),
            Ok(_) if self.model.wall.as_ref().is_some_and(|wall| wall.rooms.is_empty()) => {
                self.notify(Notice::NothingToWatch)
            }
            Ok(_) => {}
            Err(error) => self.notify(Notice::Failed(Operation::SubscribeToLobby, error)),
        }
    }

    pub(super) fn on_lobby(&mut self, lobby: Lobby) {
        if self.model.room.is_some() {
            return;
        }
        self.model.lobby.public = Some(lobby);
        // The player's own rooms are not all pushed, and may have changed too.
        let own = &self.model.lobby;
        let has_tournament = own.tournaments.iter().any(|it| it.listing.status != Status::Finished);
        if own.mine.iter().any(|listing| listing.days.is_none())
            || has_tournament && self.followed.is_none()
        {
            self.ask_for_own_rooms(Purpose::Query);
        }
        self.watch_liveliest();
        self.offer_rooms_to_wall();
    }

    pub(super) fn on_games(&mut self, offered: Games) {
        let lobby = &mut self.model.lobby;
        (lobby.games, lobby.quick_clocks) = (offered.games, offered.quick_clocks);
    }
}
