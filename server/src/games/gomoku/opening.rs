//! Which seat acts and which has black: settled from the start, or by swap2.

use std::fmt;

use parlor_protocol::Rules;

use crate::games::{Colour, OptionValue, RuleOption, SeatId};

/// What a seat may answer to the stones that the other has laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Swap2Choice {
    Black,
    White,
    /// Add two stones, and hand the choice back.
    Two,
}

impl Swap2Choice {
    const ALL: [Self; 3] = [Self::Black, Self::White, Self::Two];

    pub(super) fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|choice| choice.word() == word)
    }

    fn word(self) -> &'static str {
        match self {
            Self::Black => "black",
            Self::White => "white",
            Self::Two => "two",
        }
    }
}

impl fmt::Display for Swap2Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

/// How far the opening has come.
#[derive(Clone, Copy)]
pub(super) enum OpeningStage {
    /// One seat places stones of both colours.
    Placing {
        seat: SeatId,
        stones_left: u8,
    },
    Choosing {
        seat: SeatId,
    },
    Settled {
        black: SeatId,
    },
}

impl OpeningStage {
    pub const OPTION: RuleOption = RuleOption {
        name: "opening",
        default: OptionValue::Word("none"),
        others: &[OptionValue::Word("swap2")],
        requires: None,
    };

    pub fn first(rules: &Rules) -> Self {
        if rules.get(Self::OPTION.name).is_some_and(|opening| opening == "swap2") {
            Self::Placing { seat: SeatId::FIRST, stones_left: 3 }
        } else {
            Self::Settled { black: SeatId::FIRST }
        }
    }

    /// The seat to act, when the next stone is of that colour.
    pub fn turn(self, mover: Colour) -> SeatId {
        match (self, mover) {
            (Self::Placing { seat, .. } | Self::Choosing { seat }, _) => seat,
            (Self::Settled { black }, Colour::Black) => black,
            (Self::Settled { black }, Colour::White) => black.opponent(),
        }
    }

    pub fn black_seat(self) -> Option<SeatId> {
        match self {
            Self::Settled { black } => Some(black),
            _ => None,
        }
    }

    /// What may be chosen now; nothing while a stone is due.
    pub fn choices(self) -> &'static [Swap2Choice] {
        match self {
            Self::Choosing { seat: SeatId::FIRST } => &[Swap2Choice::Black, Swap2Choice::White],
            Self::Choosing { .. } => &Swap2Choice::ALL,
            _ => &[],
        }
    }

    pub fn after_stone(self) -> Self {
        match self {
            Self::Placing { seat, stones_left: 1 } => Self::Choosing { seat: seat.opponent() },
            Self::Placing { seat, stones_left } => {
                Self::Placing { seat, stones_left: stones_left - 1 }
            }
            _ => self,
        }
    }

    pub fn after_choice(self, choice: Swap2Choice) -> Self {
        let Self::Choosing { seat } = self else { return self };
        match choice {
            Swap2Choice::Black => Self::Settled { black: seat },
            Swap2Choice::White => Self::Settled { black: seat.opponent() },
            Swap2Choice::Two => Self::Placing { seat, stones_left: 2 },
        }
    }
}
