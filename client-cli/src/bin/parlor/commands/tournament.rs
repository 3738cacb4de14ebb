//! `parlor tournament`: lists tournaments, and shows, enters, follows, leaves or exports one.

use anyhow::{Result, bail};
use parlor_cli::Answer;
use parlor_protocol::{Request, RoomCode};

use super::{Args, export, run_session, with_login};
use crate::{
    line,
    session::{Feature, Start, requests, tournaments},
    text::{TournamentName, parse, t},
    tournament::listed,
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(about = t!("usage.tournament_list"))]
    List,
    #[command(about = t!("usage.tournament_show"))]
    Show {
        #[command(flatten)]
        which: Which,
        #[arg(long, value_name = "N", help = t!("usage.tournament_round"))]
        round: Option<usize>,
    },
    #[command(about = t!("usage.tournament_join"))]
    Join(Which),
    #[command(about = t!("usage.tournament_watch"))]
    Watch(Which),
    #[command(about = t!("usage.tournament_leave"))]
    Leave(Which),
    #[command(about = t!("usage.tournament_export"))]
    Export {
        #[command(flatten)]
        which: Which,
        #[arg(long, value_name = "F", help = t!("usage.tournament_format"))]
        format: String,
    },
}

#[derive(clap::Args)]
struct Which {
    #[arg(value_name = "CODE", value_parser = parse::tournament, help = t!("usage.tournament_code"))]
    tournament: TournamentName,
}

impl Flags {
    pub(super) fn tournament(&self) -> Option<&TournamentName> {
        match self.action.as_ref()? {
            Action::List => None,
            Action::Show { which, .. }
            | Action::Join(which)
            | Action::Watch(which)
            | Action::Leave(which)
            | Action::Export { which, .. } => Some(&which.tournament),
        }
    }
}

pub(super) async fn run(args: &Args, flags: &Flags) -> Result<()> {
    let (Some(action), Some(&TournamentName { code, .. })) = (&flags.action, flags.tournament())
    else {
        return list(args).await;
    };
    match action {
        Action::List => list(args).await,
        Action::Show { round, .. } => show(args, code, *round).await,
        Action::Join(_) => run_session(args, Start::Tournament { code, enters: true }).await,
        Action::Watch(_) => run_session(args, Start::Tournament { code, enters: false }).await,
        Action::Leave(_) => leave(args, code).await,
        Action::Export { format, .. } => export::tournament(args, code, format).await,
    }
}

async fn list(args: &Args) -> Result<()> {
    with_login(args, async |login, console| {
        let client = &login.client;
        Feature::Tournaments.require(&client.welcome())?;
        let answers =
            (client.request(requests::list(false)).await?, client.request(Request::Mine).await?);
        let (Answer::Lobby(lobby), Answer::Mine(mine)) = answers else {
            bail!(t!("error.no_answer"))
        };
        let lines = line::tournament::list(&listed(&mine.tournaments, Some(&lobby)));
        Ok(console.say(if lines.is_empty() { vec![t!("tournament.list.empty")] } else { lines })?)
    })
    .await
}

async fn show(args: &Args, code: RoomCode, round: Option<usize>) -> Result<()> {
    with_login(args, async |login, console| {
        let tournament = tournaments::watch(&login.client, code).await?;
        if let Some(round) = round.filter(|it| !(1..=tournament.rounds.len()).contains(it)) {
            bail!(t!("tournament.round.not_paired", round = round));
        }
        Ok(console.say(line::tournament::report(
            &tournament,
            round,
            &login.client.welcome().player,
        ))?)
    })
    .await
}

async fn leave(args: &Args, code: RoomCode) -> Result<()> {
    with_login(args, async |login, console| {
        let tournament = tournaments::watch(&login.client, code).await?;
        login.client.request(Request::LeaveTournament(requests::in_tournament(code))).await?;
        Ok(console.say([t!("tournament.you.left", name = tournament.listing.name)])?)
    })
    .await
}
