//! Draws a tournament, and finds what a click lands on.

use parlor_protocol::Tournament;
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Position, Rect},
    style::Style,
    text::{Line, Span},
    widgets::Paragraph,
};
use unicode_width::UnicodeWidthStr;

use super::{Focus, TABS, Tab};
use crate::{
    session::Model,
    text::{columns::cut, pairings, standings, t, tournaments},
    tournament::{boards, is_over},
    tui::{Theme, TournamentScreen, key, layout},
};

/// The list keeps the rest of the screen, however long the names are.
const MAX_SUMMARY_LINES: usize = 8;

/// How a sentence of the summary is styled.
type Emphasis = fn(&Theme) -> Style;

impl TournamentScreen {
    pub(in crate::tui) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme, model: &Model) {
        let Some(tournament) = model.tournament() else { return };
        let ([top, list], [_, row, _]) = (panels(area, model), layout::page(area));
        let lines =
            summary(area, model).into_iter().map(|(text, style)| Line::styled(text, style(theme)));
        let title = cut(&tournament.listing.name, top.width.saturating_sub(4).into());
        layout::draw_panel(frame, top, theme, &title, lines.collect());
        layout::draw_footer(
            frame,
            top,
            &model.invite_address.tournament_link(tournament.listing.tournament),
        );

        let label = |(tab, label): (Tab, String)| {
            let has_news = tab == Tab::Chat && self.unread > 0;
            let unselected = if has_news { theme.good() } else { theme.dim() };
            Span::styled(
                label,
                if tab == self.tab { theme.selected().not_dim() } else { unselected },
            )
        };
        frame.render_widget(
            theme.block("").title(Line::from_iter(self.tabs(tournament).map(label))),
            list,
        );
        match self.tab {
            Tab::Standings | Tab::Pairings => self.draw_list(frame, list, theme, tournament, model),
            Tab::Log | Tab::Chat => {
                let rows = layout::inside(list);
                let mut lines = self.tail(rows.width, theme, model);
                let hidden = lines.len().saturating_sub(rows.height.into());
                let below = self.scroll.min(hidden);
                frame.render_widget(Paragraph::new(lines.split_off(hidden - below)), rows);
                if below > 0 {
                    layout::draw_footer(frame, list, &t!("help.more", count = below));
                }
            }
        }
        match self.focus {
            Focus::Chat => self.chat.draft.draw(frame, row, theme, &t!("table.chat_prompt")),
            Focus::Withdrawal => {
                let question = format!(" {}", t!("tournament.ask_withdraw"));
                frame.render_widget(Line::styled(question, theme.warning()), row);
            }
            Focus::List => {}
        }
        layout::draw_keys(frame, area, theme, &self.keys(model));
    }

    pub(super) fn tab_at(&self, click: Position, area: Rect, model: &Model) -> Option<Tab> {
        let [_, list] = panels(area, model);
        let mut start = usize::from(list.x) + 1;
        self.tabs(model.tournament()?).find_map(|(tab, label)| {
            let columns = start..start + label.width();
            start = columns.end;
            (click.y == list.y && columns.contains(&click.x.into())).then_some(tab)
        })
    }

    pub(super) fn row_at(&self, click: Position, area: Rect, model: &Model) -> Option<usize> {
        let (rows, tournament) = (rows(area, model), model.tournament()?);
        let below_heading = click.y.checked_sub(rows.y + 1).filter(|_| rows.contains(click))?;
        let row = self.first_shown(rows, tournament, model) + usize::from(below_heading);
        (row < self.row_count(tournament)).then_some(row)
    }

    /// The lines of the log or of the chat.
    pub(super) fn tail(&self, width: u16, theme: &Theme, model: &Model) -> Vec<Line<'static>> {
        if self.tab == Tab::Chat {
            return self.chat.lines(theme, width);
        }
        // Only an entry's first line is at the margin, so that a name cannot forge another.
        let options = textwrap::Options::new(width.into()).subsequent_indent("  ");
        let entries = model.tournament.iter().flat_map(|it| &it.log).map(tournaments::log_line);
        let wrap = |text: String| {
            Vec::from_iter(
                textwrap::wrap(&text, &options).into_iter().map(|it| Line::from(it.into_owned())),
            )
        };
        entries.flat_map(wrap).collect()
    }

    fn draw_list(
        &self,
        frame: &mut Frame,
        panel: Rect,
        theme: &Theme,
        tournament: &Tournament,
        model: &Model,
    ) {
        let (rows, round) = (layout::inside(panel), self.shown_round(tournament));
        let (cursor, count) = (self.cursor(tournament, model), self.row_count(tournament));
        let mut texts = match self.tab {
            Tab::Pairings if count == 0 => vec![t!("tournament.round.not_paired", round = round)],
            Tab::Pairings => pairings::table(tournament, round, rows.width.into()),
            _ if count == 0 => vec![t!("tournament.no_entrants")],
            _ => standings::table(tournament, &model.welcome.player, rows.width.into()),
        }
        .into_iter();
        let heading = texts.next().map(|text| Line::styled(text, theme.dim()));
        let shown = texts
            .enumerate()
            .skip(self.first_shown(rows, tournament, model))
            .take(rows.height.into());
        let line =
            |(at, text): (usize, String)| layout::list_row(&text, at == cursor, rows.width, theme);
        frame.render_widget(
            Paragraph::new(Vec::from_iter(heading.into_iter().chain(shown.map(line)))),
            rows,
        );

        let has_rounds = self.tab == Tab::Pairings && tournament.rounds.len() > 1;
        let keys = [
            has_rounds.then(|| key(", .", t!("tournament.key.round"))),
            (count >= rows.height.into()).then(|| key("j/k", format!("{}/{count}", cursor + 1))),
        ];
        layout::draw_edge_keys(frame, panel, theme, &Vec::from_iter(keys.into_iter().flatten()));
    }

    fn row_count(&self, tournament: &Tournament) -> usize {
        match self.tab {
            Tab::Standings => tournament.standings.len(),
            Tab::Pairings => boards(tournament, self.shown_round(tournament)).len(),
            Tab::Log | Tab::Chat => 0,
        }
    }

    /// The cursor keeps to the middle, so that its neighbours show.
    fn first_shown(&self, rows: Rect, tournament: &Tournament, model: &Model) -> usize {
        let height = usize::from(rows.height.saturating_sub(1));
        let first = self.cursor(tournament, model).saturating_sub(height / 2);
        first.min(self.row_count(tournament).saturating_sub(height))
    }

    fn tabs(&self, tournament: &Tournament) -> impl Iterator<Item = (Tab, String)> {
        TABS.into_iter().map(move |tab| {
            let label = match tab {
                Tab::Standings if tournament.listing.round == 0 => t!("tournament.tab.entrants"),
                Tab::Standings => t!("tournament.tab.standings"),
                Tab::Pairings => t!("tournament.round", round = self.shown_round(tournament)),
                Tab::Log => t!("tournament.tab.log"),
                Tab::Chat if self.unread > 0 => format!("{} ({})", t!("table.chat"), self.unread),
                Tab::Chat => t!("table.chat"),
            };
            (tab, format!(" {label} "))
        })
    }
}

/// Where the list's lines go.
pub(super) fn rows(area: Rect, model: &Model) -> Rect {
    layout::inside(panels(area, model)[1])
}

/// The summary, and the list.
fn panels(area: Rect, model: &Model) -> [Rect; 2] {
    let height = Constraint::Length(summary(area, model).len() as u16 + 2);
    layout::page(area)[0].layout(&Layout::vertical([height, Constraint::Fill(1)]))
}

fn summary(area: Rect, model: &Model) -> Vec<(String, Emphasis)> {
    let Some(tournament) = model.tournament() else { return Vec::new() };
    let width = layout::inside(layout::page(area)[0]).width;
    let invitation = || (!is_over(tournament)).then(|| t!("tournament.press_enter"));
    let sentences: [(Option<String>, Emphasis); 4] = [
        (Some(tournaments::about(&tournament.listing)), Theme::dim),
        (Some(tournaments::progress(tournament)), |_| Style::new()),
        (standings::podium(tournament), Theme::accent),
        (pairings::own(tournament, &model.welcome.player).or_else(invitation), Theme::good),
    ];
    let lines = sentences.into_iter().flat_map(|(text, style)| {
        text.into_iter()
            .flat_map(move |text| layout::wrap(&text, width))
            .map(move |line| (line, style))
    });
    lines.take(MAX_SUMMARY_LINES).collect()
}
