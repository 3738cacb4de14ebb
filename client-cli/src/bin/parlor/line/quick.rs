//! Waiting for quick match to find an opponent.

use std::{
    io::{self, IsTerminal},
    sync::Arc,
};

use anyhow::Result;
use parlor_cli::{Error, Event};
use parlor_protocol::{Request, State, games::plain};
use tokio::sync::mpsc::Receiver;

use super::command::Command;
use crate::{args::NewGame, club, console::Console, link::Link, locale::t, seating};

/// The room that is found or that bots fill; `None` if the person quits. A script is read only
/// once bots have been offered, and a line that is meant for the game is left in `held`.
pub(super) async fn wait(
    link: &Link,
    console: Console,
    new: &NewGame,
    lines: &mut Receiver<String>,
    held: &mut Option<Command>,
) -> Result<Option<Arc<State>>> {
    let is_piped = !io::stdin().is_terminal();
    let (mut is_listening, mut was_offered) = (!is_piped, false);
    loop {
        tokio::select! {
            biased;
            event = link.client.next() => match event.ok_or(Error::Closed)? {
                Event::Search(search) => match search.room {
                    Some(room) => return seating::join(link, room.as_str(), None).await.map(Some),
                    None if !search.offer_bots => console.say([club::looking(&search)])?,
                    None => {
                        console.say([t!("quick.type_bots")])?;
                        is_listening |= !std::mem::replace(&mut was_offered, true);
                    }
                },
                Event::Frame(frame) => console.frame(&frame)?,
                Event::Disconnected => console.note(t!("link.lost"))?,
                Event::Reconnected(_) => console.warn(link.remember()),
                Event::Failed(error) => return Err(error.into()),
                _ => {}
            },
            line = lines.recv(), if is_listening => match line.as_deref().map(Command::read) {
                _ if line.as_deref().is_some_and(|line| plain(line) == "bots") => {
                    link.client.request(Request::Unseek).await?;
                    return seating::open(link, new).await.map(Some);
                }
                Some(Some(Command::Quit)) => return Ok(None),
                Some(None) => {}
                command if is_piped => (*held, is_listening) = (command.flatten(), false),
                Some(_) => console.say([t!("quick.type_bots")])?,
                None => return Ok(None),
            },
        }
    }
}
