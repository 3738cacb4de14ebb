//! The positions that a match's pairs of games start from.

use std::{collections::HashSet, fs::File, io::Read, path::Path};

use anyhow::{Result, anyhow, bail, ensure};
use indicatif::ProgressBar;
use parlor_cli::Answer;
use parlor_protocol::{Request, Rules, decode_text, games::plain, request::AskOpening};

use crate::{
    engine::retry,
    profile::Login,
    shell::console,
    text::{parse, t},
};

const MAX_FILE_BYTES: u64 = 16 << 20;
/// So many known openings in a row mean that the server has run out of new ones.
const MAX_REPEATS: usize = 100;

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
pub(super) fn read(file: &Path, rules: &Rules, pairs: Option<usize>) -> Result<Vec<Opening>> {
    let unreadable =
        |cause: String| anyhow!(t!("match.unreadable", file = file.display(), cause = cause));
    let mut bytes = Vec::new();
    (File::open(file).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)))
        .map_err(|cause| unreadable(cause.to_string()))?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, unreadable(t!("match.too_large")));
    let text = decode_text(&bytes).ok_or_else(|| unreadable(t!("match.not_text")))?;
    let openings = parse(&text, rules.get("variant").and_then(|variant| variant.as_str()));
    ensure!(!openings.is_empty(), unreadable(t!("match.empty_file")));
    let pairs = pairs.unwrap_or(openings.len());
    Ok(repeated(openings, pairs))
}

/// An opening a line, or a table with tabs whose heading has `moves`, and perhaps `rule`.
fn parse(text: &str, variant: Option<&str>) -> Vec<Opening> {
    let text = text.replace("\r\n", "\n");
    let lines = text.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or_default());
    let mut lines = lines.zip(1..).filter(|(line, _)| !line.trim().is_empty()).peekable();
    let cell = |line: &str, at: usize| {
        line.split('\t').nth(at).map(|cell| plain(cell).trim_matches('"').to_owned())
    };
    let column = |line: &str, name| (0..).map_while(|at| cell(line, at)).position(|it| it == name);
    let heading = lines.next_if(|(line, _)| column(line, "moves").is_some()).map(|(line, _)| line);
    let [moves_at, rule_at] = ["moves", "rule"].map(|name| column(heading?, name));
    let opening = |(line, number): (&str, usize)| {
        let is_other = |(at, variant)| cell(line, at).as_deref() != Some(variant);
        if rule_at.zip(variant).is_some_and(is_other) {
            return None;
        }
        let moves = moves_at.map_or(Some(line.to_owned()), |at| cell(line, at))?;
        Some(Opening { moves: parse::moves(&moves).ok()?.0, line: Some(number) })
    };
    lines.filter_map(opening).collect()
}

fn repeated(openings: Vec<Opening>, pairs: usize) -> Vec<Opening> {
    if openings.len() < pairs {
        console::warn(&t!("match.repeats", openings = openings.len(), pairs = pairs));
    }
    openings.into_iter().cycle().take(pairs).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, variant: Option<&str>) -> Vec<(usize, String)> {
        parse(text, variant).iter().map(|it| (it.line.unwrap(), it.moves.join(" "))).collect()
    }

    #[test]
    fn a_file_is_a_list_or_a_table_of_which_the_rows_for_this_rule_count() {
        let list = "# mine\r\nF5D6\r\n\r\n1. f5\tf6 # diagonal\rf5, f4";
        let expected = [(2, "f5 d6"), (4, "f5 f6"), (5, "f5 f4")];
        assert_eq!(read(list, None), expected.map(|(line, moves)| (line, moves.to_owned())));

        let table = "Rule\tname\tMoves\nrenju\tone\th8 h9\nFreestyle \ttwo\t\"h8 i9\"\n";
        assert_eq!(read(table, Some("freestyle")), [(3, "h8 i9".to_owned())]);
        assert_eq!(read(table, Some("standard")), []);
    }
}
