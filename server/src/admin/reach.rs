//! The connections that an order acts on: this server's, or those of all that it works with.

use async_trait::async_trait;
use parlor_protocol::PlayerId;

use crate::{
    moderation::Moderation,
    store::{Online, StoreError},
};

#[async_trait]
pub(crate) trait Reach: Send + Sync {
    async fn online(&self) -> Result<Vec<Online>, StoreError>;

    async fn disconnect(&self, player: &PlayerId) -> Result<(), StoreError>;

    async fn switch_chat(&self, on: bool) -> Result<(), StoreError>;
}

#[async_trait]
impl Reach for Moderation {
    async fn online(&self) -> Result<Vec<Online>, StoreError> {
        Ok(self.connections())
    }

    async fn disconnect(&self, player: &PlayerId) -> Result<(), StoreError> {
        self.kick(player);
        Ok(())
    }

    async fn switch_chat(&self, on: bool) -> Result<(), StoreError> {
        self.set_chat(on);
        Ok(())
    }
}
