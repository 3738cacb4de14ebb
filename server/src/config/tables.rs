//! The standing tables that a host asks for.

use std::collections::HashSet;

use parlor_protocol::{Rules, TimeControl, games::plain};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use super::Config;
use crate::{
    StartError,
    lobby::Table,
    players::{check_name, fold},
    room::RoomSpec,
};

/// Half of the rooms that the lobby can list.
const MAX_TABLES: usize = 50;

/// A named table that always has a room on offer.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct StandingTable {
    /// What to type in place of a room's code.
    pub name: String,
    /// The game's name.
    pub game: String,
    /// The rules that differ from the game's defaults.
    #[serde(default)]
    pub rules: Rules,
    /// The time control, written as `5+3` in the config file.
    #[serde(default, deserialize_with = "deserialize_clock")]
    pub clock: Option<TimeControl>,
}

impl StandingTable {
    /// A table with the game's default rules and no clock.
    pub fn new(name: &str, game: &str) -> Self {
        Self { name: name.to_owned(), game: game.to_owned(), rules: Rules::new(), clock: None }
    }

    /// The table, or what is wrong with it.
    pub(super) fn check(&self) -> Result<Table, String> {
        let blame = |why: &dyn std::fmt::Display| format!("table {:?}: {why}", self.name);
        let name = check_name(&self.name).map_err(|why| blame(&why))?;
        let spec = RoomSpec::new(&plain(&self.game), &normalize_rules(&self.rules), self.clock)
            .map_err(|why| blame(&why))?;
        Ok(Table::new(&name, spec))
    }
}

pub(super) fn default_tables() -> Vec<StandingTable> {
    [
        ("Mercury", "sevens"),
        ("Venus", "sevens"),
        ("Mars", "othello"),
        ("Jupiter", "gomoku"),
        ("Saturn", "gomoku"),
    ]
    .map(|(name, game)| StandingTable::new(name, game))
    .into()
}

impl Config {
    pub(crate) fn standing_tables(&self) -> Result<Vec<Table>, StartError> {
        if self.tables.len() > MAX_TABLES {
            return Err(StartError::new(format!(
                "there can be at most {MAX_TABLES} standing tables; remove some"
            )));
        }
        let mut names = HashSet::new();
        if let Some(duplicate) = self.tables.iter().find(|table| !names.insert(fold(&table.name))) {
            return Err(StartError::new(format!(
                "two tables are called {:?}; rename one",
                duplicate.name
            )));
        }
        self.tables.iter().map(|table| table.check().map_err(StartError::new)).collect()
    }
}

/// Normalizes the case and width of rules that a host has typed.
fn normalize_rules(typed: &Rules) -> Rules {
    let choice = |value: &Value| value.as_str().map_or(value.clone(), |word| plain(word).into());
    typed.iter().map(|(rule, value)| (plain(rule), choice(value))).collect()
}

fn deserialize_clock<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<TimeControl>, D::Error> {
    let advice = |_| de::Error::custom("write a clock as minutes+seconds, such as \"5+3\"");
    String::deserialize(deserializer)?.parse().map(Some).map_err(advice)
}
