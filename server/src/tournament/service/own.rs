//! One player's tournaments.

use parlor_protocol::{Error, OwnTournament, PlayerId};

use super::Tournaments;
use crate::{
    store::{StoreError, TournamentQuery},
    tournament::summary::Summary,
};

const MAX_OWN: u32 = 20;

impl Tournaments {
    /// The latest that the player directs or has entered, with those that are not over first.
    pub async fn own(&self, player: &PlayerId) -> Result<Vec<OwnTournament>, Error> {
        self.of_player(player, false, true).await
    }

    /// The latest that the player has played to their end.
    pub async fn played_by(
        &self,
        player: &PlayerId,
        with_private: bool,
    ) -> Result<Vec<OwnTournament>, Error> {
        let finished = self.of_player(player, true, with_private).await?;
        Ok(finished.into_iter().filter(|own| own.rank.is_some()).collect())
    }

    async fn of_player(
        &self,
        player: &PlayerId,
        only_finished: bool,
        with_private: bool,
    ) -> Result<Vec<OwnTournament>, Error> {
        let query = TournamentQuery::OfPlayer {
            player: player.clone(),
            only_finished,
            with_private,
            most: MAX_OWN,
        };
        let stored = match self.store.tournament_store().tournaments(query).await {
            // The store has logged it, and it must not hide the player's rooms or ratings.
            Err(StoreError::Corrupt(_)) => Vec::new(),
            stored => stored?,
        };
        let summaries = stored.iter().filter_map(|it| Summary::decode(&it.summary));
        // The store knows what is private too, but under no checksum.
        Ok(summaries
            .filter(|it| with_private || !it.listing.private)
            .map(|it| it.into_own(player))
            .collect())
    }
}
