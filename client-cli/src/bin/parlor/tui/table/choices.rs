//! Moves that are picked from a list, and buttons to show them.

use parlor_protocol::games::paper::Direction;
use ratatui::layout::{Position, Rect};
use unicode_width::UnicodeWidthStr;

use super::{Canvas, Gesture, Reaction, Scene, cells, palette};
use crate::{text::t, tui::Theme};

struct Button {
    choice: usize,
    label: String,
    area: Rect,
}

pub(super) struct Buttons {
    shown: Vec<Button>,
    chosen: usize,
}

impl Buttons {
    /// Centred rows of buttons, each for a numbered choice. Of too many, the chosen one's page shows.
    pub(super) fn arrange(
        labels: impl Iterator<Item = (usize, String)>,
        chosen: usize,
        area: Rect,
    ) -> Self {
        let mut rows: Vec<Vec<Button>> = Vec::new();
        for (choice, label) in labels {
            let width = cells(label.width() + 2).min(area.width);
            let button = |x| Button { choice, label, area: Rect::new(x, 0, width, 1) };
            let next_x = |row: &[Button]| row.last().map_or(0, |last| last.area.right() + 1);
            match rows.last_mut() {
                Some(row) if next_x(row) + width <= area.width => row.push(button(next_x(row))),
                _ => rows.push(vec![button(0)]),
            }
        }
        let chosen_row = rows.iter().position(|row| row.iter().any(|it| it.choice == chosen));
        let page = usize::from(area.height.max(1));
        let first_row = chosen_row.unwrap_or(0) / page * page;
        let shown = rows.into_iter().skip(first_row).zip(area.rows()).flat_map(|(row, line)| {
            let left = line.x + (line.width - row.last().map_or(0, |last| last.area.right())) / 2;
            row.into_iter().map(move |it| Button {
                area: Rect { x: left + it.area.x, y: line.y, ..it.area },
                ..it
            })
        });
        Self { shown: shown.collect(), chosen }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, theme: &Theme) {
        for Button { choice, label, area } in &self.shown {
            let style = match (*choice == self.chosen, theme.has_colour()) {
                (true, true) => theme.fg_bg(palette::BLACK, palette::CARD_CHOSEN).bold(),
                (true, false) => theme.selected(),
                (false, _) => theme.fg_bg(palette::BLACK, palette::CARD_FADED),
            };
            let text = if theme.has_colour() { format!(" {label} ") } else { format!("[{label}]") };
            canvas.write(area.x, area.y, &text, style);
        }
    }

    pub(super) fn under(&self, position: Position) -> Option<usize> {
        self.shown.iter().find(|button| button.area.contains(position)).map(|button| button.choice)
    }
}

/// `under` tells which of the choices lies at a place on the screen.
pub(super) fn react(
    scene: Scene,
    choices: &[impl ToString],
    gesture: Gesture,
    under: impl Fn(Position) -> Option<usize>,
) -> Option<Reaction> {
    let (chosen, count) = (scene.cursor.choice, choices.len());
    let play = |choice: usize| Some(Reaction::Play(choices.get(choice)?.to_string()));
    match gesture {
        Gesture::Confirm => play(chosen),
        Gesture::Click(at) => play(under(at)?),
        Gesture::Hover(at) => under(at).map(Reaction::Choose),
        Gesture::Next | Gesture::Step(Direction::East | Direction::South) => {
            (chosen + 1).checked_rem(count).map(Reaction::Choose)
        }
        Gesture::Previous | Gesture::Step(Direction::West | Direction::North) => {
            chosen.checked_sub(1).or(count.checked_sub(1)).map(Reaction::Choose)
        }
        Gesture::ShiftStep(_) | Gesture::RightClick(_) => None,
    }
}

pub(super) fn keys() -> Vec<(String, String)> {
    vec![(t!("table.key.arrows"), t!("table.key.choose")), ("Enter".into(), t!("table.key.play"))]
}
