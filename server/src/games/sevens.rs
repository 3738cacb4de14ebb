//! Sevens: each suit is a run that grows outward from its seven.

mod cards;
mod determinization;
mod options;
mod refusals;
mod tableau;

use std::mem;

use parlor_protocol::{
    Outcome, Reason, Rules, Seed, Text, View,
    games::sevens::{Card, SevensMove, SevensView},
};
use serde::{Deserialize, Serialize};

pub(crate) use self::cards::Cards;
use self::{
    options::{OPTIONS, Options, Variant},
    tableau::Tableau,
};
use super::{BySeatArray, Game, GameKind, GameMeta, SeatId, game_over, ranks_by};
use crate::text::{excerpt, text};

pub(crate) const SEATS: usize = 4;
/// Under `japanese`, one more pass than this eliminates a player.
const FREE_PASSES: u16 = 3;

/// A game of sevens, with every hand. It holds nothing on the heap, so that a copy is cheap.
#[derive(Clone)]
pub(crate) struct Sevens {
    options: Options,
    tableau: Tableau,
    players: BySeatArray<Player, SEATS>,
    turn: SeatId,
    /// Since a card was last laid.
    passes_in_a_row: u8,
    /// The seat that last took the joker from the table, which everybody saw.
    joker_taker: Option<SeatId>,
}

#[derive(Clone, Copy, Default)]
struct Player {
    hand: Cards,
    passes: u16,
    /// On their last turn.
    passed: bool,
    /// Set on finishing or elimination. An empty hand is no sign of either, as it may be undealt.
    rank: Option<u8>,
    out: bool,
}

/// The hands by seat, stored as arrays of card names.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Hands([Vec<Card>; SEATS]);

impl Sevens {
    pub fn hand(&self) -> Cards {
        self.players[self.turn].hand
    }

    fn holder(&self, card: Cards) -> Option<SeatId> {
        self.players.seats_where(|player| !(player.hand & card).is_empty()).next()
    }

    pub fn playable(&self) -> Cards {
        self.hand() & self.tableau.open()
    }

    /// The open cards that the mover's joker may stand in for.
    pub fn replaceable(&self) -> Cards {
        let hand = self.hand();
        if !hand.contains(Card::JOKER) {
            return Cards::default();
        }
        (self.tableau.open() - hand) & self.tableau.beside(hand)
    }

    /// The free place next to an open card, if it has one. Its other side is the run.
    fn beyond(&self, open: Card) -> Cards {
        self.tableau.beside(open.into()) - self.tableau.laid()
    }

    fn may_pass(&self) -> bool {
        let may_hold_back = match self.options.variant {
            // A whole round of passes obliges whoever can play, or the game might never end.
            Variant::Simple => usize::from(self.passes_in_a_row) < SEATS,
            Variant::Japanese => true,
            Variant::Western => false,
        };
        may_hold_back || self.playable().is_empty()
    }

    fn is_over(&self) -> bool {
        let ranked = self.count(|player| player.rank.is_some());
        usize::from(ranked) >= if self.options.variant == Variant::Japanese { SEATS - 1 } else { 1 }
    }

    fn lay(&mut self, seat: SeatId, cards: Cards) {
        self.players[seat].hand -= cards;
        self.tableau.lay(cards);
        self.passes_in_a_row = 0;
        self.rank_if_done(seat);
    }

    fn play_joker_for(&mut self, card: Card) {
        let holder = self.holder(card.into());
        self.lay(self.turn, Cards::JOKER | (self.beyond(card) & self.hand()));
        if let Some(holder) = holder {
            self.players[holder].hand |= Cards::JOKER;
            self.joker_taker = Some(holder);
            self.lay(holder, card.into());
        }
    }

    fn pass(&mut self) {
        let player = &mut self.players[self.turn];
        player.passes = player.passes.saturating_add(1);
        self.passes_in_a_row = self.passes_in_a_row.saturating_add(1);
        if self.options.variant == Variant::Japanese && player.passes > FREE_PASSES {
            self.eliminate(self.turn);
        }
    }

    fn rank_if_done(&mut self, seat: SeatId) {
        let hand = self.players[seat].hand;
        if hand.is_empty() {
            self.players[seat].rank = Some(self.best_rank_left());
        } else if hand == Cards::JOKER {
            self.eliminate(seat);
        }
    }

    fn eliminate(&mut self, seat: SeatId) {
        let worst_rank_left = SEATS as u8 - self.count(|player| player.out);
        let player = &mut self.players[seat];
        (player.rank, player.out) = (Some(worst_rank_left), true);
        self.tableau.lay(mem::take(&mut player.hand));
    }

    fn best_rank_left(&self) -> u8 {
        1 + self.count(|player| player.rank.is_some() && !player.out)
    }

    /// Gives the turn to the first seat from `first` on that is still playing.
    fn advance_turn(&mut self, first: SeatId) {
        let playing = first.in_turn(SEATS).find(|&seat| self.players[seat].rank.is_none());
        self.turn = playing.unwrap_or(self.turn);
    }

    fn count(&self, test: impl Fn(&Player) -> bool) -> u8 {
        self.players.iter().map(|player| u8::from(test(player))).sum()
    }

    fn map_players<T>(&self, f: impl Fn(&Player) -> T) -> Vec<T> {
        self.players.iter().map(f).collect()
    }

    fn counts(&self) -> Vec<usize> {
        self.map_players(|player| player.hand.len())
    }
}

impl Game for Sevens {
    const META: GameMeta = GameMeta {
        name: "sevens",
        version: 1,
        seats: SEATS,
        kind: GameKind::Cards,
        options: OPTIONS,
    };

    type Move = SevensMove;
    type Setup = Hands;

    fn new(rules: &Rules) -> Self {
        let options = Options::new(rules);
        let sevens =
            if options.variant == Variant::Western { Cards::default() } else { Cards::SEVENS };
        Self {
            options,
            tableau: Tableau::new(options.wrap, sevens),
            players: Default::default(),
            turn: SeatId::FIRST,
            passes_in_a_row: 0,
            joker_taker: None,
        }
    }

    fn generate_setup(&self, seed: &Seed, nonces: &[String]) -> Hands {
        Hands(seed.deal(nonces, self.options.deck()))
    }

    fn set_up(&mut self, Hands(hands): Hands) {
        for (player, hand) in self.players.iter_mut().zip(hands) {
            player.hand = hand.into_iter().collect();
        }
        let first = self.holder(Cards::FIRST_SEVEN).unwrap_or(SeatId::FIRST);
        if self.options.variant == Variant::Japanese {
            first.in_turn(SEATS).for_each(|seat| self.lay(seat, Cards::SEVENS));
        }
        self.advance_turn(first);
    }

    fn turn(&self) -> SeatId {
        self.turn
    }

    fn outcome(&self) -> Option<Outcome> {
        if !self.is_over() {
            return None;
        }
        let (ranks, reason) = if self.options.variant == Variant::Japanese {
            let left = self.best_rank_left();
            (self.map_players(|player| player.rank.unwrap_or(left).into()), Reason::AllRanked)
        } else {
            (ranks_by(&self.counts()), Reason::EmptyHand)
        };
        Some(Outcome::builder().ranks(ranks).reason(reason).build())
    }

    fn is_placed(&self, seat: SeatId) -> bool {
        self.players.get(seat).is_some_and(|player| player.rank.is_some())
    }

    fn legal(&self) -> Vec<SevensMove> {
        if self.is_over() {
            return Vec::new();
        }
        (self.playable().iter().map(SevensMove::Lay))
            .chain(self.replaceable().iter().map(SevensMove::JokerFor))
            .chain(self.may_pass().then_some(SevensMove::Pass))
            .collect()
    }

    fn parse_move(typed: &str) -> Result<SevensMove, Text> {
        typed.parse().map_err(|_| {
            text!(
                "sevens.unreadable",
                "\"{typed}\" is not a move. Name a card, such as 8S or 10D, or pass.",
                typed = excerpt(typed),
            )
        })
    }

    fn check(&self, mv: SevensMove) -> Result<(), Text> {
        match mv {
            _ if self.is_over() => Err(game_over()),
            SevensMove::Lay(card) => self.check_card(card),
            SevensMove::JokerFor(card) => self.check_joker_for(card),
            SevensMove::Pass => self.check_pass(),
        }
    }

    fn play(&mut self, mv: SevensMove) {
        if self.is_over() {
            return;
        }
        self.players[self.turn].passed = mv == SevensMove::Pass;
        match mv {
            SevensMove::Lay(card) => self.lay(self.turn, card.into()),
            SevensMove::JokerFor(card) => self.play_joker_for(card),
            SevensMove::Pass => self.pass(),
        }
        self.advance_turn(self.turn.next(SEATS));
    }

    fn revealed_view(&self) -> View {
        let mut view = self.view(None);
        if let View::Sevens(view) = &mut view {
            view.hands = Some(self.map_players(|player| player.hand.iter().collect()));
        }
        view
    }

    fn view(&self, seat: Option<SeatId>) -> View {
        let own = seat.and_then(|seat| self.players.get(seat));
        let passes_left = own
            .filter(|_| self.options.variant == Variant::Japanese)
            .map(|player| FREE_PASSES.saturating_sub(player.passes).into());
        View::Sevens(
            SevensView::builder()
                .table(self.tableau.laid().iter().collect())
                .stranded(self.tableau.stranded().iter().collect())
                .open(self.tableau.open().iter().collect())
                .maybe_hand(own.map(|player| player.hand.iter().collect()))
                .counts(self.counts())
                .passes(self.map_players(|player| player.passes.into()))
                .maybe_passes_left(passes_left)
                .passed(self.map_players(|player| player.passed))
                .out(self.map_players(|player| player.out))
                .maybe_joker_taker(self.joker_taker.map(SeatId::index))
                .build(),
        )
    }
}
