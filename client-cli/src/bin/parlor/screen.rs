//! The full screen. `app` turns input into errands with no I/O, and `session` carries them out.

mod app;
mod entrance;
mod errand;
mod field;
mod form;
mod help;
mod layout;
mod lobby;
mod log;
mod room;
mod session;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod waiting;

use anyhow::Result;

use self::{app::App, session::Session, terminal::Terminal, theme::Theme};
use crate::{
    args::{Args, WayIn},
    link::Link,
};

/// Shows the room that `way` leads to, or with none the lobby, until the player quits.
pub(crate) async fn run(args: &Args, way: Option<&WayIn>) -> Result<()> {
    let link = Link::open(args).await?;
    let outcome = stay(args, way, &link).await;
    link.client.close().await;
    outcome
}

async fn stay(args: &Args, way: Option<&WayIn>, link: &Link) -> Result<()> {
    let warnings = link.remember();
    // A wrong code or option fails here, as one line in the shell.
    let entry = match way {
        Some(way) => entrance::by_command(link, way).await?,
        None => None,
    };
    let mut app =
        App::new(link.client.welcome().name, link.shared_address(), Theme::detect(args.ascii));
    app.bell = !args.no_bell;
    app.level = way.and_then(WayIn::level);
    app.roaming = way.is_some() && entry.is_none();

    let mut session = Session::new(link, app);
    session.begin(entry, warnings);
    let outcome = async { session.run(&mut Terminal::take()?).await }.await;
    let parting = session.end().await;
    outcome.and(parting)
}
