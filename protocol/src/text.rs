//! Translatable sentences, and helpers for untrusted text.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

/// A sentence in English, with what a client needs to say it in another language.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Text {
    /// Fit to show a person.
    pub message: String,
    /// Identifies the sentence, and stays the same if it is reworded.
    #[serde(default)]
    pub key: String,
    /// The parts of the sentence that vary.
    #[serde(default)]
    pub args: BTreeMap<String, String>,
}

impl Text {
    /// A sentence with no `args` yet.
    pub fn new(key: &str, message: impl Into<String>) -> Self {
        Self { message: message.into(), key: key.to_owned(), args: BTreeMap::new() }
    }

    /// Adds one of the `args`.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.args.insert(name.to_owned(), value.to_string());
        self
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Whether a character can act on the text around it, as a terminal's escape, a line break or a
/// change of direction does. A server keeps these out of names and chat; a client should not
/// count on that.
pub fn is_invisible_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{206F}')
}
