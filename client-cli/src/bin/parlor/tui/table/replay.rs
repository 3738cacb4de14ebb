//! A finished game on the table, a position at a time, with its review in place of the chat.

use std::time::Instant;

use crossterm::event::{Event, KeyCode, MouseEventKind};
use parlor_protocol::{Mistake, Severity, View};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Style,
    text::Line,
    widgets::Paragraph,
};

use super::{Panes, Table, cells, panes, sevens, status};
use crate::{
    session::{Intent, Playback},
    text::{changes, describe, fit, history, t, time},
    tui::{Log, Response, Theme, key, keys, layout},
};

const PAGE_PLIES: usize = 10;

pub(crate) struct ReplayScreen {
    table: Table,
    is_choosing_format: bool,
}

impl ReplayScreen {
    pub(crate) fn new(playback: &Playback, now: Instant) -> Self {
        let table = Table::new(playback.state.clone(), Log::default(), now);
        Self { table, is_choosing_format: false }
    }

    pub(crate) fn show(&mut self, playback: &Playback) {
        self.table.state = playback.state.clone();
    }

    pub(crate) fn set_message(&mut self, message: String) {
        self.table.set_message(message);
    }

    pub(crate) fn handle(
        &mut self,
        event: &Event,
        area: Rect,
        theme: &Theme,
        playback: &Playback,
    ) -> Option<Response> {
        let graph = Rect { height: 1, ..panes::inside(Panes::new(&self.table, area, theme).log) };
        let code = match (event, keys::clicked(event)) {
            (_, Some(click)) if playback.review.is_some() && graph.contains(click) => {
                let ply = ply_in_column(playback, click.x - graph.x, graph.width);
                return Some(Intent::GoToPly(ply).into());
            }
            (Event::Mouse(mouse), _) if mouse.kind == MouseEventKind::ScrollUp => KeyCode::Left,
            (Event::Mouse(mouse), _) if mouse.kind == MouseEventKind::ScrollDown => KeyCode::Right,
            _ => keys::pressed(event)?,
        };
        self.table.message = None;
        if std::mem::take(&mut self.is_choosing_format) {
            let number = code.as_char()?.to_digit(10)? as usize;
            let format = playback.replay.formats.get(number.checked_sub(1)?)?;
            return Some(Intent::Export(format.clone()).into());
        }
        let is_board_game = playback.is_board_game();
        let mut mistakes = playback.mistakes().iter().map(|mistake| mistake.ply + 1);
        let ply = match code {
            KeyCode::Left => playback.ply.saturating_sub(1),
            KeyCode::Right | KeyCode::Char(' ') | KeyCode::Enter => playback.ply + 1,
            KeyCode::PageUp => playback.ply.saturating_sub(PAGE_PLIES),
            KeyCode::PageDown => playback.ply + PAGE_PLIES,
            KeyCode::Up | KeyCode::Home => 0,
            KeyCode::Down | KeyCode::End => usize::MAX,
            KeyCode::Char('m') => {
                mistakes.clone().find(|&ply| ply > playback.ply).or(mistakes.next())?
            }
            KeyCode::Char('r') if is_board_game => return Some(Intent::Review.into()),
            KeyCode::Char('p') if is_board_game => return Some(Intent::PlayFromHere.into()),
            KeyCode::Char('e') => {
                self.is_choosing_format = true;
                return None;
            }
            KeyCode::Char('?') => return Some(Response::OpenHelp),
            KeyCode::Char('q') | KeyCode::Esc => return Some(Response::Back),
            _ => return None,
        };
        Some(Intent::GoToPly(ply).into())
    }

    pub(crate) fn draw(
        &self,
        frame: &mut Frame,
        area: Rect,
        theme: &Theme,
        playback: &Playback,
        now: Instant,
    ) {
        let mut panes = Panes::new(&self.table, area.intersection(frame.area()), theme);
        if let View::Sevens(view) = &self.table.state.view {
            let hands = view.hands.iter().flatten().enumerate().map(|(seat, hand)| {
                let name = fit(&describe::name(&self.table.state, seat), 8);
                Line::raw(format!(" {name} {}", sevens::in_a_row(theme, hand)))
            });
            let hands: Vec<_> = hands.collect();
            if panes.is_stacked {
                // The hands take the place of the moves, but for a row that a long sentence needs.
                panes.game.height += panes.log.height.saturating_sub(1);
                (panes.moves, panes.log) = (Rect::ZERO, Rect::ZERO);
            }
            let [game, below] = panes.game.layout(&Layout::vertical([
                Constraint::Fill(1),
                Constraint::Length(cells(hands.len())),
            ]));
            frame.render_widget(Paragraph::new(hands), below);
            panes.game = game;
        }
        if playback.is_board_game() {
            let lines = review_lines(playback, theme, panes::inside(panes.log));
            let block = layout::pane_block(panes.log, theme, &t!("review.title"));
            frame.render_widget(Paragraph::new(lines).block(block), panes.log);
        } else {
            panes.moves = panes.moves.union(panes.log);
        }
        self.table.draw_game(frame, &panes, theme, now);
        if let Some(date) = playback.replay.end.finished_ms.and_then(time::date)
            && !panes.is_stacked
        {
            layout::draw_footer(frame, panes.seats, &date);
        }
        let scene = self.table.scene(panes.game, theme);
        let sentence = self.sentence(theme, playback, panes.is_stacked);
        status::draw_sentence(frame, &panes, scene, sentence);
        let formats = (1..).map(|number| format!("{number}")).zip(playback.replay.formats.clone());
        let keys = if self.is_choosing_format { formats.collect() } else { main_keys(playback) };
        frame.render_widget(theme.key_bar(&keys, panes.keys.width), panes.keys);
    }

    fn sentence(&self, theme: &Theme, playback: &Playback, tells_date: bool) -> (String, Style) {
        let (state, end) = (&self.table.state, &playback.replay.end);
        let mistake = playback.mistakes().iter().find(|mistake| mistake.ply + 1 == playback.ply);
        let played = match &state.result {
            Some(outcome) => describe::result(state, outcome).into_iter().next(),
            None if playback.ply == 0 => history::played_on(end).filter(|_| tells_date),
            None => changes::played(state, playback.ply - 1),
        };
        match (&self.table.message, mistake) {
            _ if self.is_choosing_format => (t!("export.which_format"), theme.accent()),
            // At the start, where a long sentence hides no move.
            (message, _) if playback.ply == 0 && !playback.warnings.is_empty() => {
                let lead = message.clone().unwrap_or_else(|| history::step(0, end, played));
                let warning = t!("import.warning", text = playback.warnings.join(" "));
                (format!("{} {warning}", lead.trim_end()), theme.warning())
            }
            (Some(message), _) => (message.clone(), theme.warning()),
            (_, Some(mistake)) => (history::mistake(end, mistake), theme.warning()),
            _ => (history::step(playback.ply, end, played), Style::new()),
        }
    }
}

/// Every key, for the help.
pub(crate) fn replay_keys(playback: &Playback) -> Vec<(String, String)> {
    let more = [key("k/j", t!("replay.key.ends")), key("PgUp PgDn", t!("replay.key.jump"))];
    main_keys(playback).into_iter().chain(more).collect()
}

fn main_keys(playback: &Playback) -> Vec<(String, String)> {
    let is_board_game = playback.is_board_game();
    let keys = [
        Some(key("h/l", t!("replay.key.step"))),
        (is_board_game && playback.review.as_ref().is_none_or(|it| !it.unjudged.is_empty()))
            .then(|| key("r", t!("replay.key.review"))),
        (!playback.mistakes().is_empty()).then(|| key("m", t!("replay.key.mistake"))),
        is_board_game.then(|| key("p", t!("replay.key.play"))),
        Some(key("e", t!("replay.key.export"))),
        Some(key("q", t!("replay.key.back"))),
        Some(key("?", t!("table.key.help"))),
    ];
    keys.into_iter().flatten().collect()
}

fn ply_in_column(playback: &Playback, column: u16, width: u16) -> usize {
    usize::from(column) * playback.replay.end.moves.len() / usize::from(width.max(2) - 1)
}

/// The graph, a pointer into it, and the mistakes round the present move.
fn review_lines(playback: &Playback, theme: &Theme, pane: Rect) -> Vec<Line<'static>> {
    let end = &playback.replay.end;
    let Some(review) = &playback.review else {
        return layout::prose(&[t!("review.press_r")], pane.width);
    };
    let plies = || (0..pane.width).map(|column| ply_in_column(playback, column, pane.width));
    let graph = history::graph(review, plies(), theme.symbol("▁▂▃▄▅▆▇█", "_.-=*#"));
    let pointer = " ".repeat(plies().filter(|&ply| ply < playback.ply).count()) + "^";
    let summary = match (history::progress(review), review.scores.get(playback.ply)) {
        ((done, all), _) if done < all => t!("review.progress", done = done, all = all),
        _ if review.unjudged.contains(&playback.ply) => t!("review.unjudged_position"),
        (_, Some(Some(score))) => {
            t!("review.chances", percent = (score * 100.0).round(), name = describe::name(end, 0))
        }
        _ => String::new(),
    };
    let mut lines = vec![
        Line::styled(graph, theme.accent()),
        pointer.into(),
        Line::styled(summary, theme.dim()),
    ];
    if !review.unjudged.is_empty() {
        lines.extend(layout::prose(&[t!("review.unjudged_press_r")], pane.width));
    }
    let room = usize::from(pane.height).saturating_sub(lines.len());
    let passed = review.mistakes.iter().filter(|mistake| mistake.ply < playback.ply).count();
    let first = passed.saturating_sub(1).min(review.mistakes.len().saturating_sub(room));
    for Mistake { ply, better, severity, .. } in &review.mistakes[first..] {
        let mark = match severity {
            Severity::Blunder => "??",
            Severity::Inaccuracy => "?!",
            _ => "?",
        };
        let played = [end.moves.get(*ply).map_or("", |played| played), mark].concat();
        let (number, played) = (format!("{:>3}", ply + 1), format!("{played:<5}"));
        let style = if ply + 1 == playback.ply { theme.warning() } else { Style::new() };
        let text = t!("review.mistake_brief", number = number, played = played, better = better);
        lines.push(Line::styled(text, style));
    }
    lines
}
