//! Paper chase: the arrows walk, and open a box that is in the way.

use parlor_protocol::{
    State,
    games::{
        Point,
        paper::{Action, Direction, PaperView},
    },
};

use super::{
    Canvas, GameUi, Gesture, Reaction, Scene,
    board::{Board, BoardSpec, Cell, Highlight, Piece},
    palette,
};
use crate::text::{locale, t};

const SPEC: BoardSpec = BoardSpec {
    is_go_board: false,
    backgrounds: [palette::FLOOR, palette::FLOOR_LIGHT],
    frame: palette::WALL,
    line: palette::ON_FLOOR,
    label: palette::ON_FLOOR,
};
const GOAL: Highlight = Highlight { bg: palette::FLIPPED, brackets: ["(", ")"] };

impl GameUi for PaperView {
    fn draw(&self, scene: Scene, canvas: &mut Canvas) {
        let arrows = scene.theme.symbol(["↑", "→", "↓", "←"], ["^", ">", "v", "<"]);
        let token = |symbol, fg, bg, is_square| Piece::Token { symbol, fg, bg, is_square };
        Board::fit(&SPEC, &self.grid, scene).draw(canvas, None, |point, symbol| Cell {
            piece: match (symbol, self.papers.iter().find(|paper| paper.at == point)) {
                (_, Some(paper)) => {
                    token(arrows[paper.heading as usize], palette::BLACK, palette::WHITE, false)
                }
                ('@', _) => token("@", palette::BLACK, palette::CURSOR, false),
                ('#', _) => token("?", palette::ON_WOOD, palette::WOOD, true),
                ('=', _) => token("=", palette::WOOD, palette::WOOD_LINE, true),
                _ => Piece::None,
            },
            highlight: (self.goal == Some(point)).then_some(GOAL),
        });
    }

    fn react(&self, scene: Scene, gesture: Gesture) -> Option<Reaction> {
        let board = Board::fit(&SPEC, &self.grid, scene);
        let way_to = |at| {
            let (from, to) = (player(self)?, board.point_under(at)?);
            Direction::ALL.into_iter().find(|way| way.step_from(from) == Some(to))
        };
        let go = |way| {
            if scene.is_legal(&Action::Look(way)) { Action::Look(way) } else { Action::Move(way) }
        };
        let action = match gesture {
            Gesture::Step(way) => go(way),
            Gesture::ShiftStep(way) => Action::Strike(way),
            Gesture::Confirm => Action::Stay,
            Gesture::Click(at) if board.point_under(at)? == player(self)? => Action::Stay,
            Gesture::Click(at) => go(way_to(at)?),
            Gesture::RightClick(at) => Action::Strike(way_to(at)?),
            Gesture::Next | Gesture::Previous | Gesture::Hover(_) => return None,
        };
        Some(Reaction::Play(action.to_string()))
    }

    fn height(&self, scene: Scene) -> u16 {
        Board::fit(&SPEC, &self.grid, scene).height()
    }

    fn keys(&self, _: &State) -> Vec<(String, String)> {
        vec![
            (t!("table.key.arrows"), t!("table.key.walk")),
            (t!("table.key.shift_arrows"), t!("table.key.strike")),
            ("Enter".into(), t!("table.key.stay")),
        ]
    }

    fn more_keys(&self) -> Vec<(String, String)> {
        vec![
            ("h j k l".into(), t!("table.key.as_arrows")),
            ("H J K L".into(), t!("table.key.strike")),
            (t!("table.key.click"), t!("table.key.walk")),
            (t!("table.key.right_click"), t!("table.key.strike")),
        ]
    }

    fn score_lines(&self, _: usize) -> Vec<String> {
        vec![
            t!("table.paper.points", points = self.points),
            t!("table.paper.level", level = self.level, levels = self.levels),
            t!("table.paper.turn", turn = self.turn, turns = self.turns),
            match self.goal.zip(self.stays) {
                Some((goal, stays)) => t!("table.paper.goal", goal = goal, stays = stays),
                None => t!("table.paper.goal_hidden"),
            },
        ]
    }

    fn instruction(&self, _: Scene) -> Option<String> {
        self.message.as_ref().map(locale::said)
    }
}

fn player(view: &PaperView) -> Option<Point> {
    view.grid.iter().zip(0..=u8::MAX).find_map(|(line, row)| {
        Some(Point { column: line.chars().position(|symbol| symbol == '@')?.try_into().ok()?, row })
    })
}
