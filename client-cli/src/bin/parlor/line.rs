//! Line mode: lines in and lines out, for terminals, pipes and screen readers.

mod board;
mod cards;
pub(crate) mod columns;
mod command;
mod console;
mod input;
mod lobby;
mod paper;
mod past;
mod scene;
mod visit;

use anyhow::Result;
use parlor_cli::Event;

pub(crate) use self::console::Console;
use self::visit::Visit;
use crate::{
    args::{Args, Verify, WayIn, past::Past},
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

pub(crate) async fn past(args: &Args, asked: &Past) -> Result<()> {
    // A record is all that goes to stdout, with or without `--json`.
    let is_export = matches!(asked, Past::Export { .. });
    connected(args, async |link, console| {
        let outcome = past::run(link, console, asked).await;
        while is_export && link.client.try_next().is_some() {}
        outcome
    })
    .await
}

/// Plays or watches.
pub(crate) async fn visit(args: &Args, way: &WayIn) -> Result<()> {
    connected(args, async |link, console| {
        let entered = seating::enter(link, way).await?;
        Visit::new(link, console, way.level()).run(entered, input::lines()).await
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
