//! A stay at the server: events become lines, and typed lines become requests.

use std::{
    collections::VecDeque,
    io::{
        IsTerminal, {self},
    },
    ops::ControlFlow::{
        Break, Continue, {self},
    },
    sync::Arc,
};

use anyhow::{Result, bail};
use futures::{FutureExt, StreamExt, future::BoxFuture, stream::FuturesOrdered};
use parlor_cli::{Answer, Error, Event};
use parlor_protocol::{Level, OfferKind, Request, RoomCode, State, Status};
use tokio::sync::mpsc::Receiver;

use super::{command::Command, quick, room};
use crate::{
    commands::NewGame,
    profile::{deals, login::Login},
    room_state,
    room_state::{has_offered, is_my_turn, is_same_position},
    session::rooms,
    shell::{console, console::Console},
    text::{errors, locale, locale::t, ratings},
};

pub(super) struct Visit<'a> {
    login: &'a Login,
    console: Console,
    /// For a `start` that names none.
    level: Option<Level>,
    /// Lines come from a script, so each waits for its time. A person's are acted on at once.
    piped: bool,
    /// Goes from one lively game to the next.
    roaming: bool,
    online: bool,
    /// The room as last shown; `None` while looking for a game to watch.
    state: Option<Arc<State>>,
    /// The lobby may go on naming this game for a moment after its end.
    last_watched: Option<RoomCode>,
    /// Events that were taken from the client and are yet to be shown.
    backlog: VecDeque<Event>,
    /// The next command, read and waiting for its time.
    held: Option<Command>,
    input_ended: bool,
    in_flight: FuturesOrdered<BoxFuture<'a, Reply>>,
    /// The `rev` at which a request other than a hint was sent, until it is answered.
    awaited_rev: Option<u64>,
    /// The room that quick match led to.
    matched: Option<RoomCode>,
}

struct Reply {
    answer: Result<Answer, Error>,
    /// For a hint, the state that it was asked about.
    hint_for: Option<Arc<State>>,
}

impl<'a> Visit<'a> {
    pub(super) fn new(login: &'a Login, console: Console, level: Option<Level>) -> Self {
        Self {
            login,
            console,
            level,
            piped: !io::stdin().is_terminal(),
            roaming: false,
            online: true,
            state: None,
            last_watched: None,
            backlog: VecDeque::new(),
            held: None,
            input_ended: false,
            in_flight: FuturesOrdered::new(),
            awaited_rev: None,
            matched: None,
        }
    }

    /// Follows the room that was entered, or with none the liveliest games, until it is time to go.
    pub(super) async fn run(
        mut self,
        entered: Option<Arc<State>>,
        mut lines: Receiver<String>,
    ) -> Result<()> {
        self.roaming = entered.is_none();
        match entered {
            Some(state) => self.arrive(state)?,
            None => self.look_for_a_game().await?,
        }
        self.follow(&mut lines).await?;
        self.depart().await
    }

    /// Waits for the match that has been sought and plays it, seeking again if it never starts.
    pub(super) async fn run_quick_match(
        mut self,
        new: &NewGame,
        mut lines: Receiver<String>,
    ) -> Result<()> {
        let (login, console) = (self.login, self.console);
        while let Some(state) = quick::wait(login, console, new, &mut lines, &mut self.held).await?
        {
            (self.matched, self.online) = (Some(state.room), true);
            self.arrive(state)?;
            self.follow(&mut lines).await?;
            let Some(state) = self.state.clone().filter(|state| self.is_failed_match(state)) else {
                return self.depart().await;
            };
            console.say(ratings::no_show(&state))?;
            rooms::leave(&login.client, state.room).await;
            login.client.request(ratings::seek(new)).await?;
        }
        Ok(())
    }

    fn is_failed_match(&self, state: &State) -> bool {
        self.matched == Some(state.room) && room_state::never_started(state)
    }

    /// Returns when it is time to go, or to seek again.
    async fn follow(&mut self, lines: &mut Receiver<String>) -> Result<()> {
        let client = &self.login.client;
        loop {
            // Nothing is decided on a state that is known to be old.
            while let Some(event) = self.backlog.pop_front().or_else(|| client.try_next()) {
                self.show(event).await?;
            }
            if self.state.as_ref().is_some_and(|state| self.is_failed_match(state)) {
                return Ok(());
            }
            if self.move_on().await? {
                continue;
            }
            if let Some(command) = self.take_due() {
                match self.obey(command)? {
                    Break(()) => return Ok(()),
                    Continue(()) => continue,
                }
            }
            if self.is_done() {
                return Ok(());
            }
            tokio::select! {
                biased;
                event = client.next() => self.backlog.push_back(event.ok_or(Error::Closed)?),
                Some(reply) = self.in_flight.next() => self.show_reply(reply)?,
                line = lines.recv(), if self.held.is_none() && !self.input_ended => match line {
                    Some(line) => self.held = Command::read(&line),
                    None => self.input_ended = true,
                },
            }
        }
    }

    fn arrive(&mut self, state: Arc<State>) -> Result<()> {
        // The states before this one were steps on the way in, such as watching before joining.
        self.backlog.extend(std::iter::from_fn(|| self.login.client.try_next()));
        let is_it = |event: &Event| matches!(event, Event::State(it) if Arc::ptr_eq(it, &state));
        let mut steps = 0..self.backlog.iter().position(is_it).unwrap_or(0);
        self.backlog.retain(|event| steps.next().is_none() || !matches!(event, Event::State(_)));

        self.record_hand(&state);
        if !self.is_failed_match(&state) {
            self.console.say(room::arrival(&state, &self.login.invite_address()))?;
        }
        self.state = Some(state);
        Ok(())
    }

    async fn show(&mut self, event: Event) -> Result<()> {
        let console = self.console;
        let here = self.state.as_ref().map(|state| state.room);
        match event {
            Event::Frame(frame) => console.frame(&frame)?,
            Event::State(new) if here == Some(new.room) => {
                if let Some(old) = self.state.replace(new.clone())
                    && !self.is_failed_match(&new)
                {
                    if (old.status, old.you) != (new.status, new.you) {
                        self.record_hand(&new);
                    }
                    console.say(room::change(&old, &new, &self.login.invite_address()))?;
                    if room_state::was_rated(&old, &new) {
                        self.show_rating(new.room).await?;
                    }
                }
            }
            Event::Chat(chat) if here == Some(chat.room) => {
                console.say([t!("room.chat", name = chat.from, text = chat.text)])?;
            }
            Event::Lobby(lobby) if here.is_none() => {
                if let Some(room) = lobby.liveliest.filter(|&room| Some(room) != self.last_watched)
                {
                    self.try_watching(room).await?;
                }
            }
            Event::Delayed(why) => {
                console.say([t!("link.delayed", why = locale::refusal(&why))])?
            }
            Event::Disconnected => {
                self.online = false;
                console.note(t!("link.lost"))?;
            }
            Event::Reconnected(_) => {
                self.online = true;
                console::warn_all(self.login.save());
                console.note(t!("link.back"))?;
            }
            Event::RoomLost(room, _) if here == Some(room) && self.roaming => {
                self.look_for_a_game().await?;
            }
            Event::RoomLost(room, why) if here == Some(room) => {
                bail!(t!("link.room_lost", room = room, why = locale::refusal(&why)));
            }
            Event::Failed(error) => return Err(error.into()),
            _ => {}
        }
        Ok(())
    }

    fn show_reply(&mut self, Reply { answer, hint_for }: Reply) -> io::Result<()> {
        match hint_for.zip(self.state.as_ref()) {
            Some((then, now)) if !is_same_position(&then, now) => return Ok(()),
            Some(_) => {}
            None => self.awaited_rev = None,
        }
        match answer {
            Ok(Answer::Hint(hint)) => self.console.say([t!("past.hint", best = hint.best)]),
            Ok(_) => Ok(()),
            Err(error) => self.show_failure(&error),
        }
    }

    async fn show_rating(&self, room: RoomCode) -> io::Result<()> {
        match self.login.client.request(ratings::ask_profile(None)).await {
            Ok(Answer::Profile(own)) => self.console.say(ratings::rating_change(&own, room)),
            _ => Ok(()),
        }
    }

    fn record_hand(&self, state: &State) {
        let fault = deals::record_hand(self.login, state).err();
        console::warn_all(fault.iter().map(ToString::to_string));
    }

    fn show_failure(&self, error: &Error) -> io::Result<()> {
        let why = errors::client_error(error, &self.login.server);
        match error {
            Error::Refused(_) => self.console.say([t!("command.refused", why = why)]),
            _ => self.console.note(why),
        }
    }

    /// Leaves a finished game for its rematch or for the next lively one, and tells if it did.
    async fn move_on(&mut self) -> Result<bool> {
        let Some(state) = self.state.clone().filter(|state| state.status == Status::Finished)
        else {
            return Ok(false);
        };
        if self.roaming {
            rooms::leave(&self.login.client, state.room).await;
            self.console.say([String::new()])?;
            self.look_for_a_game().await?;
            return Ok(true);
        }
        let Some(next) = state.next_room.filter(|_| !self.watches_one_game(&state)) else {
            return Ok(false);
        };
        self.console.say([String::new(), t!("room.rematch")])?;
        self.arrive(rooms::rematch(self.login, &state, next).await?)?;
        Ok(true)
    }

    /// Subscribes to the lobby, whose events then lead to a game.
    async fn look_for_a_game(&mut self) -> Result<()> {
        self.last_watched = self.state.take().map(|state| state.room);
        let liveliest = rooms::lobby(&self.login.client, true).await?.liveliest;
        if liveliest.is_none() || liveliest == self.last_watched {
            self.console.say([t!("room.none_to_watch")])?;
        }
        Ok(())
    }

    async fn try_watching(&mut self, room: RoomCode) -> Result<()> {
        self.last_watched = Some(room);
        // A room that has closed since is passed over, and the lobby will name another.
        if let Ok(state) = rooms::watch(&self.login.client, room.as_str()).await {
            self.arrive(state)?;
            rooms::lobby(&self.login.client, false).await?;
        }
        Ok(())
    }

    fn take_due(&mut self) -> Option<Command> {
        let (piped, online, state) = (self.piped, self.online, self.state.as_ref());
        // A person waits neither for a hint, nor for the `ok` of a move that is held up behind one.
        let is_free = self.in_flight.is_empty()
            || (!piped && self.awaited_rev != state.map(|state| state.rev));
        self.held.take_if(|command| match piped {
            true => is_free && state.is_none_or(|state| command.is_due(state)),
            // A person can quit while a request waits for the connection.
            false => is_free || !online || *command == Command::Quit,
        })
    }

    fn obey(&mut self, command: Command) -> io::Result<ControlFlow<()>> {
        let (client, console) = (&self.login.client, self.console);
        match (command, self.state.clone()) {
            (Command::Quit, _) => return Ok(Break(())),
            (Command::Help, state) => console.say(room::help(state.as_deref()))?,
            (_, None) => console.note(t!("room.none_to_watch"))?,
            (Command::Board, Some(state)) => {
                console.say(room::position(&state, &self.login.invite_address()))?
            }
            (Command::Moves, Some(state)) => console.say(room::moves(&state))?,
            _ if !self.online && !self.piped => console.note(t!("link.not_sent"))?,
            (Command::Move(text), Some(state)) => {
                self.awaited_rev = Some(state.rev);
                self.send(async move { client.play(&state, &text).await }, None);
            }
            (Command::Ask(ask), Some(state)) => match ask.request(self.login, &state, self.level) {
                Ok(request @ Request::Hint(_)) => self.send(client.request(request), Some(state)),
                Ok(request) => {
                    self.awaited_rev = Some(state.rev);
                    self.send(client.request(request), None);
                }
                Err(why) => console.note(why)?,
            },
        }
        Ok(Continue(()))
    }

    fn send(
        &mut self,
        request: impl Future<Output = Result<Answer, Error>> + Send + 'a,
        hint_for: Option<Arc<State>>,
    ) {
        self.in_flight.push_back(request.map(|answer| Reply { answer, hint_for }).boxed());
    }

    /// A spectator with no terminal has nobody there to type `quit`.
    fn watches_one_game(&self, state: &State) -> bool {
        state.you.is_none() && (self.piped || !io::stdout().is_terminal())
    }

    fn is_done(&self) -> bool {
        if self.input_ended && !self.piped {
            return true;
        }
        let Some(state) = self.state.as_ref().filter(|_| self.in_flight.is_empty()) else {
            return false;
        };
        if state.status != Status::Finished {
            return self.input_ended && is_my_turn(state);
        }
        // What is still held now is a piped move, whose turn only a rematch could bring.
        let has_move_to_spare = self.held.is_some() && !has_offered(state, OfferKind::Rematch);
        self.input_ended || has_move_to_spare || self.watches_one_game(state)
    }

    async fn depart(self) -> Result<()> {
        let Some(state) = self.state.filter(|state| state.you.is_some()) else { return Ok(()) };
        match state.status {
            Status::Waiting => rooms::leave(&self.login.client, state.room).await,
            Status::Playing => {
                self.console
                    .say([t!("room.seat_kept", link = self.login.server.invite(state.room))])?;
            }
            Status::Finished => {}
        }
        Ok(())
    }
}
