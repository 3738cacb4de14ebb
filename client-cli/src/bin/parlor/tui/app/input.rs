//! Hands each key, click and paste to the open screen, and acts on its response.

use std::{mem, time::Instant};

use crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers};
use parlor_protocol::State;
use ratatui::layout::Rect;

use super::{App, Screen, frame};
use crate::{
    session::{Controller, Intent, Model},
    text::{describe, t},
    tui::{Exit, Field, Form, Help, PlayerPage, Response, lobby, table::replay_keys},
};

const CTRL_C: (KeyCode, KeyModifiers) = (KeyCode::Char('c'), KeyModifiers::CONTROL);

impl App {
    /// `window` is the area of the last frame.
    pub(in crate::tui) fn handle(
        &mut self,
        event: &Event,
        window: Rect,
        controller: &mut Controller,
        now: Instant,
    ) -> Option<Exit> {
        match event {
            Event::Key(key) if key.kind == KeyEventKind::Release => return None,
            Event::Key(key) if (key.code, key.modifiers) == CTRL_C => return Some(Exit::Quit),
            Event::Key(_) => self.message = None,
            _ => {}
        }
        // A window that is too small shows no game, so it takes no input.
        let (area, model) = (frame::body(window)?, controller.model());
        if let Some(help) = &mut self.help {
            if !help.handle(event, area, &self.theme) {
                self.help = None;
            }
            return None;
        }
        if self.new_name.is_some() {
            let name = Field::edit(&mut self.new_name, event)?;
            return self.respond(Intent::Rename(name).into(), controller);
        }
        // On the way to a rematch, a line of chat would go to the room that has just been left.
        if model.is_entering && event.as_key_event().is_some_and(|key| key.code == KeyCode::Enter) {
            return None;
        }
        let response = match &mut self.screen {
            Screen::Lobby => self.lobby.handle(event, area, &model.lobby),
            Screen::Form(form) => form.handle(event, area),
            Screen::Waiting(waiting) => waiting.handle(event, model),
            Screen::Table(table) => table.handle(event, area, &self.theme, now),
            Screen::GameList(list) => list.handle(event, area),
            Screen::Players(page) => page.handle(event, area),
            Screen::Replay(replay, _) => {
                replay.handle(event, area, &self.theme, model.playback.as_ref()?)
            }
        }?;
        // Or a lively game would replace the page that is being opened.
        if matches!(
            response,
            Response::OpenForm(_)
                | Response::OpenAccount
                | Response::Intent(Intent::History(_) | Intent::FindLeaders(_))
        ) {
            controller.handle_intent(Intent::AutoWatch(false));
        }
        self.respond(response, controller)
    }

    fn respond(&mut self, response: Response, controller: &mut Controller) -> Option<Exit> {
        let model = controller.model();
        match response {
            Response::Intent(intent) => controller.handle_intent(intent),
            Response::OpenForm(game) => {
                self.screen = Screen::Form(Form::new(model, game)?);
            }
            Response::OpenAccount if model.welcome.account => {
                controller.handle_intent(Intent::Profile(None))
            }
            Response::OpenAccount => self.screen = Screen::Players(PlayerPage::Guest),
            Response::OpenRename => self.new_name = Some(Field::default()),
            Response::OpenHelp => self.help = self.help_for_screen(model),
            Response::Back => {
                if let Screen::Replay(_, list) = mem::replace(&mut self.screen, Screen::Lobby) {
                    controller.handle_intent(Intent::CloseReplay);
                    self.screen = Screen::GameList(list?);
                }
            }
            Response::ToggleBell => {
                self.has_bell = !self.has_bell;
                let text = if self.has_bell { t!("tui.bell_on") } else { t!("tui.bell_off") };
                self.set_message(text);
            }
            Response::Warn(why) => self.set_message(why),
            Response::Exit(exit) => return Some(exit),
        }
        None
    }

    fn help_for_screen(&self, model: &Model) -> Option<Help> {
        let rules_of = |state: &State| describe::rules(&state.game, &state.rules);
        Some(match &self.screen {
            Screen::Lobby | Screen::GameList(_) | Screen::Players(_) => {
                Help::new(lobby::keys(), self.lobby.rules(&model.lobby))
            }
            Screen::Form(form) => Help::new(form.keys(), form.rules_text()),
            Screen::Waiting(waiting) => Help::new(waiting.keys(), rules_of(&waiting.state)),
            Screen::Table(table) => Help::new(table.keys(), rules_of(model.state()?)),
            Screen::Replay(..) => {
                let playback = model.playback.as_ref()?;
                Help::new(replay_keys(playback), rules_of(&playback.state))
            }
        })
    }
}
