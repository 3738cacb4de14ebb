//! What counts as a five, and who can foul.

use parlor_protocol::Rules;
use serde_json::Value;

use crate::games::{Colour, OptionValue, RuleOption};

/// The value of the `variant` option.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variant {
    Freestyle,
    Standard,
    Renju,
}

impl Variant {
    pub(super) const OPTION: RuleOption = RuleOption {
        name: "variant",
        default: OptionValue::Word("freestyle"),
        others: &[OptionValue::Word("standard"), OptionValue::Word("renju")],
        requires: None,
        choice_requires: &[],
    };

    pub fn of(rules: &Rules) -> Self {
        match rules.get(Self::OPTION.name).and_then(Value::as_str) {
            Some("standard") => Self::Standard,
            Some("renju") => Self::Renju,
            _ => Self::Freestyle,
        }
    }

    /// Whether an unbroken line of that many stones wins.
    pub fn wins(self, colour: Colour, length: usize) -> bool {
        match (self, colour) {
            (Self::Freestyle, _) | (Self::Renju, Colour::White) => length >= 5,
            (Self::Standard, _) | (Self::Renju, Colour::Black) => length == 5,
        }
    }

    pub fn has_fouls(self, colour: Colour) -> bool {
        (self, colour) == (Self::Renju, Colour::Black)
    }
}
