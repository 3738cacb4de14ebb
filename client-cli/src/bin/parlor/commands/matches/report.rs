//! What a match shows: its heading, its progress, and its results for people and for programs.

use std::io;

use indicatif::{ProgressBar, ProgressStyle};
use parlor_cli::Address;
use parlor_protocol::RoomCode;
use serde_json::{Value, json};

use super::{
    Schedule,
    interval::Estimate,
    sprt::{BOUND, Sprt, Verdict},
    standings::{Game, Score, Standings},
};
use crate::{
    shell::Console,
    text::{describe, t},
};

/// A bar on stderr, if that is a terminal, under a line for each game.
pub(super) struct Progress {
    bar: ProgressBar,
    console: Console,
}

impl Progress {
    pub(super) fn new(games: usize, console: Console) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {eta} {prefix}{msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        Self { bar: ProgressBar::new(games as u64).with_style(style), console }
    }

    pub(super) fn began(&self, room: RoomCode) {
        self.bar.set_message(t!("match.now", room = room));
    }

    pub(super) fn tested(&self, sprt: Option<Sprt>) {
        self.bar.set_prefix(sprt.map_or(String::new(), |sprt| format!("LLR {:+.2} ", sprt.llr)));
    }

    pub(super) fn finished(&self, game: &Game, names: &[String]) -> io::Result<()> {
        let seats = 0..game.players.len();
        let name = |seat: usize| names[game.players[seat]].clone();
        let winners = describe::list(seats.clone().filter(|&seat| game.ranks[seat] == 1).map(name));
        let result = match &game.forfeit {
            Some(forfeit) => {
                t!("engine.forfeits", engine = names[forfeit.player], fault = forfeit.message)
            }
            None if game.is_draw() => t!("match.drawn"),
            None if winners.is_empty() => t!("match.lost"),
            None => t!("match.won", name = winners),
        };
        let (number, players) = (game.number, describe::list(seats.map(name)));
        let line =
            t!("match.game", number = number, room = game.room, players = players, result = result);
        self.bar.inc(1);
        self.bar.suspend(|| self.console.say([line]))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

pub(super) fn heading(schedule: &Schedule, names: &[String], server: &Address) -> [String; 2] {
    let game = describe::game(&schedule.info.game, &schedule.rules, schedule.clock, false);
    let players = describe::list(names.iter().cloned());
    [
        t!("match.heading", games = schedule.games, game = game, players = players),
        t!("match.watch", server = server),
    ]
}

pub(super) fn summary(standings: &Standings) -> Vec<String> {
    let records = standings.records();
    let mut lines = vec![String::new()];
    match &records[..] {
        [first, second] if standings.is_paired => {
            let Score { name, wins, draws, losses, .. } = first;
            let other = second.name;
            lines.push(t!(
                "match.tally",
                name = name,
                other = other,
                wins = wins,
                draws = draws,
                losses = losses
            ));
            if let (Some(score), Some(elo)) = (first.score, first.elo) {
                let pairs = standings.pairs().count();
                lines.push(t!("match.score", score = shown(score, percent), pairs = pairs));
                lines.push(t!("match.elo", elo = shown(elo, signed)));
            }
        }
        _ => lines.extend(records.iter().filter_map(|record| {
            let (score, rank) = (shown(record.score?, percent), format!("{:.2}", record.mean_rank));
            Some(t!("match.firsts", name = record.name, score = score, rank = rank))
        })),
    }
    let forfeited = records.iter().filter(|record| record.forfeits > 0);
    lines.extend(forfeited.map(|it| t!("match.forfeited", name = it.name, count = it.forfeits)));
    lines.extend(records.iter().filter_map(|record| {
        Some(t!("match.move_time", name = record.name, millis = format!("{:.1}", record.move_ms?)))
    }));
    lines.extend(standings.sprt.map(|sprt| verdict(sprt, &standings.names[0])));
    lines
}

pub(super) fn json(schedule: &Schedule, standings: &Standings) -> Value {
    json!({
        "game": schedule.info.game,
        "rules": schedule.rules,
        "clock": schedule.clock,
        "planned": schedule.games,
        "players": standings.records(),
        "sprt": standings.sprt,
        "games": standings.games,
    })
}

fn verdict(Sprt { elo: [low, high], llr, verdict }: Sprt, name: &str) -> String {
    let verdict = match verdict {
        Some(Verdict::Accepted) => t!("match.accepted", name = name, low = low),
        Some(Verdict::Rejected) => t!("match.rejected", name = name, high = high),
        None => t!("match.undecided"),
    };
    t!("match.sprt", llr = format!("{llr:+.2}"), bound = format!("{BOUND:.2}"), verdict = verdict)
}

fn shown(Estimate { value, low, high }: Estimate, write: fn(f64) -> String) -> String {
    t!("match.estimate", value = write(value), low = write(low), high = write(high))
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn signed(elo: f64) -> String {
    format!("{elo:+.0}")
}
