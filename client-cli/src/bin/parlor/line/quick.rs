//! Waiting for quick match to find an opponent.

use std::{
    io::{
        IsTerminal, {self},
    },
    sync::Arc,
    time::Duration,
};

use anyhow::Result;
use futures::future::OptionFuture;
use parlor_cli::{Error, Event};
use parlor_protocol::{Request, State, games::plain};
use tokio::{
    sync::mpsc::Receiver,
    time::{Instant, sleep_until},
};

use super::command::Command;
use crate::{
    commands::NewGame,
    profile::login::Login,
    session::rooms,
    shell::{console, console::Console},
    text::{locale::t, ratings},
};

/// The room that is found or that bots fill; `None` if the person quits. A script is read only
/// once bots have been offered, and a line that is meant for the game is left in `held`.
pub(super) async fn wait(
    login: &Login,
    console: Console,
    new: &NewGame,
    lines: &mut Receiver<String>,
    held: &mut Option<Command>,
) -> Result<Option<Arc<State>>> {
    let is_piped = !io::stdin().is_terminal();
    let (mut is_listening, mut was_offered) = (!is_piped, false);
    let mut delayed_until = None;
    loop {
        tokio::select! {
            biased;
            event = login.client.next() => match event.ok_or(Error::Closed)? {
                Event::Search(search) => {
                    if let Some(room) = search.room {
                        return rooms::join(login, room.as_str(), None).await.map(Some);
                    }
                    let delay = search.delay_ms.map(Duration::from_millis);
                    delayed_until = delay.and_then(|delay| Instant::now().checked_add(delay));
                    console.say(delay.map(ratings::delayed))?;
                    if !search.offer_bots {
                        console.say(delay.is_none().then(|| ratings::looking(&search)))?;
                        continue;
                    }
                    console.say([t!("quick.type_bots")])?;
                    // A match that never started may have read the script's next line already.
                    if held.take_if(|it| matches!(it, Command::Move(line) if is_bots(line))).is_some() {
                        return play_bots(login, new).await.map(Some);
                    }
                    is_listening |= !std::mem::replace(&mut was_offered, true) && held.is_none();
                }
                Event::Frame(frame) => console.frame(&frame)?,
                Event::Disconnected => console.note(t!("link.lost"))?,
                Event::Reconnected(_) => console::warn_all(login.save()),
                Event::Failed(error) => return Err(error.into()),
                _ => {}
            },
            Some(()) = OptionFuture::from(delayed_until.map(sleep_until)) => {
                delayed_until = None;
                console.say([t!("quick.resumed")])?;
            }
            line = lines.recv(), if is_listening => match line.as_deref().map(Command::read) {
                _ if line.as_deref().is_some_and(is_bots) => return play_bots(login, new).await.map(Some),
                Some(Some(Command::Quit)) => return Ok(None),
                Some(None) => {}
                command if is_piped => (*held, is_listening) = (command.flatten(), false),
                Some(_) => console.say([t!("quick.type_bots")])?,
                None => return Ok(None),
            },
        }
    }
}

fn is_bots(line: &str) -> bool {
    plain(line) == "bots"
}

async fn play_bots(login: &Login, new: &NewGame) -> Result<Arc<State>> {
    login.client.request(Request::Unseek).await?;
    rooms::open(login, new).await
}
