//! Othello: discs on green felt.

use parlor_protocol::{State, games::othello::OthelloView};

use super::{
    Canvas, GameUi, Gesture, Reaction, Scene,
    board::{self, Board, BoardSpec, Cell, Highlight, Piece},
    palette,
};
use crate::{room_state::last_point, text::t};

const SPEC: BoardSpec = BoardSpec {
    is_go_board: false,
    backgrounds: [palette::FELT, palette::FELT_LIGHT],
    frame: palette::FELT_DARK,
    line: palette::FELT_LINE,
    label: palette::ON_FELT,
};
const LAST: Highlight = Highlight { bg: palette::LAST, brackets: ["[", "]"] };
const FLIPPED: Highlight = Highlight { bg: palette::FLIPPED, brackets: [" ", "'"] };

impl GameUi for OthelloView {
    fn draw(&self, scene: Scene, canvas: &mut Canvas) {
        let board = Board::fit(&SPEC, &self.board, scene);
        let last = last_point(scene.state);
        board.draw(canvas, scene.is_my_turn().then(|| board.cursor(scene)), |point, symbol| Cell {
            piece: if scene.is_legal(&point) { Piece::LegalMove } else { Piece::stone(symbol) },
            highlight: if last == Some(point) {
                Some(LAST)
            } else {
                self.flipped.contains(&point).then_some(FLIPPED)
            },
        });
    }

    fn react(&self, scene: Scene, gesture: Gesture) -> Option<Reaction> {
        Board::fit(&SPEC, &self.board, scene).react(scene, gesture)
    }

    fn height(&self, scene: Scene) -> u16 {
        Board::fit(&SPEC, &self.board, scene).height()
    }

    fn keys(&self, _: &State) -> Vec<(String, String)> {
        board::keys()
    }

    fn more_keys(&self) -> Vec<(String, String)> {
        board::more_keys()
    }

    fn tally(&self, seat: usize) -> Option<usize> {
        self.discs.get(seat).map(|&count| count as usize)
    }

    fn score_lines(&self, seat: usize) -> Vec<String> {
        vec![self.discs.get(seat).map(|count| t!("seat.discs", count = count)).unwrap_or_default()]
    }
}
