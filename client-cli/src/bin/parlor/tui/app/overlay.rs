//! The pages that can be opened from any screen, and that return to it.

use crossterm::event::Event;
use ratatui::{Frame, layout::Rect};

use crate::{
    session::Model,
    text::t,
    tui::{Form, Inbox, PeopleScreen, PlayerPage, Response, Theme},
};

pub(super) enum Overlay {
    Form(Form),
    People(PeopleScreen),
    Inbox(Inbox),
    Profile(PlayerPage),
}

impl Overlay {
    pub(super) fn handle(&mut self, event: &Event, area: Rect, model: &Model) -> Option<Response> {
        match self {
            Self::Form(form) => form.handle(event, area),
            Self::People(people) => people.handle(event, area, model),
            Self::Inbox(inbox) => inbox.handle(event, area, model),
            Self::Profile(page) => page.handle(event, area),
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme, model: &Model) {
        match self {
            Self::Form(form) => form.draw(frame, area, theme),
            Self::People(people) => people.draw(frame, area, theme, model),
            Self::Inbox(inbox) => inbox.draw(frame, area, theme, model),
            Self::Profile(page) => page.draw(frame, area, theme, &model.welcome.name),
        }
    }

    pub(super) fn is_typing(&self) -> bool {
        match self {
            Self::Form(form) => form.is_typing(),
            Self::People(people) => people.is_typing(),
            Self::Inbox(_) | Self::Profile(_) => false,
        }
    }

    pub(super) fn title(&self) -> String {
        match self {
            Self::Form(_) => t!("form.title"),
            Self::People(_) | Self::Profile(_) => t!("people.title"),
            Self::Inbox(_) => t!("lobby.waits_for_you"),
        }
    }
}
