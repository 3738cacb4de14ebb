//! The options that a game declares, and the checking of a room's `rules` against them.

use std::{fmt, sync::Arc};

use parking_lot::Mutex;
use parlor_protocol::{RuleInfo, Rules, Text};
use serde_json::Value;

use super::GameMeta;
use crate::text::{excerpt, listed, text};

/// One key of `rules`.
#[derive(Debug)]
pub(crate) struct RuleOption {
    pub name: &'static str,
    pub default: OptionValue,
    pub others: &'static [OptionValue],
    /// What another option must be for this one to leave its default.
    pub requires: Option<Requirement>,
    /// What another option must be for one choice alone.
    pub choice_requires: &'static [(&'static str, Requirement)],
}

/// Another option's name, and the value that it must have.
type Requirement = (&'static str, OptionValue);

/// One value of an option.
#[derive(Debug, Clone, Copy)]
pub(crate) enum OptionValue {
    Word(&'static str),
    Flag(bool),
}

/// One copy for all rooms. Options have few values, so there are few sets of complete rules.
pub(crate) fn shared_rules(complete: Rules) -> Arc<Rules> {
    static KNOWN: Mutex<Vec<Arc<Rules>>> = Mutex::new(Vec::new());
    let mut known = KNOWN.lock();
    let found = known.iter().find(|rules| ***rules == complete).cloned();
    found.unwrap_or_else(|| Arc::clone(known.push_mut(Arc::new(complete))))
}

impl From<OptionValue> for Value {
    fn from(choice: OptionValue) -> Self {
        match choice {
            OptionValue::Word(word) => word.into(),
            OptionValue::Flag(flag) => flag.into(),
        }
    }
}

impl fmt::Display for OptionValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => word.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
        }
    }
}

impl RuleOption {
    fn choices(&self) -> impl Iterator<Item = OptionValue> {
        [self.default].into_iter().chain(self.others.iter().copied())
    }

    /// The option as the server publishes it.
    pub fn info(&self) -> RuleInfo {
        let as_rules = |(name, value): Requirement| Rules::from([(name.to_owned(), value.into())]);
        let by_choice = self
            .choice_requires
            .iter()
            .map(|&(choice, needs)| (choice.to_owned(), as_rules(needs)));
        RuleInfo::builder()
            .name(self.name.to_owned())
            .choices(self.choices().map(Value::from).collect())
            .default(self.default.into())
            .requires(self.requires.map(as_rules).unwrap_or_default())
            .choice_requires(by_choice.collect())
            .build()
    }

    fn check(&self, rules: &Rules) -> Result<(), Text> {
        let value = &rules[self.name];
        if !self.choices().any(|choice| Value::from(choice) == *value) {
            return Err(text!(
                "rules.bad_value",
                "{rule} cannot be {value}. Choose from: {choices}.",
                rule = self.name,
                value = excerpt(&value.to_string()),
                choices = listed(self.choices()),
            ));
        }
        let is_changed = *value != Value::from(self.default);
        let for_any = self.requires.filter(|_| is_changed).map(|needs| (self.name, needs));
        let for_choice = self.choice_requires.iter().copied().filter(|(choice, _)| value == choice);
        let is_unmet = |(_, (other, needed)): &(_, Requirement)| {
            rules.get(*other) != Some(&Value::from(*needed))
        };
        match for_any.into_iter().chain(for_choice).find(is_unmet) {
            Some((rule, (other, needed))) => Err(text!(
                "rules.requires",
                "{rule} is played only with {other} {choices}.",
                rule = rule,
                other = other,
                choices = needed,
            )),
            None => Ok(()),
        }
    }
}

impl GameMeta {
    /// The rules asked for with the defaults filled in, or what is wrong and the valid choices.
    pub fn complete_rules(&self, asked: &Rules) -> Result<Rules, Text> {
        let names = || self.options.iter().map(|option| option.name);
        if let Some(unknown) = asked.keys().find(|key| names().all(|name| name != *key)) {
            let (game, rule) = (self.name, excerpt(unknown));
            // Release 0.1 gave this key for othello, which has one option now.
            return Err(if self.options.len() <= 1 {
                text!("rules.none", "{game} has no option \"{rule}\".", game = game, rule = rule)
            } else {
                text!(
                    "rules.unknown",
                    "{game} has no option \"{rule}\". It has: {choices}.",
                    game = game,
                    rule = rule,
                    choices = listed(names()),
                )
            });
        }
        let value =
            |option: &RuleOption| asked.get(option.name).cloned().unwrap_or(option.default.into());
        let rules =
            self.options.iter().map(|option| (option.name.to_owned(), value(option))).collect();
        self.options.iter().try_for_each(|option| option.check(&rules))?;
        Ok(rules)
    }
}
