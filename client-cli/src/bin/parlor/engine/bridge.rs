//! `parlor engine`: one engine in one seat, for a game or for game after game.

use std::{sync::Arc, time::Duration};

use anyhow::{Error, Result, anyhow};
use parlor_protocol::{ErrorCode, State, Status};
use tokio::time::timeout;

use super::{Engine, seat};
use crate::{
    args::{Args, programs::Bridge},
    console::Console,
    deals,
    link::Link,
    locale::t,
    seating, signals,
    unattended::{persist, state_when},
    wording,
};

/// How long a rematch stays on offer to an opponent who has gone. A page that reloads is back by then.
const TIME_TO_RETURN: Duration = Duration::from_secs(30);

struct Sitting<'a> {
    bridge: &'a Bridge,
    link: Link,
    console: Console,
    /// The room that the engine is in.
    here: Option<Arc<State>>,
}

pub(crate) async fn run(args: &Args, bridge: &Bridge) -> Result<()> {
    let console = Console { json: args.json };
    let arrival = signals::unless_stopped(async {
        let engine = Engine::start(bridge.protocol, &bridge.command, &bridge.handling).await?;
        let link = Link::open_aside(args, args.name.as_deref().unwrap_or(engine.name())).await?;
        anyhow::Ok((engine, link))
    });
    let Some((mut engine, link)) = arrival.await?.transpose()? else { return Ok(()) };
    console.warn(link.remember());
    let mut sitting = Sitting { bridge, link, console, here: None };
    let outcome = signals::unless_stopped(sitting.play(&mut engine)).await?;
    engine.dismiss().await;
    if let Some(state) = sitting.here {
        seating::leave(&sitting.link.client, state.room).await;
    }
    sitting.link.client.close().await;
    outcome.unwrap_or(Ok(()))
}

impl Sitting<'_> {
    async fn play(&mut self, engine: &mut Engine) -> Result<()> {
        let mut room = self.bridge.room.name.clone();
        loop {
            let state = self.sit(&room).await?;
            let played = seat::play(engine, &self.link, state).await?;
            let end = played.state;
            let result = end.result.iter().flat_map(|outcome| wording::result(&end, outcome));
            self.console
                .say(result.map(|line| t!("engine.result", room = end.room, result = line)))?;
            let forfeit = (played.forfeit)
                .map(|fault| t!("engine.forfeits", engine = engine.name(), fault = fault));
            if !self.bridge.stay {
                return forfeit.map_or(Ok(()), |why| Err(anyhow!(why)));
            }
            self.console.warn(Vec::from_iter(forfeit));
            // A table's name leads to a fresh room by itself.
            if room.parse() == Ok(end.room) {
                let Some(next) = self.rematch(&end).await? else {
                    return Ok(self.console.say([t!("engine.alone")])?);
                };
                room = next;
            }
            seating::leave(&self.link.client, end.room).await;
        }
    }

    /// Takes a seat. One who stays waits for a busy table.
    async fn sit(&mut self, room: &str) -> Result<Arc<State>> {
        let link = &self.link;
        loop {
            let seen = persist(async || seating::watch(&link.client, room).await).await?;
            self.here = Some(seen.clone());
            self.bridge.protocol.check_game(&seen.game)?;
            let is_seated = deals::seat_of(&link.client.welcome().player, &seen).is_some();
            let choice = self.bridge.seat.filter(|_| !is_seated);
            let wanted = choice.map(|choice| choice.among(seen.seats.len())).transpose();
            match seat::take(link, seen.room.as_str(), wanted.map_err(Error::msg)?).await {
                Err(error) if self.bridge.stay && seen.table.is_some() && is_full(&error) => {
                    self.console.say([t!("engine.table_busy")])?;
                    let is_free =
                        |now: &State| now.status == Status::Finished || now.table.is_none();
                    state_when(link, seen.clone(), is_free).await?;
                    seating::leave(&link.client, seen.room).await;
                }
                taken => {
                    let state = taken?;
                    let name = link.client.welcome().name;
                    let invite = link.shared_address().invite(state.room);
                    self.console.say([t!("engine.seated", engine = name, link = invite)])?;
                    return Ok(state);
                }
            }
        }
    }

    /// The rematch's code, or `None` once the opponent has left.
    async fn rematch(&self, end: &Arc<State>) -> Result<Option<String>> {
        let link = &self.link;
        let is_alone = |state: &State| {
            let mut others = (0..state.seats.len()).filter(|&seat| Some(seat) != state.you);
            others.all(|other| {
                wording::seat(state, other).is_none_or(|it| it.connected == Some(false))
            })
        };
        let mut state = seat::offer_rematch(link, end).await?;
        while state.next_room.is_none() {
            let was_alone = is_alone(&state);
            let change = state_when(link, state, |now| {
                now.next_room.is_some() || is_alone(now) != was_alone
            });
            let patience = if was_alone { TIME_TO_RETURN } else { Duration::MAX };
            let Ok(changed) = timeout(patience, change).await else { return Ok(None) };
            state = changed?;
        }
        Ok(state.next_room.map(|next| next.to_string()))
    }
}

fn is_full(error: &Error) -> bool {
    matches!(error.downcast_ref(), Some(parlor_cli::Error::Refused(why)) if why.code == ErrorCode::RoomFull)
}
