//! `parlor who`: prints who is online, or keeps the player off that list.

use anyhow::{Result, bail};
use parlor_cli::Answer;

use super::{Args, block, with_login};
use crate::{
    session::{Feature, requests},
    text::{parse, people, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_name = "TEXT", value_parser = parse::player, help = t!("usage.who_search"))]
    search: Option<String>,
    #[arg(long, conflicts_with_all = ["search", "unhide"], help = t!("usage.hide"))]
    hide: bool,
    #[arg(long, conflicts_with = "search", help = t!("usage.unhide"))]
    unhide: bool,
}

pub(super) async fn run(args: &Args, flags: &Flags) -> Result<()> {
    if flags.hide || flags.unhide {
        return block::print_privacy(args, requests::privacy(Some(flags.hide))).await;
    }
    with_login(args, async |login, console| {
        Feature::Who.require(&login.client.welcome())?;
        match login.client.request(requests::who(flags.search.as_deref())).await? {
            Answer::Who(who) => Ok(console.say(people::online(&who))?),
            _ => bail!(t!("error.no_answer")),
        }
    })
    .await
}
