//! Othello: discs on green felt.

use parlor_protocol::{State, games::othello::OthelloView};

use super::{
    board::{self, Board, Cell, Make, Mark, Piece},
    canvas::Canvas,
    game::{Game, Gesture, Reaction, Scene},
    palette,
};
use crate::{locale::t, wording::last_point};

const MAKE: Make = Make {
    is_go_board: false,
    grounds: [palette::FELT, palette::FELT_LIGHT],
    frame: palette::FELT_DARK,
    line: palette::FELT_LINE,
    label: palette::ON_FELT,
};
const LAST: Mark = Mark { ground: palette::LAST, brackets: ["[", "]"] };
const FLIPPED: Mark = Mark { ground: palette::FLIPPED, brackets: [" ", "'"] };

impl Game for OthelloView {
    fn draw(&self, scene: Scene, canvas: &mut Canvas) {
        let board = Board::fit(&MAKE, &self.board, scene);
        let last = last_point(scene.state);
        board.draw(canvas, scene.is_my_turn().then(|| board.cursor(scene)), |point, sign| Cell {
            piece: if scene.is_legal(&point) { Piece::Hint } else { Piece::stone(sign) },
            mark: if last == Some(point) {
                Some(LAST)
            } else {
                self.flipped.contains(&point).then_some(FLIPPED)
            },
        });
    }

    fn react(&self, scene: Scene, gesture: Gesture) -> Option<Reaction> {
        Board::fit(&MAKE, &self.board, scene).react(scene, gesture)
    }

    fn keys(&self, _: &State) -> Vec<(String, String)> {
        board::keys()
    }

    fn more_keys(&self) -> Vec<(String, String)> {
        board::more_keys()
    }

    fn standing(&self, seat: usize) -> Vec<String> {
        vec![self.discs.get(seat).map(|count| t!("seat.discs", count = count)).unwrap_or_default()]
    }
}
