//! The lines that show a replay, its review, and a file of several games.

use anyhow::{Result, ensure};
use parlor_cli::Address;
use parlor_protocol::Import;

use super::room;
use crate::{
    session::Playback,
    shell::{Console, console},
    text::{
        changes, columns, describe, history,
        imports::{self, Warnings},
        t,
    },
};

const GRAPH_WIDTH: usize = 76;
const MAX_FOOTNOTES: usize = 20;

pub(super) fn heading(playback: &Playback) -> Vec<String> {
    let end = &playback.replay.end;
    let warnings = playback.warnings.iter().map(|text| t!("import.warning", text = text));
    let about = [history::title(end)].into_iter().chain(history::played_on(end));
    about.chain(warnings).chain([t!("replay.commands")]).collect()
}

pub(super) fn step(playback: &Playback, server: &Address) -> Vec<String> {
    let Playback { replay, ply, state, .. } = playback;
    let played = ply.checked_sub(1).and_then(|ply| changes::played(state, ply));
    [vec![history::step(*ply, &replay.end, played)], room::position(state, server)].concat()
}

pub(super) fn review(playback: &Playback) -> Vec<String> {
    let (Some(review), end) = (&playback.review, &playback.replay.end) else { return Vec::new() };
    let graph = history::graph(review, 0..review.scores.len(), "0123456789");
    let rows = graph.as_bytes().chunks(GRAPH_WIDTH);
    let mut lines = vec![t!("review.graph_caption", name = describe::name(end, 0))];
    lines.extend(rows.map(|row| format!("  {}", String::from_utf8_lossy(row))));
    lines.extend(review.mistakes.iter().map(|mistake| history::mistake(end, mistake)));
    lines.extend(match review.unjudged.is_empty() {
        true => review.mistakes.is_empty().then(|| t!("review.no_mistakes")),
        false => Some(t!("review.unjudged_ask_again")),
    });
    lines
}

pub(super) fn print_import(console: Console, import: &Import, warnings: &Warnings) -> Result<()> {
    if console.json {
        return Ok(console.frame(&serde_json::to_string(import)?)?);
    }
    let mut notes = Footnotes::default();
    let rows = columns::align(import.games.iter().map(imports::row));
    console.say(rows.into_iter().zip(&import.games).map(|(row, game)| {
        let marks = warnings.get(&game.room).into_iter().flatten().map(|it| notes.mark(it));
        format!("{}  {}", row.trim_end(), marks.collect::<String>())
    }))?;
    console.say(notes.lines())?;
    console::warn_all(import.skipped.iter().map(imports::skip_reason));
    ensure!(!import.games.is_empty(), t!("import.none_loaded"));
    Ok(console.say([t!("import.pick_one")])?)
}

/// Each different warning is told once, however many games have it.
#[derive(Default)]
struct Footnotes<'a> {
    told: Vec<&'a str>,
    untold: usize,
}

impl<'a> Footnotes<'a> {
    fn mark(&mut self, warning: &'a str) -> String {
        if !self.told.contains(&warning) && self.told.len() < MAX_FOOTNOTES {
            self.told.push(warning);
        }
        let place = self.told.iter().position(|&told| told == warning);
        self.untold += usize::from(place.is_none());
        place.map_or("[+]".to_owned(), |place| format!("[{}]", place + 1))
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        let told = (1..).zip(&self.told).map(|(number, text)| format!("[{number}] {text}"));
        let rest = format!("[+] {}", t!("import.more_warnings", count = self.untold));
        told.chain((self.untold > 0).then_some(rest))
    }
}
