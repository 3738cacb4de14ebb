//! `parlor leaders`: prints a game's leaderboard.

use anyhow::{Result, bail};
use parlor_cli::Answer;

use super::{Args, with_login};
use crate::{
    session::requests,
    text::{ratings, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(help = t!("usage.game"))]
    game: String,
}

pub(super) async fn run(args: &Args, flags: &Flags) -> Result<()> {
    with_login(args, async |login, console| {
        match login.client.request(requests::leaders(&flags.game)).await? {
            Answer::Leaders(leaders) => Ok(console.say(ratings::leaderboard(&leaders))?),
            _ => bail!(t!("error.no_answer")),
        }
    })
    .await
}
