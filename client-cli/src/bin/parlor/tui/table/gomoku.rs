//! Gomoku: stones on a wooden board, and an opening's choices beneath it.

use parlor_protocol::{
    State,
    games::{
        Point,
        gomoku::{GomokuView, OpeningAction, Stone},
    },
};
use ratatui::{
    layout::{Constraint, Layout, Rect},
    style::Style,
};

use super::{
    Buttons, Canvas, GameUi, Gesture, Reaction, Scene,
    board::{self, Board, BoardSpec, Cell, Highlight, Piece},
    choices, palette,
};
use crate::{
    gomoku_move::{GomokuMove, point_in},
    renju,
    room_state::{is_star_point, last_point},
    text::{describe, openings, printable, t},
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
        let cursor = (scene.is_my_turn() && buttons.is_none()).then(|| {
            let offer = self.offered.get(scene.cursor.choice).filter(|_| is_keeping(scene.state));
            offer.copied().unwrap_or_else(|| board.cursor(scene))
        });
        board.draw(canvas, cursor, |point, symbol| Cell {
            piece: if let Some(number) = renju::offer_number(self, point) {
                Piece::Offered(number)
            } else if self.forbidden.contains(&point) {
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
            // In a low window they take the place of the board's lower letters.
            canvas.fill(Rect { y: above.area.bottom(), ..scene.area }, Style::new());
            buttons.draw(canvas, scene.theme);
        }
    }

    fn react(&self, scene: Scene, gesture: Gesture) -> Option<Reaction> {
        let board = Board::fit(&SPEC, &self.board, scene);
        match (split_area(scene).1, gesture) {
            (Some(buttons), _) => {
                choices::react(scene, &scene.state.legal, gesture, |at| buttons.under(at))
            }
            (_, Gesture::RightClick(_)) if renju::may_pass(scene.state) => {
                Some(Reaction::Play("pass".into()))
            }
            // A click beside the offers goes to the server, which says what is wanted.
            (_, Gesture::Click(_)) => board.react(scene, gesture),
            _ if is_keeping(scene.state) => choices::react(scene, &self.offered, gesture, |at| {
                self.offered.iter().position(|&offer| board.point_under(at) == Some(offer))
            }),
            _ => board.react(scene, gesture),
        }
    }

    fn choice_of(&self, state: &State, text: &str) -> Option<usize> {
        match is_keeping(state) {
            true => self.offered.iter().position(|&offer| point_in(text) == Some(offer)),
            false => state.legal.iter().position(|legal| &**legal == text),
        }
    }

    fn height(&self, scene: Scene) -> u16 {
        let (above, _) = split_area(scene);
        Board::fit(&SPEC, &self.board, above).height() + scene.area.height - above.area.height
    }

    fn keys(&self, state: &State) -> Vec<(String, String)> {
        if is_choosing(state) || is_keeping(state) { choices::keys() } else { board::keys() }
    }

    fn more_keys(&self) -> Vec<(String, String)> {
        board::more_keys()
    }

    fn score_lines(&self, seat: usize) -> Vec<String> {
        let colour = |black| if black == seat { t!("board.black") } else { t!("board.white") };
        vec![match (self.black, self.step) {
            (Some(black), _) => colour(black),
            (_, Some(step)) => t!("gomoku.colour_for_now", colour = colour(step.black)),
            _ => t!("table.no_colour_yet"),
        }]
    }

    fn instruction(&self, scene: Scene) -> Option<String> {
        if self.step.is_some() {
            return openings::wanted(scene.state);
        }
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
    state.legal.first().is_some_and(|first| point_in(first).is_none() && &**first != "pass")
}

fn is_keeping(state: &State) -> bool {
    renju::is_due(state, OpeningAction::Keep) && !state.legal.is_empty()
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
    let labels = scene.state.legal.iter().map(|choice| label(scene.state, choice));
    (
        Scene { area: above, ..scene },
        Some(Buttons::arrange(labels.enumerate(), scene.cursor.choice, below)),
    )
}

fn label(state: &State, choice: &str) -> String {
    let has_black = renju::step(state).map(|(_, step)| state.you == Some(step.black));
    match (GomokuMove::read(choice), has_black) {
        (Some(GomokuMove::Black), Some(true)) => t!("gomoku.button.stay_black"),
        (Some(GomokuMove::White), Some(false)) => t!("gomoku.button.stay_white"),
        (Some(GomokuMove::Black), _) => t!("table.swap2.black"),
        (Some(GomokuMove::White), _) => t!("table.swap2.white"),
        (Some(GomokuMove::Two), _) => t!("table.swap2.two"),
        (Some(GomokuMove::Ten), _) => t!("gomoku.button.ten"),
        (Some(GomokuMove::Declare(number)), _) => number.to_string(),
        _ => printable::text(choice),
    }
}
