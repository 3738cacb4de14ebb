//! The message catalogues, which hold every sentence that the client shows, in each language.

#[cfg(test)]
mod tests;

use std::{
    collections::HashMap,
    fmt::Display,
    sync::{LazyLock, OnceLock},
};

use parlor_protocol::{Error, Text, phrases};

use crate::printable;

type Catalogue = HashMap<String, String>;

macro_rules! catalogue {
    ($folder:literal, $shared:expr) => {
        LazyLock::new(|| {
            let own = [
                include_str!(concat!("../../../../locales/", $folder, "/club.toml")),
                include_str!(concat!("../../../../locales/", $folder, "/common.toml")),
                include_str!(concat!("../../../../locales/", $folder, "/engine.toml")),
                include_str!(concat!("../../../../locales/", $folder, "/load.toml")),
                include_str!(concat!("../../../../locales/", $folder, "/lobby.toml")),
                include_str!(concat!("../../../../locales/", $folder, "/past.toml")),
                include_str!(concat!("../../../../locales/", $folder, "/table.toml")),
            ];
            let shared: Catalogue = serde_json::from_str($shared).unwrap_or_default();
            own.into_iter().flat_map(read).chain(shared).collect()
        })
    };
}

static ENGLISH: LazyLock<Catalogue> = catalogue!("en", phrases::EN);
static JAPANESE: LazyLock<Catalogue> = catalogue!("ja", phrases::JA);
static CHOSEN: OnceLock<Language> = OnceLock::new();

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    English,
    Japanese,
}

impl Language {
    /// Reads `ja`, `ja-JP`, `ja_JP.UTF-8`, `Japanese` and the like.
    pub(crate) fn named(name: &str) -> Option<Self> {
        match name.trim().split(['-', '_', '.']).next()?.to_lowercase().as_str() {
            "en" | "english" => Some(Self::English),
            "ja" | "jp" | "japanese" | "日本語" => Some(Self::Japanese),
            _ => None,
        }
    }

    fn current() -> Self {
        #[cfg(test)]
        if let Some(language) = SPOKEN.get() {
            return language;
        }
        CHOSEN.get().copied().unwrap_or(Self::English)
    }
}

/// Settles the language: the one asked for, or else the first of the user's that the client has.
pub(crate) fn choose(asked: Option<&str>) {
    let of_user = || sys_locale::get_locales().find_map(|name| Language::named(&name));
    CHOSEN.get_or_init(|| {
        asked.and_then(Language::named).or_else(of_user).unwrap_or(Language::English)
    });
}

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
    let catalogue = match Language::current() {
        Language::English => &ENGLISH,
        Language::Japanese => &JAPANESE,
    };
    catalogue.get(key).map(String::as_str)
}

/// What to call a game, an option, a choice or a level; failing that, the server's word for it.
pub(crate) fn name(word: &str) -> String {
    find(&format!("name.{word}")).map_or_else(|| printable::text(word), str::to_owned)
}

/// A sentence from the server, translated if its key is known.
pub(crate) fn said(text: &Text) -> String {
    translated(text).unwrap_or_else(|| printable::text(&text.message))
}

/// The server's reason for saying no. One with an unknown key is translated by its code.
pub(crate) fn refusal(error: &Error) -> String {
    let by_code =
        || Some(format!("{} ({})", find(&format!("code.{}", error.code))?, said(&error.text)));
    translated(&error.text).or_else(by_code).unwrap_or_else(|| said(&error.text))
}

fn translated(text: &Text) -> Option<String> {
    let args: Vec<_> =
        text.args.iter().map(|(name, value)| (name.as_str(), value as &dyn Display)).collect();
    Some(fill(find(&format!("said.{}", text.key))?, &args))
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

fn read(source: &str) -> Catalogue {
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
thread_local! {
    static SPOKEN: std::cell::Cell<Option<Language>> = const { std::cell::Cell::new(None) };
}

/// Runs `work` in that language, whatever other tests are speaking.
#[cfg(test)]
pub(crate) fn speaking<T>(language: Language, work: impl FnOnce() -> T) -> T {
    let before = SPOKEN.replace(Some(language));
    let done = work();
    SPOKEN.set(before);
    done
}
