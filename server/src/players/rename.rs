//! A guest's change of name.

use std::net::IpAddr;

use parlor_protocol::{Error, ErrorCode, PlayerId};

use super::{
    Players,
    accounts::SignInLock,
    name::{check_name, fold, skeleton},
    random_id,
};
use crate::{
    pubsub::Caller,
    store::{OnlineConnection, Renaming},
    text::text,
};

impl Players {
    pub async fn rename(
        &self,
        Caller { player, name: own, .. }: &Caller,
        typed: &str,
        from: IpAddr,
    ) -> Result<SignInLock<'_>, Error> {
        self.coordinator.try_sync().await?;
        self.check_is_guest(player)?;
        let name = check_name(typed).map_err(|why| ErrorCode::BadName.because(why))?;
        let is_own = || fold(&own.get()) == fold(&name);
        let was_own = is_own();
        if !was_own {
            self.check_new_name(&name, Some(&own.get())).await?;
        }
        // Under an id that is nobody's, since the player still holds their old name.
        let wanted = OnlineConnection { player: random_id(), name: name.clone(), address: from };
        let hold = self.coordinator.hold_name(wanted, was_own).await?;
        let lock = self.sign_ins.write().await;
        // Another of the player's connections may have renamed or registered them meanwhile.
        self.check_is_guest(player)?;
        if !is_own() && (was_own || hold.is_none() || self.roster.lock().is_taken(&name)) {
            return Err(self.taken(&name));
        }
        let renaming = Renaming {
            player: player.clone(),
            name: name.clone(),
            folded: fold(&name),
            skeleton: skeleton(&name),
        };
        if !self.store.account_store().rename_guest(renaming).await? {
            return Err(not_a_guest());
        }
        self.roster.lock().rename(player, &name);
        Ok(lock)
    }

    /// Applies another server's change of name.
    #[cfg(feature = "cluster")]
    pub fn update_name(&self, player: &PlayerId, name: &str) {
        self.roster.lock().rename(player, name);
    }

    fn check_is_guest(&self, player: &PlayerId) -> Result<(), Error> {
        self.account(player).map_or(Ok(()), |_| Err(not_a_guest()))
    }
}

fn not_a_guest() -> Error {
    ErrorCode::NotAllowed.because(text!("name.of_account", "An account keeps its name."))
}
