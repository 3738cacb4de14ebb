//! `parlor engine`: one engine in one seat, for a game, a series, a tournament, or game after game.

mod tournament;

use std::{sync::Arc, time::Duration};

use anyhow::{Error, Result, anyhow};
use parlor_protocol::{ErrorCode, State, Status};
use tokio::time::timeout;

use super::Args;
use crate::{
    engine::{Engine, EngineOptions, Protocol, retry, seat, state_when},
    profile::Login,
    room_state,
    session::rooms,
    shell::{Console, console, signals},
    text::{RoomName, SeatChoice, TournamentName, describe, parse, series, t},
};

/// How long a rematch stays on offer to an opponent who has gone. A page that reloads is back by then.
const REMATCH_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub(super) struct Flags {
    #[arg(value_parser = parse::room, help = t!("usage.room"))]
    #[arg(required_unless_present = "tournament")]
    pub(super) room: Option<RoomName>,

    #[arg(long, value_name = "CODE", value_parser = parse::tournament)]
    #[arg(conflicts_with_all = ["room", "seat", "stay"], help = t!("usage.engine_tournament"))]
    pub(super) tournament: Option<TournamentName>,

    #[arg(long, ignore_case = true, help = t!("usage.protocol"))]
    protocol: Protocol,

    #[arg(long, value_parser = parse::seat, help = t!("usage.seat"))]
    seat: Option<SeatChoice>,

    #[arg(long, help = t!("usage.stay"))]
    stay: bool,

    #[command(flatten)]
    options: EngineOptions,

    #[arg(last = true, required = true, help = t!("usage.command"))]
    command: Vec<String>,
}

struct EngineSeat<'a> {
    flags: &'a Flags,
    login: Login,
    console: Console,
    /// The room that the engine is in.
    current: Option<Arc<State>>,
}

pub(super) async fn run(args: &Args, flags: &Flags) -> Result<()> {
    let console = args.console();
    let startup = signals::until_signal(async {
        flags.options.check_folders(1)?;
        let program = flags.options.program(&flags.command, 0);
        let engine = Engine::start(flags.protocol, program, &flags.options).await?;
        let login = Login::open_for_engine(
            &args.login_settings(),
            args.name.as_deref().unwrap_or(engine.name()),
        )
        .await?;
        anyhow::Ok((engine, login))
    });
    let Some((mut engine, login)) = startup.await?.transpose()? else { return Ok(()) };
    console::warn_all(login.save());
    let mut engine_seat = EngineSeat { flags, login, console, current: None };
    let outcome = signals::until_signal(engine_seat.play(&mut engine)).await?;
    engine.shut_down().await;
    if let Some(state) = engine_seat.current {
        rooms::leave(&engine_seat.login.client, state.room).await;
    }
    engine_seat.login.client.close().await;
    outcome.unwrap_or(Ok(()))
}

impl EngineSeat<'_> {
    async fn play(&mut self, engine: &mut Engine) -> Result<()> {
        let Flags { room, tournament, .. } = self.flags;
        match (tournament.as_ref().map(|it| it.code).or_else(|| room.as_ref()?.tournament()), room)
        {
            (Some(code), _) => self.play_tournament(engine, code).await,
            (None, Some(room)) => self.play_in_room(engine, room.name.clone()).await,
            (None, None) => Ok(()),
        }
    }

    /// Plays one game. Returns its end, and why the engine forfeited if it did.
    async fn play_game(
        &mut self,
        engine: &mut Engine,
        room: &str,
    ) -> Result<(Arc<State>, Option<String>)> {
        let state = self.sit(room).await?;
        let played = seat::play(engine, &self.login, state).await?;
        let end = played.state;
        let result = end
            .result
            .iter()
            .flat_map(|outcome| describe::result(&end, outcome))
            .chain(series::verdict(&end));
        self.console.say(result.map(|line| t!("engine.result", room = end.room, result = line)))?;
        let forfeit = (played.forfeit)
            .map(|error| t!("engine.forfeits", engine = engine.name(), fault = error));
        Ok((end, forfeit))
    }

    async fn play_in_room(&mut self, engine: &mut Engine, mut room: String) -> Result<()> {
        loop {
            let (end, forfeit) = self.play_game(engine, &room).await?;
            if room_state::series_goes_on(&end) && (self.flags.stay || forfeit.is_none()) {
                console::warn_all(Vec::from_iter(forfeit));
                let end = state_when(&self.login, end, |now| now.next_room.is_some()).await?;
                room = end.next_room.map_or(room, |next| next.to_string());
                rooms::leave(&self.login.client, end.room).await;
                continue;
            }
            if !self.flags.stay {
                return forfeit.map_or(Ok(()), |why| Err(anyhow!(why)));
            }
            console::warn_all(Vec::from_iter(forfeit));
            // A table's name leads to a fresh room by itself.
            if room.parse() == Ok(end.room) {
                let Some(next) = self.rematch(&end).await? else {
                    return Ok(self.console.say([t!("engine.alone")])?);
                };
                room = next;
            }
            rooms::leave(&self.login.client, end.room).await;
        }
    }

    /// Takes a seat. With `--stay`, waits for a busy table.
    async fn sit(&mut self, room: &str) -> Result<Arc<State>> {
        let login = &self.login;
        loop {
            let seen = retry(async || rooms::watch(&login.client, room).await).await?;
            self.current = Some(seen.clone());
            self.flags.protocol.check_room(&seen)?;
            let is_seated = room_state::seat_of(&login.client.welcome().player, &seen).is_some();
            let choice = self.flags.seat.filter(|_| !is_seated);
            let wanted = choice.map(|choice| choice.among(seen.seats.len())).transpose();
            match seat::take(login, seen.room.as_str(), wanted.map_err(Error::msg)?).await {
                Err(error) if self.flags.stay && seen.table.is_some() && is_full(&error) => {
                    self.console.say([t!("engine.table_busy")])?;
                    let is_free =
                        |now: &State| now.status == Status::Finished || now.table.is_none();
                    state_when(login, seen.clone(), is_free).await?;
                    rooms::leave(&login.client, seen.room).await;
                }
                taken => {
                    let state = taken?;
                    let name = login.client.welcome().name;
                    let invite = login.invite_address().invite(state.room);
                    self.console.say([t!("engine.seated", engine = name, link = invite)])?;
                    return Ok(state);
                }
            }
        }
    }

    /// The rematch's code, or `None` once the opponent has left.
    async fn rematch(&self, end: &Arc<State>) -> Result<Option<String>> {
        let login = &self.login;
        let is_alone = |state: &State| {
            let mut others = (0..state.seats.len()).filter(|&seat| Some(seat) != state.you);
            others.all(|other| {
                room_state::seat(state, other).is_none_or(|it| it.connected == Some(false))
            })
        };
        let mut state = seat::offer_rematch(login, end).await?;
        while state.next_room.is_none() {
            let was_alone = is_alone(&state);
            let change = state_when(login, state, |now| {
                now.next_room.is_some() || is_alone(now) != was_alone
            });
            let wait_limit = if was_alone { REMATCH_TIMEOUT } else { Duration::MAX };
            let Ok(changed) = timeout(wait_limit, change).await else { return Ok(None) };
            state = changed?;
        }
        Ok(state.next_room.map(|next| next.to_string()))
    }
}

fn is_full(error: &Error) -> bool {
    matches!(error.downcast_ref(), Some(parlor_cli::Error::Refused(why)) if why.code == ErrorCode::RoomFull)
}
