//! Games that are over.

use parlor_protocol::{
    Message,
    request::{AskHistory, InRoom},
};

use super::{Handled, RequestContext};
use crate::room::FinishedGame;

pub(super) async fn history(cx: RequestContext<'_>, ask: AskHistory) -> Handled<'_> {
    let other = ask.name.map(|name| cx.services.players.account_named(&name)).transpose()?;
    let player = other.map_or_else(|| cx.caller.player.clone(), |account| account.player);
    let is_own = player == cx.caller.player;
    let history = cx.services.archive.history(cx.requester(), player, is_own, ask.before).await?;
    Ok(Message::History(history).into())
}

pub(super) async fn replay(cx: RequestContext<'_>, ask: InRoom) -> Handled<'_> {
    let encode = |game: &FinishedGame| Ok(Message::Replay(Box::new(game.replay())).into());
    cx.services.finished_game(cx.client, Some(&cx.caller.player), &ask.room, encode).await
}
