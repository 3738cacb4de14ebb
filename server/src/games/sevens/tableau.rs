//! The cards on the table, and the places where their runs can grow.

use super::{cards::Cards, options::Wrap};

#[derive(Clone, Copy)]
pub(super) struct Tableau {
    wrap: Wrap,
    laid: Cards,
    /// Those of `laid` with no gap between them and their seven.
    joined: Cards,
}

impl Tableau {
    pub fn new(wrap: Wrap, sevens: Cards) -> Self {
        Self { wrap, laid: sevens, joined: sevens }
    }

    pub fn laid(self) -> Cards {
        self.laid
    }

    pub fn stranded(self) -> Cards {
        self.laid - self.joined
    }

    /// Puts cards in their places, and joins whatever that leaves without a gap.
    pub fn lay(&mut self, cards: Cards) {
        self.laid |= cards - Cards::JOKER;
        self.joined |= cards & Cards::SEVENS;
        while let reached = self.beside(self.joined) & self.stranded()
            && !reached.is_empty()
        {
            self.joined |= reached;
        }
    }

    /// The cards that may go next, whoever holds them.
    pub fn open(self) -> Cards {
        if self.laid.is_empty() {
            return Cards::FIRST_SEVEN;
        }
        let ends = match self.wrap {
            Wrap::Tunnel => {
                // A suit has both its halves only once it is full, so the table alone tells which
                // end was reached first.
                let upward = self.joined.above(true) - self.joined.suits_with(Cards::ACE_TO_SEVEN);
                let downward =
                    self.joined.below(true) - self.joined.suits_with(Cards::SEVEN_TO_KING);
                upward | downward
            }
            Wrap::None | Wrap::Link => self.beside(self.joined),
        };
        (ends | Cards::SEVENS) - self.laid
    }

    /// The places on either side of these cards.
    pub fn beside(self, cards: Cards) -> Cards {
        let wraps = self.wrap != Wrap::None;
        cards.above(wraps) | cards.below(wraps)
    }
}
