//! History, replays, reviews and records, as lines.

use std::io::{self, Write};

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish};
use parlor_cli::{Error, Event};
use parlor_protocol::{Replay, Review, State, games::plain};

use super::{input, scene, visit::Visit};
use crate::{
    args::past::Past,
    columns,
    console::Console,
    failure,
    link::Link,
    locale::t,
    news,
    past::{self, Opened},
    seating, wording,
};

const GRAPH_WIDTH: usize = 76;

pub(super) async fn run(link: &Link, console: Console, asked: &Past) -> Result<()> {
    let client = &link.client;
    match asked {
        Past::History { account, page } => {
            let history = past::history(client, account.as_deref(), page.get()).await?;
            console.say(columns::align(history.games.iter().map(past::history_row)))?;
            console.say(history.games.is_empty().then(|| t!("past.none")))?;
            console.say(history.next.map(|_| t!("past.more", page = page.get() + 1)))?;
        }
        Past::Replay { source, game } => match past::open(client, source, game.as_deref()).await? {
            Opened::One(replay, skipped) => {
                console.warn(skipped);
                step_through(link, console, &replay).await?;
            }
            Opened::Many(import) if console.json => {
                console.frame(&serde_json::to_string(&import)?)?
            }
            Opened::Many(import) => {
                console.say(columns::align(import.games.iter().map(past::import_row)))?;
                console.warn(import.skipped.iter().map(past::why_skipped).collect());
                anyhow::ensure!(!import.games.is_empty(), t!("past.none_loaded"));
                console.say([t!("past.pick_one")])?;
            }
        },
        Past::Review { room } => {
            review(link, console, &past::replay(client, &room.name).await?.end).await?;
        }
        Past::Export { room, format, ply } => {
            let code =
                room.name.parse().map_err(|_| anyhow!(t!("past.not_a_code", room = room.name)))?;
            io::stdout().write_all(&client.export(code, format, *ply).await?)?;
        }
    }
    Ok(())
}

async fn step_through(link: &Link, console: Console, replay: &Replay) -> Result<()> {
    let (mut ply, last, mut lines) = (0, replay.end.moves.len(), input::lines());
    let show = |ply: usize| {
        let state = past::state_at(replay, ply);
        let played =
            ply.checked_sub(1).and_then(|ply| news::played(&state, ply)).unwrap_or_default();
        console.say([t!("past.step", ply = ply, last = last, played = played)])?;
        console.say(scene::whole(&state, &link.server))
    };
    console.say([past::title(&replay.end), t!("past.commands")])?;
    show(ply)?;
    while let Some(line) = lines.recv().await {
        ply = match (plain(&line).as_str(), plain(&line).parse::<usize>()) {
            ("" | "next" | "n", _) => last.min(ply + 1),
            ("back" | "b", _) => ply.saturating_sub(1),
            ("first", _) => 0,
            ("last", _) => last,
            (_, Ok(number)) => last.min(number),
            ("quit" | "exit" | "q", _) => break,
            ("play", _) => match seating::open(link, &past::play_from(replay, ply)).await {
                Ok(state) => return Visit::new(link, console, None).run(Some(state), lines).await,
                Err(error) => {
                    console.note(failure::explain(&error, &link.server))?;
                    continue;
                }
            },
            (other, _) => {
                match other {
                    "moves" => console.say(scene::moves(&replay.end))?,
                    "review" if past::is_board_game(replay) => {
                        match review(link, console, &replay.end).await {
                            Err(error)
                                if matches!(error.downcast_ref(), Some(Error::Refused(_))) =>
                            {
                                console.note(failure::explain(&error, &link.server))?;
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

async fn review(link: &Link, console: Console, end: &State) -> Result<()> {
    let review = whole_review(link, console, end).await?;
    let graph = past::graph(&review, 0..review.scores.len(), "0123456789");
    console.say([t!("past.graph", name = wording::name(end, 0))])?;
    console.say(
        graph
            .as_bytes()
            .chunks(GRAPH_WIDTH)
            .map(|row| format!("  {}", String::from_utf8_lossy(row))),
    )?;
    console.say(review.mistakes.iter().map(|mistake| past::mistake(end, mistake)))?;
    Ok(console.say(match review.unjudged.is_empty() {
        true => review.mistakes.is_empty().then(|| t!("past.no_mistakes")),
        false => Some(t!("past.unjudged_ask_again")),
    })?)
}

async fn whole_review(link: &Link, console: Console, end: &State) -> Result<Review> {
    link.client.request(past::ask_review(end.room)).await?;
    let bar = ProgressBar::new(end.moves.len() as u64 + 1).with_finish(ProgressFinish::AndClear);
    let mut finished = None;
    loop {
        // Only the newest counts: the end of an earlier review may still be among the events.
        let event = match link.client.try_next() {
            Some(event) => event,
            None if let Some(review) = finished => return Ok(review),
            None => link.client.next().await.ok_or(Error::Closed)?,
        };
        match event {
            Event::Review(review) => {
                let (done, all) = past::progress(&review);
                bar.set_position(done as u64);
                finished = (done == all).then_some(review);
            }
            Event::Frame(frame) => console.frame(&frame)?,
            Event::Reconnected(_) => drop(link.client.request(past::ask_review(end.room)).await?),
            Event::Failed(error) => return Err(error.into()),
            _ => {}
        }
    }
}
