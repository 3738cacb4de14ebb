//! The room that the player is in: a waiting room and then a table, for one person or for two.

use std::{sync::Arc, time::Instant};

use crossterm::event::Event;
use parlor_cli::Address;
use parlor_protocol::{Chat, Level, OfferKind, State, Status};
use ratatui::{Frame, layout::Rect};

use super::{
    errand::Player,
    log::Log,
    table::{Intent, Table},
    theme::Theme,
    waiting::Waiting,
};
use crate::room_state::is_my_turn;

pub(super) struct Room {
    host: Arc<State>,
    /// The room as the second player at this screen sees it.
    guest: Option<Arc<State>>,
    stage: Stage,
}

enum Stage {
    Waiting(Waiting),
    Table(Box<Table>),
}

impl Room {
    pub(super) fn new(host: Arc<State>, guest: Option<Arc<State>>, log: Log, now: Instant) -> Self {
        let mut room = Self { stage: Stage::Waiting(Waiting::new(host.clone(), log)), host, guest };
        room.show(now);
        room
    }

    /// The state on show.
    pub(super) fn state(&self) -> &Arc<State> {
        self.table().map_or(&self.host, Table::state)
    }

    /// Whose state that is.
    pub(super) fn player(&self) -> Player {
        match &self.guest {
            Some(guest) if guest.you == self.state().you => Player::Guest,
            _ => Player::Host,
        }
    }

    pub(super) fn is_hot_seat(&self) -> bool {
        self.guest.is_some()
    }

    pub(super) fn table(&self) -> Option<&Table> {
        match &self.stage {
            Stage::Waiting(_) => None,
            Stage::Table(table) => Some(table),
        }
    }

    pub(super) fn table_mut(&mut self) -> Option<&mut Table> {
        match &mut self.stage {
            Stage::Waiting(_) => None,
            Stage::Table(table) => Some(table),
        }
    }

    pub(super) fn update(&mut self, state: Arc<State>, now: Instant) {
        self.host = state;
        self.show(now);
    }

    pub(super) fn update_guest(&mut self, state: Arc<State>, now: Instant) {
        // The guest's states from the way in arrive only now.
        let is_news = |held: &&mut Arc<State>| {
            (state.room, state.you) == (held.room, held.you) && state.rev >= held.rev
        };
        if let Some(held) = self.guest.as_mut().filter(is_news) {
            *held = state;
            self.show(now);
        }
    }

    pub(super) fn hear(&mut self, chat: &Chat) {
        match &mut self.stage {
            Stage::Waiting(waiting) => waiting.hear(chat),
            Stage::Table(table) => table.hear(chat),
        }
    }

    pub(super) fn set_online(&mut self, online: bool, now: Instant) {
        if let Some(table) = self.table_mut() {
            table.set_online(online, now);
        }
    }

    /// Whether somebody else has handed the player the turn since `old`.
    pub(super) fn calls_player(&self, old: &State) -> bool {
        let new = self.state();
        let was_answered = new.ply > old.ply && new.movers.last() != new.you.as_ref();
        !self.is_hot_seat() && is_my_turn(new) && (!is_my_turn(old) || was_answered)
    }

    pub(super) fn handle(
        &mut self,
        event: &Event,
        area: Rect,
        theme: &Theme,
        level: Option<Level>,
    ) -> Option<Intent> {
        match &mut self.stage {
            Stage::Waiting(waiting) => waiting.handle(event, level),
            Stage::Table(table) => table.handle(event, area, theme),
        }
    }

    pub(super) fn keys(&self) -> Vec<(String, String)> {
        match &self.stage {
            Stage::Waiting(waiting) => waiting.keys(),
            Stage::Table(table) => table.keys(),
        }
    }

    pub(super) fn draw(
        &self,
        frame: &mut Frame,
        area: Rect,
        theme: &Theme,
        server: &Address,
        now: Instant,
    ) {
        match &self.stage {
            Stage::Waiting(waiting) => waiting.draw(frame, area, theme, server),
            Stage::Table(table) => table.draw(frame, area, theme, now),
        }
    }

    fn show(&mut self, now: Instant) {
        let Some(state) = self.due().cloned() else { return };
        match &mut self.stage {
            // Showing a state again would set its clocks back.
            Stage::Table(table) if Arc::ptr_eq(table.state(), &state) => {}
            Stage::Table(table) => table.show(state, now),
            Stage::Waiting(waiting) if state.status == Status::Waiting => waiting.show(state),
            Stage::Waiting(waiting) => {
                let mut table = Table::new(state, waiting.take_log(), now);
                table.is_hot_seat = self.guest.is_some();
                self.stage = Stage::Table(Box::new(table));
            }
        }
    }

    /// The state to show; none while the one who must act has yet to be sent theirs.
    fn due(&self) -> Option<&Arc<State>> {
        let Some(guest) = &self.guest else { return Some(&self.host) };
        let newest = if guest.rev > self.host.rev { guest } else { &self.host };
        let due = if seat_to_face(newest) == guest.you { guest } else { &self.host };
        (due.rev == newest.rev).then_some(due)
    }
}

/// Which of two seats a shared screen faces: the one to answer an offer, or to move. At the end it
/// is the loser's, so that the result names the winner rather than saying "you".
fn seat_to_face(state: &State) -> Option<usize> {
    let offer = state.offers.iter().find(|offer| offer.kind != OfferKind::Rematch);
    let asked = offer.map(|offer| usize::from(offer.seat == 0));
    let loser = || state.result.as_ref()?.ranks.iter().position(|&rank| rank > 1);
    asked.or(state.turn).or_else(loser)
}
