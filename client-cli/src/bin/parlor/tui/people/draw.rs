//! Draws the page of people: its tabs, a line about the list, and the names.

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    text::{Line, Span},
};

use super::{Named, PeopleScreen, Tab, is_blocked, presence};
use crate::{
    session::Model,
    text::{describe, fit, people, t},
    tui::{Theme, layout},
};

const MAX_NAME_WIDTH: usize = 26;
const ACTIVITY_WIDTH: usize = 12;

impl PeopleScreen {
    pub(in crate::tui) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme, model: &Model) {
        let ([panel, row, _], rows) = (layout::page(area), rows_area(area));
        let summary = Line::styled(fit(&self.summary(model), rows.width.into()), theme.dim());
        let mut lines = vec![self.tab_line(theme), summary];
        let (cursor, first) = (self.row(model), self.first_shown(rows, model));
        let names = self.names(model).into_iter().enumerate().skip(first).take(rows.height.into());
        lines.extend(names.map(|(at, named)| {
            layout::list_row(
                &text(&named, rows.width.into(), model),
                at == cursor,
                rows.width,
                theme,
            )
        }));
        layout::draw_panel(frame, panel, theme, &t!("people.title"), lines);
        layout::draw_all_keys(frame, area, theme, &self.keys(model));
        if let Some(field) = &self.field {
            field.draw(frame, row, theme, &t!("people.search_prompt"));
        }
    }

    pub(super) fn first_shown(&self, rows: Rect, model: &Model) -> usize {
        layout::first_shown(self.row(model), rows.height)
    }

    /// Brackets show the open tab where colour cannot.
    fn tab_line(&self, theme: &Theme) -> Line<'static> {
        let span = |&tab: &Tab| {
            let name = match tab {
                Tab::Here => t!("people.tab.here"),
                Tab::Online => t!("people.tab.online"),
                Tab::Blocked => t!("people.blocked"),
            };
            match tab == self.tab {
                true => Span::styled(format!("[{name}] "), theme.accent()),
                false => Span::styled(format!(" {name}  "), theme.dim()),
            }
        };
        self.tabs.iter().map(span).collect()
    }

    fn summary(&self, model: &Model) -> String {
        let privacy = model.people.privacy.as_ref();
        match (self.tab, self.online(&model.people), &self.filter) {
            (Tab::Here, ..) | (Tab::Online, None, _) => String::new(),
            (Tab::Blocked, ..) if privacy.is_none_or(|it| it.blocked.is_empty()) => {
                t!("people.none_blocked")
            }
            (Tab::Blocked, ..) => t!("people.about_blocked"),
            (_, Some(found), Some(text)) => t!("people.found", text = text, count = found.total),
            (_, Some(who), None) => {
                let count = match who.players.len() {
                    shown if shown < who.total => {
                        t!("people.first_of", shown = shown, total = who.total)
                    }
                    count => t!("people.count", count = count),
                };
                let hidden = privacy.filter(|it| it.hidden).map(|_| t!("people.you_are_hidden"));
                format!("{count} {}", hidden.unwrap_or_default())
            }
        }
    }
}

/// Under the tabs and the summary.
pub(super) fn rows_area(area: Rect) -> Rect {
    let heights = Layout::vertical([Constraint::Length(2), Constraint::Fill(1)]);
    layout::inside(layout::page(area)[0]).layout::<2>(&heights)[1]
}

fn text(named: &Named, width: usize, model: &Model) -> String {
    let presence = presence(named, &model.people);
    let name = presence.map_or_else(|| describe::player(&named.name), people::name);
    let activity = match presence {
        _ if named.is_watching => t!("people.watching"),
        presence => presence.map(people::activity).unwrap_or_default(),
    };
    let notes = [
        is_blocked(named, &model.people).then(|| t!("people.note.blocked")),
        (named.player == model.welcome.player).then(|| t!("seat.you")),
        presence.and_then(|it| it.room).map(|room| room.to_string()),
    ];
    let (name, activity) =
        (fit(&name, (width / 2 - 2).min(MAX_NAME_WIDTH)), fit(&activity, ACTIVITY_WIDTH));
    format!("  {name} {activity} {}", describe::list(notes.into_iter().flatten()))
}
