//! The flags that choose a game's options, for `play`, `match` and `load`.

use parlor_protocol::{Rules, games::plain};
use serde_json::Value;

use crate::text::{parse, t};

#[derive(Clone, clap::Args)]
pub(super) struct RuleFlags {
    #[arg(long, help = t!("usage.variant"))]
    variant: Option<String>,

    #[arg(long, help = t!("usage.wrap"))]
    wrap: Option<String>,

    #[arg(long, help = t!("usage.joker"))]
    joker: bool,

    #[arg(long, help = t!("usage.opening"))]
    opening: Option<String>,

    #[arg(long = "rule", value_name = "KEY=VALUE", value_parser = parse::rule, help = t!("usage.rule"))]
    other_rules: Vec<(String, Value)>,
}

impl RuleFlags {
    /// The rules that were asked for. Which of them a game has is for the server to say.
    pub(super) fn chosen(&self) -> Rules {
        let words = [("variant", &self.variant), ("wrap", &self.wrap), ("opening", &self.opening)];
        let words =
            words.into_iter().filter_map(|(key, word)| Some((key, choice(word.as_ref()?).into())));
        let named = words.chain(self.joker.then_some(("joker", true.into())));
        named.map(|(key, value)| (key.to_owned(), value)).chain(self.other_rules.clone()).collect()
    }
}

/// The server's word for a choice as people write it, such as `Soosyrv-8`.
fn choice(typed: &str) -> String {
    plain(typed).replace([' ', '-', '\u{2010}', '\u{2013}', '\u{2212}'], "")
}
