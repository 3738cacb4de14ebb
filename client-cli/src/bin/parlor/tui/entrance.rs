//! Going through a door, alone or with a guest at the same screen.

use std::sync::Arc;

use anyhow::{Result, bail};
use parlor_cli::Error;
use parlor_protocol::{ErrorCode, State, games::plain};

use super::errand::Door;
use crate::{
    commands::{NewGame, WayIn},
    profile::login::Login,
    room_state,
    session::rooms,
    text::{locale::t, parse::RoomName},
};

/// A room that has been entered.
pub(super) struct Entry {
    pub(super) state: Arc<State>,
    pub(super) guest: Option<(Login, Arc<State>)>,
}

pub(super) async fn by_command(login: &Login, way: &WayIn) -> Result<Option<Entry>> {
    let Some(state) = rooms::enter(login, way).await? else { return Ok(None) };
    Ok(Some(with_any_guest(login, state).await))
}

/// `guest` is whoever shared the last room.
pub(super) async fn by_door(login: &Login, guest: Option<Login>, door: Door) -> Result<Entry> {
    let alone = |state| Entry { state, guest: None };
    Ok(match door {
        Door::Open(new) => alone(rooms::open(login, &new).await?),
        Door::Share(new) => share(login, &new).await?,
        Door::Join(room) => with_any_guest(login, join_or_watch(login, &room).await?).await,
        Door::Watch(room) => alone(rooms::watch(&login.client, room.as_str()).await?),
        Door::Rematch(last, next) => {
            let state = rooms::rematch(login, &last, next).await?;
            let Some(guest) = guest else { return Ok(alone(state)) };
            let seen = rooms::rematch(&guest, &last, next).await?;
            Entry { state, guest: Some((guest, seen)) }
        }
    })
}

async fn share(login: &Login, new: &NewGame) -> Result<Entry> {
    let guest = login.open_second_player().await?;
    let state = rooms::open(login, new).await?;
    let seen = rooms::join(&guest, state.room.as_str(), None).await;
    if seen.is_err() {
        rooms::leave(&login.client, state.room).await;
    }
    Ok(Entry { state, guest: Some((guest, seen?)) })
}

async fn join_or_watch(login: &Login, room: &RoomName) -> Result<Arc<State>> {
    let error = match rooms::join(login, &room.name, None).await {
        Ok(state) => return Ok(state),
        Err(error) => error,
    };
    let Some(Error::Refused(refusal)) = error.downcast_ref() else { return Err(error) };
    let own = [login.server.to_string(), login.invite_address().to_string()];
    match (refusal.code, &room.server) {
        (ErrorCode::NoSuchRoom, Some(server)) if !own.contains(&server.to_string()) => {
            bail!(t!("hall.other_server"))
        }
        (ErrorCode::NoSuchRoom, _) => Err(error),
        _ => rooms::watch(&login.client, &room.name).await,
    }
}

/// Brings the guest back, if this is a game that was begun at one screen.
async fn with_any_guest(login: &Login, state: Arc<State>) -> Entry {
    let guest = returning_guest(login, &state).await;
    Entry { state, guest }
}

async fn returning_guest(login: &Login, state: &State) -> Option<(Login, Arc<State>)> {
    let name = plain(&login.second_player_name());
    state.you?;
    state.seats.iter().flatten().find(|seat| plain(&seat.name) == name)?;
    let guest = login.open_second_player().await.ok()?;
    room_state::seat_of(&guest.client.welcome().player, state)?;
    let seen = rooms::join(&guest, state.room.as_str(), None).await.ok()?;
    Some((guest, seen))
}
