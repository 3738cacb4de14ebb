//! `parlor list`: prints the lobby.

use anyhow::{Result, bail};
use parlor_cli::Answer;

use super::{Args, with_login};
use crate::{line, session::requests, text::t};

pub(super) async fn run(args: &Args, footer: &[String]) -> Result<()> {
    with_login(args, async |login, console| {
        let answer = login.client.request(requests::list(false)).await?;
        let Answer::Lobby(lobby) = answer else { bail!(t!("error.no_answer")) };
        console.say(line::lobby::lines(&lobby, &login.client.welcome()))?;
        Ok(console.say(footer.to_vec())?)
    })
    .await
}
