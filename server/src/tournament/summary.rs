//! What is known of a tournament without its journal.

use parlor_protocol::{OwnTournament, PlayerId, Status, TournamentListing};
use serde::{Deserialize, Serialize};

use super::Tournament;

/// It is written with each event, and is a stored format.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Summary {
    pub rev: u64,
    pub listing: TournamentListing,
    /// From when a server must be running it. `None` once nothing is left to do.
    pub wake_ms: Option<u64>,
    pub directors: Vec<PlayerId>,
    /// The players in the standings, with their ranks if it has been played to an end.
    entrants: Vec<(PlayerId, Option<usize>)>,
}

impl Summary {
    pub fn encode(&self) -> Vec<u8> {
        // Serializing fails only for a map whose keys are not strings, and there is none.
        serde_json::to_vec(self).unwrap_or_default()
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice(bytes).ok()
    }

    pub fn involves(&self, player: &PlayerId) -> bool {
        self.directors.contains(player) || self.entrants.iter().any(|(id, _)| id == player)
    }

    pub fn into_own(self, player: &PlayerId) -> OwnTournament {
        let entry = self.entrants.iter().find(|(id, _)| id == player);
        let own = OwnTournament::builder()
            .directs(self.directors.contains(player))
            .entered(entry.is_some());
        own.maybe_rank(entry.and_then(|&(_, rank)| rank)).listing(self.listing).build()
    }
}

impl Tournament {
    pub(super) fn summary(&self) -> Summary {
        let has_ranks = self.status() == Status::Finished && !self.rounds.is_empty();
        let entrants = match has_ranks {
            true => Vec::from_iter(self.standings().iter().map(|it| (it.entrant, Some(it.rank)))),
            false => Vec::from_iter(self.listed().map(|id| (id, None))),
        };
        let player = |(id, rank): (usize, _)| Some((self.entrants[id].player()?.clone(), rank));
        let has_rooms =
            self.owes_rooms() || !self.rooms_to_close.is_empty() || !self.live_rooms().is_empty();
        Summary {
            rev: self.rev,
            listing: self.listing(),
            wake_ms: if has_rooms { Some(0) } else { self.deadline().map(|(at_ms, _)| at_ms) },
            directors: self.directors.clone(),
            entrants: entrants.into_iter().filter_map(player).collect(),
        }
    }
}
