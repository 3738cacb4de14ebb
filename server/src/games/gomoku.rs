//! Gomoku. Seat 0 is black.

mod board;

use parlor_protocol::{
    Outcome, Reason, Rules, Seed, Text, View,
    games::{Point, gomoku::GomokuView},
};

pub(crate) use self::board::Board;
use super::{
    Choice, Game, Kind, Profile, RuleOption, game_over,
    grid::{self, Colour},
    ranks_by,
};

const OPTIONS: &[RuleOption] = &[
    RuleOption { name: "variant", default: Choice::Word("freestyle"), others: &[], requires: None },
    RuleOption { name: "opening", default: Choice::Word("none"), others: &[], requires: None },
];

/// A game of gomoku.
#[derive(Clone)]
pub(crate) struct Gomoku {
    board: Board,
    win: Option<Win>,
}

#[derive(Clone)]
struct Win {
    colour: Colour,
    stones: Vec<Point>,
}

impl Gomoku {
    fn is_over(&self) -> bool {
        self.win.is_some() || self.board.is_full()
    }
}

fn seat_of(colour: Colour) -> usize {
    colour as usize
}

impl Game for Gomoku {
    const PROFILE: Profile =
        Profile { name: "gomoku", version: 1, seats: 2, kind: Kind::Board, options: OPTIONS };

    type Move = Point;
    type Setup = ();

    fn new(_: &Rules) -> Self {
        Self { board: Board::default(), win: None }
    }

    fn draw(&self, _: &Seed, _: &[String]) {}

    fn set_up(&mut self, (): ()) {}

    fn turn(&self) -> usize {
        seat_of(self.board.mover())
    }

    fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| {
            let winner = self.win.as_ref().map(|win| seat_of(win.colour));
            Outcome::builder()
                .ranks(ranks_by(&[0, 1].map(|seat| winner != Some(seat))))
                .reason(if winner.is_some() { Reason::Five } else { Reason::NoMoves })
                .build()
        })
    }

    fn legal(&self) -> Vec<Point> {
        if self.is_over() { Vec::new() } else { self.board.empty_points().collect() }
    }

    fn read(typed: &str) -> Result<Point, Text> {
        grid::read_point(typed, board::SIDE)
    }

    fn check(&self, point: Point) -> Result<(), Text> {
        match self.board.get(point) {
            _ if self.is_over() => Err(game_over()),
            Some(_) => Err(grid::taken(point)),
            None => Ok(()),
        }
    }

    fn play(&mut self, point: Point) {
        let colour = self.board.mover();
        self.board.place(colour, point);
        let stones = self.board.winning_stones(colour, point);
        if !stones.is_empty() {
            self.win = Some(Win { colour, stones });
        }
    }

    fn view(&self, _: Option<usize>) -> View {
        View::Gomoku(
            GomokuView::builder()
                .board(self.board.rows())
                .black(seat_of(Colour::Black))
                .forbidden(Vec::new())
                .line(self.win.as_ref().map(|win| win.stones.clone()).unwrap_or_default())
                .build(),
        )
    }
}
