//! Making an account, signing in and out of it, and deleting it, with prompts at the shell.

use anyhow::{Result, anyhow, bail, ensure};
use parlor_protocol::{
    Request,
    request::{ChangePassword, DeleteAccount, Register, SignOut},
};

use super::{Login, LoginSettings};
use crate::{
    shell::{console, prompt},
    text::{errors, t},
};

#[derive(Debug, Clone, PartialEq, clap::Subcommand)]
pub(crate) enum AccountAction {
    #[command(about = t!("usage.rename"))]
    Rename {
        #[arg(id = "new_name", value_name = "NAME", help = t!("usage.new_name"))]
        name: String,
    },

    #[command(about = t!("usage.register"))]
    Register {
        #[arg(long, help = t!("usage.register_bot"))]
        bot: bool,
    },

    #[command(about = t!("usage.sign_in"))]
    SignIn {
        #[arg(id = "account", value_name = "NAME", help = t!("usage.account_name"))]
        name: Option<String>,
    },

    #[command(about = t!("usage.change_password"))]
    Password,

    #[command(about = t!("usage.sign_out"))]
    SignOut {
        #[arg(long, help = t!("usage.everywhere"))]
        everywhere: bool,
    },

    #[command(about = t!("usage.delete_account"))]
    Delete,
}

/// Performs the action as the player of that name, and returns a line that says so.
pub(crate) async fn run(
    settings: &LoginSettings,
    name: Option<&str>,
    action: &AccountAction,
) -> Result<String> {
    let login = match action {
        AccountAction::SignIn { name: asked } => sign_in(settings, asked.as_deref()).await?,
        _ => Login::open_as(settings, name).await?,
    };
    console::warn_all(login.save());
    let outcome = perform(&login, action).await;
    login.client.close().await;
    outcome
}

async fn sign_in(settings: &LoginSettings, name: Option<&str>) -> Result<Login> {
    let name = name.map(str::to_owned).or_else(|| prompt::word(&t!("account.name_prompt")));
    let name = name.ok_or_else(cancelled)?;
    prompt::warn_if_unencrypted(&settings.server);
    Login::open_account(settings, &name, password_of(&name)?).await
}

async fn perform(login: &Login, action: &AccountAction) -> Result<String> {
    let welcome = login.client.welcome();
    let name = welcome.name;
    match action {
        AccountAction::Register { .. } if welcome.account => {
            bail!(t!("account.has_one", name = name))
        }
        AccountAction::Register { .. } | AccountAction::Rename { .. } => {}
        _ => ensure!(welcome.account, t!("account.is_guest", name = name)),
    }
    let (request, done) = match *action {
        AccountAction::Rename { ref name } => {
            login
                .rename(name)
                .await
                .map_err(|why| anyhow!(errors::message(&why, &login.server)))?;
            console::warn_all(login.save());
            return Ok(t!("identity.now", name = login.client.welcome().name));
        }
        AccountAction::SignIn { .. } => return Ok(t!("account.signed_in", name = name)),
        AccountAction::Register { bot } => {
            tell_if_interactive(&t!("account.about_register", name = name));
            prompt::warn_if_unencrypted(&login.server);
            let register = Register::builder().password(new_password()?).bot(bot);
            (Request::Register(register.build()), t!("account.registered", name = name))
        }
        AccountAction::Password => {
            prompt::warn_if_unencrypted(&login.server);
            let change = ChangePassword::builder().password(password_of(&name)?);
            let change = change.new_password(new_password()?).build();
            (Request::ChangePassword(change), t!("account.changed"))
        }
        AccountAction::SignOut { everywhere } => {
            let done = if everywhere {
                t!("account.out_everywhere", name = name)
            } else {
                t!("account.out", name = name)
            };
            (Request::SignOut(SignOut::builder().everywhere(everywhere).build()), done)
        }
        AccountAction::Delete => {
            tell_if_interactive(&t!("account.about_delete", name = name));
            prompt::warn_if_unencrypted(&login.server);
            let delete = DeleteAccount::builder().password(password_of(&name)?);
            (Request::DeleteAccount(delete.build()), t!("account.deleted", name = name))
        }
    };
    login.client.request(request).await?;
    if matches!(action, AccountAction::SignOut { .. } | AccountAction::Delete) {
        login.forget()?;
    } else {
        console::warn_all(login.save());
    }
    Ok(done)
}

fn password_of(name: &str) -> Result<String> {
    prompt::secret(&t!("password.prompt", whose = name)).ok_or_else(cancelled)
}

/// A person types it twice, since they cannot see it.
fn new_password() -> Result<String> {
    let typed = prompt::secret(&t!("account.new_password")).ok_or_else(cancelled)?;
    if prompt::is_interactive() {
        let again = prompt::secret(&t!("account.once_more")).ok_or_else(cancelled)?;
        ensure!(again == typed, t!("account.differ"));
    }
    Ok(typed)
}

fn tell_if_interactive(line: &str) {
    if prompt::is_interactive() {
        prompt::say(line);
    }
}

fn cancelled() -> anyhow::Error {
    anyhow!(t!("account.given_up"))
}
