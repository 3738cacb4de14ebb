//! Questions about a tournament, such as where an entrant plays in a round.

use parlor_protocol::{
    Lobby, OwnTournament, PlayerId, RoomCode, Standing, Status, Tournament, TournamentBoard,
    TournamentListing,
};

/// Where one entrant is in one round. Rounds and boards count from 1.
#[derive(Clone, Copy)]
pub(crate) struct Pairing<'a> {
    pub(crate) round: usize,
    pub(crate) number: usize,
    pub(crate) board: &'a TournamentBoard,
    pub(crate) seat: usize,
}

pub(crate) fn standing_of<'a>(
    tournament: &'a Tournament,
    player: &PlayerId,
) -> Option<&'a Standing> {
    tournament.standings.iter().find(|it| it.player.as_ref() == Some(player))
}

/// Whether the player has entered, and has not withdrawn.
pub(crate) fn is_entrant(tournament: &Tournament, player: &PlayerId) -> bool {
    standing_of(tournament, player).is_some_and(|it| !it.withdrawn)
}

pub(crate) fn is_over(tournament: &Tournament) -> bool {
    tournament.listing.status == Status::Finished
}

/// Empty for a round that has not been paired.
pub(crate) fn boards(tournament: &Tournament, round: usize) -> &[TournamentBoard] {
    round.checked_sub(1).and_then(|index| tournament.rounds.get(index)).map_or(&[], Vec::as_slice)
}

pub(crate) fn pairing<'a>(
    tournament: &'a Tournament,
    round: usize,
    name: &str,
) -> Option<Pairing<'a>> {
    boards(tournament, round).iter().zip(1..).find_map(|(board, number)| {
        Some(Pairing { round, number, board, seat: board.names.iter().position(|it| it == name)? })
    })
}

pub(crate) fn is_bye(board: &TournamentBoard) -> bool {
    board.names.len() < 2
}

pub(crate) fn is_undecided(board: &TournamentBoard) -> bool {
    !is_bye(board) && board.ranks.is_none()
}

/// How many games of the latest round to have started have no result.
pub(crate) fn games_left(tournament: &Tournament) -> usize {
    boards(tournament, tournament.listing.round).iter().filter(|it| is_undecided(it)).count()
}

/// The rooms of those games.
pub(crate) fn live_rooms(tournament: &Tournament) -> Vec<RoomCode> {
    let boards = boards(tournament, tournament.listing.round).iter();
    boards.filter(|it| is_undecided(it)).filter_map(|it| it.room).collect()
}

/// The room of the player's game, until that has a result.
pub(crate) fn own_room(tournament: &Tournament, player: &PlayerId) -> Option<RoomCode> {
    let own = standing_of(tournament, player).filter(|_| !is_over(tournament))?;
    let board = pairing(tournament, tournament.listing.round, &own.name)?.board;
    board.room.filter(|_| is_undecided(board))
}

/// The player's own tournaments, and then the lobby's others.
pub(crate) fn listed<'a>(
    own: &'a [OwnTournament],
    lobby: Option<&'a Lobby>,
) -> Vec<(&'a TournamentListing, Option<&'a OwnTournament>)> {
    let is_other =
        |it: &&TournamentListing| own.iter().all(|own| own.listing.tournament != it.tournament);
    let others = lobby.into_iter().flat_map(|lobby| &lobby.tournaments).filter(is_other);
    own.iter().map(|own| (&own.listing, Some(own))).chain(others.map(|it| (it, None))).collect()
}
