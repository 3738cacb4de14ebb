//! A room before its game: who is there, how to invite more, and what they say.

use std::sync::Arc;

use crossterm::event::{Event, KeyCode};
use parlor_cli::Address;
use parlor_protocol::{Level, State};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::{Style, Stylize},
    text::{Line, Span},
};

use super::{Field, Log, Response, Theme, key, keys, layout};
use crate::{
    room_state::{has_free_seat, may_seat_bots},
    session::{Intent, RoomIntent},
    text::{describe, locale, t},
};

const LEVELS: [Level; 4] = [Level::Easy, Level::Normal, Level::Hard, Level::Expert];

pub(super) struct Waiting {
    pub(super) state: Arc<State>,
    pub(super) log: Log,
    typing: Option<Field>,
    /// The bots' level, once one has been chosen here.
    level: Option<Level>,
}

impl Waiting {
    pub(super) fn new(state: Arc<State>, log: Log) -> Self {
        Self { state, log, typing: None, level: None }
    }

    pub(super) fn handle(&mut self, event: &Event, level: Option<Level>) -> Option<Response> {
        if self.typing.is_some() {
            let text = Field::edit(&mut self.typing, event)?;
            return Some(RoomIntent::Chat(text).into());
        }
        match keys::pressed(event)? {
            KeyCode::Char('b') if may_seat_bots(&self.state) => {
                Some(RoomIntent::AddBots(self.level).into())
            }
            KeyCode::Right if may_seat_bots(&self.state) => {
                let now = self.level.or(level).unwrap_or(Level::Normal);
                self.level = LEVELS.into_iter().chain(LEVELS).skip_while(|&it| it != now).nth(1);
                None
            }
            KeyCode::Enter if self.may_sit() => Some(RoomIntent::Sit.into()),
            KeyCode::Char('t') if self.log.has_chat() => {
                self.typing = Some(Field::default());
                None
            }
            KeyCode::Char('?') => Some(Response::OpenHelp),
            KeyCode::Esc | KeyCode::Char('q') => Some(Intent::Leave.into()),
            _ => None,
        }
    }

    pub(super) fn keys(&self) -> Vec<(String, String)> {
        if self.typing.is_some() {
            return vec![key("Enter", t!("table.key.send")), key("Esc", t!("lobby.key.cancel"))];
        }
        let start = may_seat_bots(&self.state).then(|| key("b", t!("waiting.key.bots")));
        let chosen = self.level.map(|level| locale::name(&level.to_string()));
        let level = start.is_some().then(|| key("l", chosen.unwrap_or_else(|| t!("form.level"))));
        let sit = self.may_sit().then(|| key("Enter", t!("lobby.key.sit")));
        let chat = self.log.has_chat().then(|| key("t", t!("table.key.talk")));
        let always = [key("?", t!("lobby.key.help")), key("q", t!("waiting.key.leave"))];
        [start, level, sit, chat].into_iter().flatten().chain(always).collect()
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme, server: &Address) {
        let [panels, row, _] = layout::page(area);
        let width = layout::inside(panels).width;
        let (seats, invitation) = (self.seats(theme), self.invitation(server, width, theme));
        let around = |lines: &[Line]| Constraint::Length(lines.len() as u16 + 2);
        let [top, middle, bottom] =
            Layout::vertical([around(&seats), around(&invitation), Constraint::Fill(1)])
                .areas(panels);
        layout::draw_panel(frame, top, theme, &t!("waiting.title"), seats);
        layout::draw_panel(frame, middle, theme, &t!("waiting.invite_title"), invitation);
        if self.log.has_chat() {
            let lines = self.log.lines(theme, bottom.width.saturating_sub(2));
            layout::draw_tail(frame, bottom, theme.block(&self.log.title()), lines, 0);
        }
        if let Some(field) = &self.typing {
            field.draw(frame, row, theme, &t!("table.chat_prompt"));
        }
        layout::draw_keys(frame, area, theme, &self.keys());
    }

    fn may_sit(&self) -> bool {
        self.state.you.is_none() && has_free_seat(&self.state)
    }

    fn seats(&self, theme: &Theme) -> Vec<Line<'static>> {
        let state = &self.state;
        let seat = |index: usize| {
            let style = if state.seats[index].is_some() { Style::new() } else { theme.dim() };
            let number = Span::styled(format!("{}  ", index + 1), theme.dim());
            Line::from(vec![number, Span::styled(describe::occupant(state, index), style)])
        };
        let advice = if may_seat_bots(&self.state) {
            t!("waiting.press_bots")
        } else if self.may_sit() {
            t!("waiting.free_seat")
        } else {
            t!("waiting.for_others")
        };
        let advice = [Line::default(), Line::styled(advice, theme.accent())];
        (0..state.seats.len()).map(seat).chain(advice).collect()
    }

    fn invitation(&self, server: &Address, width: u16, theme: &Theme) -> Vec<Line<'static>> {
        let link = server.invite(self.state.room);
        let to_copy =
            |text: &str| layout::wrap(text, width).into_iter().map(|line| Line::from(line).bold());
        let mut lines = vec![Line::styled(t!("waiting.link"), theme.dim())];
        lines.extend(to_copy(&link));
        lines.push(Line::styled(t!("waiting.command"), theme.dim()));
        lines.extend(to_copy(&format!("parlor join {link}")));
        if server.is_loopback() {
            let caveat = layout::wrap(&t!("room.invite_is_local"), width);
            lines.extend(caveat.into_iter().map(|line| Line::styled(line, theme.dim())));
        }
        lines
    }
}
