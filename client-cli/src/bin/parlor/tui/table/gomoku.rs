//! Gomoku: stones on a wooden board, and swap2's choices beneath it.

use parlor_protocol::{
    State,
    games::{
        Point,
        gomoku::{GomokuView, Stone},
    },
};
use ratatui::layout::{Constraint, Layout};

use super::{
    Buttons, Canvas, GameUi, Gesture, Reaction, Scene,
    board::{self, Board, BoardSpec, Cell, Highlight, Piece},
    choices, palette,
};
use crate::{
    room_state::{is_star_point, last_point},
    text::{describe, printable, t},
};

const SPEC: BoardSpec = BoardSpec {
    is_go_board: true,
    backgrounds: [palette::WOOD; 2],
    frame: palette::WOOD,
    line: palette::WOOD_LINE,
    label: palette::ON_WOOD,
};
/// The smallest board, its letters and a row of buttons.
const MIN_HEIGHT_WITH_BUTTONS: u16 = 18;
const LAST: Highlight = Highlight { bg: palette::LAST, brackets: ["[", "]"] };
const WON: Highlight = Highlight { bg: palette::WON, brackets: ["(", ")"] };

impl GameUi for GomokuView {
    fn draw(&self, scene: Scene, canvas: &mut Canvas) {
        let (above, buttons) = split_area(scene);
        let board = Board::fit(&SPEC, &self.board, above);
        let last = last_point(scene.state);
        let cursor = (scene.is_my_turn() && buttons.is_none()).then(|| board.cursor(scene));
        board.draw(canvas, cursor, |point, symbol| Cell {
            piece: if self.forbidden.contains(&point) {
                Piece::Forbidden
            } else if symbol == '.' && is_star_point(self, point) {
                Piece::Star
            } else {
                Piece::stone(symbol)
            },
            highlight: if self.line.contains(&point) {
                Some(WON)
            } else {
                (last == Some(point)).then_some(LAST)
            },
        });
        if let Some(buttons) = buttons {
            buttons.draw(canvas, scene.theme);
        }
    }

    fn react(&self, scene: Scene, gesture: Gesture) -> Option<Reaction> {
        match split_area(scene) {
            (_, Some(buttons)) => {
                choices::react(scene, &scene.state.legal, gesture, |at| buttons.under(at))
            }
            (_, None) => Board::fit(&SPEC, &self.board, scene).react(scene, gesture),
        }
    }

    fn height(&self, scene: Scene) -> u16 {
        let (above, _) = split_area(scene);
        Board::fit(&SPEC, &self.board, above).height() + scene.area.height - above.area.height
    }

    fn keys(&self, state: &State) -> Vec<(String, String)> {
        if is_choosing(state) { choices::keys() } else { board::keys() }
    }

    fn more_keys(&self) -> Vec<(String, String)> {
        board::more_keys()
    }

    fn score_lines(&self, seat: usize) -> Vec<String> {
        vec![match self.black {
            Some(black) if black == seat => t!("board.black"),
            Some(_) => t!("board.white"),
            None => t!("table.no_colour_yet"),
        }]
    }

    fn instruction(&self, scene: Scene) -> Option<String> {
        if self.black.is_some() {
            let points = describe::list(self.forbidden.iter().map(Point::to_string));
            return (!points.is_empty()).then(|| t!("table.fouls", points = points));
        }
        Some(match self.next {
            Some(Stone::Black) => t!("table.swap2.lay_black"),
            Some(Stone::White) => t!("table.swap2.lay_white"),
            None => match &**scene.state.legal.get(scene.cursor.choice)? {
                "black" => t!("table.swap2.if_black"),
                "white" => t!("table.swap2.if_white"),
                "two" => t!("table.swap2.if_two"),
                _ => return None,
            },
        })
    }
}

fn is_choosing(state: &State) -> bool {
    state.legal.first().is_some_and(|first| first.parse::<Point>().is_err())
}

/// The board's part of the scene, and the buttons if there is a choice to make.
fn split_area(scene: Scene) -> (Scene, Option<Buttons>) {
    if !is_choosing(scene.state) {
        return (scene, None);
    }
    // If there is room, a row under the buttons is left for a long sentence to grow over.
    let spare = u16::from(scene.area.height > MIN_HEIGHT_WITH_BUTTONS);
    let [above, below] =
        scene.area.layout(&Layout::vertical([Constraint::Fill(1), Constraint::Length(1 + spare)]));
    let labels = scene.state.legal.iter().map(|choice| match &**choice {
        "black" => t!("table.swap2.black"),
        "white" => t!("table.swap2.white"),
        "two" => t!("table.swap2.two"),
        other => printable::text(other),
    });
    (
        Scene { area: above, ..scene },
        Some(Buttons::arrange(labels.enumerate(), scene.cursor.choice, below)),
    )
}
