//! What has been played: finished games, and the positions so far.

use std::sync::Arc;

use parlor_protocol::{
    Message,
    request::{AskHistory, InRoom},
};

use super::{Handled, RequestContext, rooms::counting_wrong_codes};
use crate::{
    lobby::no_such_room,
    pubsub::Frame,
    room::{FinishedGame, Room},
};

pub(super) async fn history(cx: RequestContext<'_>, ask: AskHistory) -> Handled<'_> {
    let other = ask.name.map(|name| cx.services.players.account_named(&name)).transpose()?;
    let player = other.map_or_else(|| cx.caller.player.clone(), |account| account.player);
    let is_own = player == cx.caller.player;
    let history = cx.services.archive.history(cx.requester(), player, is_own, ask.before).await?;
    Ok(Message::History(history).into())
}

pub(super) async fn views(cx: RequestContext<'_>, ask: InRoom) -> Handled<'_> {
    let (services, client) = (Arc::clone(cx.services), cx.client);
    // Charged by the worker, so that hanging up does not save the cost.
    let encode = move |room: &Room| {
        let (views, work) = room.views();
        services.limiter.settle_archive(client, work);
        Frame::from(Message::Views(views))
    };
    let read = async {
        let code = cx.services.lobby.code_of(&ask.room)?;
        let views = cx.services.archive.read_room(cx.requester(), code, encode).await?;
        views.ok_or_else(|| no_such_room(&ask.room))
    };
    Ok(counting_wrong_codes(cx, &ask.room, read).await?.into())
}

pub(super) async fn replay(cx: RequestContext<'_>, ask: InRoom) -> Handled<'_> {
    let encode = |game: &FinishedGame| Ok(Message::Replay(Box::new(game.replay())).into());
    cx.services.finished_game(cx.client, Some(&cx.caller.player), &ask.room, encode).await
}
