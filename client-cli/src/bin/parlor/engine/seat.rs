//! An engine at the table: it sits down, moves, and answers what a person would be asked.

use std::sync::Arc;

use anyhow::Result;
use parlor_cli::Error;
use parlor_protocol::{
    OfferKind, Request, State, Status,
    request::{InRoom, Join, Proposal, Say},
};

use super::{Engine, Fault, Reply};
use crate::{
    link::Link,
    locale::t,
    prospects, seating,
    unattended::{next_state, persist, state_when},
};

/// A game that has ended.
pub(crate) struct Played {
    pub(crate) state: Arc<State>,
    /// Why the engine was made to resign, if it was.
    pub(crate) forfeit: Option<Fault>,
}

/// Joins a room as an engine.
pub(crate) async fn take(link: &Link, room: &str, seat: Option<usize>) -> Result<Arc<State>> {
    let join = Join::builder().room(room).maybe_seat(seat).engine(true).build();
    persist(async || seating::state_after(&link.client, Request::Join(join.clone())).await).await
}

/// Plays the game to its end. The engine's fault is no error: it is told in the room's chat, and
/// the game is resigned.
pub(crate) async fn play(
    engine: &mut Engine,
    link: &Link,
    mut state: Arc<State>,
) -> Result<Played> {
    let mut forfeit = None;
    while state.status != Status::Finished {
        answer_offers(link, &state).await?;
        if state.legal.is_empty() {
            state = next_state(link, &state).await?;
            continue;
        }
        let is_outdated = |now: &State| now.ply != state.ply || now.legal.is_empty();
        let reply = tokio::select! {
            reply = engine.choose(&state) => reply,
            now = state_when(link, state.clone(), is_outdated) => {
                state = now?;
                continue;
            }
        };
        match reply {
            Ok(Reply::Move(mv)) => unless_overtaken(link.client.play(&state, &mv).await)?,
            Ok(Reply::Resign) => resign(link, &state).await?,
            Err(fault) => {
                let text = t!("engine.forfeits", engine = engine.name(), fault = fault);
                let say = Say::builder().room(state.room.as_str()).text(text).build();
                unless_overtaken(link.client.request(Request::Chat(say)).await)?;
                resign(link, &state).await?;
                forfeit = Some(fault);
            }
        }
        state = state_when(link, state.clone(), is_outdated).await?;
    }
    Ok(Played { state, forfeit })
}

/// An engine plays every game out, and does not wait for one who has left.
async fn answer_offers(link: &Link, state: &State) -> Result<()> {
    let room = state.room.as_str();
    let request = match prospects::offer_to_answer(state) {
        _ if prospects::may_claim(state) => Request::Claim(InRoom::builder().room(room).build()),
        Some(offer) => Request::Decline(Proposal::builder().room(room).kind(offer.kind).build()),
        None => return Ok(()),
    };
    unless_overtaken(link.client.request(request).await)
}

pub(super) async fn offer_rematch(link: &Link, state: &State) -> Result<Arc<State>> {
    let offer = Proposal::builder().room(state.room.as_str()).kind(OfferKind::Rematch).build();
    persist(async || seating::state_after(&link.client, Request::Offer(offer.clone())).await).await
}

async fn resign(link: &Link, state: &State) -> Result<()> {
    let resign = Request::Resign(InRoom::builder().room(state.room.as_str()).build());
    match persist(async || Ok(link.client.request(resign.clone()).await?)).await {
        Ok(_) => Ok(()),
        Err(error) => unless_overtaken::<()>(Err(error.downcast()?)),
    }
}

/// The room may have moved on while a request was on its way. Its next state tells how.
fn unless_overtaken<T>(answer: Result<T, Error>) -> Result<()> {
    match answer {
        Ok(_) | Err(Error::Refused(_) | Error::Interrupted) => Ok(()),
        Err(error) => Err(error.into()),
    }
}
