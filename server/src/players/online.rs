//! Finding the players who are online, and sending to all of one's connections.

use std::sync::Arc;

use parlor_protocol::{Error, ErrorCode, Person, PlayerId};

use super::{Players, fold};
use crate::{
    pubsub::{Caller, Frame},
    store::StoreError,
    text::{excerpt, text},
};

impl Players {
    /// From now on the connection gets what is [sent to its player](Self::send_to).
    pub fn listen(&self, caller: &Caller) {
        self.roster.lock().add_outbox(&caller.player, Arc::downgrade(&caller.outbox));
    }

    /// To the player's connections at this server. Others cause these, so a slow reader may miss some.
    pub fn send_to(&self, player: &PlayerId, frame: &Frame) {
        let outboxes = self.roster.lock().outboxes(player);
        outboxes.iter().for_each(|outbox| outbox.send_unless_behind(frame.clone()));
    }

    /// At every server, with their names.
    pub async fn all_online(&self) -> Result<Vec<(PlayerId, String)>, StoreError> {
        let here = self.roster.lock().online_names();
        self.coordinator.online_players(here).await
    }

    /// The account with this name, or the guest who is online under it.
    pub async fn find(&self, name: &str) -> Result<Person, Error> {
        let here = self.roster.lock().account_or_online_guest(name);
        let found = match here {
            None => self.coordinator.online_elsewhere_as(&fold(name)).await?,
            here => here,
        };
        let (player, name) = found.ok_or_else(|| {
            ErrorCode::NoSuchPlayer.because(text!(
                "player.unknown",
                "No account is called {name}, and no guest of that name is online.",
                name = excerpt(name)
            ))
        })?;
        Ok(Person::builder().player(player).name(name).build())
    }
}
