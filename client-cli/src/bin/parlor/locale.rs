//! The message catalogue, which holds every sentence that the client shows.

use std::{collections::HashMap, fmt::Display, sync::LazyLock};

use crate::printable;

static CATALOGUE: LazyLock<HashMap<String, String>> =
    LazyLock::new(|| read(include_str!("../../../locales/en.toml")));

/// The sentence with that key, with each `{name}` filled in and made safe to print.
macro_rules! t {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::locale::sentence($key, &[$((stringify!($name), &$value)),*])
    };
}
pub(crate) use t;

pub(crate) fn sentence(key: &str, args: &[(&str, &dyn Display)]) -> String {
    fill(find(key).unwrap_or(key), args)
}

/// For a key made from the server's words, which the catalogue may lack.
pub(crate) fn find(key: &str) -> Option<&'static str> {
    CATALOGUE.get(key).map(String::as_str)
}

// In one pass, so that a player called `{name}` stays so.
fn fill(template: &str, args: &[(&str, &dyn Display)]) -> String {
    let mut text = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('{')
        && let Some((name, after)) = after.split_once('}')
    {
        text += before;
        if let Some((_, value)) = args.iter().find(|(given, _)| *given == name) {
            text += &printable::text(&value.to_string());
        }
        rest = after;
    }
    text + rest
}

fn read(source: &str) -> HashMap<String, String> {
    let mut sentences = HashMap::new();
    let mut unread: Vec<_> = source.parse::<toml::Table>().into_iter().flatten().collect();
    while let Some((key, value)) = unread.pop() {
        match value {
            toml::Value::Table(table) => {
                unread.extend(
                    table.into_iter().map(|(part, value)| (format!("{key}.{part}"), value)),
                );
            }
            toml::Value::String(sentence) => drop(sentences.insert(key, sentence)),
            _ => {}
        }
    }
    sentences
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, fs, path::Path};

    use super::*;

    fn source_under(path: &Path) -> String {
        match fs::read_dir(path) {
            Ok(folder) => folder.map(|entry| source_under(&entry.unwrap().path())).collect(),
            Err(_) => fs::read_to_string(path).unwrap(),
        }
    }

    #[test]
    fn the_catalogue_holds_exactly_the_keys_in_use() {
        let source = source_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/bin"));
        let used: BTreeSet<&str> = (source.match_indices(concat!("t", "!(")))
            .filter(|&(at, _)| !source[..at].ends_with(char::is_alphanumeric))
            .filter_map(|(at, _)| source[at..].split('"').nth(1))
            .collect();
        let held: BTreeSet<&str> =
            CATALOGUE.keys().map(String::as_str).filter(|key| !key.starts_with("rules.")).collect();
        assert_eq!(used.symmetric_difference(&held).collect::<Vec<_>>(), [] as [&&str; 0]);
    }

    #[test]
    fn what_is_filled_in_stays_text() {
        assert_eq!(fill("{a} and {b}.", &[("a", &"{b}"), ("b", &"\x1b[2J\n")]), "{b} and �[2J�.");
    }
}
