//! Checking a run's move numbers, which show where a move is missing or out of place.

use parlor_protocol::Text;

use crate::text::text;

/// A move number with a dot, and how many points come before it.
pub(super) type Numbered = (u32, usize);

#[derive(Default)]
pub(super) struct Numbering {
    first: Option<Numbered>,
    last: Option<Numbered>,
    /// The first number that does not follow the one before.
    jump: Option<u32>,
}

impl Numbering {
    pub fn add(&mut self, next: Numbered) {
        if self.last.is_some() && !self.is_followed_by(next) {
            self.jump.get_or_insert(next.0);
        }
        self.first.get_or_insert(next);
        self.last = Some(next);
    }

    /// Numbers may count turns or moves. One that stands before a whole line numbers a game.
    pub fn is_followed_by(&self, (number, at): Numbered) -> bool {
        self.last.is_some_and(|(last, last_at)| {
            let (step, moves) = (number.checked_sub(last), at.saturating_sub(last_at));
            step.is_some_and(|step| step as usize == moves || step <= 1 && moves <= 2)
        })
    }

    pub fn is_a_list(&self) -> bool {
        self.first != self.last
    }

    /// From a set position the numbers may begin anywhere.
    pub fn check(&self, is_from_the_start: bool) -> Result<(), Text> {
        let late_start = self
            .first
            .filter(|&(number, at)| is_from_the_start && self.is_a_list() && at == 0 && number > 1);
        match self.jump.or(late_start.map(|(number, _)| number)) {
            Some(number) => Err(text!(
                "record.numbering",
                "Its move numbers are out of order at {number}. Give all the moves, one after another.",
                number = number,
            )),
            None => Ok(()),
        }
    }
}
