//! Checks the catalogues against each other, and against the clients' and the server's sources.

#![allow(clippy::unwrap_used)]

mod checks;
mod run_time_keys;
mod sources;

use parlor_protocol::catalogue::{Catalogue, LANGUAGES};

use crate::{
    checks::faults,
    sources::{Source, Sources},
};

#[test]
fn the_catalogues_agree_with_each_other_and_with_the_sources() {
    let catalogues: Vec<_> = LANGUAGES.iter().map(|it| (it.tag, it.catalogue())).collect();
    let faults = faults(&catalogues, &Sources::of_workspace());
    assert!(faults.is_empty(), "in protocol/locales:\n{}", faults.join("\n"));
}

#[test]
fn every_file_is_a_listed_language() {
    for file in sources::files_under(&sources::workspace().join("protocol/locales")) {
        let tag = file.file_stem().unwrap();
        assert!(LANGUAGES.iter().any(|it| tag == it.tag), "{tag:?} is not in LANGUAGES");
    }
}

/// A small project with no fault: two catalogues, then a source of each kind.
const SOUND: [&str; 6] = [
    r#"
    "hello" = "Hello, {name}."
    "moves" = { one = "{count} move", other = "{count} moves" }
    "review.severity.blunder" = "A blunder."
    "review.severity.mistake" = "A mistake."
    "name.go" = "Go"
    "name.easy" = "easy"
    "#,
    r#"
    "hello" = "Cześć, {name}."
    "moves" = { one = "{count} ruch", few = "{count} ruchy", many = "{count} ruchów", other = "{count} ruchu" }
    "review.severity.blunder" = "Gruby błąd."
    "review.severity.mistake" = "Błąd."
    "name.go" = "Go"
    "name.easy" = "łatwy"
    "said.taken" = "Pole {point} jest zajęte."
    "said.garbled" = "Nieczytelne: {cause}."
    "#,
    r#"t!("hello", name = join(a, ", x = (")); find(&format!("name.{word}")); line.find("x");"#,
    r#"t("moves", { count: f(a, b) }); t(`review.severity.${grade}`); // t("gone")"#,
    r#"const GAME: &str = "go"; text!("taken", "{point} is taken.", point = at);"#,
    r#"Text::new("garbled", message).with("cause", cause)"#,
];

/// The faults in `SOUND` once `old` is replaced with `new` throughout.
fn faults_after(old: &str, new: &str) -> Vec<String> {
    let [english, polish, terminal, browser, server, protocol] =
        SOUND.map(|text| text.replace(old, new));
    let parse = |text: &str| toml::from_str::<Catalogue>(text).unwrap();
    let source = |name: &str, text| vec![Source { path: name.to_owned(), text }];
    let sources = Sources {
        terminal: source("terminal", terminal),
        browser: source("browser", browser),
        server: source("server", server),
        protocol: source("protocol", protocol),
        schema: serde_json::json!({"$defs": {
            "Severity": {"oneOf": [{"const": "blunder"}, {"const": "mistake"}]},
            "Level": {"oneOf": [{"const": "easy"}]},
        }}),
    };
    faults(&[("en", parse(&english)), ("pl", parse(&polish))], &sources)
}

#[track_caller]
fn assert_finds(old: &str, new: &str, fault: &str) {
    assert_eq!(faults_after(old, old), [""; 0]);
    let faults = faults_after(old, new);
    assert!(faults.iter().any(|found| found == fault), "{faults:#?}");
}

#[test]
fn a_missing_key_is_found() {
    assert_finds(r#"t!("hello""#, r#"t!("hi""#, "en: hi is missing");
    assert_finds(r#"t("moves""#, r#"t("plies""#, "en: plies is missing");
    assert_finds(r#"text!("taken""#, r#"text!("full""#, "pl: said.full is missing");
    assert_finds("name.easy", "name.true", "en: name.easy is missing");
    assert_finds(r#""hello" = "Cześć, {name}.""#, "", "pl: hello is missing");
    assert_finds("severity.mistake", "severity.slip", "en: review.severity.mistake is missing");
}

#[test]
fn an_unused_key_is_found() {
    assert_finds(r#"t!("hello""#, r#"print!("hello""#, "en: hello is unused");
    assert_finds(r#"t("moves""#, r#"// t("moves""#, "en: moves is unused");
    assert_finds("Text::new", "String::new", "pl: said.garbled is unused");
    assert_finds("severity.mistake", "severity.slip", "en: review.severity.slip is unused");
    assert_finds("t(`review", "f(`review", "en: review.severity.blunder is unused");
    assert_finds(r#"= "go""#, r#"= "chess""#, "en: name.go is unused");
}

#[test]
fn a_key_built_from_unknown_words_is_found() {
    let fault = "browser: grade.* is not listed in run_time_keys.rs";
    assert_finds("`review.severity.", "`grade.", fault);
}

#[test]
fn placeholders_that_differ_between_languages_are_found() {
    assert_finds("Cześć, {name}", "Cześć", r#"pl: hello has {}, but English has {"name"}"#);
    assert_finds("{count} ruchy", "{n} ruchy", r#"pl: moves has {"n"}, but English has {"count"}"#);
}

#[test]
fn placeholders_that_differ_from_the_call_are_found() {
    assert_finds("name = ", "who = ", r#"en: hello has {"name"}, but terminal gives {"who"}"#);
    assert_finds(
        "count:",
        "n, count:",
        r#"en: moves has {"count"}, but browser gives {"count", "n"}"#,
    );
    assert_finds("Pole {point}", "Pole", r#"pl: said.taken has {}, but server gives {"point"}"#);
    assert_finds(
        r#".with("cause", cause)"#,
        "",
        r#"pl: said.garbled has {"cause"}, but protocol gives {}"#,
    );
    assert_finds(
        "A blunder",
        "{x}",
        r#"en: review.severity.blunder has {"x"}, but browser gives {}"#,
    );
}

#[test]
fn wrong_plural_forms_are_found() {
    let needs = r#"pl: moves needs exactly the forms {"few", "many", "one", "other"}"#;
    assert_finds(r#"few = "{count} ruchy","#, "", needs);
    assert_finds("few =", r#"two = "{count} ruchy", few ="#, needs);
    assert_finds(r#"{ one = "{count} ruch","#, r#""{count} ruch" #"#, needs);
    let needs = r#"en: moves needs exactly the forms {"one", "other"}"#;
    assert_finds(r#"{ one = "{count} move","#, r#""{count} moves" #"#, needs);
    assert_finds("{ one", r#"{ by = "n", one"#, "en: moves has no {n} to select its form");
}
