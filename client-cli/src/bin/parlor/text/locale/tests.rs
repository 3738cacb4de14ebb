use std::{collections::BTreeSet, fs, path::Path};

use parlor_protocol::ErrorCode;

use super::*;

fn source_under(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(folder) => folder.map(|entry| source_under(&entry.unwrap().path())).collect(),
        Err(_) if path.extension() == Some("rs".as_ref()) => fs::read_to_string(path).unwrap(),
        Err(_) => String::new(),
    }
}

/// The strings that follow each `opening` in the workspace's folder: a key, and what comes next.
fn calls(folder: &str, opening: &str) -> Vec<(String, String)> {
    let source =
        source_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).replace("\\\"", "'");
    (source.match_indices(opening))
        .filter(|&(at, _)| !source[..at].ends_with(char::is_alphanumeric))
        .filter_map(|(at, _)| source[at + opening.len()..].trim_start().strip_prefix('"'))
        .filter_map(|rest| {
            Some((
                rest.split('"').next()?.to_owned(),
                rest.split('"').nth(2).unwrap_or_default().to_owned(),
            ))
        })
        .collect()
}

fn placeholders(template: &str) -> BTreeSet<&str> {
    template.split('{').skip(1).filter_map(|rest| rest.split('}').next()).collect()
}

fn keys(catalogue: &Catalogue, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<String> {
    catalogue.keys().filter(|key| is_wanted(key)).cloned().collect()
}

#[track_caller]
fn assert_same(one: &BTreeSet<String>, other: &BTreeSet<String>) {
    assert_eq!(one.symmetric_difference(other).collect::<Vec<_>>(), [] as [&String; 0]);
}

#[test]
fn the_english_catalogue_holds_exactly_the_keys_in_use() {
    let used = calls("src/bin", concat!("t", "!(")).into_iter().map(|(key, _)| key).collect();
    let shared: Catalogue = serde_json::from_str(phrases::EN).unwrap();
    assert_same(&used, &keys(&ENGLISH, |key| !shared.contains_key(key)));
}

#[test]
fn japanese_has_every_key_with_the_same_placeholders() {
    let is_own = |key: &str| !key.starts_with("said.") && !key.starts_with("code.");
    assert_same(&keys(&ENGLISH, is_own), &keys(&JAPANESE, is_own));
    for (key, english) in ENGLISH.iter() {
        assert_eq!(placeholders(english), placeholders(&JAPANESE[key]), "{key}");
    }
}

#[test]
fn japanese_has_every_sentence_that_the_server_says() {
    let by_server = calls("../server/src", "text!(");
    let by_decoder = calls("../protocol/src", "Text::new(");
    let said = by_server.iter().chain(&by_decoder).map(|(key, _)| format!("said.{key}")).collect();
    assert_same(&said, &keys(&JAPANESE, |key| key.starts_with("said.")));
    for (key, english) in &by_server {
        assert_eq!(placeholders(english), placeholders(&JAPANESE[&format!("said.{key}")]), "{key}");
    }
}

#[test]
fn a_refusal_is_translated_by_its_key_or_else_by_its_code() {
    let known =
        ErrorCode::IllegalMove.because(Text::new("board.taken", "Taken.").with("point", "h8"));
    let later = ErrorCode::IllegalMove.because(Text::new("go.ko", "That retakes the ko.\x1b"));
    assert_eq!(refusal(&known), "Taken.");
    speaking(Language::Japanese, || {
        assert_eq!(refusal(&known), "h8にはもう石があります。");
        assert_eq!(refusal(&later), "その手は打てません。 (That retakes the ko.\u{FFFD})");
    });
}

#[test]
fn what_is_filled_in_stays_text() {
    assert_eq!(
        fill("{a} and {b}.", &[("a", &"{b}"), ("b", &"\x1b[2J\n")]),
        "{b} and \u{FFFD}[2J\u{FFFD}."
    );
}
