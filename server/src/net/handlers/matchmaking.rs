//! Quick match.

use parlor_protocol::request::Seek;

use super::{Answer, Context, Handled, rooms::reserve_seat};

pub(super) async fn seek(cx: Context<'_>, seek: Seek) -> Handled<'_> {
    let (lobby, limiter) = (&cx.services.lobby, &cx.services.limiter);
    // Only to refuse early: the limits are met again when a room is opened and joined.
    drop((reserve_seat(cx).await?, limiter.room_share(cx.visitor)?));
    lobby.check_space_for_a_game()?;
    let (rules, most_rooms) = (seek.rules.unwrap_or_default(), limiter.most_rooms(cx.visitor));
    let seeker = lobby.seeker(cx.caller, &seek.game, &rules, most_rooms).await?;
    Ok(Answer::from(seeker.message(None)).then(|| lobby.start_seeking(seeker)))
}

pub(super) async fn unseek(cx: Context<'_>) -> Handled<'_> {
    cx.services.lobby.stop_seeking(cx.caller.connection);
    Ok(Answer::NONE)
}
