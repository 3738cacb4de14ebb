//! The full screen. `app` turns input into errands with no I/O, and `session` carries them out.

mod app;
mod entrance;
mod errand;
mod field;
mod form;
mod game_list;
mod help;
mod layout;
mod lobby;
mod log;
mod players;
mod room;
mod session;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod waiting;

use anyhow::Result;

use self::{app::App, errand::Report, session::Session, terminal::Terminal, theme::Theme};
use crate::{
    commands::{Args, WayIn, past::Source},
    profile::{account, account::AccountAction, login::Login},
    text::{errors, history, history::Opened},
};

/// What the screen opens on.
#[derive(Clone, Copy)]
pub(crate) enum Start<'a> {
    Lobby,
    Room(&'a WayIn),
    /// That page of it.
    History(usize),
    /// With the game that a file holds, if it does not say.
    Replay(&'a Source, Option<&'a str>),
}

/// Takes the screen until the player quits. It steps aside while a password is asked for.
pub(crate) async fn run(args: &Args, mut start: Start<'_>) -> Result<()> {
    let (mut login, mut news) = (Login::open(args).await?, None);
    loop {
        let outcome = stay(args, start, &login, news).await;
        login.client.close().await;
        let Some(task) = outcome? else { return Ok(()) };
        let done = account::run(args, Some(&login.client.welcome().name), &task).await;
        news = Some(done.unwrap_or_else(|error| errors::message(&error, &login.server)));
        (login, start) = (Login::open_as(args, None).await?, Start::Lobby);
    }
}

/// Returns what the player wants done about their account, or nothing if they quit.
async fn stay(
    args: &Args,
    start: Start<'_>,
    login: &Login,
    news: Option<String>,
) -> Result<Option<AccountAction>> {
    let mut warnings: Vec<_> = news.into_iter().chain(login.save()).collect();
    // A wrong code or option fails here, as one line in the shell.
    let way = if let Start::Room(way) = start { Some(way) } else { None };
    let (entry, first) = match start {
        Start::Lobby => (None, None),
        Start::Room(way) => (entrance::by_command(login, way).await?, None),
        Start::History(page) => {
            (None, Some(Report::History(history::history(&login.client, None, page).await?)))
        }
        Start::Replay(source, game) => match history::open(&login.client, source, game).await? {
            Opened::One(replay, skipped) => {
                warnings.extend(skipped);
                (None, Some(Report::Replay(replay)))
            }
            Opened::Many(import) => (None, Some(Report::Imported(import))),
        },
    };
    let mut app =
        App::new(login.client.welcome(), login.invite_address(), Theme::detect(args.ascii));
    app.bell = !args.no_bell;
    app.level = way.and_then(WayIn::level);
    app.sought = way.and_then(WayIn::sought).cloned();
    app.roaming = matches!(way, Some(WayIn::Watch { room: None }));

    let mut session = Session::new(login, app);
    session.begin(entry, first, warnings);
    let outcome = async { session.run(&mut Terminal::enter()?).await }.await;
    let parting = session.end().await;
    outcome.and_then(|task| parting.map(|()| task))
}
