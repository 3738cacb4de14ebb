//! The limits on invitations, changes of privacy and games of days.

use parlor_protocol::{Error, ErrorCode, PlayerId};

use super::{ClientAddress, Limiter, too_fast};
use crate::text::{BUSY_RETRY, text, with_retry};

impl Limiter {
    pub(in crate::net) fn invitation(
        &self,
        client: ClientAddress,
        player: &PlayerId,
    ) -> Result<(), Error> {
        self.invitations.attempt(client.network, Some(player)).map(drop).map_err(too_fast(|| {
            text!("limit.invitations", "You have sent a lot of invitations. Try again later.")
        }))
    }

    pub(in crate::net) fn privacy_change(
        &self,
        client: ClientAddress,
        player: &PlayerId,
    ) -> Result<(), Error> {
        self.privacy_changes.attempt(client.network, Some(player)).map(drop).map_err(too_fast(
            || text!("limit.privacy", "You have changed that too often. Try again later."),
        ))
    }

    /// A game that sleeps counts against no address, so it is their rate that is limited.
    pub(in crate::net) fn new_days_game(&self, client: ClientAddress) -> Result<(), Error> {
        self.new_days_games.take(client.network.as_ref()).map_err(too_fast(|| {
            text!(
                "limit.new_days_games",
                "Too many new games of days from your address. Try again later."
            )
        }))
    }

    pub(in crate::net) fn another_days_game(
        &self,
        client: ClientAddress,
        held: usize,
    ) -> Result<(), Error> {
        let most = self.limits.max_days_games_per_player;
        if held < most || client.is_exempt() {
            return Ok(());
        }
        Err(ErrorCode::NotAllowed.because(text!(
            "limit.days_games",
            "You are in {most} games of days. Finish or resign one first.",
            most = most,
        )))
    }

    pub(in crate::net) fn space_for_a_days_game(&self, under_way: usize) -> Result<(), Error> {
        if under_way < self.limits.max_days_games {
            return Ok(());
        }
        let text =
            text!("limit.no_space_for_days", "The server has no space for another game of days.");
        Err(with_retry(ErrorCode::Unavailable, text, BUSY_RETRY))
    }
}
