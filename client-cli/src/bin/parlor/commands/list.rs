//! `parlor list`: prints the lobby.

use anyhow::{Result, bail};
use parlor_cli::Answer;

use crate::{
    commands::{Args, with_login},
    line,
    session::requests,
    text::locale::t,
};

pub(super) async fn run(args: &Args, footer: &[String]) -> Result<()> {
    with_login(args, async |login, console| {
        let answer = login.client.request(requests::list(false)).await?;
        let Answer::Lobby(lobby) = answer else { bail!(t!("error.no_answer")) };
        console.say(line::lobby::lines(&lobby, &login.client.welcome()))?;
        Ok(console.say(footer.to_vec())?)
    })
    .await
}
