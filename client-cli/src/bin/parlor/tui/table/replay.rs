//! A finished game on the table, a position at a time, with its review in place of the chat.

use std::{sync::Arc, time::Instant};

use crossterm::event::{Event, KeyCode, MouseEventKind};
use parlor_protocol::{Mistake, Replay, Review, Severity, View};
use ratatui::{
    Frame,
    layout::{
        Constraint::{Fill, Length},
        Layout, Rect,
    },
    style::Style,
    text::Line,
    widgets::Paragraph,
};

use super::{
    Table,
    canvas::cells,
    panes::{
        Panes, {self},
    },
    sevens, status,
};
use crate::{
    text::{changes, columns::fit, describe, history, locale::t},
    tui::{
        field,
        layout::{
            key, {self},
        },
        log::Log,
        theme::Theme,
    },
};

const PAGE_PLIES: usize = 10;

pub(crate) struct ReplayScreen {
    replay: Arc<Replay>,
    /// Shows the position after `ply` moves.
    table: Table,
    ply: usize,
    review: Option<Review>,
    is_choosing_format: bool,
}

/// What the person at a replay wants done.
pub(crate) enum Urge {
    Review,
    PlayFrom(usize),
    Save(String, usize),
    Help,
    Back,
}

impl ReplayScreen {
    pub(crate) fn new(replay: Arc<Replay>, now: Instant) -> Self {
        let table = Table::new(Arc::new(history::state_at(&replay, 0)), Log::default(), now);
        Self { replay, table, ply: 0, review: None, is_choosing_format: false }
    }

    pub(crate) fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Tells whether there was one. It ended with its connection, and the next may be refused.
    pub(crate) fn drop_unfinished_review(&mut self) -> bool {
        self.review.take_if(|review| review.scores.contains(&None)).is_some()
    }

    pub(crate) fn show_review(&mut self, review: Review) {
        if review.room == self.replay.end.room {
            self.review = Some(review);
        }
    }

    pub(crate) fn notify(&mut self, notice: String) {
        self.table.notify(notice);
    }

    pub(crate) fn handle(&mut self, event: &Event, area: Rect) -> Option<Urge> {
        let graph = Rect { height: 1, ..panes::inside(Panes::new(&self.table, area).log) };
        let code = match (event, field::clicked(event)) {
            (_, Some(click)) if self.review.is_some() && graph.contains(click) => {
                self.go_to(self.ply_in_column(click.x - graph.x, graph.width));
                return None;
            }
            (Event::Mouse(mouse), _) if mouse.kind == MouseEventKind::ScrollUp => KeyCode::Left,
            (Event::Mouse(mouse), _) if mouse.kind == MouseEventKind::ScrollDown => KeyCode::Right,
            _ => field::pressed(event)?,
        };
        self.table.notice = None;
        if std::mem::take(&mut self.is_choosing_format) {
            let number = code.as_char()?.to_digit(10)? as usize;
            return Some(Urge::Save(
                self.replay.formats.get(number.checked_sub(1)?)?.clone(),
                self.ply,
            ));
        }
        let is_board_game = history::is_board_game(&self.replay);
        let mut mistakes = self.mistakes().iter().map(|mistake| mistake.ply + 1);
        self.go_to(match code {
            KeyCode::Left => self.ply.saturating_sub(1),
            KeyCode::Right | KeyCode::Char(' ') | KeyCode::Enter => self.ply + 1,
            KeyCode::PageUp => self.ply.saturating_sub(PAGE_PLIES),
            KeyCode::PageDown => self.ply + PAGE_PLIES,
            KeyCode::Up | KeyCode::Home => 0,
            KeyCode::Down | KeyCode::End => usize::MAX,
            KeyCode::Char('m') => {
                mistakes.clone().find(|&ply| ply > self.ply).or(mistakes.next())?
            }
            KeyCode::Char('r') if is_board_game => return Some(Urge::Review),
            KeyCode::Char('p') if is_board_game => return Some(Urge::PlayFrom(self.ply)),
            KeyCode::Char('e') => {
                self.is_choosing_format = true;
                return None;
            }
            KeyCode::Char('?') => return Some(Urge::Help),
            KeyCode::Char('q') | KeyCode::Esc => return Some(Urge::Back),
            _ => return None,
        });
        None
    }

    /// Every key, for the help.
    pub(crate) fn keys(&self) -> Vec<(String, String)> {
        let more = [key("k/j", t!("past.key.ends")), key("PgUp PgDn", t!("past.key.leap"))];
        self.main_keys().into_iter().chain(more).collect()
    }

    fn main_keys(&self) -> Vec<(String, String)> {
        let is_board_game = history::is_board_game(&self.replay);
        let keys = [
            Some(key("h/l", t!("past.key.step"))),
            (is_board_game && self.review.as_ref().is_none_or(|it| !it.unjudged.is_empty()))
                .then(|| key("r", t!("past.key.review"))),
            (!self.mistakes().is_empty()).then(|| key("m", t!("past.key.mistake"))),
            is_board_game.then(|| key("p", t!("past.key.play"))),
            Some(key("e", t!("past.key.export"))),
            Some(key("q", t!("past.key.back"))),
            Some(key("?", t!("table.key.help"))),
        ];
        keys.into_iter().flatten().collect()
    }

    pub(crate) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme, now: Instant) {
        let mut panes = Panes::new(&self.table, area.intersection(frame.area()));
        if let View::Sevens(view) = &self.table.state.view {
            let hands = view.hands.iter().flatten().enumerate().map(|(seat, hand)| {
                let name = fit(&describe::name(&self.table.state, seat), 7);
                Line::raw(format!(" {name} {}", sevens::in_a_row(theme, hand)))
            });
            let hands: Vec<_> = hands.collect();
            let [game, below] =
                panes.game.layout(&Layout::vertical([Fill(1), Length(cells(hands.len()))]));
            frame.render_widget(Paragraph::new(hands), below);
            panes.game = game;
        }
        if history::is_board_game(&self.replay) {
            let lines = self.review_lines(theme, panes::inside(panes.log));
            frame.render_widget(
                Paragraph::new(lines).block(theme.block(&t!("past.review"))),
                panes.log,
            );
        } else {
            panes.moves = panes.moves.union(panes.log);
        }
        self.table.draw_game(frame, &panes, theme, now);
        status::draw_sentence(frame, panes.status, panes.game.y, self.sentence(theme));
        let formats = self
            .replay
            .formats
            .iter()
            .zip(1..)
            .map(|(format, number)| (number.to_string(), format.clone()));
        let keys = if self.is_choosing_format { formats.collect() } else { self.main_keys() };
        frame.render_widget(theme.key_bar(&keys, panes.keys.width), panes.keys);
    }

    fn go_to(&mut self, ply: usize) {
        self.ply = ply.min(self.replay.end.moves.len());
        self.table.state = Arc::new(history::state_at(&self.replay, self.ply));
    }

    fn mistakes(&self) -> &[Mistake] {
        self.review.as_ref().map_or(&[], |review| &review.mistakes)
    }

    fn sentence(&self, theme: &Theme) -> (String, Style) {
        let (state, end) = (&self.table.state, &self.replay.end);
        let mistake = self.mistakes().iter().find(|mistake| mistake.ply + 1 == self.ply);
        let played = match &state.result {
            Some(outcome) => describe::result(state, outcome).into_iter().next(),
            None => self.ply.checked_sub(1).and_then(|ply| changes::played(state, ply)),
        };
        match (&self.table.notice, mistake) {
            _ if self.is_choosing_format => (t!("past.which_format"), theme.accent()),
            (Some(notice), _) => (notice.clone(), theme.warning()),
            (_, Some(mistake)) => (history::mistake(end, mistake), theme.warning()),
            _ => (
                t!(
                    "past.step",
                    ply = self.ply,
                    last = end.moves.len(),
                    played = played.unwrap_or_default()
                ),
                Style::new(),
            ),
        }
    }

    fn ply_in_column(&self, column: u16, width: u16) -> usize {
        usize::from(column) * self.replay.end.moves.len() / usize::from(width.max(2) - 1)
    }

    /// The graph, a pointer into it, and the mistakes round the present move.
    fn review_lines(&self, theme: &Theme, pane: Rect) -> Vec<Line<'static>> {
        let end = &self.replay.end;
        let Some(review) = &self.review else {
            return layout::prose(&[t!("past.press_r")], pane.width);
        };
        let plies = || (0..pane.width).map(|column| self.ply_in_column(column, pane.width));
        let graph = history::graph(review, plies(), theme.symbol("▁▂▃▄▅▆▇█", "_.-=*#"));
        let pointer = " ".repeat(plies().filter(|&ply| ply < self.ply).count()) + "^";
        let summary = match (history::progress(review), review.scores.get(self.ply)) {
            ((done, all), _) if done < all => t!("past.reviewing", done = done, all = all),
            _ if review.unjudged.contains(&self.ply) => t!("past.unjudged"),
            (_, Some(Some(score))) => {
                t!("past.chances", percent = (score * 100.0).round(), name = describe::name(end, 0))
            }
            _ => String::new(),
        };
        let mut lines = vec![
            Line::styled(graph, theme.accent()),
            pointer.into(),
            Line::styled(summary, theme.dim()),
        ];
        if !review.unjudged.is_empty() {
            lines.extend(layout::prose(&[t!("past.unjudged_press_r")], pane.width));
        }
        let room = usize::from(pane.height).saturating_sub(lines.len());
        let passed = review.mistakes.iter().filter(|mistake| mistake.ply < self.ply).count();
        let first = passed.saturating_sub(1).min(review.mistakes.len().saturating_sub(room));
        lines.extend(review.mistakes[first..].iter().map(
            |Mistake { ply, better, severity, .. }| {
                let highlight = match severity {
                    Severity::Blunder => "??",
                    Severity::Inaccuracy => "?!",
                    _ => "?",
                };
                let played = end.moves.get(*ply).map_or("", |played| played);
                let text = t!(
                    "past.brief",
                    number = format!("{:>3}", ply + 1),
                    played = format!("{:<5}", [played, highlight].concat()),
                    better = better
                );
                Line::styled(text, if ply + 1 == self.ply { theme.warning() } else { Style::new() })
            },
        ));
        lines
    }
}
