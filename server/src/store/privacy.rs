//! The part of the store that keeps who stays off the lists, and who blocks whom.

use std::collections::HashMap;

use async_trait::async_trait;
use parlor_protocol::PlayerId;

use super::StoreError;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Privacy {
    pub hidden: bool,
    pub blocked: Vec<PlayerId>,
}

#[derive(Debug, Clone)]
pub(crate) enum PrivacyChange {
    Hide,
    Show,
    /// It changes nothing if there is no such player.
    Block(PlayerId),
    Unblock(PlayerId),
}

#[async_trait]
pub(crate) trait PrivacyStore: Send + Sync {
    /// Of these players, or of all. Those with the default are left out.
    async fn privacy(
        &self,
        players: Option<Vec<PlayerId>>,
    ) -> Result<HashMap<PlayerId, Privacy>, StoreError>;

    async fn change_privacy(
        &self,
        player: PlayerId,
        change: PrivacyChange,
    ) -> Result<(), StoreError>;
}

/// From rows of a player and somebody whom they block, or nobody if the row says that they hide.
pub(super) fn collect(rows: Vec<(PlayerId, Option<PlayerId>)>) -> HashMap<PlayerId, Privacy> {
    let mut all = HashMap::<_, Privacy>::new();
    for (player, blocked) in rows {
        let own = all.entry(player).or_default();
        own.hidden |= blocked.is_none();
        own.blocked.extend(blocked);
    }
    all
}
