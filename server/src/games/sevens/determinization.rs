//! Determinization: rebuilding a game from one seat's view, for a bot to fill in the hidden hands.

use parlor_protocol::{
    Rules,
    games::sevens::{SevensMove, SevensView},
};

use super::{Cards, SEATS, Sevens};
use crate::games::{Game, SeatId};

impl Sevens {
    /// The game that `view` shows to the seat to move, with the other hands empty.
    pub fn from_view(rules: &Rules, view: &SevensView, seat: SeatId, moves: &[SevensMove]) -> Self {
        let mut game = Self::new(rules);
        game.tableau.lay(view.table.iter().copied().collect());
        game.turn = seat;
        let passes = moves.iter().rev().take_while(|&&mv| mv == SevensMove::Pass);
        game.passes_in_a_row = passes.take(SEATS).count() as u8;
        game.players[seat].hand = view.hand.iter().flatten().copied().collect();
        for seat in SeatId::all(SEATS) {
            game.players[seat].passes = view.passes[seat.index()].try_into().unwrap_or(u16::MAX);
            // The order in which the others left makes no difference to those who remain.
            if view.out[seat.index()] {
                game.eliminate(seat);
            } else if view.counts[seat.index()] == 0 {
                game.rank_if_done(seat);
            }
        }
        game
    }

    pub fn set_hand(&mut self, seat: SeatId, hand: Cards) {
        self.players[seat].hand = hand;
    }

    /// For each move, the cards that were open before it. Eliminated players' hands are not laid,
    /// so some may be missing.
    pub fn open_cards_by_ply(rules: &Rules, moves: &[SevensMove]) -> Vec<Cards> {
        let mut game = Self::new(rules);
        let open_before = |mv: &SevensMove| {
            let open = game.tableau.open();
            match *mv {
                SevensMove::Lay(card) => game.tableau.lay(card.into()),
                SevensMove::JokerFor(card) => game.tableau.lay(game.beyond(card) | card.into()),
                SevensMove::Pass => {}
            }
            open
        };
        moves.iter().map(open_before).collect()
    }

    pub fn laid(&self) -> Cards {
        self.tableau.laid()
    }

    /// A seat's rank, as soon as it is certain.
    pub fn rank(&self, seat: SeatId) -> Option<usize> {
        let own = self.players[seat].rank.map(usize::from);
        own.or_else(|| Some(self.outcome()?.ranks[seat.index()]))
    }
}
