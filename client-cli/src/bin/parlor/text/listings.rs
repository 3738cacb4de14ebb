//! Listed rooms in words: the player's own, their invitations, and those who wait for a match.

use parlor_protocol::{Invitation, Listing, PlayerId, Seat, SeekCount, Status};

use super::{describe, t, time};
use crate::listing::{expects, is_turn_of, own_seat};

/// The game with its settings.
pub(crate) fn game(listing: &Listing) -> String {
    let Listing { game, rules, clock, rated, days, series, seats, .. } = listing;
    let length = series.as_ref().map(|it| super::series::length(it.games, seats.len()));
    describe::game_with(
        game,
        rules,
        *clock,
        *rated,
        days.map(describe::days).into_iter().chain(length),
    )
}

/// How one of the player's own rooms stands for them.
pub(crate) fn status(listing: &Listing, player: &PlayerId) -> String {
    match listing.turn {
        _ if expects(listing, player) => t!("mine.status.ready"),
        _ if is_turn_of(listing, player) => t!("mine.status.your_turn"),
        Some(_) => t!("mine.status.their_turn"),
        None if invited(listing).next().is_some() => t!("mine.status.inviting"),
        None => describe::status(listing.status),
    }
}

/// What is left until a move is due, or until a room that waits closes.
pub(crate) fn time_left(listing: &Listing) -> Option<String> {
    Some(t!("days.left", time = time::until(listing.deadline_ms.or(listing.expires_ms)?)))
}

pub(crate) fn opponents(listing: &Listing, player: &PlayerId) -> String {
    let others = listing.seats.iter().flatten().filter(|it| it.player.as_ref() != Some(player));
    describe::list(others.map(|seat| describe::player(&seat.name)))
}

pub(crate) fn invitation(invitation: &Invitation) -> String {
    let name = describe::player(&invitation.from);
    t!("invitation.arrived", name = name, game = game(&invitation.listing))
}

/// What the player should hear of a change in a room that they are not following.
pub(crate) fn news(old: Option<&Listing>, new: &Listing, player: &PlayerId) -> Option<String> {
    let is_new = |test: &dyn Fn(&Listing) -> bool| test(new) && !old.is_some_and(test);
    let (game, names) = (game(new), opponents(new, player));
    let gone = |seat: &&Seat| seat.player.as_ref().is_some_and(|it| own_seat(new, it).is_none());
    let absent = old.into_iter().flat_map(invited).filter(gone);
    let absent = describe::list(absent.map(|seat| describe::player(&seat.name)));
    // The controller leads the player to a tournament's game, or says why not.
    Some(if new.tournament.is_some() && expects(new, player) {
        return None;
    } else if new.status == Status::Finished || own_seat(new, player).is_none() {
        // The player may have given the seat up themselves.
        old.filter(|old| new.status == Status::Finished && old.status == Status::Playing)?;
        t!("mine.news.over", game = game, names = names)
    } else if is_new(&|it| expects(it, player)) {
        t!("mine.news.ready", game = game, names = names)
    } else if is_new(&|it| is_turn_of(it, player)) {
        t!("mine.news.your_turn", game = game, names = names)
    } else if is_new(&|it| it.status == Status::Playing) && (old.is_some() || new.days.is_none()) {
        t!("mine.news.begun", game = game, names = names)
    } else if !absent.is_empty() {
        t!("mine.news.not_coming", game = game, names = absent)
    } else {
        return None;
    })
}

pub(crate) fn seeking(count: &SeekCount) -> String {
    let game = describe::game(&count.game, &count.rules, Some(count.clock), false);
    t!("quick.seeking", game = game, count = count.waiting)
}

fn invited(listing: &Listing) -> impl Iterator<Item = &Seat> {
    listing.seats.iter().flatten().filter(|seat| seat.invited)
}
