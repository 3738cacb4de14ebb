//! Going through a door, alone or with a guest at the same screen.

use std::sync::Arc;

use anyhow::{Result, bail};
use parlor_cli::Error;
use parlor_protocol::{ErrorCode, State, games::plain};

use super::errand::Door;
use crate::{
    args::{NewGame, WayIn, values::RoomName},
    deals,
    link::Link,
    locale::t,
    seating,
};

/// A room that has been entered.
pub(super) struct Entry {
    pub(super) state: Arc<State>,
    pub(super) guest: Option<(Link, Arc<State>)>,
}

pub(super) async fn by_command(link: &Link, way: &WayIn) -> Result<Option<Entry>> {
    let Some(state) = seating::enter(link, way).await? else { return Ok(None) };
    Ok(Some(with_any_guest(link, state).await))
}

/// `guest` is whoever shared the last room.
pub(super) async fn by_door(link: &Link, guest: Option<Link>, door: Door) -> Result<Entry> {
    let alone = |state| Entry { state, guest: None };
    Ok(match door {
        Door::Open(new) => alone(seating::open(link, &new).await?),
        Door::Share(new) => share(link, &new).await?,
        Door::Join(room) => with_any_guest(link, join_or_watch(link, &room).await?).await,
        Door::Watch(room) => alone(seating::watch(&link.client, room.as_str()).await?),
        Door::Rematch(last, next) => {
            let state = seating::rematch(link, &last, next).await?;
            let Some(guest) = guest else { return Ok(alone(state)) };
            let seen = seating::rematch(&guest, &last, next).await?;
            Entry { state, guest: Some((guest, seen)) }
        }
    })
}

async fn share(link: &Link, new: &NewGame) -> Result<Entry> {
    let guest = link.open_guest().await?;
    let state = seating::open(link, new).await?;
    let seen = seating::join(&guest, state.room.as_str(), None).await;
    if seen.is_err() {
        seating::leave(&link.client, state.room).await;
    }
    Ok(Entry { state, guest: Some((guest, seen?)) })
}

async fn join_or_watch(link: &Link, room: &RoomName) -> Result<Arc<State>> {
    let error = match seating::join(link, &room.name, None).await {
        Ok(state) => return Ok(state),
        Err(error) => error,
    };
    let Some(Error::Refused(refusal)) = error.downcast_ref() else { return Err(error) };
    let own = [link.server.to_string(), link.shared_address().to_string()];
    match (refusal.code, &room.server) {
        (ErrorCode::NoSuchRoom, Some(server)) if !own.contains(&server.to_string()) => {
            bail!(t!("hall.other_server"))
        }
        (ErrorCode::NoSuchRoom, _) => Err(error),
        _ => seating::watch(&link.client, &room.name).await,
    }
}

/// Brings the guest back, if this is a game that was begun at one screen.
async fn with_any_guest(link: &Link, state: Arc<State>) -> Entry {
    let guest = returning_guest(link, &state).await;
    Entry { state, guest }
}

async fn returning_guest(link: &Link, state: &State) -> Option<(Link, Arc<State>)> {
    let name = plain(&link.guest_name());
    state.you?;
    state.seats.iter().flatten().find(|seat| plain(&seat.name) == name)?;
    let guest = link.open_guest().await.ok()?;
    deals::seat_of(&guest.client.welcome().player, state)?;
    let seen = seating::join(&guest, state.room.as_str(), None).await.ok()?;
    Some((guest, seen))
}
