//! Line mode: lines in and lines out, for terminals, pipes and screen readers.

mod board;
mod cards;
mod command;
mod input;
mod lobby;
mod paper;
mod past;
mod quick;
mod room;
mod visit;

use anyhow::{Result, bail};
use parlor_cli::{Answer, Event};

use self::visit::Visit;
use crate::{
    commands::{Args, WayIn, club::Club, past::Past, verify, verify::Verify},
    profile::{account, account::AccountAction, login::Login},
    session::rooms,
    shell::{console, console::Console},
    text::{locale::t, ratings},
};

const WIDTH: usize = 79;

/// Prints the lobby.
pub(crate) async fn list(args: &Args) -> Result<()> {
    connected(args, show_lobby).await
}

/// Prints the lobby, and what to type next.
pub(crate) async fn greet(args: &Args) -> Result<()> {
    connected(args, async |login, console| {
        show_lobby(login, console).await?;
        Ok(console.say(lobby::hints())?)
    })
    .await
}

/// Prints what a recheck of the deal finds.
pub(crate) async fn verify(args: &Args, asked: &Verify) -> Result<()> {
    connected(args, async |login, console| {
        let findings = verify::run(login, asked).await?;
        Ok(findings.into_iter().try_for_each(|line| console.note(line))?)
    })
    .await
}

pub(crate) async fn past(args: &Args, asked: &Past) -> Result<()> {
    // A record is all that goes to stdout, with or without `--json`.
    let is_export = matches!(asked, Past::Export { .. });
    connected(args, async |login, console| {
        let outcome = past::run(login, console, asked).await;
        while is_export && login.client.try_next().is_some() {}
        outcome
    })
    .await
}

pub(crate) async fn account(args: &Args, task: &AccountAction) -> Result<()> {
    let task = match task {
        AccountAction::SignIn { name: None } => &AccountAction::SignIn { name: args.name.clone() },
        task => task,
    };
    Ok(Console { json: args.json }.note(account::run(args, args.name.as_deref(), task).await?)?)
}

/// Prints a profile or a leaderboard.
pub(crate) async fn club(args: &Args, asked: &Club) -> Result<()> {
    let request = match asked {
        Club::Profile { name } => ratings::ask_profile(name.as_deref()),
        Club::Leaders { game } => ratings::ask_leaders(game),
    };
    connected(args, async |login, console| {
        Ok(match login.client.request(request).await? {
            Answer::Profile(profile) => {
                console.say([ratings::account_name(&profile.name, profile.bot)])?;
                console.say(ratings::ratings(&profile, WIDTH, ratings::ASCII_BARS))
            }
            Answer::Leaders(leaders) => console.say(ratings::leaderboard(&leaders)),
            _ => bail!(t!("error.no_answer")),
        }?)
    })
    .await
}

/// Plays or watches.
pub(crate) async fn visit(args: &Args, way: &WayIn) -> Result<()> {
    connected(args, async |login, console| {
        let (entered, lines) = (rooms::enter(login, way).await?, input::lines());
        let visit = Visit::new(login, console, way.level());
        match way.sought() {
            Some(new) => visit.run_quick_match(new, lines).await,
            None => visit.run(entered, lines).await,
        }
    })
    .await
}

async fn show_lobby(login: &Login, console: Console) -> Result<()> {
    let lobby = rooms::lobby(&login.client, false).await?;
    Ok(console.say(lobby::draw(&lobby, &login.client.welcome()))?)
}

async fn connected(
    args: &Args,
    work: impl AsyncFnOnce(&Login, Console) -> Result<()>,
) -> Result<()> {
    let login = Login::open(args).await?;
    let console = Console { json: args.json };
    console::warn_all(login.save());
    let outcome = work(&login, console).await;
    login.client.close().await;
    while let Some(event) = login.client.try_next() {
        if let Event::Frame(frame) = event {
            console.frame(&frame)?;
        }
    }
    outcome
}
