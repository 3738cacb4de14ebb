//! Line mode: lines in and lines out, for terminals, pipes and screen readers.

mod board;
mod cards;
mod columns;
mod command;
mod console;
mod input;
mod lobby;
mod paper;
mod scene;
mod visit;

use anyhow::Result;
use parlor_cli::Event;

use self::{console::Console, visit::Visit};
use crate::{
    args::{Action, Args},
    link::Link,
    seating, verify,
};

pub(crate) async fn run(args: &Args) -> Result<()> {
    let link = Link::open(args.address(), args.name.as_deref(), args.json).await?;
    let console = Console { json: args.json };
    console.warn(link.remember());
    let outcome = act(args.action.as_ref(), &link, console).await;
    link.client.close().await;
    while let Some(event) = link.client.try_next() {
        if let Event::Frame(frame) = event {
            console.frame(&frame)?;
        }
    }
    outcome
}

async fn act(action: Option<&Action>, link: &Link, console: Console) -> Result<()> {
    let client = &link.client;
    let (entered, level) = match action {
        None | Some(Action::List) => {
            let lobby = seating::lobby(client, false).await?;
            console.say(lobby::draw(&lobby, &client.welcome()))?;
            if action.is_none() {
                console.say(lobby::hints())?;
            }
            return Ok(());
        }
        Some(Action::Completions { .. }) => return Ok(()),
        Some(Action::Verify(asked)) => {
            let findings = verify::run(link, asked).await?;
            return Ok(findings.into_iter().try_for_each(|line| console.note(line))?);
        }
        Some(Action::Play(new)) => (Some(seating::open(link, new).await?), new.level),
        Some(Action::Join { room, seat }) => {
            (Some(seating::join(link, &room.name, *seat).await?), None)
        }
        Some(Action::Watch { room: Some(room) }) => {
            (Some(seating::watch(client, &room.name).await?), None)
        }
        Some(Action::Watch { room: None }) => (None, None),
    };
    Visit::new(link, console, level).run(entered).await
}
