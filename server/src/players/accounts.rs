//! Players who keep their name with a password.

use std::{net::IpAddr, sync::Arc};

use parlor_protocol::{Error, ErrorCode, Leader, PlayerId, Profile};
use tokio::sync::{RwLockReadGuard, RwLockWriteGuard};

use super::{Players, SignedIn, hash, password, random_word};
use crate::{
    store::{Account, Revoked},
    text::{excerpt, internal_fault, text},
    workers::{Requester, Work},
};

const CHANGES_SHOWN: usize = 200;

/// Shows that somebody knew an account's password, as it was then.
pub(crate) struct Proof {
    account: Account,
    hash: String,
}

/// While it is held nobody signs in, so that a token which is being revoked lets nobody slip through.
pub(crate) type Pause<'a> = RwLockWriteGuard<'a, ()>;

impl Players {
    pub fn account(&self, player: &PlayerId) -> Option<Account> {
        self.roster.lock().account(player).cloned()
    }

    pub fn account_called(&self, name: &str) -> Result<Account, Error> {
        self.roster.lock().account_called(name).cloned().ok_or_else(|| {
            let text =
                text!("account.unknown", "No account is called {name}.", name = excerpt(name));
            ErrorCode::NoSuchPlayer.because(text)
        })
    }

    /// To be held from before a token or a proof is looked at until its connection can be dismissed.
    pub async fn signing_in(&self) -> RwLockReadGuard<'_, ()> {
        self.changing.read().await
    }

    /// Returns once whoever was signing in can be dismissed.
    pub async fn await_sign_ins(&self) {
        drop(self.changing.write().await);
    }

    /// Takes in what another server has done to an account; with `None`, deleted it.
    pub fn hear_of(&self, player: &PlayerId, account: Option<Account>) {
        match account {
            Some(account) => self.roster.lock().enrol(account),
            None => self.roster.lock().strike_off(player),
        }
    }

    pub async fn prove(
        &self,
        requester: Requester,
        account: Account,
        typed: &str,
    ) -> Result<Proof, Error> {
        match self.store.club().password_hash(account.player.clone()).await? {
            Some(hash)
                if password::matches(&self.workers, requester, typed, hash.clone()).await? =>
            {
                Ok(Proof { account, hash })
            }
            _ => Err(wrong_password()),
        }
    }

    /// Signs the account in, with a token for this device.
    pub async fn admit_by(
        self: &Arc<Self>,
        proof: Proof,
        from: IpAddr,
    ) -> Result<(SignedIn, String), Error> {
        let Account { player, name, .. } = self.redeem(proof).await?;
        let signed_in = self.connect_as(&player, &name, from).await?.ok_or_else(internal_fault)?;
        let token = random_word(32);
        self.save(&signed_in, hash(&token)).await?;
        Ok((signed_in, token))
    }

    pub async fn register(
        &self,
        requester: Requester,
        account: Account,
        typed: &str,
    ) -> Result<(), Error> {
        let hash = password::hash(&self.workers, requester, typed).await?;
        let _pause = self.changing.write().await;
        if self.account(&account.player).is_some() || self.account_called(&account.name).is_ok() {
            let text =
                text!("account.exists", "{name} has a password already.", name = account.name);
            return Err(ErrorCode::NotAllowed.because(text));
        }
        self.store.club().set_password(account.clone(), hash, None).await?;
        self.roster.lock().enrol(account);
        Ok(())
    }

    /// Signs out every device but the one with this token.
    pub async fn change_password(
        &self,
        requester: Requester,
        proof: Proof,
        typed: &str,
        token: &str,
    ) -> Result<Pause<'_>, Error> {
        let new = password::hash(&self.workers, requester, typed).await?;
        let pause = self.changing.write().await;
        let account = self.redeem(proof).await?;
        self.store.club().set_password(account, new, Some(Revoked::AllBut(hash(token)))).await?;
        Ok(pause)
    }

    /// Gives the account a random password, and signs it out everywhere.
    pub async fn reset_password(&self, name: &str) -> Result<(Account, String, Pause<'_>), Error> {
        let random = random_word(14);
        let hash = password::hash(&self.workers, Requester::default(), &random).await?;
        let pause = self.changing.write().await;
        let account = self.account_called(name)?;
        self.store.club().set_password(account.clone(), hash, Some(Revoked::All)).await?;
        Ok((account, random, pause))
    }

    /// Revokes that token, or with none all of the player's.
    pub async fn sign_out(
        &self,
        player: &PlayerId,
        token: Option<&str>,
    ) -> Result<Pause<'_>, Error> {
        let pause = self.changing.write().await;
        let revoked = token.map_or(Revoked::All, |token| Revoked::Only(hash(token)));
        self.store.club().revoke(player.clone(), revoked).await?;
        Ok(pause)
    }

    pub async fn delete(&self, proof: Proof) -> Result<Pause<'_>, Error> {
        let pause = self.changing.write().await;
        let Account { player, .. } = self.redeem(proof).await?;
        if self.roster.lock().has_or_awaits_a_seat(&player) {
            let text = text!("account.still_playing", "Finish, resign or leave your games first.");
            return Err(ErrorCode::NotAllowed.because(text));
        }
        self.store.club().erase(player.clone()).await?;
        self.roster.lock().strike_off(&player);
        Ok(pause)
    }

    /// Only the account itself is shown its private games.
    pub async fn profile(&self, requester: Requester, account: Account) -> Result<Profile, Error> {
        let (Account { player, name, is_bot }, store) = (account, Arc::clone(&self.store));
        let is_own = requester.player.as_ref() == Some(&player);
        let job = async move {
            let ratings = store.club().ratings(player.clone(), CHANGES_SHOWN, is_own).await?;
            let profile = Profile::builder().player(player).name(name).bot(is_bot);
            Ok(profile.ratings(ratings.into_iter().collect()).build())
        };
        self.workers.run_async(Work::Archive, requester, job).await
    }

    pub async fn leaders(
        &self,
        requester: Requester,
        game: &'static str,
        most: usize,
    ) -> Result<Vec<Leader>, Error> {
        let store = Arc::clone(&self.store);
        let job = async move { Ok(store.club().leaders(game, most).await?) };
        self.workers.run_async(Work::Archive, requester, job).await
    }

    /// A connection outlives its token until this server hears that another has revoked it.
    pub async fn check_still_signed_in(&self, token: &str) -> Result<(), Error> {
        let _steady = self.signing_in().await;
        self.store.identity(hash(token)).await?.map(drop).ok_or_else(signed_out)
    }

    /// The password may have changed while it was being checked.
    async fn redeem(&self, Proof { account, hash }: Proof) -> Result<Account, Error> {
        let current = self.store.club().password_hash(account.player.clone()).await?;
        if current == Some(hash) { Ok(account) } else { Err(wrong_password()) }
    }
}

pub(crate) fn signed_out() -> Error {
    ErrorCode::NotAllowed.because(text!("account.signed_out", "You have been signed out."))
}

fn wrong_password() -> Error {
    ErrorCode::BadPassword
        .because(text!("account.wrong_password", "That is not this account's password."))
}
