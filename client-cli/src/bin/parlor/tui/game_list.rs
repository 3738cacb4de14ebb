//! A list of finished games to pick one from: the player's own, or a file's.

use crossterm::event::{Event, KeyCode};
use parlor_protocol::{History, Import, PastGame, RoomCode};
use ratatui::{Frame, layout::Rect, style::Style, text::Line};

use super::{Named, Response, Theme, key, keys, layout};
use crate::{
    session::Intent,
    text::{columns, fit, history, t},
};

#[derive(Default)]
pub(super) struct GameList {
    title: String,
    /// The pages of history so far, since a series may span two.
    past: Vec<PastGame>,
    games: Vec<(RoomCode, [String; 5])>,
    /// The games of a file that were skipped, listed after the others.
    notes: Vec<String>,
    /// The start of the next page, until it is requested.
    next: Option<u64>,
    cursor: usize,
}

impl GameList {
    pub(super) fn of_history(history: History) -> Self {
        let mut list = Self { title: t!("history.title"), ..Self::default() };
        list.extend(history);
        list
    }

    pub(super) fn of_import(import: &Import) -> Self {
        Self {
            title: t!("import.summary", games = import.games.len(), skipped = import.skipped.len()),
            games: import.games.iter().map(|game| (game.room, history::import_row(game))).collect(),
            notes: import.skipped.iter().map(history::skip_reason).collect(),
            ..Self::default()
        }
    }

    pub(super) fn extend(&mut self, page: History) {
        self.past.extend(page.games);
        let rows = history::history_rows(&self.past).into_iter();
        self.games = rows.map(|(game, row)| (game.room, row)).collect();
        self.next = page.next;
    }

    /// Those who played the game under the cursor.
    pub(super) fn names(&self) -> Vec<Named> {
        let room = self.games.get(self.cursor).map(|&(room, _)| room);
        let game = self.past.iter().find(|game| Some(game.room) == room);
        game.map_or(Vec::new(), |game| Named::seated(&game.seats))
    }

    pub(super) fn handle(&mut self, event: &Event, area: Rect) -> Option<Response> {
        let rows = layout::inside(layout::page(area)[0]);
        let open = |at: usize| self.games.get(at).map(|&(room, _)| Intent::OpenReplay(room).into());
        if let Some(click) = keys::clicked(event) {
            return open(self.first_shown(rows) + usize::from(click.y.checked_sub(rows.y)?))
                .filter(|_| rows.contains(click));
        }
        let page = isize::from(rows.height.cast_signed());
        let step = match keys::pressed(event)? {
            KeyCode::Enter | KeyCode::Char(' ') => return open(self.cursor),
            KeyCode::Esc | KeyCode::Char('q') => return Some(Response::Back),
            code => keys::list_step(code, page)?,
        };
        let last = (self.games.len() + self.notes.len()).saturating_sub(1);
        self.cursor = self.cursor.saturating_add_signed(step).min(last);
        let next = self.next.take_if(|_| self.cursor + usize::from(rows.height) > last)?;
        Some(Intent::History(Some(next)).into())
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme) {
        let [panel, ..] = layout::page(area);
        let rows = layout::inside(panel);
        let first = self.first_shown(rows);
        let games = self.games.iter().skip(first).take(rows.height.into()).map(|(_, row)| {
            let mut row = row.clone();
            if layout::is_narrow(area) {
                // The code, which the replay shows.
                row[0].clear();
            }
            row
        });
        let notes = self.notes.iter().skip(first.saturating_sub(self.games.len()));
        let notes = notes.map(|note| (format!("  {note}"), theme.warning()));
        let texts = columns::align(games).into_iter().map(|text| (text, Style::new())).chain(notes);
        let line = |((mut text, style), at): ((String, Style), usize)| {
            if at == self.cursor {
                text.replace_range(..1, theme.symbol("▸", ">"));
            }
            let style = if at == self.cursor { theme.selected() } else { style };
            Line::styled(fit(&text, rows.width.into()), style)
        };
        let mut lines: Vec<_> = texts.zip(first..).take(rows.height.into()).map(line).collect();
        lines.extend(lines.is_empty().then(|| Line::styled(t!("history.empty"), theme.dim())));
        layout::draw_panel(frame, panel, theme, &self.title, lines);
        let keys = [
            key("j/k", t!("history.key.choose")),
            key("Enter", t!("history.key.replay")),
            key("@", t!("people.key.open")),
            key("q", t!("replay.key.back")),
        ];
        layout::draw_keys(frame, area, theme, &keys);
    }

    fn first_shown(&self, rows: Rect) -> usize {
        layout::first_shown(self.cursor, rows.height)
    }
}
