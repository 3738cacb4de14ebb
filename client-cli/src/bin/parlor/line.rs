//! Line mode: lines in and lines out, for terminals, pipes and screen readers.

mod board;
mod cards;
mod command;
mod input;
mod lobby;
mod paper;
mod past;
mod quick;
mod scene;
mod visit;

use anyhow::{Result, bail};
use parlor_cli::{Answer, Event};

use self::visit::Visit;
use crate::{
    account,
    args::{
        Args, Verify, WayIn,
        club::{AccountTask, Club},
        past::Past,
    },
    club,
    console::Console,
    link::Link,
    locale::t,
    seating, verify,
};

const WIDTH: usize = 79;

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

pub(crate) async fn account(args: &Args, task: &AccountTask) -> Result<()> {
    let task = match task {
        AccountTask::SignIn { name: None } => &AccountTask::SignIn { name: args.name.clone() },
        task => task,
    };
    Ok(Console { json: args.json }.note(account::run(args, args.name.as_deref(), task).await?)?)
}

/// Prints a profile or a leaderboard.
pub(crate) async fn club(args: &Args, asked: &Club) -> Result<()> {
    let request = match asked {
        Club::Profile { name } => club::ask_profile(name.as_deref()),
        Club::Leaders { game } => club::ask_leaders(game),
    };
    connected(args, async |link, console| {
        Ok(match link.client.request(request).await? {
            Answer::Profile(profile) => {
                console.say([club::account_name(&profile.name, profile.bot)])?;
                console.say(club::ratings(&profile, WIDTH, club::ASCII_BARS))
            }
            Answer::Leaders(leaders) => console.say(club::leaderboard(&leaders)),
            _ => bail!(t!("error.no_answer")),
        }?)
    })
    .await
}

/// Plays or watches.
pub(crate) async fn visit(args: &Args, way: &WayIn) -> Result<()> {
    connected(args, async |link, console| {
        let (entered, lines) = (seating::enter(link, way).await?, input::lines());
        let visit = Visit::new(link, console, way.level());
        match way.sought() {
            Some(new) => visit.run_quick_match(new, lines).await,
            None => visit.run(entered, lines).await,
        }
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
