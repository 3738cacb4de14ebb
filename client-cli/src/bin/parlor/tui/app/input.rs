//! What keys, clicks and pastes do, wherever the player is.

use crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers};
use parlor_protocol::{OfferKind, Request};
use ratatui::layout::Rect;

use super::{App, Place, frame};
use crate::{
    commands::NewGame,
    text::{describe, locale::t, ratings},
    tui::{
        errand::{Door, Errand, Player},
        form::{Form, Verdict},
        help::Help,
        lobby::Wish,
        table::Intent,
    },
};

impl App {
    /// `screen` is the area of the last frame.
    pub(in crate::tui) fn handle(&mut self, event: &Event, screen: Rect) {
        match event {
            Event::Key(key) if key.kind == KeyEventKind::Release => return,
            Event::Key(key)
                if (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL) =>
            {
                return self.errands.push_back(Errand::Quit);
            }
            Event::Key(_) => self.notice = None,
            _ => {}
        }
        // Nothing is played blind.
        let Some(area) = frame::body(screen) else { return };
        if let Some(help) = &mut self.help {
            if !help.handle(event, area, &self.theme) {
                self.help = None;
            }
            return;
        }
        match &mut self.place {
            Place::Lobby => {
                if let Some(wish) = self.lobby.handle(event, area) {
                    self.grant(wish);
                }
            }
            Place::Form(form) => match form.handle(event, area) {
                Some(Verdict::Start) => {
                    let door = form.door();
                    self.level = form.level();
                    match door {
                        Door::Open(new) if new.quick => self.seek(new),
                        door => self.try_door(door),
                    }
                }
                Some(Verdict::Help) => self.open_help(),
                Some(Verdict::Back) => self.place = Place::Lobby,
                None => {}
            },
            Place::Room(room) => {
                if let Some(intent) = room.handle(event, area, &self.theme, self.level) {
                    self.obey(intent);
                }
            }
            Place::Club(page) => {
                if let Some(step) = page.handle(event, area) {
                    self.take_step(step);
                }
            }
            Place::GameList(game_list) => {
                if let Some(pick) = game_list.handle(event, area) {
                    self.take_pick(pick);
                }
            }
            Place::Replay(replayer, _) => {
                if let Some(urge) = replayer.handle(event, area) {
                    self.follow_urge(urge);
                }
            }
        }
    }

    fn grant(&mut self, wish: Wish) {
        match wish {
            Wish::Compose(game) => {
                self.roaming = false;
                if let Some(form) =
                    Form::new(self.lobby.games().to_vec(), game, self.welcome.account)
                {
                    self.place = Place::Form(form);
                }
            }
            Wish::Enter(door) => {
                (self.roaming, self.level) = (false, None);
                self.try_door(door);
            }
            Wish::Roam => {
                (self.roaming, self.last_watched) = (true, None);
                self.roam();
            }
            Wish::History => self.fetch_history(None),
            Wish::Seek(game) => self.seek(NewGame::of(&game, Default::default())),
            Wish::Bots => self.settle_for_bots(),
            Wish::Leaders(game) => self.ask(ratings::ask_leaders(&game)),
            Wish::OwnPage => self.open_own_page(),
            Wish::Stay => {
                self.roaming = false;
                self.stop_seeking();
            }
            Wish::Complain(why) => self.notify(why),
            Wish::Help => self.open_help(),
            Wish::Quit => self.errands.push_back(Errand::Quit),
        }
    }

    pub(super) fn try_door(&mut self, door: Door) {
        if self.online { self.enter(door) } else { self.notify(t!("link.not_sent")) }
    }

    fn obey(&mut self, intent: Intent) {
        let Some(room) = self.room() else { return };
        let (player, state, is_hot_seat) =
            (room.player(), room.state().clone(), room.is_hot_seat());
        match intent {
            Intent::Help => self.open_help(),
            Intent::ToggleBell => {
                self.bell = !self.bell;
                self.notify(if self.bell { t!("hall.bell_on") } else { t!("hall.bell_off") });
            }
            Intent::Back => {
                self.roaming = false;
                self.browse();
            }
            _ if !self.online => self.notify(t!("link.not_sent")),
            Intent::Replay => self.fetch_replay(state.room),
            Intent::Play(text) => self.errands.push_back(Errand::Play(player, state, text)),
            Intent::Sit => self.errands.push_back(Errand::Sit(player, state)),
            // Two people at one screen have agreed before either reaches for the key.
            Intent::Ask(Request::Offer(offer))
                if is_hot_seat && offer.kind == OfferKind::Rematch =>
            {
                let ask = |player| Errand::Ask(player, Request::Offer(offer.clone()));
                self.errands.extend([Player::Host, Player::Guest].map(ask));
            }
            Intent::Ask(request @ Request::Hint(_)) => {
                self.errands.push_back(Errand::Hint(player, state, request));
            }
            Intent::Ask(request) => self.errands.push_back(Errand::Ask(player, request)),
        }
    }

    pub(super) fn open_help(&mut self) {
        let (keys, rules) = match &self.place {
            Place::Lobby | Place::GameList(_) | Place::Club(_) => {
                (self.lobby.keys(), self.lobby.rules())
            }
            Place::Replay(replayer, _) => {
                let end = &replayer.replay().end;
                (replayer.keys(), describe::rules(&end.game, &end.rules))
            }
            Place::Form(form) => (form.keys(), form.rules_in_words()),
            Place::Room(room) => {
                (room.keys(), describe::rules(&room.state().game, &room.state().rules))
            }
        };
        self.help = Some(Help::new(keys, rules));
    }
}
