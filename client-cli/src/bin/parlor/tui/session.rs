//! The event loop: it feeds the app, draws it, and runs its errands without ever waiting for one.

use std::{
    io::{
        Write, {self},
    },
    sync::Arc,
    time::Instant,
};

use anyhow::Result;
use futures::{
    FutureExt, StreamExt,
    future::{LocalBoxFuture, OptionFuture},
    stream::FuturesUnordered,
};
use parlor_cli::{Answer, Error, Event};
use parlor_protocol::{Request, State};

use super::{
    app::App,
    entrance::{
        Entry, {self},
    },
    errand::{Errand, Player, Report},
    terminal::Terminal,
};
use crate::{
    profile::{account::AccountAction, deals, login::Login},
    session::rooms,
    text::{errors, history, locale::t, ratings},
};

pub(super) struct Session<'a> {
    login: &'a Login,
    /// The second player at this screen, for as long as they share a room.
    guest: Option<Login>,
    app: App,
    running: FuturesUnordered<LocalBoxFuture<'a, Outcome>>,
}

enum Outcome {
    Answered(Result<Answer, Error>),
    Hinted(Arc<State>, Result<Answer, Error>),
    Entered(Result<Entry>),
    Fetched(Result<Report>),
    /// Nothing to tell, or nothing but events.
    Quiet,
}

impl<'a> Session<'a> {
    pub(super) fn new(login: &'a Login, app: App) -> Self {
        Self { login, guest: None, app, running: FuturesUnordered::new() }
    }

    pub(super) fn begin(
        &mut self,
        entry: Option<Entry>,
        first: Option<Report>,
        warnings: Vec<String>,
    ) {
        match entry {
            Some(entry) => {
                self.app.await_entry();
                self.spawn(async { Outcome::Entered(Ok(entry)) });
            }
            None => self.app.browse(),
        }
        first.into_iter().for_each(|report| self.report(report));
        self.warn(warnings);
    }

    pub(super) async fn run(&mut self, terminal: &mut Terminal) -> Result<Option<AccountAction>> {
        loop {
            // The first room is there at once, and the lobby should not flash before it.
            while let Some(Some(outcome)) = self.running.next().now_or_never() {
                self.conclude(outcome)?;
            }
            self.catch_up()?;
            while let Some(errand) = self.app.take_errand() {
                match errand {
                    Errand::Quit => return Ok(None),
                    Errand::Account(task) => return Ok(Some(task)),
                    Errand::Ring => terminal.ring()?,
                    errand => self.start(errand),
                }
            }
            let now = Instant::now();
            terminal.capture_mouse(self.app.wants_mouse())?;
            let area = terminal.draw(|frame| self.app.draw(frame, now))?;

            let tick = self.app.next_tick(now).map(|at| tokio::time::sleep_until(at.into()));
            let of_guest = self.guest.as_ref().map(|guest| guest.client.next());
            tokio::select! {
                biased;
                Some(outcome) = self.running.next() => self.conclude(outcome)?,
                input = terminal.next() => match input {
                    Some(input) => self.app.handle(&input, area),
                    None => return Ok(None),
                },
                event = self.login.client.next() => self.hear(event.ok_or(Error::Closed)?)?,
                Some(event) = OptionFuture::from(of_guest) => {
                    self.hear_guest(event.ok_or(Error::Closed)?)?;
                }
                Some(()) = OptionFuture::from(tick) => self.app.tick(Instant::now()),
            }
        }
    }

    /// Frees a seat in a room that still waits, and tells how to return to one that is kept.
    pub(super) async fn end(self) -> Result<()> {
        if let Some(room) = self.app.room_to_give_up() {
            rooms::leave(&self.login.client, room).await;
        }
        if let Some(guest) = &self.guest {
            guest.client.close().await;
        }
        if let Some(room) = self.app.kept_seat() {
            let line = t!("room.seat_kept", link = self.login.server.invite(room));
            // The terminal may have hung up, which is no failure.
            let _ = writeln!(io::stdout(), "{line}");
        }
        Ok(())
    }

    fn catch_up(&mut self) -> Result<()> {
        while let Some(event) = self.login.client.try_next() {
            self.hear(event)?;
        }
        Ok(())
    }

    fn hear(&mut self, event: Event) -> Result<()> {
        if let Event::Failed(error) = event {
            return Err(error.into());
        }
        self.app.hear(event, Instant::now());
        Ok(())
    }

    fn hear_guest(&mut self, event: Event) -> Result<()> {
        match event {
            Event::State(state) => self.report(Report::GuestState(state)),
            Event::Failed(error) => return Err(error.into()),
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, errand: Errand) {
        let login = self.login;
        match errand {
            Errand::Browse { leaving } => {
                self.guest = None;
                self.spawn(async move {
                    if let Some(room) = leaving {
                        rooms::leave(&login.client, room).await;
                    }
                    Outcome::Answered(login.client.request(Request::Mine).await)
                });
                self.ask(Player::Host, Request::Games);
                self.follow_lobby(true);
            }
            Errand::Seek(new) => self.spawn(async move {
                let sought = login.client.request(ratings::seek(&new)).await;
                sought.map_or_else(|error| Outcome::Entered(Err(error.into())), |_| Outcome::Quiet)
            }),
            Errand::FindMine => self.ask(Player::Host, Request::Mine),
            Errand::Enter(door) => {
                let guest = self.guest.clone();
                self.spawn(entrance::by_door(login, guest, door).map(Outcome::Entered));
            }
            Errand::Play(player, state, text) => {
                let client = self.login_of(player).client.clone();
                self.spawn(async move { Outcome::Answered(client.play(&state, &text).await) });
            }
            Errand::Ask(player, request) => self.ask(player, request),
            Errand::Hint(player, state, request) => {
                let client = self.login_of(player).client.clone();
                self.spawn(async move { Outcome::Hinted(state, client.request(request).await) });
            }
            Errand::Sit(player, state) => {
                self.ask(player, rooms::sit(self.login_of(player), &state, None));
            }
            Errand::NoteHand(state) => {
                self.warn(deals::record_hand(login, &state).err().map(|fault| fault.to_string()));
            }
            Errand::Replay(room) => self.spawn(async move {
                Outcome::Fetched(
                    history::replay(&login.client, room.as_str()).await.map(Report::Replay),
                )
            }),
            Errand::Save { room, format, ply } => self.spawn(async move {
                Outcome::Fetched(
                    history::save(&login.client, room, &format, ply).await.map(Report::Notice),
                )
            }),
            Errand::Remember => self.warn(login.save()),
            Errand::Account(_) | Errand::Ring | Errand::Quit => {}
        }
    }

    fn conclude(&mut self, outcome: Outcome) -> Result<()> {
        // The app must have seen whatever the server sent ahead of the answer.
        self.catch_up()?;
        let report = match outcome {
            Outcome::Answered(Ok(Answer::Games(offered))) => Report::Games(offered.games),
            Outcome::Answered(Ok(Answer::Mine(mine))) => Report::Mine(mine.rooms),
            Outcome::Hinted(state, Ok(Answer::Hint(hint))) => Report::Hint(state, Ok(hint)),
            Outcome::Hinted(state, Err(error)) => {
                Report::Hint(state, Err(self.explain(&error.into())))
            }
            Outcome::Answered(Ok(Answer::History(page))) => Report::History(page),
            Outcome::Answered(Ok(Answer::Profile(profile))) => Report::Profile(profile),
            Outcome::Answered(Ok(Answer::Leaders(leaders))) => Report::Leaders(leaders),
            Outcome::Fetched(report) => {
                report.unwrap_or_else(|error| Report::Notice(self.explain(&error)))
            }
            Outcome::Answered(Ok(_)) | Outcome::Hinted(_, Ok(_)) | Outcome::Quiet => return Ok(()),
            Outcome::Answered(Err(error)) => Report::Notice(self.explain(&error.into())),
            Outcome::Entered(Err(error)) => Report::NotEntered(self.explain(&error)),
            Outcome::Entered(Ok(Entry { state, guest })) => {
                let (login, guest) = guest.unzip();
                self.guest = login;
                self.follow_lobby(false);
                Report::Entered { host: state, guest }
            }
        };
        self.report(report);
        Ok(())
    }

    fn explain(&self, error: &anyhow::Error) -> String {
        errors::message(error, &self.login.server)
    }

    fn follow_lobby(&self, subscribe: bool) {
        self.spawn(rooms::lobby(&self.login.client, subscribe).map(|_| Outcome::Quiet));
    }

    fn ask(&self, player: Player, request: Request) {
        let client = self.login_of(player).client.clone();
        self.spawn(async move { Outcome::Answered(client.request(request).await) });
    }

    fn spawn(&self, work: impl Future<Output = Outcome> + 'a) {
        self.running.push(work.boxed_local());
    }

    fn login_of(&self, player: Player) -> &Login {
        self.guest.as_ref().filter(|_| player == Player::Guest).unwrap_or(self.login)
    }

    fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        warnings.into_iter().for_each(|warning| self.report(Report::Notice(warning)));
    }

    fn report(&mut self, report: Report) {
        self.app.learn(report, Instant::now());
    }
}
