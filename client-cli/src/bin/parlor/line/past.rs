//! History, replays, reviews and records, as lines.

use std::io::{
    Write, {self},
};

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish};
use parlor_cli::{Error, Event};
use parlor_protocol::{Replay, Review, State, games::plain};

use super::{input, room, visit::Visit};
use crate::{
    commands::past::Past,
    profile::login::Login,
    session::rooms,
    shell::{console, console::Console},
    text::{changes, columns, describe, errors, history, history::Opened, locale::t},
};

const GRAPH_WIDTH: usize = 76;

pub(super) async fn run(login: &Login, console: Console, asked: &Past) -> Result<()> {
    let client = &login.client;
    match asked {
        Past::History { account, page } => {
            let history = history::history(client, account.as_deref(), page.get()).await?;
            console.say(columns::align(history.games.iter().map(history::history_row)))?;
            console.say(history.games.is_empty().then(|| t!("past.none")))?;
            console.say(history.next.map(|_| t!("past.more", page = page.get() + 1)))?;
        }
        Past::Replay { source, game } => {
            match history::open(client, source, game.as_deref()).await? {
                Opened::One(replay, skipped) => {
                    console::warn_all(skipped);
                    step_through(login, console, &replay).await?;
                }
                Opened::Many(import) if console.json => {
                    console.frame(&serde_json::to_string(&import)?)?
                }
                Opened::Many(import) => {
                    console.say(columns::align(import.games.iter().map(history::import_row)))?;
                    console::warn_all(import.skipped.iter().map(history::skip_reason));
                    anyhow::ensure!(!import.games.is_empty(), t!("past.none_loaded"));
                    console.say([t!("past.pick_one")])?;
                }
            }
        }
        Past::Review { room } => {
            review(login, console, &history::replay(client, &room.name).await?.end).await?;
        }
        Past::Export { room, format, ply } => {
            let code =
                room.name.parse().map_err(|_| anyhow!(t!("past.not_a_code", room = room.name)))?;
            io::stdout().write_all(&client.export(code, format, *ply).await?)?;
        }
    }
    Ok(())
}

async fn step_through(login: &Login, console: Console, replay: &Replay) -> Result<()> {
    let (mut ply, last, mut lines) = (0, replay.end.moves.len(), input::lines());
    let show = |ply: usize| {
        let state = history::state_at(replay, ply);
        let played =
            ply.checked_sub(1).and_then(|ply| changes::played(&state, ply)).unwrap_or_default();
        console.say([t!("past.step", ply = ply, last = last, played = played)])?;
        console.say(room::position(&state, &login.server))
    };
    console.say([history::title(&replay.end), t!("past.commands")])?;
    show(ply)?;
    while let Some(line) = lines.recv().await {
        ply = match (plain(&line).as_str(), plain(&line).parse::<usize>()) {
            ("" | "next" | "n", _) => last.min(ply + 1),
            ("back" | "b", _) => ply.saturating_sub(1),
            ("first", _) => 0,
            ("last", _) => last,
            (_, Ok(number)) => last.min(number),
            ("quit" | "exit" | "q", _) => break,
            ("play", _) => match rooms::open(login, &history::play_from(replay, ply)).await {
                Ok(state) => return Visit::new(login, console, None).run(Some(state), lines).await,
                Err(error) => {
                    console.note(errors::with_advice(&error, &login.server))?;
                    continue;
                }
            },
            (other, _) => {
                match other {
                    "moves" => console.say(room::moves(&replay.end))?,
                    "review" if history::is_board_game(replay) => {
                        match review(login, console, &replay.end).await {
                            Err(error)
                                if matches!(error.downcast_ref(), Some(Error::Refused(_))) =>
                            {
                                console.note(errors::with_advice(&error, &login.server))?;
                            }
                            outcome => outcome?,
                        }
                    }
                    _ => console.note(t!("past.commands"))?,
                }
                continue;
            }
        };
        show(ply)?;
    }
    Ok(())
}

async fn review(login: &Login, console: Console, end: &State) -> Result<()> {
    let review = whole_review(login, console, end).await?;
    let graph = history::graph(&review, 0..review.scores.len(), "0123456789");
    console.say([t!("past.graph", name = describe::name(end, 0))])?;
    console.say(
        graph
            .as_bytes()
            .chunks(GRAPH_WIDTH)
            .map(|row| format!("  {}", String::from_utf8_lossy(row))),
    )?;
    console.say(review.mistakes.iter().map(|mistake| history::mistake(end, mistake)))?;
    Ok(console.say(match review.unjudged.is_empty() {
        true => review.mistakes.is_empty().then(|| t!("past.no_mistakes")),
        false => Some(t!("past.unjudged_ask_again")),
    })?)
}

async fn whole_review(login: &Login, console: Console, end: &State) -> Result<Review> {
    login.client.request(history::ask_review(end.room)).await?;
    let bar = ProgressBar::new(end.moves.len() as u64 + 1).with_finish(ProgressFinish::AndClear);
    let mut finished = None;
    loop {
        // Only the newest counts: the end of an earlier review may still be among the events.
        let event = match login.client.try_next() {
            Some(event) => event,
            None if let Some(review) = finished => return Ok(review),
            None => login.client.next().await.ok_or(Error::Closed)?,
        };
        match event {
            Event::Review(review) => {
                let (done, all) = history::progress(&review);
                bar.set_position(done as u64);
                finished = (done == all).then_some(review);
            }
            Event::Frame(frame) => console.frame(&frame)?,
            Event::Reconnected(_) => {
                drop(login.client.request(history::ask_review(end.room)).await?)
            }
            Event::Failed(error) => return Err(error.into()),
            _ => {}
        }
    }
}
