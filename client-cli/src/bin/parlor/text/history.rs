//! Finished games and their reviews, in words.

use std::time::{Duration, SystemTime};

use parlor_protocol::{ImportedGame, Mistake, PastGame, Review, Severity, SkippedGame, State};

use super::{describe, locale, t};

pub(crate) fn title(end: &State) -> String {
    let game = describe::game_in(end);
    t!("replay.title", room = end.room, game = game)
}

pub(crate) fn history_row(game: &PastGame) -> [String; 5] {
    let ranks = &game.result.ranks;
    let result = match (ranks.get(game.seat), &ranks[..]) {
        (None, _) => t!("history.outcome.none"),
        (_, [1, 1]) => t!("history.outcome.drawn"),
        (Some(1), _) => t!("history.outcome.won"),
        (Some(_), [_] | [_, _]) => t!("history.outcome.lost"),
        (Some(rank), _) => t!("table.rank", rank = rank),
    };
    let others = game.seats.iter().enumerate().filter(|&(seat, _)| seat != game.seat);
    let others = others.filter_map(|(_, seat)| Some(describe::seat_with_kind(seat.as_ref()?)));
    let game_played = describe::game(&game.game, &game.rules, game.clock, game.rated);
    [game.room.to_string(), age(game.finished_ms), result, game_played, describe::list(others)]
}

pub(crate) fn import_row(game: &ImportedGame) -> [String; 5] {
    let (number, moves) =
        (format!("#{}", game.index + 1), t!("history.moves", count = game.moves.len()));
    let name = locale::name(&game.game).to_lowercase();
    [game.room.to_string(), number, moves, name, describe::list(game.names.iter().cloned())]
}

pub(crate) fn skip_reason(game: &SkippedGame) -> String {
    t!("import.skipped", number = game.index + 1, why = locale::said(&game.text))
}

fn age(at_ms: u64) -> String {
    let then = SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(at_ms));
    match then.and_then(|then| then.elapsed().ok()).unwrap_or_default().as_secs() / 60 {
        minutes @ ..60 => t!("history.minutes_ago", count = minutes),
        minutes @ ..2880 => t!("history.hours_ago", count = minutes / 60),
        minutes => t!("history.days_ago", count = minutes / 1440),
    }
}

/// How many of a review's positions are done.
pub(crate) fn progress(review: &Review) -> (usize, usize) {
    (review.scores.iter().flatten().count(), review.scores.len())
}

/// A symbol for the score at each ply, higher for seat 0, or `?` where the engine failed.
pub(crate) fn graph(review: &Review, plies: impl Iterator<Item = usize>, symbols: &str) -> String {
    let steps = symbols.chars().count().saturating_sub(1) as f32;
    let symbol = |ply: usize| match review.unjudged.contains(&ply) {
        true => Some('?'),
        false => symbols.chars().nth(((*review.scores.get(ply)?)? * steps).round() as usize),
    };
    plies.map(|ply| symbol(ply).unwrap_or(' ')).collect()
}

pub(crate) fn mistake(end: &State, mistake: &Mistake) -> String {
    let grade = match mistake.severity {
        Severity::Inaccuracy => t!("review.inaccuracy"),
        Severity::Blunder => t!("review.blunder"),
        _ => t!("review.mistake"),
    };
    let name = describe::name(end, end.movers.get(mistake.ply).copied().unwrap_or_default());
    let played = end.moves.get(mistake.ply).map_or("?", |played| played);
    t!(
        "review.mistake_line",
        number = mistake.ply + 1,
        name = name,
        played = played,
        grade = grade,
        better = mistake.better
    )
}

/// Where a replay stands, and what was `played` to get there.
pub(crate) fn step(ply: usize, end: &State, played: Option<String>) -> String {
    t!("replay.step_line", ply = ply, last = end.moves.len(), played = played.unwrap_or_default())
}
