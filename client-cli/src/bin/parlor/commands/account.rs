//! `parlor account`. Its subcommands are `AccountAction`, which the full screen offers too.

use anyhow::Result;

use super::Args;
use crate::profile::{AccountAction, account};

pub(super) async fn run(args: &Args, action: &AccountAction) -> Result<()> {
    let action = match action {
        AccountAction::SignIn { name: None } => &AccountAction::SignIn { name: args.name.clone() },
        action => action,
    };
    let done = account::run(&args.login_settings(), args.name.as_deref(), action).await?;
    Ok(args.console().note(done)?)
}
