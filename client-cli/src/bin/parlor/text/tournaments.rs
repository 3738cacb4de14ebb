//! A tournament in words: what it is, how far it has come, and a room's part in it.

use parlor_protocol::{
    LogEntry, OwnTournament, Profile, State, Status, Tournament, TournamentFormat, TournamentGame,
    TournamentListing,
};

use super::{columns, describe, locale, t, time};
use crate::tournament::games_left;

/// A longer wait is told as a span, and not counted down.
const MAX_COUNTDOWN_MS: u64 = 3_600_000;
const MAX_NAME_WIDTH: usize = 32;

/// The game with its settings, the format, and the size.
pub(crate) fn about(listing: &TournamentListing) -> String {
    let format = match listing.format {
        TournamentFormat::Swiss => Some(t!("tournament.format.swiss")),
        TournamentFormat::RoundRobin => Some(t!("tournament.format.round_robin")),
        _ => None,
    };
    let rounds = (listing.round_count > 0)
        .then(|| t!("tournament.round_count", count = listing.round_count));
    describe::list(
        [Some(game(listing)), format, rounds, Some(entrants(listing))].into_iter().flatten(),
    )
}

pub(crate) fn game(listing: &TournamentListing) -> String {
    describe::game(&listing.game, &listing.rules, listing.clock, listing.rated)
}

pub(crate) fn entrants(listing: &TournamentListing) -> String {
    t!("tournament.entrant_count", count = listing.entrants)
}

/// In a word or two, for a list.
pub(crate) fn status(listing: &TournamentListing) -> String {
    match listing.status {
        Status::Waiting => t!("tournament.brief.open"),
        Status::Playing => {
            t!("tournament.brief.round", round = listing.round, rounds = listing.round_count)
        }
        Status::Finished => describe::status(listing.status),
    }
}

/// The player's part in it, for a list.
pub(crate) fn part(own: &OwnTournament) -> String {
    match own.rank {
        Some(rank) => t!("tournament.brief.rank", rank = rank),
        None if own.entered => t!("tournament.brief.entered"),
        None if own.directs => t!("tournament.brief.directs"),
        None => String::new(),
    }
}

/// What is going on, or what is waited for.
pub(crate) fn progress(tournament: &Tournament) -> String {
    let TournamentListing { round, round_count: rounds, status, next_round_ms, .. } =
        tournament.listing;
    let (next, left) = (round.saturating_add(1), games_left(tournament));
    match next_round_ms {
        _ if status == Status::Finished => t!("tournament.progress.over"),
        _ if left > 0 => {
            t!("tournament.progress.playing", round = round, rounds = rounds, count = left)
        }
        Some(at_ms) => match u64::try_from(time::left_until(at_ms).as_millis()).unwrap_or(u64::MAX)
        {
            0 if tournament.standings.len() < 2 => t!("tournament.progress.not_begun"),
            0 => t!("tournament.progress.due", round = next),
            ms @ ..=MAX_COUNTDOWN_MS => {
                t!("tournament.starts_in", round = next, time = describe::time_left(ms))
            }
            _ => t!("tournament.starts_in", round = next, time = time::until(at_ms)),
        },
        None if tournament.rounds.len() > round => t!("tournament.progress.paired", round = next),
        None if round == 0 => t!("tournament.progress.not_begun"),
        None => t!("tournament.progress.between", round = round, rounds = rounds),
    }
}

pub(crate) fn log_line(entry: &LogEntry) -> String {
    let text = locale::said(&entry.text);
    match &entry.by {
        Some(by) => t!("tournament.log.by", text = text, name = describe::player(by)),
        None => text,
    }
}

/// The tournament, round and board of a room.
pub(crate) fn place(game: &TournamentGame) -> String {
    t!("tournament.room.place", name = game.name, round = game.round, board = game.board)
}

/// Who has yet to join a tournament's game, and what happens if they do not.
pub(crate) fn awaited(state: &State) -> Option<String> {
    let game = state.tournament.as_ref().filter(|_| state.status == Status::Waiting)?;
    let absent = || state.seats.iter().flatten().filter(|seat| seat.reserved);
    let names = describe::list(absent().map(|seat| describe::player(&seat.name)));
    let time = time::short_span(game.join_within_ms);
    (!names.is_empty()).then(|| match absent().any(|seat| seat.player.is_some()) {
        true => t!("tournament.awaited", names = names, time = time),
        false => t!("tournament.awaited_at_real_board", names = names),
    })
}

/// A heading and a line for each tournament in the profile, if it has any.
pub(crate) fn of_profile(profile: &Profile) -> Vec<String> {
    let row = |OwnTournament { listing, rank, .. }: &OwnTournament| {
        let place =
            rank.map(|rank| t!("tournament.brief.place", rank = rank, entrants = listing.entrants));
        [
            place.unwrap_or_default(),
            columns::cut(&listing.name, MAX_NAME_WIDTH),
            locale::name(&listing.game),
            listing.tournament.to_string(),
        ]
    };
    let mut lines = columns::align(profile.tournaments.iter().map(row));
    if !lines.is_empty() {
        lines.insert(0, t!("tournament.title"));
    }
    lines
}
