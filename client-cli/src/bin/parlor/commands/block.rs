//! `parlor block` and `parlor unblock`: keeps somebody's invitations and chat away, or lets them by.

use anyhow::{Result, bail};
use parlor_cli::Answer;
use parlor_protocol::Request;

use super::{Args, with_login};
use crate::{
    session::{Feature, requests},
    text::{people, t},
};

/// With no name, it only lists those who are blocked.
pub(super) async fn block(args: &Args, name: Option<&str>) -> Result<()> {
    let block = name.map(requests::named).map(Request::Block);
    print_privacy(args, block.unwrap_or_else(|| requests::privacy(None))).await
}

pub(super) async fn unblock(args: &Args, name: &str) -> Result<()> {
    print_privacy(args, Request::Unblock(requests::named(name))).await
}

/// Sends a request that is answered with the player's privacy.
pub(super) async fn print_privacy(args: &Args, request: Request) -> Result<()> {
    with_login(args, async |login, console| {
        Feature::Privacy.require(&login.client.welcome())?;
        match login.client.request(request).await? {
            Answer::Privacy(privacy) => Ok(console.say(people::privacy(&privacy))?),
            _ => bail!(t!("error.no_answer")),
        }
    })
    .await
}
