//! Draws the form, and finds what a click lands on.

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Position, Rect},
    style::Style,
    text::{Line, Span},
};
use unicode_width::UnicodeWidthStr;

use super::{Opponents, Prompt, Row, Setting};
use crate::{
    text::{describe, fit, locale, t},
    tui::{Form, Response, Theme, layout},
};

const LABEL_WIDTH: usize = 18;

impl Form {
    pub(in crate::tui) fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme) {
        let rows = self.rows();
        let [top, bottom] = panels(area, &rows);
        let width = layout::inside(top).width;
        let mut lines: Vec<_> = rows
            .iter()
            .zip(0..)
            .map(|(row, at)| line(row, at == self.focus, width, theme))
            .collect();
        let start = match self.opponents {
            Opponents::People if !self.invite.is_empty() => t!("form.send_invitation"),
            Opponents::People => t!("form.open"),
            _ => t!("form.start"),
        };
        let button = Span::styled(format!("[ {start} ]"), theme.good());
        lines.extend([Line::default(), Line::from(vec![" ".repeat(LABEL_WIDTH).into(), button])]);
        layout::draw_panel(frame, top, theme, &t!("form.title"), lines);
        if let Some(row) = rows.get(self.focus) {
            let text = layout::prose(&self.explain(row.setting), layout::inside(bottom).width);
            let title = row.choices.get(row.chosen).filter(|_| row.setting == Setting::Game);
            let is_cut = text.len() > layout::inside(bottom).height.into();
            layout::draw_panel(frame, bottom, theme, title.unwrap_or(&row.label), text);
            if is_cut {
                layout::draw_footer(frame, bottom, &format!("? {}", t!("help.rules")));
            }
        }
        if let Some(field) = &self.field {
            let prompt = match self.prompt {
                Prompt::Clock => t!("form.clock_prompt"),
                Prompt::Names => t!("form.names_prompt"),
                Prompt::Position => t!("form.position_prompt"),
            };
            field.draw(frame, layout::page(area)[1], theme, &prompt);
        }
        layout::draw_keys(frame, area, theme, &self.keys());
    }

    pub(super) fn click(&mut self, position: Position, area: Rect) -> Option<Response> {
        let rows = self.rows();
        let inside =
            Some(layout::inside(panels(area, &rows)[0])).filter(|it| it.contains(position))?;
        let index = usize::from(position.y - inside.y);
        let Some(row) = rows.get(index) else {
            return (index > rows.len()).then(|| self.submit())?;
        };
        self.focus = index;
        let column = usize::from(position.x - inside.x).checked_sub(LABEL_WIDTH)?;
        let mut end = 0;
        let (choice, _) = cells(row, inside.width).into_iter().find(|(_, text)| {
            end += text.width();
            column < end
        })?;
        self.choose(row, choice);
        None
    }

    /// The explanation of that setting's current choice.
    fn explain(&self, setting: Setting) -> Vec<String> {
        let game = &self.info().game;
        vec![match setting {
            Setting::Game => return describe::rules(game, &Default::default()),
            Setting::Rule(index) => {
                let name = &self.info().rules[index].name;
                let value = self.rules().get(name).map(describe::word).unwrap_or_default();
                let text = locale::find(&format!("rules.{game}.{name}.{value}"));
                text.map_or_else(|| t!("form.about_unused"), str::to_owned)
            }
            Setting::Opponents => match self.opponents {
                Opponents::Bots => t!("form.about_bots"),
                Opponents::People => t!("form.about_people"),
                Opponents::Quick if self.quick_clocks.is_empty() => t!("quick.about"),
                Opponents::Quick => t!("form.about_quick"),
                Opponents::HotSeat => t!("form.about_one_screen"),
            },
            Setting::Invite if self.info().seats > 2 => {
                t!("form.about_invite_several", most = self.info().seats - 1)
            }
            Setting::Invite => t!("form.about_invite"),
            Setting::QuickClock => {
                return vec![t!("form.about_clock"), t!("form.about_quick_clock")];
            }
            Setting::Days => t!("form.about_days"),
            Setting::Series if self.info().seats > 2 => t!("form.about_deals"),
            Setting::Series => t!("form.about_best_of"),
            Setting::Position if self.setup().is_some() => {
                return vec![self.position.on_one_line(), t!("form.about_own_position")];
            }
            Setting::Position => t!("form.about_position"),
            Setting::Level => t!("form.about_level"),
            Setting::Seat if self.setup().is_some() => t!("form.about_colour"),
            Setting::Seat => t!("form.about_seat"),
            Setting::Clock => return vec![t!("form.about_clock"), t!("form.about_own_clock")],
            Setting::Rated => t!("rating.about_rated"),
            Setting::Private if self.is_private() => t!("form.about_private"),
            Setting::Private => t!("form.about_public"),
        }]
    }
}

/// The rows with the button under them, and the explanation.
fn panels(area: Rect, rows: &[Row]) -> [Rect; 2] {
    let heights = [Constraint::Length(rows.len() as u16 + 4), Constraint::Fill(1)];
    Layout::vertical(heights).areas(layout::page(area)[0])
}

fn line(row: &Row, has_focus: bool, width: u16, theme: &Theme) -> Line<'static> {
    let (mark, style) = if has_focus { (">", theme.accent()) } else { (" ", Style::new()) };
    let mut spans = vec![Span::styled(fit(&format!("{mark} {}", row.label), LABEL_WIDTH), style)];
    match &row.disabled_because {
        Some(why) => spans.push(Span::styled(cell(why, false), theme.dim())),
        None => spans.extend(cells(row, width).into_iter().map(|(index, text)| {
            let style = match (index == row.chosen, has_focus) {
                (true, true) => theme.selected(),
                (true, false) => theme.accent(),
                (false, _) => theme.dim(),
            };
            Span::styled(text, style)
        })),
    }
    spans.into()
}

/// What a row shows, each with the choice that a click on it makes. If the choices do not all fit,
/// that is the chosen one between two arrows.
fn cells(row: &Row, width: u16) -> Vec<(usize, String)> {
    let texts = row.choices.iter().enumerate().map(|(at, name)| (at, cell(name, at == row.chosen)));
    let all: Vec<_> = texts.collect();
    let fits =
        LABEL_WIDTH + all.iter().map(|(_, text)| text.width()).sum::<usize>() <= width.into();
    let Some(chosen) = all.get(row.chosen).filter(|_| !fits).cloned() else { return all };
    let step = |by: usize| (row.chosen + by) % all.len();
    vec![(step(all.len() - 1), "< ".into()), chosen, (step(1), " >".into())]
}

/// Brackets show the choice where colour cannot.
fn cell(name: &str, is_chosen: bool) -> String {
    if is_chosen { format!("[{name}]") } else { format!(" {name} ") }
}
