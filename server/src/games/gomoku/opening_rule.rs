//! The opening rules, each as a list of steps.

use parlor_protocol::Rules;
use serde_json::Value;

use self::Action::{Choose, Declare, Keep, Offer, Place, PlaceWithin};
use super::Choice;
use crate::games::{
    Colour::{self, Black, White},
    OptionValue::Word,
    RuleOption,
};

/// The value of the `opening` option.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum OpeningRule {
    None,
    Swap2,
    Soosyrv8,
    Taraguchi10,
}

/// An action, for whoever has that colour at the time. Seat 0 begins with black.
pub(super) type Step = (Colour, Action);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    /// The next stone, of whichever colour that is.
    Place,
    /// The same, in the central square with this side.
    PlaceWithin(u8),
    Choose(&'static [Choice]),
    Declare,
    /// It is repeated until all the fifth stones have been offered.
    Offer,
    Keep,
}

const CHOOSE_COLOUR: Action = Choose(&[Choice::Black, Choice::White]);

const SWAP2: &[Step] = &[
    (Black, Place),
    (Black, Place),
    (Black, Place),
    (White, Choose(&[Choice::Black, Choice::White, Choice::Two])),
];
pub(super) const AFTER_TWO: &[Step] = &[(White, Place), (White, Place), (Black, CHOOSE_COLOUR)];

const SOOSYRV_8: &[Step] = &[
    (Black, PlaceWithin(1)),
    (Black, PlaceWithin(3)),
    (Black, PlaceWithin(5)),
    (White, CHOOSE_COLOUR),
    (White, Place),
    (White, Declare),
    (Black, CHOOSE_COLOUR),
    (Black, Offer),
    (White, Keep),
];

const TARAGUCHI_10: &[Step] = &[
    (Black, PlaceWithin(1)),
    (White, CHOOSE_COLOUR),
    (White, PlaceWithin(3)),
    (Black, CHOOSE_COLOUR),
    (Black, PlaceWithin(5)),
    (White, CHOOSE_COLOUR),
    (White, PlaceWithin(7)),
    (Black, Choose(&[Choice::Black, Choice::White, Choice::Ten])),
    (Black, PlaceWithin(9)),
    (White, CHOOSE_COLOUR),
];
pub(super) const AFTER_TEN: &[Step] = &[(Black, Offer), (White, Keep)];

impl OpeningRule {
    /// The most fifth stones that Soosyrv-8 can ask for.
    pub const MOST_DECLARED: u8 = 8;
    /// How many follow Taraguchi-10's `ten`.
    pub const TEN_OFFERS: u8 = 10;

    pub(super) const OPTION: RuleOption = RuleOption {
        name: "opening",
        default: Word("none"),
        others: &[Word("swap2"), Word("soosyrv8"), Word("taraguchi10")],
        requires: None,
        choice_requires: &[
            ("soosyrv8", ("variant", Word("renju"))),
            ("taraguchi10", ("variant", Word("renju"))),
        ],
    };

    pub fn of(rules: &Rules) -> Self {
        match rules.get(Self::OPTION.name).and_then(Value::as_str) {
            Some("swap2") => Self::Swap2,
            Some("soosyrv8") => Self::Soosyrv8,
            Some("taraguchi10") => Self::Taraguchi10,
            _ => Self::None,
        }
    }

    /// Whether it is one of the two that have offers and passes.
    pub fn is_renju(self) -> bool {
        matches!(self, Self::Soosyrv8 | Self::Taraguchi10)
    }

    pub(super) fn steps(self) -> &'static [Step] {
        match self {
            Self::None => &[],
            Self::Swap2 => SWAP2,
            Self::Soosyrv8 => SOOSYRV_8,
            Self::Taraguchi10 => TARAGUCHI_10,
        }
    }
}
