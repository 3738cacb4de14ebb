//! Opening a room, with its invitations.

use parlor_protocol::{Error, ErrorCode, Person, request::Create};

use super::{
    Handled, RequestContext,
    accounts::own_account,
    rooms::{check_new_days_game, follow, joining, make_space_to_follow, reserve_seat},
};
use crate::{
    net::Services,
    room::{Codes, Joining, Names, RoomRequest, RoomSpec, code_for_log},
    text::text,
    workers::Work,
};

pub(super) async fn create(cx: RequestContext<'_>, create: Create) -> Handled<'_> {
    let (Services { lobby, limiter, .. }, caller) = (&**cx.services, cx.caller);
    let spec = checked_spec(cx, &create).await?;
    let invited = find_invited(cx, &create).await?;
    let spec = spec.inviting(invited.iter().map(|person| person.player.clone()));
    make_space_to_follow(cx).await?;
    let (reservation, permit) = (reserve_seat(cx).await?, limiter.room_permit(cx.client)?);
    lobby.check_space_for_a_game()?;
    if create.days.is_some() {
        check_new_days_game(cx).await?;
    }
    invited.iter().try_for_each(|_| limiter.invitation(cx.client, &caller.player))?;
    limiter.new_room(cx.client)?;

    let mut names: Names = invited.into_iter().map(|person| (person.player, person.name)).collect();
    names.insert(caller.player.clone(), caller.name.get());
    let code = lobby.open(&spec, Codes::random(), names).await?;
    drop(reservation);
    lobby.hold_permit(code, || permit);
    let room = code_for_log(code, spec.is_private());
    tracing::info!(%room, game = create.game, "opened a room");
    let request = match create.seat {
        Some(_) => joining(cx, Joining::default()),
        None => RoomRequest::Watch,
    };
    follow(cx, code.as_str(), request).await
}

async fn checked_spec(cx: RequestContext<'_>, create: &Create) -> Result<RoomSpec, Error> {
    let [private, rated] = [create.private, create.rated].map(Option::unwrap_or_default);
    let mut spec =
        RoomSpec::new(&create.game, &create.rules.clone().unwrap_or_default(), create.clock)?;
    let (setup, moves) = (create.setup.clone(), create.moves.clone().unwrap_or_default());
    if setup.is_some() || !moves.is_empty() {
        let replay = move || spec.starting_from(setup.as_deref(), &moves);
        spec = cx.services.workers.run(Work::LoadRoom, cx.requester(), replay).await??;
    }
    let spec = spec.private(private).series(create.series)?.days(create.days)?.rated(rated)?;
    let spec = spec.owned_by(&cx.caller.player, create.seat)?;
    spec.check_seats_for(create.invite.len())?;
    if rated && create.seat.is_some() {
        own_account(cx)?;
    }
    Ok(spec)
}

async fn find_invited(cx: RequestContext<'_>, create: &Create) -> Result<Vec<Person>, Error> {
    let (Services { players, .. }, inviter) = (&**cx.services, &cx.caller.player);
    if !create.invite.is_empty() {
        cx.services.coordinator.sync().await;
    }
    let mut invited = Vec::new();
    for name in &create.invite {
        let person = players.find(name).await?;
        let Person { player, name, .. } = &person;
        let refusal = if player == inviter {
            text!("invite.self", "You cannot invite yourself.")
        } else if invited.contains(&person) {
            text!("invite.twice", "{name} is invited twice.", name = name)
        } else if create.rated == Some(true) && players.account(player).is_none() {
            text!(
                "invite.guest",
                "{name} has no account, and so cannot play a rated game.",
                name = name
            )
        } else if players.blocks(player, inviter) {
            text!("invite.refused", "{name} cannot be invited just now.", name = name)
        } else {
            invited.push(person);
            continue;
        };
        return Err(ErrorCode::NotAllowed.because(refusal));
    }
    Ok(invited)
}
