//! Quick match.

use parlor_protocol::request::Seek;

use super::{Answer, Handled, RequestContext, rooms::reserve_seat};
use crate::net::Services;

pub(super) async fn seek(cx: RequestContext<'_>, seek: Seek) -> Handled<'_> {
    let Services { lobby, limiter, matchmaker, .. } = &**cx.services;
    // Only to refuse early: the limits are met again when a room is opened and joined.
    drop((reserve_seat(cx).await?, limiter.room_permit(cx.client)?));
    lobby.check_space_for_a_game()?;
    let (rules, max_rooms) = (seek.rules.unwrap_or_default(), limiter.max_rooms(cx.client));
    let seeker = matchmaker.seeker(cx.caller, &seek.game, &rules, seek.clock, max_rooms).await?;
    Ok(Answer::from(seeker.message(None)).then(|| matchmaker.add(seeker)))
}

pub(super) async fn unseek(cx: RequestContext<'_>) -> Handled<'_> {
    cx.services.matchmaker.remove(cx.caller.connection);
    Ok(Answer::NONE)
}
