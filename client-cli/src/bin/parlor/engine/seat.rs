//! An engine as a player: it joins, moves, and answers offers.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use parlor_cli::Error;
use parlor_protocol::{OfferKind, Request, State, Status, request::Join};

use super::{Engine, EngineError, Reply, next_state, retry, state_when};
use crate::{
    profile::Login,
    room_state,
    session::{requests, rooms},
    text::t,
};

/// A game that has ended.
pub(crate) struct FinishedGame {
    pub(crate) state: Arc<State>,
    /// Why the engine was made to resign, if it was.
    pub(crate) forfeit: Option<EngineError>,
    pub(crate) thinking: Thinking,
}

/// How long a player has taken over so many moves.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Thinking {
    pub(crate) moves: u32,
    pub(crate) time: Duration,
}

/// Joins a room as an engine.
pub(crate) async fn take(login: &Login, room: &str, seat: Option<usize>) -> Result<Arc<State>> {
    let join = Join::builder().room(room).maybe_seat(seat).engine(true).build();
    retry(async || rooms::request_state(&login.client, Request::Join(join.clone())).await).await
}

/// Plays the game to its end. If the engine fails, that is posted in the room's chat and
/// the game is resigned.
pub(crate) async fn play(
    engine: &mut Engine,
    login: &Login,
    mut state: Arc<State>,
) -> Result<FinishedGame> {
    let (mut forfeit, mut thinking) = (None, Thinking::default());
    while state.status != Status::Finished {
        answer_offers(login, &state).await?;
        if state.legal.is_empty() {
            state = next_state(login, &state).await?;
            continue;
        }
        let is_outdated = |now: &State| now.ply != state.ply || now.legal.is_empty();
        let asked = Instant::now();
        let reply = tokio::select! {
            reply = engine.choose(&state) => reply,
            now = state_when(login, state.clone(), is_outdated) => {
                state = now?;
                continue;
            }
        };
        match reply {
            Ok(Reply::Move(mv)) => {
                thinking =
                    Thinking { moves: thinking.moves + 1, time: thinking.time + asked.elapsed() };
                ignore_refusal(login.client.play(&state, &mv).await)?;
            }
            Ok(Reply::Resign) => resign(login, &state).await?,
            Err(error) => {
                let text = t!("engine.forfeits", engine = engine.name(), fault = error);
                ignore_refusal(login.client.request(requests::chat(state.room, text)).await)?;
                resign(login, &state).await?;
                forfeit = Some(error);
            }
        }
        state = state_when(login, state.clone(), is_outdated).await?;
    }
    Ok(FinishedGame { state, forfeit, thinking })
}

/// An engine declines every offer, and claims the win from an absent opponent.
async fn answer_offers(login: &Login, state: &State) -> Result<()> {
    let request = match room_state::offer_to_answer(state) {
        _ if room_state::may_claim(state) => Request::Claim(requests::in_room(state.room)),
        Some(offer) => requests::decline(state.room, offer.kind),
        None => return Ok(()),
    };
    ignore_refusal(login.client.request(request).await)
}

pub(crate) async fn offer_rematch(login: &Login, state: &State) -> Result<Arc<State>> {
    let offer = requests::offer(state.room, OfferKind::Rematch);
    retry(async || rooms::request_state(&login.client, offer.clone()).await).await
}

async fn resign(login: &Login, state: &State) -> Result<()> {
    let resign = Request::Resign(requests::in_room(state.room));
    match retry(async || Ok(login.client.request(resign.clone()).await?)).await {
        Ok(_) => Ok(()),
        Err(error) => ignore_refusal::<()>(Err(error.downcast()?)),
    }
}

/// The room may have moved on while a request was on its way. Its next state tells how.
fn ignore_refusal<T>(answer: Result<T, Error>) -> Result<()> {
    match answer {
        Ok(_) | Err(Error::Refused(_) | Error::Interrupted) => Ok(()),
        Err(error) => Err(error.into()),
    }
}
