//! The positions that a match's pairs of games start from.

use std::{collections::HashSet, fs::File, io::Read, path::Path};

use anyhow::{Result, anyhow, bail, ensure};
use indicatif::ProgressBar;
use parlor_cli::Answer;
use parlor_protocol::{GameInfo, Request, Rules, request::AskOpening};

use super::book::{self, Entry};
use crate::{
    engine::retry,
    profile::Login,
    shell::console,
    text::{describe, t},
};

const MAX_FILE_BYTES: u64 = 16 << 20;
/// So many known openings in a row mean that the server has run out of new ones.
const MAX_REPEATS: usize = 100;
const MAX_WARNINGS: usize = 10;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Opening {
    pub(super) moves: Vec<String>,
    /// Its line number, if it is from a file.
    pub(super) line: Option<usize>,
}

/// As many distinct openings as there are pairs, which the server generates.
pub(super) async fn generate(
    login: &Login,
    game: &str,
    rules: &Rules,
    seed: u32,
    pairs: usize,
) -> Result<Vec<Opening>> {
    let bar = ProgressBar::new(pairs as u64);
    let (mut openings, mut keys, mut repeats) = (Vec::new(), HashSet::new(), 0);
    for seed in u64::from(seed) << 32.. {
        let ask = AskOpening::builder().game(game).rules(rules.clone()).seed(seed).build();
        let answer =
            retry(async || Ok(login.client.request(Request::Opening(ask.clone())).await?));
        let Answer::Opening(made) = answer.await? else { bail!(t!("error.no_answer")) };
        // Where the players make the opening, every game starts from the empty board.
        if keys.insert(made.key) || made.moves.is_empty() {
            let moves = made.moves.iter().map(ToString::to_string).collect();
            openings.push(Opening { moves, line: None });
            repeats = 0;
            bar.inc(1);
        } else {
            repeats += 1;
        }
        if openings.len() == pairs || repeats == MAX_REPEATS {
            break;
        }
    }
    bar.finish_and_clear();
    Ok(repeated(openings, pairs))
}

/// A file's openings for these rules: all of them, or as many as there are pairs.
pub(super) fn read(
    file: &Path,
    info: &GameInfo,
    rules: &Rules,
    pairs: Option<usize>,
) -> Result<Vec<Opening>> {
    let unreadable =
        |cause: String| anyhow!(t!("match.unreadable", file = file.display(), cause = cause));
    let mut bytes = Vec::new();
    (File::open(file).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)))
        .map_err(|cause| unreadable(cause.to_string()))?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, unreadable(t!("match.too_large")));
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, unreadable(t!("match.not_text")));
    let openings = for_variant(book::parse(&text), info, rules);
    ensure!(!openings.is_empty(), unreadable(t!("match.empty_file")));
    let pairs = pairs.unwrap_or(openings.len());
    Ok(repeated(openings, pairs))
}

/// The entries for this variant. A rule that the game does not have is named.
fn for_variant(entries: Vec<Entry>, info: &GameInfo, rules: &Rules) -> Vec<Opening> {
    let variant = rules.get("variant").and_then(|variant| variant.as_str());
    let option = info.rules.iter().find(|rule| rule.name == "variant");
    let known: Vec<_> =
        option.iter().flat_map(|it| &it.choices).filter_map(|it| it.as_str()).collect();
    let mut named = HashSet::new();
    let is_wanted = |Entry { opening, rule }: &Entry| {
        let Some((rule, variant)) = rule.as_deref().zip(variant) else { return true };
        if !known.contains(&rule) && named.len() < MAX_WARNINGS && named.insert(rule.to_owned()) {
            let choices = describe::list(known.iter().map(ToString::to_string));
            let (line, rule) =
                (opening.line.unwrap_or_default(), rule.chars().take(32).collect::<String>());
            console::warn(&t!("match.unknown_rule", line = line, rule = rule, choices = choices));
        }
        rule == variant
    };
    entries.into_iter().filter(is_wanted).map(|entry| entry.opening).collect()
}

fn repeated(openings: Vec<Opening>, pairs: usize) -> Vec<Opening> {
    if openings.len() < pairs {
        console::warn(&t!("match.repeats", openings = openings.len(), pairs = pairs));
    }
    openings.into_iter().cycle().take(pairs).collect()
}
