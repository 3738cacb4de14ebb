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

pub(crate) use self::console::Console;
use self::visit::Visit;
use crate::{
    args::{Args, Verify, WayIn},
    link::Link,
    seating, verify,
};

/// Prints the lobby.
pub(crate) async fn list(args: &Args) -> Result<()> {
    connected(args, show_lobby).await
}

/// Prints the lobby, and what to type next.
pub(crate) async fn greet(args: &Args) -> Result<()> {
    connected(args, async |link, console| {
        show_lobby(link, console).await?;
        Ok(console.say(lobby::hints())?)
    })
    .await
}

/// Prints what a recheck of the deal finds.
pub(crate) async fn verify(args: &Args, asked: &Verify) -> Result<()> {
    connected(args, async |link, console| {
        let findings = verify::run(link, asked).await?;
        Ok(findings.into_iter().try_for_each(|line| console.note(line))?)
    })
    .await
}

/// Plays or watches.
pub(crate) async fn visit(args: &Args, way: &WayIn) -> Result<()> {
    connected(args, async |link, console| {
        let entered = seating::enter(link, way).await?;
        Visit::new(link, console, way.level()).run(entered).await
    })
    .await
}

async fn show_lobby(link: &Link, console: Console) -> Result<()> {
    let lobby = seating::lobby(&link.client, false).await?;
    Ok(console.say(lobby::draw(&lobby, &link.client.welcome()))?)
}

async fn connected(
    args: &Args,
    work: impl AsyncFnOnce(&Link, Console) -> Result<()>,
) -> Result<()> {
    let link = Link::open(args).await?;
    let console = Console { json: args.json };
    console.warn(link.remember());
    let outcome = work(&link, console).await;
    link.client.close().await;
    while let Some(event) = link.client.try_next() {
        if let Event::Frame(frame) = event {
            console.frame(&frame)?;
        }
    }
    outcome
}
