//! Making an account, signing in and out of it, and deleting it, as a dialogue at the shell.

use anyhow::{Result, anyhow, bail, ensure};
use parlor_protocol::{
    Request,
    request::{ChangePassword, DeleteAccount, Register, SignOut},
};

use crate::{
    args::{Args, club::AccountTask},
    failure,
    link::Link,
    locale::t,
    prompt,
};

/// Carries the task out as the player of that name, and says what came of it.
pub(crate) async fn run(args: &Args, name: Option<&str>, task: &AccountTask) -> Result<String> {
    let link = match task {
        AccountTask::SignIn { name: asked } => sign_in(args, asked.as_deref()).await?,
        _ => Link::open_as(args, name).await?,
    };
    link.remember().iter().for_each(|warning| failure::report(warning));
    let outcome = carry_out(&link, task).await;
    link.client.close().await;
    outcome
}

async fn sign_in(args: &Args, name: Option<&str>) -> Result<Link> {
    let name = name.map(str::to_owned).or_else(|| prompt::word(&t!("account.name_prompt")));
    let name = name.ok_or_else(given_up)?;
    prompt::warn_if_overheard(args.address());
    Link::open_account(args, &name, password_of(&name)?).await
}

async fn carry_out(link: &Link, task: &AccountTask) -> Result<String> {
    let welcome = link.client.welcome();
    let name = welcome.name;
    match task {
        AccountTask::Register { .. } if welcome.account => {
            bail!(t!("account.has_one", name = name))
        }
        AccountTask::Register { .. } => {}
        _ => ensure!(welcome.account, t!("account.is_guest", name = name)),
    }
    let (request, done) = match *task {
        AccountTask::SignIn { .. } => return Ok(t!("account.signed_in", name = name)),
        AccountTask::Register { bot } => {
            tell_person(&t!("account.about_register", name = name));
            prompt::warn_if_overheard(&link.server);
            let register = Register::builder().password(new_password()?).bot(bot);
            (Request::Register(register.build()), t!("account.registered", name = name))
        }
        AccountTask::Password => {
            prompt::warn_if_overheard(&link.server);
            let change = ChangePassword::builder().password(password_of(&name)?);
            (
                Request::ChangePassword(change.new_password(new_password()?).build()),
                t!("account.changed"),
            )
        }
        AccountTask::SignOut { everywhere } => {
            let done = if everywhere {
                t!("account.out_everywhere", name = name)
            } else {
                t!("account.out", name = name)
            };
            (Request::SignOut(SignOut::builder().everywhere(everywhere).build()), done)
        }
        AccountTask::Delete => {
            tell_person(&t!("account.about_delete", name = name));
            prompt::warn_if_overheard(&link.server);
            let delete = DeleteAccount::builder().password(password_of(&name)?);
            (Request::DeleteAccount(delete.build()), t!("account.deleted", name = name))
        }
    };
    link.client.request(request).await?;
    if matches!(task, AccountTask::SignOut { .. } | AccountTask::Delete) {
        link.forget()?;
    }
    Ok(done)
}

fn password_of(name: &str) -> Result<String> {
    prompt::secret(&t!("password.prompt", whose = name)).ok_or_else(given_up)
}

/// A person types it twice, since they cannot see it.
fn new_password() -> Result<String> {
    let typed = prompt::secret(&t!("account.new_password")).ok_or_else(given_up)?;
    if prompt::is_attended() {
        let again = prompt::secret(&t!("account.once_more")).ok_or_else(given_up)?;
        ensure!(again == typed, t!("account.differ"));
    }
    Ok(typed)
}

fn tell_person(line: &str) {
    if prompt::is_attended() {
        prompt::tell(line);
    }
}

fn given_up() -> anyhow::Error {
    anyhow!(t!("account.given_up"))
}
