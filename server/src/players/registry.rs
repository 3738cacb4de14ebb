//! What keeps names apart when other servers give them out too.

use std::net::IpAddr;

use async_trait::async_trait;
use parlor_protocol::PlayerId;

use crate::store::StoreError;

#[async_trait]
pub(crate) trait Registry: Send + Sync {
    /// Holds a name for one connection: the one that the player is online under, or else this one.
    /// `None` if somebody else is online under it, unless it `is_theirs` already.
    async fn hold(
        &self,
        player: &PlayerId,
        name: &str,
        is_theirs: bool,
        from: IpAddr,
    ) -> Result<Option<Hold>, StoreError>;

    /// The names that are online anywhere and have this one's skeleton.
    async fn look_alikes(&self, name: &str) -> Result<Vec<String>, StoreError>;

    /// Returns once the holds that have been dropped are gone for all to see.
    async fn settle(&self) -> Result<(), StoreError>;
}

pub(crate) struct Hold {
    pub name: String,
    /// Lets go when it is dropped.
    pub guard: Box<dyn Send + Sync>,
}
