//! Requests to a tournament, and the limits that they meet on the way.

use parlor_protocol::{
    Error, Message, Person, RoomCode,
    request::{AskTournamentLog, CreateTournament, Direct, InTournament, JoinTournament, Order},
};

use super::{Answer, Handled, RequestContext};
use crate::{
    net::Services,
    pubsub::chat_line,
    time,
    tournament::{Command, Settings, no_such_tournament},
    workers::Work,
};

pub(super) async fn create(cx: RequestContext<'_>, create: CreateTournament) -> Handled<'_> {
    let Services { tournaments, limiter, .. } = &**cx.services;
    let settings = Settings::new(&create, time::unix_ms())?;
    let admit = |created| limiter.new_tournament(cx.client, created);
    let create = tournaments.create(&settings, &cx.caller.player);
    tournaments.within_limits(&cx.caller.player, admit, create).await.map(Answer::tournament)
}

pub(super) async fn join(cx: RequestContext<'_>, join: JoinTournament) -> Handled<'_> {
    let person =
        Person::builder().player(cx.caller.player.clone()).name(cx.caller.name.get()).build();
    let account = cx.services.players.account(&person.player);
    let (has_account, is_engine) =
        (account.is_some(), join.engine || account.is_some_and(|it| it.is_bot));
    let command = || Command::Join { person: person.clone(), has_account, is_engine };
    execute(cx, &join.tournament, command).await.map(Answer::tournament)
}

pub(super) async fn leave(cx: RequestContext<'_>, leave: InTournament) -> Handled<'_> {
    execute(cx, &leave.tournament, || Command::Leave(cx.caller.player.clone())).await?;
    Ok(Answer::NONE)
}

pub(super) async fn direct(
    cx: RequestContext<'_>,
    Direct { tournament, order, .. }: Direct,
) -> Handled<'_> {
    let (Services { tournaments, limiter, .. }, player) = (&**cx.services, &cx.caller.player);
    let obey = execute(cx, &tournament, || Command::order(Some(player.clone()), order.clone()));
    let may_reopen = matches!(order, Order::Rounds(_) | Order::ClearResult(_))
        && tournament.parse().is_ok_and(|code| !tournaments.is_unfinished(code));
    if may_reopen {
        let admit = |created| limiter.new_tournament(cx.client, created);
        tournaments.within_limits(player, admit, obey).await?;
    } else {
        obey.await?;
    }
    Ok(Answer::NONE)
}

async fn execute(
    cx: RequestContext<'_>,
    typed: &str,
    command: impl Fn() -> Command,
) -> Result<RoomCode, Error> {
    let (services, player) = (cx.services, &cx.caller.player);
    services.limiter.tournament_change(cx.client, player)?;
    let execute = |code| async move {
        services.tournaments.execute(code, Some(cx.caller), command).await.map(|()| code)
    };
    services.with_tournament(cx.client, Some(player), typed, execute).await
}

pub(super) async fn watch(cx: RequestContext<'_>, watch: InTournament) -> Handled<'_> {
    let (tournaments, player) = (&cx.services.tournaments, Some(&cx.caller.player));
    let find = |code| async move {
        tournaments.check_may_follow(cx.caller.connection, code)?;
        tournaments.snapshot(code).await
    };
    let shown = cx.services.with_tournament(cx.client, player, &watch.tournament, find).await?;
    Ok(Answer::from(shown.frame_for(player)).then(move || tournaments.follow(cx.caller, &shown)))
}

pub(super) async fn unwatch(
    cx: RequestContext<'_>,
    InTournament { tournament, .. }: InTournament,
) -> Handled<'_> {
    let code = tournament.parse().map_err(|_| no_such_tournament(&tournament))?;
    cx.services.tournaments.unfollow(cx.caller.connection, Some(code));
    Ok(Answer::NONE)
}

pub(super) async fn log(cx: RequestContext<'_>, ask: AskTournamentLog) -> Handled<'_> {
    let Services { tournaments, workers, .. } = &**cx.services;
    let find = |code| tournaments.snapshot(code);
    let shown = cx
        .services
        .with_tournament(cx.client, Some(&cx.caller.player), &ask.tournament, find)
        .await?;
    let page =
        workers.run(Work::Standings, cx.requester(), move || shown.tournament.log_page(ask.before));
    Ok(Message::TournamentLog(page.await?).into())
}

/// For a connection that follows the tournament.
pub(super) async fn chat<'a>(cx: RequestContext<'a>, code: RoomCode, typed: &str) -> Handled<'a> {
    cx.services.limiter.chat(cx.client, &cx.caller.player, typed)?;
    let line = chat_line(code, cx.caller, typed, time::unix_ms())?;
    cx.services.coordinator.send_tournament_chat(&line).await?;
    cx.services.tournaments.send_chat(line);
    Ok(Answer::NONE)
}
