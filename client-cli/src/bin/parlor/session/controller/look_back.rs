//! Stepping back through the room's game while it goes on.

use anyhow::Result;
use parlor_cli::Answer;
use parlor_protocol::{Request, State};

use super::Controller;
use crate::session::{Feature, Notice, Operation, Past, Purpose, requests};

impl Controller {
    pub(super) fn look_back(&mut self, ply: usize) {
        if !self.require(Feature::Views) {
            return;
        }
        let Some(room) = &mut self.model.room else { return };
        let was_fetching = room.wanted_ply.replace(ply).is_some();
        if !self.show_wanted_ply() && !was_fetching {
            self.fetch_views();
        }
    }

    pub(super) fn on_views(&mut self, asked: &State, answer: Result<Answer>) {
        let Some(room) = self.model.room.as_mut().filter(|it| it.state.room == asked.room) else {
            return;
        };
        let has_changed = room.state.rev != asked.rev;
        match answer {
            Ok(Answer::Views(views)) => room.views = Some(views),
            Ok(_) => {}
            Err(error) => {
                room.wanted_ply = None;
                return self.notify(Notice::Failed(Operation::Other, error));
            }
        }
        // They fall short if the game has changed meanwhile. Otherwise asking again would not help.
        match (self.show_wanted_ply(), &mut self.model.room) {
            (false, _) if has_changed => self.fetch_views(),
            (false, Some(room)) => room.wanted_ply = None,
            _ => {}
        }
    }

    /// Returns to the present if a takeback has undone the position that is shown.
    pub(super) fn follow_takebacks(&mut self) {
        if let Some(room) = &mut self.model.room {
            room.past.take_if(|past| !past.follow(&room.state));
        }
    }

    /// Fails if the views at hand lack it.
    fn show_wanted_ply(&mut self) -> bool {
        let Some(room) = &mut self.model.room else { return true };
        let Some(ply) = room.wanted_ply else { return true };
        let at = |views| Past::at(ply, &room.state, views, room.past.as_ref());
        let past = match room.views.as_ref().and_then(at) {
            _ if ply >= room.state.ply => None,
            None => return false,
            past => past,
        };
        (room.past, room.wanted_ply) = (past.clone(), None);
        self.notify(Notice::LookedBack(past));
        true
    }

    fn fetch_views(&mut self) {
        if let Some(state) = self.model.state().cloned() {
            self.request(Request::Views(requests::in_room(state.room)), Purpose::Views(state));
        }
    }
}
