//! Going among the games that are over: the shelf, and a replay from it.

use std::{mem, sync::Arc, time::Instant};

use parlor_protocol::{History, Replay, RoomCode, Status};

use super::{App, Place};
use crate::{
    text::history,
    tui::{
        errand::{Door, Errand},
        game_list::{GameList, Pick},
        table::{ReplayScreen, Urge},
    },
};

impl App {
    pub(super) fn show_history(&mut self, page: History) {
        match &mut self.place {
            Place::GameList(game_list) | Place::Replay(_, Some(game_list)) => {
                game_list.extend(page)
            }
            Place::Lobby => self.place = Place::GameList(GameList::of_history(page)),
            _ => {}
        }
    }

    pub(super) fn show_replay(&mut self, replay: Arc<Replay>, now: Instant) {
        match self.room().map(|room| room.state().status) {
            Some(Status::Finished) => self.browse(),
            // The player has gone on to something else meanwhile.
            Some(_) => return,
            None => {}
        }
        let game_list = match mem::replace(&mut self.place, Place::Lobby) {
            Place::GameList(game_list) | Place::Replay(_, Some(game_list)) => Some(game_list),
            _ => None,
        };
        self.place = Place::Replay(Box::new(ReplayScreen::new(replay, now)), game_list);
    }

    pub(super) fn fetch_history(&mut self, before: Option<u64>) {
        self.roaming = false;
        self.ask(history::ask_history(None, before));
    }

    pub(super) fn fetch_replay(&mut self, room: RoomCode) {
        (self.roaming, self.move_on_at) = (false, None);
        self.errands.push_back(Errand::Replay(room));
    }

    pub(super) fn take_pick(&mut self, pick: Pick) {
        match pick {
            Pick::Open(room) => self.fetch_replay(room),
            Pick::More(before) => self.fetch_history(Some(before)),
            Pick::Back => self.place = Place::Lobby,
        }
    }

    pub(super) fn follow_urge(&mut self, urge: Urge) {
        let Place::Replay(replayer, game_list) = &mut self.place else { return };
        let room = replayer.replay().end.room;
        match urge {
            Urge::Review => self.ask(history::ask_review(room)),
            Urge::PlayFrom(ply) => {
                let door = Door::Open(history::play_from(replayer.replay(), ply));
                self.try_door(door);
            }
            Urge::Save(format, ply) => self.errands.push_back(Errand::Save { room, format, ply }),
            Urge::Help => self.open_help(),
            Urge::Back => self.place = game_list.take().map_or(Place::Lobby, Place::GameList),
        }
    }
}
