//! The keys that lead away from the present position: back through the game, or on to the next.

use std::time::Instant;

use crossterm::event::KeyCode;

use super::{Shortcut, Table};
use crate::{
    room_state::{is_my_turn, is_playing, series_goes_on},
    session::{Feature, Intent, Model, Past},
    text::t,
    tui::key,
};

#[derive(Default)]
pub(super) struct Navigation {
    pub past: Option<Past>,
    /// The ply that is shown, or that has been asked for. `None` if the server has no earlier views.
    ply: Option<usize>,
    /// How many of the player's other games wait for them.
    pub awaiting: usize,
    pub has_people: bool,
    /// Leaving the room leads to a tournament, and not to the lobby.
    pub has_tournament: bool,
    /// That is about to happen by itself.
    pub standings_follow: bool,
}

impl Navigation {
    pub(super) fn of(model: &Model) -> Self {
        let room = model.room.as_ref();
        Self {
            past: room.and_then(|room| room.past.clone()),
            ply: room.filter(|_| model.has(Feature::Views)).map(|room| room.shown_ply()),
            awaiting: model.awaiting().count(),
            has_people: model.has(Feature::Who),
            has_tournament: model.tournament.is_some(),
            standings_follow: room.is_some_and(|room| room.standings_at.is_some()),
        }
    }
}

impl Table {
    pub(super) fn navigate(&mut self, code: KeyCode, now: Instant) -> Option<Intent> {
        let is_pause = series_goes_on(&self.state);
        match code {
            KeyCode::Tab if self.has_next_game() => return Some(Intent::NextGame),
            // An Enter that was meant for the last move must not skip the result.
            KeyCode::Enter if is_pause && self.key_guard.allows(Shortcut::Accept, now) => {
                return Some(Intent::NextGame);
            }
            _ => {}
        }
        let ply = self.navigation.ply?;
        let is_past = ply < self.state.ply;
        // The arrows are free unless they choose a move.
        let has_arrows = is_past || !is_playing(&self.state);
        let wanted = match code {
            KeyCode::Char(',' | '<') => ply.checked_sub(1)?,
            KeyCode::Char('.' | '>') if is_past => ply + 1,
            KeyCode::Left | KeyCode::Char('h') if has_arrows => ply.checked_sub(1)?,
            KeyCode::Right | KeyCode::Char('l') if is_past => ply + 1,
            KeyCode::Home => 0,
            KeyCode::Esc | KeyCode::End if is_past => usize::MAX,
            _ => return None,
        };
        Some(Intent::LookBack(wanted))
    }

    /// In a game against the clock, one key must not lead away from it.
    pub(super) fn has_next_game(&self) -> bool {
        let is_free =
            !is_playing(&self.state) || self.state.days.is_some() && !is_my_turn(&self.state);
        series_goes_on(&self.state) || is_free && self.navigation.awaiting > 0
    }

    /// For the key bar: those that come first, and those that come if there is room.
    pub(super) fn navigation_keys(&self) -> [Vec<(String, String)>; 2] {
        let step = self.can_step().then(|| key(", .", t!("replay.key.step")));
        let next = self.has_next_game().then(|| key("Tab", t!("table.key.next_game")));
        let people = self.navigation.has_people.then(|| key("@", t!("people.key.open")));
        let keys = match self.navigation.past {
            Some(_) => [vec![Some(key("Esc", t!("past.key.present"))), step, next], vec![people]],
            None => [vec![next], vec![people]],
        };
        keys.map(|keys| keys.into_iter().flatten().collect())
    }

    pub(super) fn navigation_help(&self) -> Vec<(String, String)> {
        let mut keys =
            Vec::from_iter(self.has_next_game().then(|| key("Tab", t!("table.key.next_game"))));
        if self.navigation.ply.is_some() {
            keys.extend([
                key(", .", t!("past.about_step")),
                key("Home Esc", t!("past.about_ends")),
            ]);
        }
        keys
    }

    pub(super) fn can_step(&self) -> bool {
        self.navigation.ply.is_some() && self.state.ply > 0
    }
}
