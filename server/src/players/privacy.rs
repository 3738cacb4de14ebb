//! Staying off the lists, and blocking somebody.

use parlor_protocol::{self as wire, Error, ErrorCode, Person, PlayerId};

use super::{Players, fold};
use crate::{
    store::{Privacy, PrivacyChange, StoreError},
    text::text,
};

const MAX_BLOCKED: usize = 200;

impl Players {
    pub fn is_hidden(&self, player: &PlayerId) -> bool {
        self.privacy.read().get(player).is_some_and(|own| own.hidden)
    }

    pub fn blocks(&self, player: &PlayerId, other: &PlayerId) -> bool {
        self.privacy.read().get(player).is_some_and(|own| own.blocked.contains(other))
    }

    /// Those whom the player blocks are left out once they have expired, or deleted their accounts.
    pub async fn privacy_of(&self, player: &PlayerId) -> Result<wire::Privacy, Error> {
        let Privacy { hidden, blocked } =
            self.privacy.read().get(player).cloned().unwrap_or_default();
        let person = |(player, name)| Person::builder().player(player).name(name).build();
        let mut blocked: Vec<Person> =
            self.store.names(blocked).await?.into_iter().map(person).collect();
        blocked.sort_by_cached_key(|person| fold(&person.name));
        Ok(wire::Privacy::builder().hidden(hidden).blocked(blocked).build())
    }

    pub async fn change_privacy(
        &self,
        player: &PlayerId,
        change: PrivacyChange,
    ) -> Result<(), Error> {
        if let PrivacyChange::Block(other) = &change
            && !self.blocks(player, other)
            && self.privacy_of(player).await?.blocked.len() >= MAX_BLOCKED
        {
            return Err(ErrorCode::NotAllowed.because(text!(
                "block.too_many",
                "You block {most} people, which is the most. Unblock somebody first.",
                most = MAX_BLOCKED
            )));
        }
        self.store.privacy_store().change_privacy(player.clone(), change).await?;
        Ok(self.reload_privacy(vec![player.clone()]).await?)
    }

    pub async fn reload_privacy(&self, players: Vec<PlayerId>) -> Result<(), StoreError> {
        // Or an earlier read could be applied after a later one.
        let _in_turn = self.privacy_reloads.lock().await;
        let stored = self.store.privacy_store().privacy(Some(players.clone())).await?;
        let mut privacy = self.privacy.write();
        players.iter().for_each(|player| drop(privacy.remove(player)));
        privacy.extend(stored);
        Ok(())
    }
}
