//! The requests that follow and enter a tournament, each awaited to its end.

use std::sync::Arc;

use anyhow::{Result, bail};
use parlor_cli::{Answer, Client, Error};
use parlor_protocol::{ErrorCode, Request, RoomCode, Tournament};

use super::{Feature, requests};
use crate::{
    text::t,
    tournament::{is_entrant, is_over, standing_of},
};

pub(crate) async fn watch(client: &Client, code: RoomCode) -> Result<Arc<Tournament>> {
    Feature::Tournaments.require(&client.welcome())?;
    match client.request(Request::WatchTournament(requests::in_tournament(code))).await {
        Ok(Answer::Tournament(tournament)) => Ok(tournament),
        Ok(_) => bail!(t!("error.no_answer")),
        Err(Error::Refused(why)) if why.code == ErrorCode::NoSuchRoom => {
            bail!(t!("tournament.unknown", code = code))
        }
        Err(error) => Err(error.into()),
    }
}

/// Enters, unless the player is only coming back to a tournament that they are or were in.
pub(crate) async fn enter(client: &Client, seen: &Tournament, as_engine: bool) -> Result<()> {
    let player = client.welcome().player;
    let has_played = is_over(seen) && standing_of(seen, &player).is_some();
    if !has_played && !is_entrant(seen, &player) {
        client.request(requests::join_tournament(seen.listing.tournament, as_engine)).await?;
    }
    Ok(())
}

/// The tournament with the code that `error` says is no room's. The two kinds look alike.
pub(super) async fn instead_of_room(
    client: &Client,
    typed: &str,
    error: &anyhow::Error,
) -> Option<Arc<Tournament>> {
    match error.downcast_ref() {
        Some(Error::Refused(why)) if why.code == ErrorCode::NoSuchRoom => {
            watch(client, typed.parse().ok()?).await.ok()
        }
        _ => None,
    }
}
