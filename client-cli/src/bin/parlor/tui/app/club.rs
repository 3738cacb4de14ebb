//! Quick match, and going among profiles and leaderboards.

use std::time::{Duration, Instant};

use parlor_protocol::{Leaders, Profile, Request, Search, State};

use super::{App, Place};
use crate::{
    commands::NewGame,
    text::{locale::t, parse::RoomName, ratings},
    tui::{
        errand::{Door, Errand, Player},
        players::{PlayerPage, Step},
    },
};

impl App {
    pub(super) fn seek(&mut self, new: NewGame) {
        if !self.online {
            return self.notify(t!("link.not_sent"));
        }
        self.start_seeking(new, None);
    }

    /// Goes back from a room that never started to the search that led there, if one did.
    pub(super) fn seek_again(&mut self, state: &State) {
        if let Some((_, new)) = self.matched.take_if(|(room, _)| *room == state.room) {
            self.browse();
            self.start_seeking(new, ratings::no_show(state));
        }
    }

    fn start_seeking(&mut self, new: NewGame, no_show: Option<String>) {
        (self.place, self.roaming, self.sought) = (Place::Lobby, false, Some(new.clone()));
        self.no_show = no_show;
        self.errands.push_back(Errand::Seek(new));
    }

    pub(super) fn stop_seeking(&mut self) {
        self.search = None;
        if self.sought.take().is_some() {
            self.ask(Request::Unseek);
        }
    }

    pub(super) fn settle_for_bots(&mut self) {
        self.sought.clone().into_iter().for_each(|new| self.try_door(Door::Open(new)));
    }

    pub(super) fn hear_of_search(&mut self, search: Search, now: Instant) {
        match search.room {
            _ if self.sought.is_none() => {}
            None => {
                self.delayed_until =
                    search.delay_ms.and_then(|ms| now.checked_add(Duration::from_millis(ms)));
                self.search = Some(search);
            }
            Some(room) => {
                self.matched = self.sought.take().map(|new| (room, new));
                self.errands.extend(self.bell.then_some(Errand::Ring));
                self.enter(Door::Join(RoomName { name: room.to_string(), server: None }));
            }
        }
    }

    fn delay_left(&self, now: Instant) -> Option<Duration> {
        self.search.as_ref()?;
        self.delayed_until.filter(|&until| until > now).map(|until| until - now)
    }

    /// When the delay next shows another second.
    pub(super) fn next_tick_of_delay(&self, now: Instant) -> Option<Instant> {
        Some(now + Duration::from_nanos(self.delay_left(now)?.subsec_nanos().into()))
    }

    pub(super) fn search_in_words(&self, now: Instant) -> Option<String> {
        let search = self.search.as_ref()?;
        let keys = if search.offer_bots { t!("quick.press_bots") } else { t!("quick.press_stop") };
        let progress =
            self.delay_left(now).map_or_else(|| ratings::looking(search), ratings::delayed);
        Some(self.no_show.iter().cloned().chain([progress, keys]).collect::<Vec<_>>().join(" "))
    }

    pub(super) fn open_own_page(&mut self) {
        self.roaming = false;
        match self.welcome.account {
            true => self.ask(ratings::ask_profile(None)),
            false => self.place = Place::Club(PlayerPage::Guest(self.welcome.name.clone())),
        }
    }

    pub(super) fn show_profile(&mut self, profile: Profile) {
        let is_own = profile.name == self.welcome.name;
        let leaderboard = match &self.place {
            Place::Room(room) => {
                let change = ratings::rating_change(&profile, room.state().room).filter(|_| is_own);
                return change.into_iter().for_each(|change| self.notify(change));
            }
            Place::Club(PlayerPage::Leaderboard(leaderboard)) => Some(leaderboard.clone()),
            Place::Lobby => None,
            _ => return,
        };
        self.place = Place::Club(PlayerPage::Profile { profile, is_own, leaderboard });
    }

    pub(super) fn show_leaders(&mut self, leaders: Leaders) {
        if matches!(self.place, Place::Lobby | Place::Club(_)) {
            self.place = Place::Club(PlayerPage::of_leaders(leaders, self.lobby.games()));
        }
    }

    pub(super) fn take_step(&mut self, step: Step) {
        match step {
            Step::Ask(request) => self.ask(request),
            Step::Account(task) => self.errands.push_back(Errand::Account(task)),
            Step::Back => self.place = Place::Lobby,
        }
    }

    pub(super) fn ask(&mut self, request: Request) {
        self.errands.push_back(Errand::Ask(Player::Host, request));
    }
}
