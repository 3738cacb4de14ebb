//! Games that are over: fetching them, and putting them into words, for either mode.

use std::{
    fs::File,
    io::{Read, Write},
    path::Path,
    sync::Arc,
    time::{Duration, SystemTime},
};

use anyhow::{Result, anyhow, bail};
use parlor_cli::{Answer, Client};
use parlor_protocol::{
    Clock, History, Import, ImportedGame, Mistake, PastGame, Replay, Request, Review, RoomCode,
    Severity, SkippedGame, State, Status,
    request::{AskHistory, InRoom},
};

use crate::{
    commands::{NewGame, past::Source},
    text::{
        describe, locale,
        locale::t,
        parse::{Moves, SeatChoice},
    },
};

/// Far above any server's limit. It keeps a wrong path from filling the memory.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// What `parlor replay` leads to.
pub(crate) enum Opened {
    /// With what there is to say of the file's other games.
    One(Arc<Replay>, Vec<String>),
    Many(Import),
}

pub(crate) async fn open(client: &Client, source: &Source, game: Option<&str>) -> Result<Opened> {
    let path = match source {
        Source::Room(room) => {
            return Ok(Opened::One(replay(client, &room.name).await?, Vec::new()));
        }
        Source::File(path) => path,
    };
    let import = client.import(read(path)?, game).await?;
    match (&import.games[..], &import.skipped[..]) {
        ([only], skipped) => Ok(Opened::One(
            replay(client, only.room.as_str()).await?,
            skipped.iter().map(skip_reason).collect(),
        )),
        ([], [only]) => bail!(locale::said(&only.text)),
        _ => Ok(Opened::Many(import)),
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)))
        .map_err(|cause| anyhow!(t!("past.unreadable", file = path.display(), cause = cause)))?;
    Ok(bytes)
}

pub(crate) async fn replay(client: &Client, room: &str) -> Result<Arc<Replay>> {
    match client.request(Request::Replay(InRoom::builder().room(room).build())).await? {
        Answer::Replay(replay) if replay.views.len() == replay.end.moves.len() + 1 => Ok(replay),
        _ => bail!(t!("error.no_answer")),
    }
}

/// The page of that number, from 1. One past the last is empty.
pub(crate) async fn history(
    client: &Client,
    account: Option<&str>,
    page: usize,
) -> Result<History> {
    let mut before = None;
    for number in 1.. {
        let Answer::History(history) = client.request(ask_history(account, before)).await? else {
            bail!(t!("error.no_answer"));
        };
        before = history.next;
        match before {
            _ if number == page => return Ok(history),
            Some(_) => {}
            None => break,
        }
    }
    Ok(History::builder().games(Vec::new()).build())
}

pub(crate) fn ask_history(account: Option<&str>, before: Option<u64>) -> Request {
    Request::History(AskHistory::builder().maybe_name(account).maybe_before(before).build())
}

pub(crate) fn ask_review(room: RoomCode) -> Request {
    Request::Review(InRoom::builder().room(room.as_str()).build())
}

/// Writes a record into the current folder, never over another file, and says so.
pub(crate) async fn save(
    client: &Client,
    room: RoomCode,
    format: &str,
    ply: usize,
) -> Result<String> {
    let record = client.export(room, format, Some(ply)).await?;
    // The server names the format, and must not be able to name a path.
    let extension = format.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let file = if extension == "svg" {
        format!("{room}-{ply}.svg")
    } else {
        format!("{room}.{extension}")
    };
    (File::create_new(&file).and_then(|mut file| file.write_all(&record)))
        .map_err(|cause| anyhow!(t!("match.unwritable", file = file, cause = cause)))?;
    Ok(t!("past.saved", file = file))
}

/// The game as a spectator saw it after so many moves, but with the hands open.
pub(crate) fn state_at(replay: &Replay, ply: usize) -> State {
    let mut state = replay.end.clone();
    if ply < state.moves.len() {
        (state.status, state.result, state.clock) = (Status::Playing, None, None);
        state.turn = state.movers.get(ply).copied();
        state.moves.truncate(ply);
        state.movers.truncate(ply);
        state.ply = ply;
    }
    for seat in state.seats.iter_mut().flatten() {
        seat.connected = None;
        seat.resigned &= state.result.is_some();
    }
    state.view = replay.views.get(ply).unwrap_or(&replay.end.view).clone();
    state
}

/// Two seats and nothing hidden, so that it can be reviewed and played on.
pub(crate) fn is_board_game(replay: &Replay) -> bool {
    replay.end.seats.len() == 2
}

/// A game against a bot from that position, for the side to move.
pub(crate) fn play_from(replay: &Replay, ply: usize) -> NewGame {
    let end = &replay.end;
    let mut new = NewGame::of(&end.game, end.rules.clone());
    new.moves = Some(Moves(end.moves.iter().take(ply).map(ToString::to_string).collect()));
    let seat = end.movers.get(ply).copied().or_else(|| Some(1 - end.movers.last()?.min(&1)));
    new.seat = seat.map(SeatChoice::Number);
    new.level = end.seats.iter().flatten().find_map(|seat| seat.bot);
    new
}

pub(crate) fn title(end: &State) -> String {
    let game =
        describe::game(&end.game, &end.rules, end.clock.as_ref().map(Clock::control), end.rated);
    t!("past.title", room = end.room, game = game)
}

pub(crate) fn history_row(game: &PastGame) -> [String; 5] {
    let ranks = &game.result.ranks;
    let result = match (ranks.get(game.seat), &ranks[..]) {
        (None, _) => t!("past.no_result"),
        (_, [1, 1]) => t!("past.drawn"),
        (Some(1), _) => t!("past.won"),
        (Some(_), [_] | [_, _]) => t!("past.lost"),
        (Some(rank), _) => t!("table.rank", rank = rank),
    };
    let others = game.seats.iter().enumerate().filter(|&(seat, _)| seat != game.seat);
    let others = others.filter_map(|(_, seat)| Some(describe::seat_with_kind(seat.as_ref()?)));
    let game_played = describe::game(&game.game, &game.rules, game.clock, game.rated);
    [game.room.to_string(), age(game.finished_ms), result, game_played, describe::list(others)]
}

pub(crate) fn import_row(game: &ImportedGame) -> [String; 5] {
    let (number, moves) =
        (format!("#{}", game.index + 1), t!("past.moves", count = game.moves.len()));
    let name = locale::name(&game.game).to_lowercase();
    [game.room.to_string(), number, moves, name, describe::list(game.names.iter().cloned())]
}

pub(crate) fn skip_reason(game: &SkippedGame) -> String {
    t!("past.skipped", number = game.index + 1, why = locale::said(&game.text))
}

fn age(at_ms: u64) -> String {
    let then = SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(at_ms));
    match then.and_then(|then| then.elapsed().ok()).unwrap_or_default().as_secs() / 60 {
        minutes @ ..60 => t!("past.minutes_ago", count = minutes),
        minutes @ ..2880 => t!("past.hours_ago", count = minutes / 60),
        minutes => t!("past.days_ago", count = minutes / 1440),
    }
}

/// How many of a review's positions are done.
pub(crate) fn progress(review: &Review) -> (usize, usize) {
    (review.scores.iter().flatten().count(), review.scores.len())
}

/// A sign for the score at each ply, higher for seat 0, or `?` where the engine failed.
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
        Severity::Inaccuracy => t!("past.inaccuracy"),
        Severity::Blunder => t!("past.blunder"),
        _ => t!("past.mistake"),
    };
    let name = describe::name(end, end.movers.get(mistake.ply).copied().unwrap_or_default());
    let played = end.moves.get(mistake.ply).map_or("?", |played| played);
    t!(
        "past.better",
        number = mistake.ply + 1,
        name = name,
        played = played,
        grade = grade,
        better = mistake.better
    )
}
