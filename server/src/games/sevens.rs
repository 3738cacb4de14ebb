//! Sevens: each suit is a run that grows outward from its seven.

mod cards;

use std::fmt;

use parlor_protocol::{
    Outcome, Reason, Rules, Seed, Text, View,
    games::{
        plain,
        sevens::{Card, SevensView},
    },
};
use serde::{Deserialize, Serialize};

use self::cards::Cards;
use super::{Choice, Game, Kind, Profile, RuleOption, game_over, ranks_by};
use crate::text::{excerpt, listed, text};

const SEATS: usize = 4;

const OPTIONS: &[RuleOption] = &[
    RuleOption { name: "variant", default: Choice::Word("simple"), others: &[], requires: None },
    RuleOption { name: "wrap", default: Choice::Word("none"), others: &[], requires: None },
    RuleOption { name: "joker", default: Choice::Flag(false), others: &[], requires: None },
];

/// A game of sevens, with every hand.
#[derive(Clone)]
pub(crate) struct Sevens {
    table: Cards,
    players: [Player; SEATS],
    turn: usize,
    /// Since a card was last laid.
    passes_in_a_row: usize,
    /// Kept apart from the hands, which are also empty before the deal.
    over: bool,
}

#[derive(Clone, Default)]
struct Player {
    hand: Cards,
    passes: usize,
    /// On their last turn.
    passed: bool,
}

/// The hands by seat, stored as arrays of card names.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Dealt([Vec<Card>; SEATS]);

/// One turn of sevens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Move {
    Lay(Card),
    Pass,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lay(card) => card.fmt(f),
            Self::Pass => f.write_str("pass"),
        }
    }
}

impl Sevens {
    /// The cards that may go next, whoever holds them.
    fn open(&self) -> Cards {
        self.table.neighbours()
    }

    fn hand(&self) -> Cards {
        self.players[self.turn].hand
    }

    fn playable(&self) -> Cards {
        self.hand() & self.open()
    }

    /// A whole round of passes obliges whoever can play to do so, or the game might never end.
    fn may_pass(&self) -> bool {
        self.passes_in_a_row < SEATS || self.playable().is_empty()
    }

    fn by_seat<T>(&self, fact: impl Fn(&Player) -> T) -> Vec<T> {
        self.players.iter().map(fact).collect()
    }

    fn counts(&self) -> Vec<usize> {
        self.by_seat(|player| player.hand.len())
    }
}

impl Game for Sevens {
    const PROFILE: Profile =
        Profile { name: "sevens", version: 1, seats: SEATS, kind: Kind::Cards, options: OPTIONS };

    type Move = Move;
    type Setup = Dealt;

    fn new(_: &Rules) -> Self {
        let players = Default::default();
        Self { table: Cards::SEVENS, players, turn: 0, passes_in_a_row: 0, over: false }
    }

    fn draw(&self, seed: &Seed, nonces: &[String]) -> Dealt {
        Dealt(seed.deal(nonces, Card::deck(false, false)))
    }

    fn set_up(&mut self, Dealt(hands): Dealt) {
        for (player, hand) in self.players.iter_mut().zip(hands) {
            player.hand = hand.into_iter().collect();
        }
    }

    fn turn(&self) -> usize {
        self.turn
    }

    fn outcome(&self) -> Option<Outcome> {
        self.over.then(|| {
            Outcome::builder().ranks(ranks_by(&self.counts())).reason(Reason::EmptyHand).build()
        })
    }

    fn legal(&self) -> Vec<Move> {
        if self.over {
            return Vec::new();
        }
        self.playable().iter().map(Move::Lay).chain(self.may_pass().then_some(Move::Pass)).collect()
    }

    fn read(typed: &str) -> Result<Move, Text> {
        if plain(typed) == "pass" {
            return Ok(Move::Pass);
        }
        typed.parse().map(Move::Lay).map_err(|_| {
            text!(
                "sevens.unreadable",
                "\"{typed}\" is not a move. Name a card, such as 8S or 10D, or pass.",
                typed = excerpt(typed),
            )
        })
    }

    fn check(&self, mv: Move) -> Result<(), Text> {
        match mv {
            _ if self.over => Err(game_over()),
            Move::Pass if !self.may_pass() => Err(text!(
                "sevens.must_play",
                "After four passes in a row, whoever can play must. You can lay {cards}.",
                cards = listed(self.playable().iter()),
            )),
            Move::Lay(card) if self.table.contains(card) => {
                Err(text!("sevens.on_table", "{card} is already on the table.", card = card))
            }
            Move::Lay(card) if !self.hand().contains(card) => {
                Err(text!("sevens.not_held", "{card} is not in your hand.", card = card))
            }
            Move::Lay(card) if !self.open().contains(card) => Err(text!(
                "sevens.not_open",
                "{card} is not next to its suit's run, which takes {cards}.",
                card = card,
                cards = listed(self.open().iter().filter(|open| open.suit() == card.suit())),
            )),
            _ => Ok(()),
        }
    }

    fn play(&mut self, mv: Move) {
        let player = &mut self.players[self.turn];
        player.passed = mv == Move::Pass;
        match mv {
            Move::Lay(card) => {
                player.hand.remove(card);
                self.table.insert(card);
                self.passes_in_a_row = 0;
                self.over |= player.hand.is_empty();
            }
            Move::Pass => {
                player.passes += 1;
                self.passes_in_a_row += 1;
            }
        }
        self.turn = (self.turn + 1) % SEATS;
    }

    fn view(&self, seat: Option<usize>) -> View {
        let own = seat.and_then(|seat| self.players.get(seat));
        View::Sevens(
            SevensView::builder()
                .table(self.table.iter().collect())
                .stranded(Vec::new())
                .open(self.open().iter().collect())
                .maybe_hand(own.map(|player| player.hand.iter().collect()))
                .counts(self.counts())
                .passes(self.by_seat(|player| player.passes))
                .passed(self.by_seat(|player| player.passed))
                .out(vec![false; SEATS])
                .build(),
        )
    }
}
