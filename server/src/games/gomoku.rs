//! Gomoku. Seat 0 is black, unless a swap2 opening gives it white.

mod board;
mod foul;
mod lines;
mod opening;
#[cfg(test)]
mod tests;
mod variant;

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use parlor_protocol::{
    Outcome, Reason, Rules, Seed, Text, View,
    games::{
        Point,
        gomoku::{GomokuView, Stone},
        plain,
    },
};
use serde::Serialize;

pub(crate) use self::{board::Board, foul::Foul, variant::Variant};
use self::{
    foul::Fouls,
    opening::{OpeningStage, Swap2Choice},
};
use super::{
    BoardChange, Game, GameKind, GameMeta, PointSet, SeatId, game_over,
    grid::{self, Colour},
    ranks_by,
};
use crate::text::{listed, text};

/// So many of the foul test's trials take about as long as an ordinary position does in a replay.
const TRIALS_PER_WORK_UNIT: u32 = 24;

/// A game of gomoku.
#[derive(Clone)]
pub(crate) struct Gomoku {
    variant: Variant,
    stage: OpeningStage,
    board: Board,
    win: Option<Win>,
    /// Black's fouls on `board`, found when they are first needed.
    fouls: OnceLock<Arc<Fouls>>,
}

#[derive(Clone)]
struct Win {
    seat: SeatId,
    stones: Vec<Point>,
}

/// A stone, or one of swap2's choices.
#[derive(Clone, Copy)]
pub(crate) enum Move {
    Place(Point),
    Choose(Swap2Choice),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(point) => point.fmt(f),
            Self::Choose(choice) => choice.fmt(f),
        }
    }
}

impl Gomoku {
    fn is_over(&self) -> bool {
        self.win.is_some() || !self.has_allowed_point()
    }

    /// Called at every move, so it searches for all fouls only if it must.
    fn has_allowed_point(&self) -> bool {
        match self.can_foul() {
            true => foul::has_safe_point(&self.board) || self.allowed_points().next().is_some(),
            false => self.board.empty_set() != PointSet::default(),
        }
    }

    /// The colour of the stone that is to be placed now, if one is.
    fn next_stone(&self) -> Option<Stone> {
        (self.stage.choices().is_empty() && !self.is_over()).then(|| match self.board.mover() {
            Colour::Black => Stone::Black,
            Colour::White => Stone::White,
        })
    }

    /// Where the stone that is due may not go.
    fn forbidden(&self) -> Vec<Point> {
        let Some(fouls) = self.shown_fouls() else { return Vec::new() };
        self.board.empty_points().filter(|&point| fouls.at(point).is_some()).collect()
    }

    /// The foul that the next stone would be on this empty point.
    fn foul(&self, point: Point) -> Option<Foul> {
        match self.fouls.get() {
            Some(fouls) => fouls.at(point),
            // Moves that are only checked, and not shown, need no other point judged.
            None => self.can_foul().then(|| Foul::at(&self.board, point)).flatten(),
        }
    }

    /// `None` if the next stone cannot be a foul.
    fn fouls(&self) -> Option<&Fouls> {
        self.can_foul().then(|| &**self.fouls.get_or_init(|| Arc::new(Fouls::find(&self.board))))
    }

    /// The same, but only while a stone is due.
    fn shown_fouls(&self) -> Option<&Fouls> {
        (self.can_foul() && self.next_stone().is_some()).then(|| self.fouls()).flatten()
    }

    fn can_foul(&self) -> bool {
        self.variant.has_fouls(Colour::Black) && self.board.mover() == Colour::Black
    }

    fn allowed_points(&self) -> impl Iterator<Item = Point> {
        let fouls = self.fouls();
        self.board
            .empty_points()
            .filter(move |&point| fouls.is_none_or(|it| it.at(point).is_none()))
    }

    fn place(&mut self, point: Point) {
        let (seat, colour) = (self.turn(), self.board.mover());
        self.board.place(colour, point);
        self.fouls.take();
        self.stage = self.stage.after_stone();
        let stones = self.board.winning_stones(self.variant, colour, point);
        if !stones.is_empty() {
            self.win = Some(Win { seat, stones });
        }
    }
}

impl Game for Gomoku {
    const META: GameMeta = GameMeta {
        name: "gomoku",
        version: 1,
        seats: 2,
        kind: GameKind::Board,
        options: &[Variant::OPTION, OpeningStage::OPTION],
    };

    type Move = Move;
    type Setup = ();

    fn new(rules: &Rules) -> Self {
        let (variant, stage) = (Variant::of(rules), OpeningStage::first(rules));
        Self { variant, stage, board: Board::default(), win: None, fouls: OnceLock::new() }
    }

    fn generate_setup(&self, _: &Seed, _: &[String]) {}

    fn set_up(&mut self, (): ()) {}

    fn turn(&self) -> SeatId {
        self.stage.turn(self.board.mover())
    }

    fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| {
            let winner = self.win.as_ref().map(|win| win.seat);
            Outcome::builder()
                .ranks(ranks_by(&[SeatId::FIRST, SeatId::SECOND].map(|seat| winner != Some(seat))))
                .reason(if winner.is_some() { Reason::Five } else { Reason::NoMoves })
                .build()
        })
    }

    fn legal(&self) -> Vec<Move> {
        match self.stage.choices() {
            _ if self.win.is_some() => Vec::new(),
            [] => {
                let mut legal = Vec::with_capacity(usize::from(board::SIDE).pow(2));
                self.allowed_points().for_each(|point| legal.push(Move::Place(point)));
                legal
            }
            choices => choices.iter().copied().map(Move::Choose).collect(),
        }
    }

    fn legal_points(&self) -> Option<PointSet> {
        let mut points = self.next_stone().map(|_| self.board.empty_set())?;
        self.forbidden().into_iter().for_each(|point| points.remove(point));
        Some(points)
    }

    #[inline]
    fn write_move(mv: Move, text: &mut String) {
        match mv {
            Move::Place(point) => grid::write_point(point, text),
            Move::Choose(choice) => text.push_str(&choice.to_string()),
        }
    }

    fn parse_move(typed: &str) -> Result<Move, Text> {
        grid::parse_point(typed, board::SIDE)
            .map(Move::Place)
            .or_else(|why| Swap2Choice::named(&plain(typed)).map(Move::Choose).ok_or(why))
    }

    fn check(&self, mv: Move) -> Result<(), Text> {
        match (mv, self.stage.choices()) {
            _ if self.is_over() => Err(game_over()),
            (Move::Place(point), []) => match self.board.get(point) {
                Some(_) => Err(grid::taken(point)),
                None => self.foul(point).map_or(Ok(()), |foul| Err(foul.refusal(point))),
            },
            (Move::Choose(_), []) => {
                Err(text!("gomoku.no_choice", "There is nothing to choose now. Place a stone."))
            }
            (Move::Choose(choice), choices) if choices.contains(&choice) => Ok(()),
            (_, choices) => Err(text!(
                "gomoku.must_choose",
                "It is time to choose colours. Give one of: {choices}.",
                choices = listed(choices),
            )),
        }
    }

    fn play(&mut self, mv: Move) {
        match mv {
            Move::Place(point) if self.stage.choices().is_empty() => self.place(point),
            Move::Place(_) => {}
            Move::Choose(choice) => self.stage = self.stage.after_choice(choice),
        }
    }

    fn view(&self, _: Option<SeatId>) -> View {
        View::Gomoku(
            GomokuView::builder()
                .board(self.board.rows())
                .maybe_black(self.stage.black_seat().map(SeatId::index))
                .maybe_next(self.next_stone())
                .forbidden(self.forbidden())
                .line(self.win.as_ref().map(|win| win.stones.clone()).unwrap_or_default())
                .build(),
        )
    }

    fn change_by(&self, last: Move) -> Option<BoardChange<impl Serialize>> {
        #[derive(Serialize)]
        struct Fields<'a> {
            next: Option<Stone>,
            #[serde(skip_serializing_if = "Option::is_none")]
            forbidden: Option<Vec<Point>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            line: Option<&'a [Point]>,
        }
        // Only a choice changes who has black.
        let Move::Place(point) = last else { return None };
        Some(BoardChange {
            colour: self.board.get(point)?,
            cells: vec![(board::SIDE - 1 - point.row) * board::SIDE + point.column],
            fields: Fields {
                next: self.next_stone(),
                forbidden: self.variant.has_fouls(Colour::Black).then(|| self.forbidden()),
                line: self.win.as_ref().map(|win| &win.stones[..]),
            },
        })
    }

    fn work(&self) -> usize {
        1 + self.shown_fouls().map_or(0, |fouls| fouls.trials / TRIALS_PER_WORK_UNIT) as usize
    }
}
