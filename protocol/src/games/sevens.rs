//! Sevens: its view, its moves and its cards.

use std::{fmt, str::FromStr};

use bon::Builder;
use serde::{Deserialize, Serialize};

use super::{Unreadable, plain, serde_as_string};

/// A sevens table. Cards are in the deck's order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SevensView {
    /// Every card that has been laid out.
    pub table: Vec<Card>,
    /// Those of `table` that are not joined to their seven.
    pub stranded: Vec<Card>,
    /// The cards that may go next, whoever holds them.
    pub open: Vec<Card>,
    /// The receiver's cards; absent for a spectator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hand: Option<Vec<Card>>,
    /// Everybody's cards, by seat; only in the replay of a finished game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hands: Option<Vec<Vec<Card>>>,
    /// Cards in hand, by seat.
    pub counts: Vec<usize>,
    /// Passes used, by seat.
    pub passes: Vec<usize>,
    /// How many more times the receiver can pass without being put out; absent for a spectator, and
    /// where passes are unlimited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passes_left: Option<usize>,
    /// Whether its last turn was a pass, by seat.
    pub passed: Vec<bool>,
    /// Whether it has been put out, by seat.
    pub out: Vec<bool>,
    /// The seat that last took the joker for a replaced card; absent until the joker is played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joker_taker: Option<usize>,
}

/// One turn of sevens: `8S`, `JK:9H` or `pass`.
///
/// ```
/// # use parlor_protocol::games::sevens::SevensMove;
/// assert_eq!("joker ♥9".parse::<SevensMove>()?.to_string(), "JK:9H");
/// # Ok::<(), parlor_protocol::games::Unreadable>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SevensMove {
    /// Lays this card.
    Lay(Card),
    /// Plays the joker in this card's place, together with the card just beyond.
    JokerFor(Card),
    /// Lays nothing.
    Pass,
}

impl fmt::Display for SevensMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lay(card) => card.fmt(f),
            Self::JokerFor(card) => write!(f, "{}:{card}", Card::JOKER),
            Self::Pass => f.write_str("pass"),
        }
    }
}

impl FromStr for SevensMove {
    type Err = Unreadable;

    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        let text = plain(typed);
        match text.strip_prefix("jk").or_else(|| text.strip_prefix("joker")) {
            None if text == "pass" => Ok(Self::Pass),
            None | Some("") => text.parse().map(Self::Lay),
            Some(rest) => match rest.trim_start_matches([' ', ':', '=']).parse()? {
                Card::JOKER => Err(Unreadable),
                card => Ok(Self::JokerFor(card)),
            },
        }
    }
}

/// A suit, in the deck's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suit {
    /// ♠, written `S`.
    Spades,
    /// ♥, written `H`.
    Hearts,
    /// ♦, written `D`.
    Diamonds,
    /// ♣, written `C`.
    Clubs,
}

impl Suit {
    /// All four, in the deck's order.
    pub const ALL: [Self; 4] = [Self::Spades, Self::Hearts, Self::Diamonds, Self::Clubs];

    /// The suit's letter in a card's name.
    pub fn letter(self) -> char {
        ['S', 'H', 'D', 'C'][self as usize]
    }

    fn from_sign(sign: char) -> Option<Self> {
        match sign {
            's' | '♠' | '♤' => Some(Self::Spades),
            'h' | '♥' | '♡' => Some(Self::Hearts),
            'd' | '♦' | '♢' => Some(Self::Diamonds),
            'c' | '♣' | '♧' => Some(Self::Clubs),
            _ => None,
        }
    }
}

const RANKS: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

/// A playing card: `AS`, `10D`, `KC`, or the joker `JK`.
///
/// ```
/// # use parlor_protocol::games::sevens::{Card, Suit};
/// let card: Card = "♦t".parse()?;
/// assert_eq!((card.suit(), card.rank()), (Some(Suit::Diamonds), Some(10)));
/// assert_eq!(card.to_string(), "10D");
/// # Ok::<(), parlor_protocol::games::Unreadable>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct Card(u8);

serde_as_string!(Card);

impl Card {
    /// The 53rd card.
    pub const JOKER: Self = Self(52);

    /// The card of that suit and rank, from 1 for the ace to 13 for the king.
    pub fn new(suit: Suit, rank: u8) -> Option<Self> {
        (1..=13).contains(&rank).then(|| Self(suit as u8 * 13 + rank - 1))
    }

    /// The card at that place in the deck: spades from the ace up, hearts, diamonds, clubs, joker.
    pub fn from_index(index: u8) -> Option<Self> {
        (index <= Self::JOKER.0).then_some(Self(index))
    }

    /// The card's place in the deck.
    pub fn index(self) -> u8 {
        self.0
    }

    /// The suit; the joker has none.
    pub fn suit(self) -> Option<Suit> {
        Suit::ALL.get(usize::from(self.0 / 13)).copied()
    }

    /// From 1 for the ace to 13 for the king; the joker has none.
    pub fn rank(self) -> Option<u8> {
        self.suit().map(|_| self.0 % 13 + 1)
    }

    /// The card's name without its suit: `A`, `10`, `K`, or `JK`.
    pub fn face(self) -> &'static str {
        self.rank().map_or("JK", |rank| RANKS[usize::from(rank - 1)])
    }

    /// The cards that are shuffled for a game, in order.
    pub fn deck(with_sevens: bool, with_joker: bool) -> Vec<Self> {
        let wanted = |card: &Self| card.rank().map_or(with_joker, |rank| rank != 7 || with_sevens);
        (0..=Self::JOKER.0).map(Self).filter(wanted).collect()
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.face())?;
        self.suit().map_or(Ok(()), |suit| write!(f, "{}", suit.letter()))
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Card {
    type Err = Unreadable;

    /// Reads the rank and the suit in either order, case and width, as letters, numbers or signs.
    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        let text = plain(typed);
        if text == "jk" || text == "joker" {
            return Ok(Self::JOKER);
        }
        let (at, sign, suit) = (text.char_indices())
            .find_map(|(at, sign)| Some((at, sign, Suit::from_sign(sign)?)))
            .ok_or(Unreadable)?;
        let face = match (&text[..at], &text[at + sign.len_utf8()..]) {
            (face, "") | ("", face) => face.trim(),
            _ => return Err(Unreadable),
        };
        let rank = match face {
            "a" => 1,
            "t" => 10,
            "j" => 11,
            "q" => 12,
            "k" => 13,
            _ if face.starts_with('+') => return Err(Unreadable),
            _ => face.parse().map_err(|_| Unreadable)?,
        };
        Self::new(suit, rank).ok_or(Unreadable)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_card_reads_back_from_its_name() {
        let deck = Card::deck(true, true);
        assert_eq!(deck.len(), 53);
        for card in deck {
            assert_eq!(card.to_string().parse(), Ok(card));
        }
    }

    #[test]
    fn the_jokers_move_is_read_as_people_type_it() {
        for typed in ["JK:9H", "jk 9h", "ＪＫ：９Ｈ", "Joker: h9", "jk9♥", "JK=9H"] {
            assert_eq!(typed.parse::<SevensMove>().unwrap().to_string(), "JK:9H", "{typed}");
        }
        for typed in ["JK:", "JK:JK", "JK:pass", "9H:JK"] {
            assert_eq!(typed.parse::<SevensMove>(), Err(Unreadable), "{typed}");
        }
    }

    #[test]
    fn cards_are_read_as_people_type_them() {
        for (typed, name) in [
            ("s8", "8S"),
            ("8♠", "8S"),
            ("♠\u{FE0F}8", "8S"),
            ("８ｓ", "8S"),
            (" 8 s ", "8S"),
            ("td", "10D"),
            ("D10", "10D"),
            ("1h", "AH"),
            ("c13", "KC"),
            ("Joker", "JK"),
        ] {
            assert_eq!(typed.parse::<Card>().unwrap().to_string(), name, "{typed}");
        }
        for typed in ["", "8", "s", "0s", "14s", "8ss", "1s0", "+8s", "8x", "pass"] {
            assert_eq!(typed.parse::<Card>(), Err(Unreadable), "{typed}");
        }
    }
}
