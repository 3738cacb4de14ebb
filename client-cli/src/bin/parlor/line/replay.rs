//! The lines that show a replay, its review, and a file of several games.

use anyhow::{Result, ensure};
use parlor_cli::Address;
use parlor_protocol::Import;

use super::room;
use crate::{
    session::Playback,
    shell::{Console, console},
    text::{changes, columns, describe, history, t},
};

const GRAPH_WIDTH: usize = 76;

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

pub(super) fn print_import(console: Console, import: &Import) -> Result<()> {
    if console.json {
        return Ok(console.frame(&serde_json::to_string(import)?)?);
    }
    console.say(columns::align(import.games.iter().map(history::import_row)))?;
    console::warn_all(import.skipped.iter().map(history::skip_reason));
    ensure!(!import.games.is_empty(), t!("import.none_loaded"));
    Ok(console.say([t!("import.pick_one")])?)
}
