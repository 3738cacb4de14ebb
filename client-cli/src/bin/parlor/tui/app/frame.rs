//! A whole frame: the header, the place under it, and whatever lies on top.

use std::time::Instant;

use parlor_protocol::Clock;
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    text::{Line, Span},
    widgets::{Clear, Paragraph},
};

use super::{App, Place};
use crate::{
    text::{columns::fit, describe, history, locale::t, printable},
    tui::layout,
};

const MIN_WIDTH: u16 = 80;
const MIN_HEIGHT: u16 = 24;
const BRAND: &str = " Parlor ";

/// What is left under the header, if the screen is large enough.
pub(super) fn body(screen: Rect) -> Option<Rect> {
    (screen.width >= MIN_WIDTH && screen.height >= MIN_HEIGHT).then(|| Rect {
        y: screen.y + 1,
        height: screen.height - 1,
        ..screen
    })
}

impl App {
    pub(in crate::tui) fn draw(&self, frame: &mut Frame, now: Instant) {
        let (screen, theme) = (frame.area(), &self.theme);
        let Some(area) = body(screen) else { return draw_too_small(frame) };
        self.draw_header(frame, Rect { height: 1, ..screen });
        if let Some(help) = &self.help {
            return help.draw(frame, area, theme);
        }
        match &self.place {
            Place::Lobby => self.lobby.draw(frame, area, theme),
            Place::Form(form) => form.draw(frame, area, theme),
            Place::Room(room) => room.draw(frame, area, theme, &self.server, now),
            Place::Club(page) => page.draw(frame, area, theme),
            Place::GameList(game_list) => game_list.draw(frame, area, theme),
            Place::Replay(replayer, _) => return replayer.draw(frame, area, theme, now),
        }
        if self.room().is_none_or(|room| room.table().is_none()) {
            self.draw_notice(frame, area, now);
        }
    }

    fn draw_header(&self, frame: &mut Frame, area: Rect) {
        let theme = &self.theme;
        let connection = match self.lobby.online() {
            _ if !self.online => Span::styled(t!("hall.reconnecting"), theme.warning().reversed()),
            Some(count) if self.room().is_none() => {
                Span::styled(t!("hall.online", count = count), theme.good())
            }
            _ => Span::styled(t!("hall.connected"), theme.good()),
        };
        let who = Line::from(vec![
            printable::text(&self.welcome.name).into(),
            "  ".into(),
            connection,
            " ".into(),
        ]);
        let room_left = usize::from(area.width).saturating_sub(BRAND.len() + who.width() + 2);
        let place = fit(&self.title(), room_left);
        let brand = Span::styled(BRAND, theme.accent());
        frame.render_widget(Line::from(vec![brand, " ".into(), place.into()]), area);
        frame.render_widget(who.right_aligned(), area);
    }

    fn title(&self) -> String {
        let state = match &self.place {
            Place::Lobby | Place::GameList(_) | Place::Club(_) => {
                return t!("hall.lobby", server = self.server);
            }
            Place::Form(_) => return t!("form.title"),
            Place::Replay(replayer, _) => return history::title(&replayer.replay().end),
            Place::Room(room) => room.state(),
        };
        let room = state.table.clone().unwrap_or_else(|| state.room.to_string());
        let game = describe::game(
            &state.game,
            &state.rules,
            state.clock.as_ref().map(Clock::control),
            state.rated,
        );
        match state.you {
            Some(_) => t!("hall.in_room", room = room, game = game),
            None => t!("hall.watching", room = room, game = game),
        }
    }

    /// A long notice grows upward from its row.
    fn draw_notice(&self, frame: &mut Frame, area: Rect, now: Instant) {
        let (text, style) = match &self.notice {
            Some(notice) => (printable::text(notice), self.theme.warning()),
            None if self.early.is_some() => (t!("hall.entering"), self.theme.dim()),
            None if self.roaming => (t!("hall.seeking"), self.theme.accent()),
            None => match self.search_in_words(now) {
                Some(words) => (words, self.theme.accent()),
                None => return,
            },
        };
        let [_, row, _] = layout::page(area);
        let lines = layout::wrap(&text, row.width - 2);
        for (line, y) in lines.iter().rev().zip((area.y..=row.y).rev()) {
            let line = fit(&format!(" {line}"), row.width.into());
            frame.render_widget(Clear, Rect { y, ..row });
            frame.render_widget(Line::styled(line, style), Rect { y, ..row });
        }
    }
}

fn draw_too_small(frame: &mut Frame) {
    let screen = frame.area();
    let size = |width, height| format!("{width}x{height}");
    let (has, needs) = (size(screen.width, screen.height), size(MIN_WIDTH, MIN_HEIGHT));
    let lines = layout::wrap(&t!("hall.too_small", has = has, needs = needs), screen.width);
    let height = Constraint::Length(lines.len() as u16);
    let [_, middle, _] =
        Layout::vertical([Constraint::Fill(1), height, Constraint::Fill(1)]).areas(screen);
    frame.render_widget(Paragraph::new(lines.join("\n")).centered(), middle);
}
