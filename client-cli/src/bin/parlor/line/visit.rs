//! A stay at the server: events become lines, and typed lines become requests.

use std::{
    collections::VecDeque,
    io::{self, IsTerminal},
    ops::ControlFlow::{self, Break, Continue},
    sync::Arc,
};

use anyhow::{Result, bail};
use futures::future::{BoxFuture, OptionFuture};
use parlor_cli::{Answer, Error, Event};
use parlor_protocol::{Level, OfferKind, RoomCode, State, Status};
use tokio::sync::mpsc::Receiver;

use super::{command::Command, scene};
use crate::{
    club,
    console::Console,
    deals, failure,
    link::Link,
    locale::{self, t},
    prospects::has_offered,
    seating,
    wording::is_my_turn,
};

pub(super) struct Visit<'a> {
    link: &'a Link,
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
    pub(super) held: Option<Command>,
    input_ended: bool,
    in_flight: Option<BoxFuture<'a, Result<Answer, Error>>>,
}

impl<'a> Visit<'a> {
    pub(super) fn new(link: &'a Link, console: Console, level: Option<Level>) -> Self {
        Self {
            link,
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
            in_flight: None,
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
        let client = &self.link.client;
        loop {
            // Nothing is decided on a state that is known to be old.
            while let Some(event) = self.backlog.pop_front().or_else(|| client.try_next()) {
                self.show(event).await?;
            }
            if self.move_on().await? {
                continue;
            }
            if let Some(command) = self.take_due() {
                match self.obey(command)? {
                    Break(()) => return self.depart().await,
                    Continue(()) => continue,
                }
            }
            if self.is_done() {
                return self.depart().await;
            }
            tokio::select! {
                biased;
                event = client.next() => self.backlog.push_back(event.ok_or(Error::Closed)?),
                Some(answer) = OptionFuture::from(self.in_flight.as_mut()) => {
                    self.in_flight = None;
                    match answer {
                        Ok(Answer::Hint(hint)) => self.console.say([t!("past.hint", best = hint.best)])?,
                        Ok(_) => {}
                        Err(error) => self.show_failure(&error)?,
                    }
                }
                line = lines.recv(), if self.held.is_none() && !self.input_ended => match line {
                    Some(line) => self.held = Command::read(&line),
                    None => self.input_ended = true,
                },
            }
        }
    }

    fn arrive(&mut self, state: Arc<State>) -> Result<()> {
        // The states before this one were steps on the way in, such as watching before joining.
        self.backlog.extend(std::iter::from_fn(|| self.link.client.try_next()));
        let is_it = |event: &Event| matches!(event, Event::State(it) if Arc::ptr_eq(it, &state));
        let mut steps = 0..self.backlog.iter().position(is_it).unwrap_or(0);
        self.backlog.retain(|event| steps.next().is_none() || !matches!(event, Event::State(_)));

        self.note_hand(&state);
        self.console.say(scene::arrival(&state, &self.link.shared_address()))?;
        self.state = Some(state);
        Ok(())
    }

    async fn show(&mut self, event: Event) -> Result<()> {
        let console = self.console;
        let here = self.state.as_ref().map(|state| state.room);
        match event {
            Event::Frame(frame) => console.frame(&frame)?,
            Event::State(new) if here == Some(new.room) => {
                if let Some(old) = self.state.replace(new.clone()) {
                    if (old.status, old.you) != (new.status, new.you) {
                        self.note_hand(&new);
                    }
                    console.say(scene::change(&old, &new, &self.link.shared_address()))?;
                    if club::was_rated(&old, &new) {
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
                console.warn(self.link.remember());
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

    async fn show_rating(&self, room: RoomCode) -> io::Result<()> {
        match self.link.client.request(club::ask_profile(None)).await {
            Ok(Answer::Profile(own)) => self.console.say(club::rating_change(&own, room)),
            _ => Ok(()),
        }
    }

    fn note_hand(&self, state: &State) {
        let fault = deals::note_hand(self.link, state).err();
        self.console.warn(fault.iter().map(ToString::to_string).collect());
    }

    fn show_failure(&self, error: &Error) -> io::Result<()> {
        let why = failure::of_client(error, &self.link.server);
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
            seating::leave(&self.link.client, state.room).await;
            self.console.say([String::new()])?;
            self.look_for_a_game().await?;
            return Ok(true);
        }
        let Some(next) = state.next_room.filter(|_| !self.watches_one_game(&state)) else {
            return Ok(false);
        };
        self.console.say([String::new(), t!("room.rematch")])?;
        self.arrive(seating::rematch(self.link, &state, next).await?)?;
        Ok(true)
    }

    /// Subscribes to the lobby, whose events then lead to a game.
    async fn look_for_a_game(&mut self) -> Result<()> {
        self.last_watched = self.state.take().map(|state| state.room);
        let liveliest = seating::lobby(&self.link.client, true).await?.liveliest;
        if liveliest.is_none() || liveliest == self.last_watched {
            self.console.say([t!("room.none_to_watch")])?;
        }
        Ok(())
    }

    async fn try_watching(&mut self, room: RoomCode) -> Result<()> {
        self.last_watched = Some(room);
        // A room that has closed since is passed over, and the lobby will name another.
        if let Ok(state) = seating::watch(&self.link.client, room.as_str()).await {
            self.arrive(state)?;
            seating::lobby(&self.link.client, false).await?;
        }
        Ok(())
    }

    fn take_due(&mut self) -> Option<Command> {
        let is_free = self.in_flight.is_none();
        let (piped, online, state) = (self.piped, self.online, self.state.as_ref());
        self.held.take_if(|command| match piped {
            true => is_free && state.is_none_or(|state| command.is_due(state)),
            // A person can quit while a request waits for the connection.
            false => is_free || !online || *command == Command::Quit,
        })
    }

    fn obey(&mut self, command: Command) -> io::Result<ControlFlow<()>> {
        let (client, console) = (&self.link.client, self.console);
        match (command, self.state.clone()) {
            (Command::Quit, _) => return Ok(Break(())),
            (Command::Help, state) => console.say(scene::help(state.as_deref()))?,
            (_, None) => console.note(t!("room.none_to_watch"))?,
            (Command::Board, Some(state)) => {
                console.say(scene::whole(&state, &self.link.shared_address()))?
            }
            (Command::Moves, Some(state)) => console.say(scene::moves(&state))?,
            _ if !self.online && !self.piped => console.note(t!("link.not_sent"))?,
            (Command::Move(text), Some(state)) => {
                self.in_flight = Some(Box::pin(async move { client.play(&state, &text).await }));
            }
            (Command::Ask(ask), Some(state)) => match ask.request(self.link, &state, self.level) {
                Ok(request) => self.in_flight = Some(Box::pin(client.request(request))),
                Err(why) => console.note(why)?,
            },
        }
        Ok(Continue(()))
    }

    /// A spectator with no terminal has nobody there to type `quit`.
    fn watches_one_game(&self, state: &State) -> bool {
        state.you.is_none() && (self.piped || !io::stdout().is_terminal())
    }

    fn is_done(&self) -> bool {
        if self.input_ended && !self.piped {
            return true;
        }
        let Some(state) = self.state.as_ref().filter(|_| self.in_flight.is_none()) else {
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
            Status::Waiting => seating::leave(&self.link.client, state.room).await,
            Status::Playing => {
                self.console
                    .say([t!("room.seat_kept", link = self.link.server.invite(state.room))])?;
            }
            Status::Finished => {}
        }
        Ok(())
    }
}
