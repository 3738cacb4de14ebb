//! `parlor history`: lists finished games.

use std::num::NonZeroUsize;

use anyhow::Result;

use super::{Args, run_session, with_login};
use crate::{
    session::{Start, archive},
    text::{columns, history, t},
};

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_name = "NAME", help = t!("usage.history_of"))]
    account: Option<String>,
    #[arg(long, value_name = "N", default_value = "1", help = t!("usage.page"))]
    page: NonZeroUsize,
}

pub(super) async fn run(args: &Args, Flags { account, page }: &Flags) -> Result<()> {
    if account.is_none() && args.is_full_screen() {
        return run_session(args, Start::History(page.get())).await;
    }
    with_login(args, async |login, console| {
        let history = archive::history(&login.client, account.as_deref(), page.get()).await?;
        let rows = history::history_rows(&history.games).into_iter().map(|(_, row)| row);
        console.say(columns::align(rows))?;
        console.say(history.games.is_empty().then(|| t!("history.empty")))?;
        Ok(console.say(history.next.map(|_| t!("history.next_page", page = page.get() + 1)))?)
    })
    .await
}
