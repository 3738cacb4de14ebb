//! Requests about accounts, ratings and quick match.

use std::sync::Arc;

use parlor_protocol::{
    Error, ErrorCode, Leaders, Message, Request,
    request::{AskLeaders, ChangePassword, Register},
};

use super::Session;
use crate::{catalog, net::Services, players::Proof, room::Caller, store::Account, text::text};

const LEADERS: usize = 50;

impl Session {
    /// Gives back a request that is none of these.
    pub(super) async fn serve_club(
        &self,
        caller: &Arc<Caller>,
        request: Request,
    ) -> Result<Option<Request>, Error> {
        let Services { players, lobby, limiter, moderation, store, .. } = &*self.services;
        match request {
            Request::Register(Register { password, bot, .. }) => {
                let _counted = limiter.sign_in(self.visitor, &caller.player)?;
                let account = Account {
                    player: caller.player.clone(),
                    name: caller.name.clone(),
                    is_bot: bot,
                };
                players.register(self.requester(caller), account, &password).await?;
                tracing::info!("registered");
            }
            Request::ChangePassword(ChangePassword { password, new_password, .. }) => {
                let proof = self.prove_again(caller, &password).await?;
                let _pause = players
                    .change_password(self.requester(caller), proof, &new_password, &caller.token)
                    .await?;
                moderation
                    .sign_out(|other| other.player == caller.player && other.token != caller.token);
            }
            Request::SignOut(asked) => {
                self.own_account(caller)?;
                let token = (!asked.everywhere).then_some(caller.token.as_str());
                let _pause = players.sign_out(&caller.player, token).await?;
                moderation.sign_out(|other| {
                    other.player == caller.player && token.is_none_or(|it| it == other.token)
                });
            }
            Request::DeleteAccount(asked) => {
                let pause =
                    players.delete(self.prove_again(caller, &asked.password).await?).await?;
                moderation.sign_out(|other| other.player == caller.player);
                moderation.forget(&caller.player);
                drop(pause);
                lobby.forget(&caller.player).await;
                tracing::info!("deleted their account");
            }
            Request::Profile(asked) => {
                limiter.archive(self.visitor)?;
                let account = asked.name.map_or_else(
                    || self.own_account(caller),
                    |name| players.account_called(&name),
                )?;
                self.outbox
                    .send(Message::Profile(players.profile(account, Some(&caller.player)).await?));
            }
            Request::Leaders(AskLeaders { game, .. }) => {
                limiter.archive(self.visitor)?;
                let entry = catalog::find(&game).map_err(|why| ErrorCode::BadRules.because(why))?;
                let leaders = store.club().leaders(entry.profile.name, LEADERS).await?;
                self.outbox
                    .send(Message::Leaders(Leaders::builder().game(game).players(leaders).build()));
            }
            Request::Seek(asked) => {
                limiter.new_room(self.visitor, &caller.player, lobby)?;
                lobby.seek(caller, &asked.game, &asked.rules.unwrap_or_default()).await?;
            }
            Request::Unseek => lobby.stop_seeking(self.connection),
            other => return Ok(Some(other)),
        }
        Ok(None)
    }

    pub(super) fn own_account(&self, caller: &Caller) -> Result<Account, Error> {
        self.services.players.account(&caller.player).ok_or_else(|| {
            ErrorCode::NotAllowed.because(text!(
                "account.needed",
                "That takes an account. Give your name a password first."
            ))
        })
    }

    /// Counted even when right, since each costs a hash.
    async fn prove_again(&self, caller: &Caller, password: &str) -> Result<Proof, Error> {
        let account = self.own_account(caller)?;
        let _counted = self.services.limiter.sign_in(self.visitor, &caller.player)?;
        self.services.players.prove(self.requester(caller), account, password).await
    }
}
