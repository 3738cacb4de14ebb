//! What there is to play, and who is playing it.

use parlor_protocol::{Message, Mine, request::List};

use super::{Handled, RequestContext};
use crate::{catalog, matchmaking, net::Services};

pub(super) async fn games<'a>() -> Handled<'a> {
    let mut games = catalog::games();
    games.quick_clocks = matchmaking::clocks().into();
    Ok(Message::Games(games).into())
}

pub(super) async fn list(cx: RequestContext<'_>, list: List) -> Handled<'_> {
    let lobby = &cx.services.lobby;
    cx.services.coordinator.sync().await;
    match list.subscribe {
        Some(true) => lobby.subscribers.add(cx.caller),
        Some(false) => lobby.subscribers.remove(cx.caller.connection),
        None => {}
    }
    Ok(lobby.listing().into())
}

pub(super) async fn mine(cx: RequestContext<'_>) -> Handled<'_> {
    cx.services.coordinator.sync().await;
    let (Services { lobby, tournaments, .. }, player) = (&**cx.services, &cx.caller.player);
    let mine = Mine::builder()
        .rooms(lobby.mine(player).await?)
        .tournaments(tournaments.own(player).await?);
    Ok(Message::Mine(mine.build()).into())
}
