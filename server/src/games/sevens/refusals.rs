//! Why a move may not be played, judged by the table and the mover's own hand alone.

use parlor_protocol::{Text, games::sevens::Card};

use super::{Sevens, cards::Cards, options::Variant};
use crate::text::{listed, text};

impl Sevens {
    pub(super) fn check_pass(&self) -> Result<(), Text> {
        if self.may_pass() {
            return Ok(());
        }
        let cards = listed(self.playable().iter());
        Err(match self.options.variant {
            Variant::Western => text!(
                "sevens.can_play",
                "You may pass only when you cannot play. You can lay {cards}.",
                cards = cards,
            ),
            _ => text!(
                "sevens.must_play",
                "After four passes in a row, whoever can play must. You can lay {cards}.",
                cards = cards,
            ),
        })
    }

    pub(super) fn check_card(&self, card: Card) -> Result<(), Text> {
        self.check_not_laid(card)?;
        self.check_held(card)?;
        if card == Card::JOKER {
            return Err(text!(
                "sevens.joker_alone",
                "Name the card that the joker stands in for, as in JK:9H."
            ));
        }
        self.check_open(card)
    }

    pub(super) fn check_joker_for(&self, card: Card) -> Result<(), Text> {
        self.check_held(Card::JOKER)?;
        self.check_not_laid(card)?;
        if self.hand().contains(card) {
            return Err(text!(
                "sevens.joker_for_own",
                "The joker stands in only for a card that you lack, and you hold {card}.",
                card = card,
            ));
        }
        self.check_open(card)?;
        match self.beyond(card).iter().next() {
            Some(beyond) if self.hand().contains(beyond) => Ok(()),
            Some(beyond) => Err(text!(
                "sevens.joker_needs",
                "The joker for {card} is played together with {beyond}, which is not in your hand.",
                card = card,
                beyond = beyond,
            )),
            None => Err(text!(
                "sevens.joker_at_end",
                "The joker is played together with the card just beyond, and {card} has no free \
                 place beyond it.",
                card = card,
            )),
        }
    }

    fn check_not_laid(&self, card: Card) -> Result<(), Text> {
        if self.tableau.laid().contains(card) {
            return Err(text!("sevens.on_table", "{card} is already on the table.", card = card));
        }
        Ok(())
    }

    fn check_held(&self, card: Card) -> Result<(), Text> {
        if !self.hand().contains(card) {
            return Err(text!("sevens.not_held", "{card} is not in your hand.", card = card));
        }
        Ok(())
    }

    fn check_open(&self, card: Card) -> Result<(), Text> {
        let (laid, open) = (self.tableau.laid(), self.tableau.open());
        if open.contains(card) {
            return Ok(());
        }
        let in_suit: Cards = open.iter().filter(|open| open.suit() == card.suit()).collect();
        let cards = listed(in_suit.iter());
        Err(if laid.is_empty() {
            text!("sevens.first_card", "The game begins with {cards}.", cards = listed(open.iter()))
        } else if !(in_suit & Cards::SEVENS).is_empty() {
            text!(
                "sevens.suit_not_open",
                "{card} must wait until {cards} opens its suit.",
                card = card,
                cards = cards,
            )
        } else if self.tableau.beside(laid - self.tableau.stranded()).contains(card) {
            text!(
                "sevens.side_closed",
                "That side of the seven closed when the run reached its other end. The suit takes \
                 {cards}.",
                cards = cards,
            )
        } else if self.tableau.beside(self.tableau.stranded()).contains(card) {
            text!(
                "sevens.stranded",
                "{card} is next to a stranded card, which cannot be built on. The suit takes \
                 {cards}.",
                card = card,
                cards = cards,
            )
        } else {
            text!(
                "sevens.not_open",
                "{card} is not next to its suit's run, which takes {cards}.",
                card = card,
                cards = cards,
            )
        })
    }
}
