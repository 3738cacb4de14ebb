//! Which seat acts and which has black: settled from the start, or by swap2.

use std::fmt;

use parlor_protocol::Rules;

use crate::games::{Choice, Colour, RuleOption, SeatId};

/// What a seat may answer to the stones that the other has laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pick {
    Black,
    White,
    /// Add two stones, and hand the choice back.
    Two,
}

impl Pick {
    const ALL: [Self; 3] = [Self::Black, Self::White, Self::Two];

    pub(super) fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|pick| pick.word() == word)
    }

    fn word(self) -> &'static str {
        match self {
            Self::Black => "black",
            Self::White => "white",
            Self::Two => "two",
        }
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

/// How far the opening has come.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// One seat places stones of both colours.
    LayingOut {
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

impl Stage {
    pub const OPTION: RuleOption = RuleOption {
        name: "opening",
        default: Choice::Word("none"),
        others: &[Choice::Word("swap2")],
        requires: None,
    };

    pub fn first(rules: &Rules) -> Self {
        if rules.get(Self::OPTION.name).is_some_and(|opening| opening == "swap2") {
            Self::LayingOut { seat: SeatId::FIRST, stones_left: 3 }
        } else {
            Self::Settled { black: SeatId::FIRST }
        }
    }

    /// The seat to act, when the next stone is of that colour.
    pub fn turn(self, mover: Colour) -> SeatId {
        match (self, mover) {
            (Self::LayingOut { seat, .. } | Self::Choosing { seat }, _) => seat,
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
    pub fn picks(self) -> &'static [Pick] {
        match self {
            Self::Choosing { seat: SeatId::FIRST } => &[Pick::Black, Pick::White],
            Self::Choosing { .. } => &Pick::ALL,
            _ => &[],
        }
    }

    pub fn after_stone(self) -> Self {
        match self {
            Self::LayingOut { seat, stones_left: 1 } => Self::Choosing { seat: seat.opponent() },
            Self::LayingOut { seat, stones_left } => {
                Self::LayingOut { seat, stones_left: stones_left - 1 }
            }
            _ => self,
        }
    }

    pub fn after_pick(self, pick: Pick) -> Self {
        let Self::Choosing { seat } = self else { return self };
        match pick {
            Pick::Black => Self::Settled { black: seat },
            Pick::White => Self::Settled { black: seat.opponent() },
            Pick::Two => Self::LayingOut { seat, stones_left: 2 },
        }
    }
}
