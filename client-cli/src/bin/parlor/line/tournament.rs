//! The lines that show tournaments: a list, one in full, and its changes.

use parlor_protocol::{OwnTournament, PlayerId, Tournament, TournamentBoard, TournamentListing};

use super::WIDTH;
use crate::{
    text::{columns, pairings, standings, t, tournaments},
    tournament::{boards, games_left, is_entrant, is_over, standing_of},
};

/// Unasked, only so many of the standings are printed, with the player's own line.
const MAX_UNASKED_ROWS: usize = 12;
const MAX_NAME_WIDTH: usize = 24;

/// Empty if there is none.
pub(crate) fn list(listed: &[(&TournamentListing, Option<&OwnTournament>)]) -> Vec<String> {
    if listed.is_empty() {
        return Vec::new();
    }
    let heading = [
        t!("tournament.column.code"),
        t!("tournament.name"),
        t!("lobby.game"),
        t!("lobby.status"),
        t!("lobby.players"),
        String::new(),
    ];
    let row = |&(listing, own): &(&TournamentListing, Option<&OwnTournament>)| {
        [
            listing.tournament.to_string(),
            columns::cut(&listing.name, MAX_NAME_WIDTH),
            tournaments::game(listing),
            tournaments::status(listing),
            listing.entrants.to_string(),
            own.map(tournaments::part).unwrap_or_default(),
        ]
    };
    let table = columns::align([heading].into_iter().chain(listed.iter().map(row)));
    [table, vec![t!("tournament.list.how")]].concat()
}

/// All of the standings, and the pairings of that round or of the latest.
pub(crate) fn report(
    tournament: &Tournament,
    round: Option<usize>,
    player: &PlayerId,
) -> Vec<String> {
    let mut lines =
        [heading(tournament), status(tournament, player), all_standings(tournament, player)]
            .concat();
    if !tournament.rounds.is_empty() {
        lines.extend(round_pairings(tournament, round));
    }
    lines.extend([String::new(), t!("tournament.formats", formats = tournament.formats.join(" "))]);
    lines
}

pub(super) fn arrival(tournament: &Tournament, player: &PlayerId) -> Vec<String> {
    let advice = match is_over(tournament) || is_entrant(tournament, player) {
        true => t!("tournament.type_help"),
        false => t!("tournament.type_enter"),
    };
    let top = top_standings(tournament, player);
    [vec![String::new()], heading(tournament), top, status(tournament, player), vec![advice]]
        .concat()
}

pub(super) fn change(old: &Tournament, new: &Tournament, player: &PlayerId) -> Vec<String> {
    let last = old.log.last().map_or(0, |it| it.number);
    let logged = new.log.iter().filter(|it| it.number > last).map(tournaments::log_line);
    let mut lines = Vec::from_iter(results(old, new).into_iter().chain(logged));
    let is_played = |it: &Tournament| it.listing.round > 0 && games_left(it) == 0;
    let has_moved_on = (old.listing.round, is_over(old)) != (new.listing.round, is_over(new));
    let has_round_ended = is_played(new) && !is_played(old);
    if has_round_ended || has_moved_on && (is_over(new) || !is_played(old) && old.listing.round > 0)
    {
        lines.extend(top_standings(new, player));
    }
    let is_due_anew = (old.listing.next_round_ms, old.rounds.len())
        != (new.listing.next_round_ms, new.rounds.len());
    lines.extend(
        (has_moved_on || has_round_ended || is_due_anew).then(|| tournaments::progress(new)),
    );
    let mut add_if_new = |tell: &dyn Fn(&Tournament) -> Option<String>| {
        lines.extend(tell(new).filter(|line| tell(old).as_ref() != Some(line)));
    };
    add_if_new(&standings::podium);
    add_if_new(&|it| pairings::own(it, player));
    lines
}

pub(super) fn all_standings(tournament: &Tournament, player: &PlayerId) -> Vec<String> {
    match tournament.standings[..] {
        [] => vec![String::new(), t!("tournament.no_entrants")],
        _ => [vec![String::new()], standings::table(tournament, player, WIDTH)].concat(),
    }
}

/// Those of that round, or of the latest.
pub(super) fn round_pairings(tournament: &Tournament, round: Option<usize>) -> Vec<String> {
    let round = round.unwrap_or(tournament.rounds.len().max(1));
    if boards(tournament, round).is_empty() {
        return vec![t!("tournament.round.not_paired", round = round)];
    }
    let title = vec![String::new(), t!("tournament.round", round = round)];
    [title, pairings::table(tournament, round, WIDTH)].concat()
}

fn heading(Tournament { listing, .. }: &Tournament) -> Vec<String> {
    vec![
        t!("tournament.heading", code = listing.tournament, name = listing.name),
        tournaments::about(listing),
    ]
}

fn status(tournament: &Tournament, player: &PlayerId) -> Vec<String> {
    let progress = Some(tournaments::progress(tournament));
    [progress, standings::podium(tournament), pairings::own(tournament, player)]
        .into_iter()
        .flatten()
        .collect()
}

fn top_standings(tournament: &Tournament, player: &PlayerId) -> Vec<String> {
    if tournament.standings.is_empty() {
        return Vec::new();
    }
    let own = standing_of(tournament, player).map(|it| &it.name);
    let own_row = tournament.standings.iter().position(|it| Some(&it.name) == own).map(|at| at + 1);
    let rows = standings::table(tournament, player, WIDTH).into_iter().enumerate();
    let shown = rows.filter(|&(row, _)| row <= MAX_UNASKED_ROWS || Some(row) == own_row);
    let mut lines = Vec::from_iter(shown.map(|(_, line)| line));
    let count = tournament.standings.len() + 1 - lines.len();
    lines.extend((count > 0).then(|| t!("tournament.type_standings", count = count)));
    [vec![String::new()], lines, vec![String::new()]].concat()
}

/// The results that are new, or have been corrected.
fn results(old: &Tournament, new: &Tournament) -> Vec<String> {
    let mut lines = Vec::new();
    for (now, round) in new.rounds.iter().zip(1..) {
        for (at, board) in now.iter().enumerate().filter(|(_, it)| it.ranks.is_some()) {
            let is_same =
                |was: &TournamentBoard| (&was.ranks, &was.discs) == (&board.ranks, &board.discs);
            if !boards(old, round).get(at).is_some_and(is_same) {
                lines.push(pairings::result_line(round, at + 1, board));
            }
        }
    }
    lines
}
