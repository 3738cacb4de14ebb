//! How far an opening rule has come: who acts, who has black, and what the step allows.

use arrayvec::ArrayVec;
use parlor_protocol::{
    Text,
    games::{
        Point,
        gomoku::{OpeningAction, OpeningStep},
    },
};

use super::{
    Board, Choice, Move, OpeningRule,
    opening_rule::{AFTER_TEN, AFTER_TWO, Action, Step},
};
use crate::{
    games::{Colour, SeatId},
    text::{listed, text},
};

#[derive(Clone)]
pub(super) struct Opening {
    pub rule: OpeningRule,
    /// The present one first.
    steps_left: &'static [Step],
    /// For now, while a choice is still to come.
    black: SeatId,
    /// How many fifth stones black offers in all.
    offers: Option<u8>,
    pub offered: ArrayVec<Point, { OpeningRule::TEN_OFFERS as usize }>,
}

impl Opening {
    pub fn new(rule: OpeningRule) -> Self {
        let (steps_left, offered) = (rule.steps(), ArrayVec::new());
        Self { rule, steps_left, black: SeatId::FIRST, offers: None, offered }
    }

    pub fn is_done(&self) -> bool {
        self.steps_left.is_empty()
    }

    /// Once the opening is done, always a stone.
    pub fn action(&self) -> Action {
        self.steps_left.first().map_or(Action::Place, |&(_, action)| action)
    }

    /// The seat to act, when the next stone is of that colour.
    pub fn turn(&self, mover: Colour) -> SeatId {
        match self.steps_left.first().map_or(mover, |&(actor, _)| actor) {
            Colour::Black => self.black,
            Colour::White => self.black.opponent(),
        }
    }

    /// `None` until the last choice.
    pub fn black_seat(&self) -> Option<SeatId> {
        let is_choice = |(_, action): &Step| matches!(action, Action::Choose(_));
        (!self.steps_left.iter().any(is_choice)).then_some(self.black)
    }

    /// The step as the view has it. Swap2's is plain from the rest of the view.
    pub fn shown_step(&self) -> Option<OpeningStep> {
        let (action, square) = match self.steps_left.first().filter(|_| self.rule.is_renju())?.1 {
            Action::Place => (OpeningAction::Place, None),
            Action::PlaceWithin(side) => (OpeningAction::Place, Some(side)),
            Action::Choose(_) => (OpeningAction::Choose, None),
            Action::Declare => (OpeningAction::Declare, None),
            Action::Offer => (OpeningAction::Offer, None),
            Action::Keep => (OpeningAction::Keep, None),
        };
        let step = OpeningStep::builder().action(action).black(self.black.index());
        Some(step.maybe_square(square).maybe_offers(self.offers).build())
    }

    /// The moves of the kind that is due, from among these points. Not all need be legal.
    pub fn candidates(&self, points: impl Iterator<Item = Point>) -> Vec<Move> {
        match self.action() {
            Action::Place | Action::PlaceWithin(_) => points.map(Move::Place).collect(),
            Action::Choose(choices) => choices.iter().copied().map(Move::Choose).collect(),
            Action::Declare => (1..=OpeningRule::MOST_DECLARED.into()).map(Move::Declare).collect(),
            Action::Offer => points.map(Move::Offer).collect(),
            Action::Keep => self.offered.iter().copied().map(Move::Keep).collect(),
        }
    }

    /// Whether this step allows the move. Whether its point is free, or a foul, is not asked here.
    pub fn check(&self, mv: Move, board: &Board) -> Result<(), Text> {
        let most = OpeningRule::MOST_DECLARED;
        match (self.action(), mv) {
            (Action::Place, Move::Place(_)) => Ok(()),
            (Action::PlaceWithin(side), Move::Place(point)) => check_square(point, side),
            (Action::Place | Action::PlaceWithin(_), _) => {
                Err(text!("gomoku.no_choice", "There is nothing to choose now. Place a stone."))
            }
            (Action::Choose(choices), Move::Choose(choice)) if choices.contains(&choice) => Ok(()),
            (Action::Choose(choices), _) => Err(text!(
                "gomoku.must_choose",
                "It is time to choose colours. Give one of: {choices}.",
                choices = listed(choices),
            )),
            (Action::Declare, Move::Declare(number)) if (1..=most.into()).contains(&number) => {
                Ok(())
            }
            (Action::Declare, _) => Err(text!(
                "gomoku.must_declare",
                "Declare how many fifth stones black must offer: a number from 1 to {most}.",
                most = most,
            )),
            (Action::Offer, Move::Offer(point)) => self.check_offer(point, board),
            (Action::Offer, _) => Err(text!(
                "gomoku.must_offer",
                "It is time to offer a fifth stone. Give its point."
            )),
            (Action::Keep, Move::Keep(point)) if self.offered.contains(&point) => Ok(()),
            (Action::Keep, _) => Err(text!(
                "gomoku.must_keep",
                "It is time to keep one of the offered stones: {choices}.",
                choices = listed(&self.offered),
            )),
        }
    }

    fn check_offer(&self, point: Point, board: &Board) -> Result<(), Text> {
        match self.offered.iter().find(|&&earlier| board.are_symmetric(earlier, point)) {
            None => Ok(()),
            Some(&earlier) if earlier == point => {
                Err(text!("gomoku.offered", "{point} is already offered.", point = point))
            }
            Some(earlier) => Err(text!(
                "gomoku.symmetric",
                "{point} is symmetric to the offer at {earlier}: turned or mirrored, it is the same position.",
                point = point,
                earlier = earlier,
            )),
        }
    }

    /// Takes the step, and says whether the move was of the kind that was due.
    pub fn advance(&mut self, mv: Move, actor: SeatId) -> bool {
        let mut next = self.steps_left.get(1..).unwrap_or_default();
        match (self.action(), mv) {
            (Action::Place | Action::PlaceWithin(_), Move::Place(_)) => {}
            (Action::Choose(_), Move::Choose(choice)) => match choice {
                Choice::Black => self.black = actor,
                Choice::White => self.black = actor.opponent(),
                Choice::Two => next = AFTER_TWO,
                Choice::Ten => (next, self.offers) = (AFTER_TEN, Some(OpeningRule::TEN_OFFERS)),
            },
            (Action::Declare, Move::Declare(number)) => {
                self.offers = Some(number.clamp(1, OpeningRule::MOST_DECLARED.into()) as u8);
            }
            (Action::Offer, Move::Offer(point)) => {
                let _ = self.offered.try_push(point);
                if self.offers.is_some_and(|offers| self.offered.len() < offers.into()) {
                    next = self.steps_left;
                }
            }
            (Action::Keep, Move::Keep(_)) => self.offered.clear(),
            _ => return false,
        }
        self.steps_left = next;
        true
    }
}

fn check_square(point: Point, side: u8) -> Result<(), Text> {
    let (centre, reach) = (Board::CENTRE, side / 2);
    let corner = |line| Point { column: line, row: line };
    match point.column.abs_diff(centre.column).max(point.row.abs_diff(centre.row)) {
        distance if distance <= reach => Ok(()),
        _ if side == 1 => Err(text!(
            "gomoku.centre",
            "The first stone goes in the centre, on {centre}.",
            centre = centre
        )),
        _ => Err(text!(
            "gomoku.outside_square",
            "{point} is outside the central {side}×{side} square, from {first} to {last}.",
            point = point,
            side = side,
            first = corner(centre.row - reach),
            last = corner(centre.row + reach),
        )),
    }
}
