//! The rule options of sevens.

use parlor_protocol::{Rules, games::sevens::Card};
use serde_json::Value;

use crate::games::{
    OptionValue::{Flag, Word},
    RuleOption,
};

pub(super) const OPTIONS: &[RuleOption] = &[
    RuleOption {
        name: "variant",
        default: Word("simple"),
        others: &[Word("japanese"), Word("western")],
        requires: None,
        choice_requires: &[],
    },
    RuleOption {
        name: "wrap",
        default: Word("none"),
        others: &[Word("tunnel"), Word("link")],
        requires: None,
        choice_requires: &[],
    },
    RuleOption {
        name: "joker",
        default: Flag(false),
        others: &[Flag(true)],
        requires: Some(("variant", Word("japanese"))),
        choice_requires: &[],
    },
];

#[derive(Clone, Copy)]
pub(super) struct Options {
    pub variant: Variant,
    pub wrap: Wrap,
    joker: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variant {
    Simple,
    Japanese,
    Western,
}

/// What follows when a run reaches its king or its ace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wrap {
    /// It stops.
    None,
    /// It goes on from the other end, and the seven's other side closes.
    Tunnel,
    /// It goes on from the other end.
    Link,
}

impl Options {
    pub fn new(rules: &Rules) -> Self {
        let word = |name| rules.get(name).and_then(Value::as_str);
        Self {
            variant: match word("variant") {
                Some("japanese") => Variant::Japanese,
                Some("western") => Variant::Western,
                _ => Variant::Simple,
            },
            wrap: match word("wrap") {
                Some("tunnel") => Wrap::Tunnel,
                Some("link") => Wrap::Link,
                _ => Wrap::None,
            },
            joker: rules.get("joker") == Some(&Value::Bool(true)),
        }
    }

    /// The cards that are shuffled and dealt.
    pub fn deck(self) -> Vec<Card> {
        Card::deck(self.variant != Variant::Simple, self.joker)
    }
}
