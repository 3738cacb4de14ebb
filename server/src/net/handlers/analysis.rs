//! Requests that set an engine thinking for a person.

use parlor_protocol::{
    Error, ErrorCode, Message,
    request::{AskOpening, InRoom},
};

use super::{Answer, Handled, RequestContext, rooms::find};
use crate::{
    analysis::{self, ReviewedGame},
    catalog,
    room::{FinishedGame, no_help_while_rated},
};

pub(super) async fn opening(cx: RequestContext<'_>, ask: AskOpening) -> Handled<'_> {
    let bad_rules = |text| ErrorCode::BadRules.because(text);
    let game = catalog::find(&ask.game).map_err(bad_rules)?;
    let rules = game.meta.complete_rules(&ask.rules.unwrap_or_default()).map_err(bad_rules)?;
    game.engine().map_err(bad_rules)?;
    cx.services.limiter.analysis(cx.client, 1)?;
    let opening = cx.services.analysis.opening(cx.requester(), game, rules, ask.seed).await?;
    Ok(Message::Opening(opening).into())
}

pub(super) async fn hint(cx: RequestContext<'_>, ask: InRoom) -> Handled<'_> {
    let state = find(cx, &ask.room).await?.state_for_hint(&cx.caller.player).await?;
    check_not_playing_rated(cx, &state.game).await?;
    cx.services.limiter.analysis(cx.client, 1)?;
    Ok(Message::Hint(cx.services.analysis.hint(cx.requester(), state).await?).into())
}

pub(super) async fn review(cx: RequestContext<'_>, ask: InRoom) -> Handled<'_> {
    let RequestContext { services, caller, client, .. } = cx;
    let read = |game: &FinishedGame| ReviewedGame::of(game);
    let game = services.finished_game(client, Some(&caller.player), &ask.room, read).await?;
    check_not_playing_rated(cx, game.name()).await?;
    let review = services.analysis.review(game);
    services
        .limiter
        .analysis(client, review.positions_left().div_ceil(analysis::POSITIONS_A_HINT))?;
    cx.session.review.lock().take();
    Ok(Answer::from(Message::Review(review.report())).then(move || {
        *cx.session.review.lock() = Some(review.follow(cx.requester(), caller.outbox.clone()));
    }))
}

async fn check_not_playing_rated(cx: RequestContext<'_>, game: &str) -> Result<(), Error> {
    let rated = cx.services.lobby.rated_games_of(&cx.caller.player).await;
    if rated.iter().any(|rated| rated == game) { Err(no_help_while_rated()) } else { Ok(()) }
}
