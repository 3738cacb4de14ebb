//! Gomoku. Seat 0 is black, unless a swap2 opening gives it white.

mod board;
mod foul;
mod opening;
mod variant;

use std::fmt;

use parlor_protocol::{
    Outcome, Reason, Rules, Seed, Text, View,
    games::{
        Point,
        gomoku::{GomokuView, Stone},
        plain,
    },
};

use self::opening::{Pick, Stage};
pub(crate) use self::{board::Board, foul::Foul, variant::Variant};
use super::{
    Game, Kind, Profile, game_over,
    grid::{self, Colour},
    ranks_by,
};
use crate::text::{listed, text};

/// A game of gomoku.
#[derive(Clone)]
pub(crate) struct Gomoku {
    variant: Variant,
    stage: Stage,
    board: Board,
    win: Option<Win>,
}

#[derive(Clone)]
struct Win {
    seat: usize,
    stones: Vec<Point>,
}

/// A stone, or one of swap2's choices.
#[derive(Clone, Copy)]
pub(crate) enum Action {
    Place(Point),
    Pick(Pick),
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(point) => point.fmt(f),
            Self::Pick(pick) => pick.fmt(f),
        }
    }
}

impl Gomoku {
    fn is_over(&self) -> bool {
        self.win.is_some() || self.allowed_points().next().is_none()
    }

    /// The colour of the stone that is to be placed now, if one is.
    fn next_stone(&self) -> Option<Colour> {
        (self.stage.picks().is_empty() && !self.is_over()).then(|| self.board.mover())
    }

    /// The foul that the next stone would be on this empty point.
    fn foul(&self, point: Point) -> Option<Foul> {
        self.can_foul().then(|| Foul::at(&self.board, point)).flatten()
    }

    fn can_foul(&self) -> bool {
        self.variant.has_fouls(self.board.mover())
    }

    fn allowed_points(&self) -> impl Iterator<Item = Point> {
        let can_foul = self.can_foul();
        self.board.empty_points().filter(move |&point| !can_foul || self.foul(point).is_none())
    }

    fn place(&mut self, point: Point) {
        let (seat, colour) = (self.turn(), self.board.mover());
        self.board.place(colour, point);
        self.stage = self.stage.after_stone();
        let stones = self.board.winning_stones(self.variant, colour, point);
        if !stones.is_empty() {
            self.win = Some(Win { seat, stones });
        }
    }
}

impl Game for Gomoku {
    const PROFILE: Profile = Profile {
        name: "gomoku",
        version: 1,
        seats: 2,
        kind: Kind::Board,
        options: &[Variant::OPTION, Stage::OPTION],
    };

    type Move = Action;
    type Setup = ();

    fn new(rules: &Rules) -> Self {
        let (variant, stage) = (Variant::of(rules), Stage::first(rules));
        Self { variant, stage, board: Board::default(), win: None }
    }

    fn draw(&self, _: &Seed, _: &[String]) {}

    fn set_up(&mut self, (): ()) {}

    fn turn(&self) -> usize {
        self.stage.turn(self.board.mover())
    }

    fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| {
            let winner = self.win.as_ref().map(|win| win.seat);
            Outcome::builder()
                .ranks(ranks_by(&[0, 1].map(|seat| winner != Some(seat))))
                .reason(if winner.is_some() { Reason::Five } else { Reason::NoMoves })
                .build()
        })
    }

    fn legal(&self) -> Vec<Action> {
        match self.stage.picks() {
            _ if self.win.is_some() => Vec::new(),
            [] => {
                let mut legal = Vec::with_capacity(usize::from(board::SIDE).pow(2));
                self.allowed_points().for_each(|point| legal.push(Action::Place(point)));
                legal
            }
            picks => picks.iter().copied().map(Action::Pick).collect(),
        }
    }

    fn spell(action: Action, text: &mut String) {
        match action {
            Action::Place(point) => grid::spell(point, text),
            Action::Pick(pick) => text.push_str(&pick.to_string()),
        }
    }

    fn read(typed: &str) -> Result<Action, Text> {
        grid::read_point(typed, board::SIDE)
            .map(Action::Place)
            .or_else(|why| Pick::named(&plain(typed)).map(Action::Pick).ok_or(why))
    }

    fn check(&self, action: Action) -> Result<(), Text> {
        match (action, self.stage.picks()) {
            _ if self.is_over() => Err(game_over()),
            (Action::Place(point), []) => match self.board.get(point) {
                Some(_) => Err(grid::taken(point)),
                None => self.foul(point).map_or(Ok(()), |foul| Err(foul.refusal(point))),
            },
            (Action::Pick(_), []) => {
                Err(text!("gomoku.no_choice", "There is nothing to choose now. Place a stone."))
            }
            (Action::Pick(pick), picks) if picks.contains(&pick) => Ok(()),
            (_, picks) => Err(text!(
                "gomoku.must_choose",
                "It is time to choose colours. Give one of: {choices}.",
                choices = listed(picks),
            )),
        }
    }

    fn play(&mut self, action: Action) {
        match action {
            Action::Place(point) if self.stage.picks().is_empty() => self.place(point),
            Action::Place(_) => {}
            Action::Pick(pick) => self.stage = self.stage.after_pick(pick),
        }
    }

    fn view(&self, _: Option<usize>) -> View {
        let next = self.next_stone();
        let at_risk = (next.is_some() && self.can_foul()).then(|| self.board.empty_points());
        let forbidden = at_risk.into_iter().flatten().filter(|&point| self.foul(point).is_some());
        View::Gomoku(
            GomokuView::builder()
                .board(self.board.rows())
                .maybe_black(self.stage.black_seat())
                .maybe_next(next.map(|colour| match colour {
                    Colour::Black => Stone::Black,
                    Colour::White => Stone::White,
                }))
                .forbidden(forbidden.collect())
                .line(self.win.as_ref().map(|win| win.stones.clone()).unwrap_or_default())
                .build(),
        )
    }
}
