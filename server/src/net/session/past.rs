//! Requests about games that are over.

use std::sync::Arc;

use parlor_protocol::{Error, ErrorCode, Message, request::AskHistory};

use super::Session;
use crate::room::{Caller, Finished, Frame};

impl Session {
    pub(super) async fn list_history(&self, caller: &Caller, ask: AskHistory) -> Result<(), Error> {
        self.services.limiter.archive(self.visitor)?;
        let other = ask.name.map(|name| self.services.players.account_called(&name)).transpose()?;
        let player = other.as_ref().map_or(&caller.player, |account| &account.player);
        let (requester, is_own) = (self.requester(caller), *player == caller.player);
        let history =
            self.services.archive.history(requester, player.clone(), is_own, ask.before).await?;
        self.outbox.send(Message::History(history));
        Ok(())
    }

    pub(super) async fn replay(&self, caller: &Caller, code: &str) -> Result<(), Error> {
        let show = |game: &Finished| Ok(Frame::from(Message::Replay(Box::new(game.replay()))));
        self.outbox.send(
            self.services.finished_game(self.visitor, Some(&caller.player), code, show).await?,
        );
        Ok(())
    }

    /// A connection follows one review at a time.
    pub(super) async fn review(&mut self, caller: &Caller, code: &str) -> Result<(), Error> {
        let show = |game: &Finished| Ok((game.game(), game.state().clone(), game.sights()));
        let (game, end, sights) =
            self.services.finished_game(self.visitor, Some(&caller.player), code, show).await?;
        let analyst = game.analyst().map_err(|why| ErrorCode::NotAllowed.because(why))?;
        self.services.limiter.analysis(self.visitor)?;
        self.review = None;
        self.review = Some(self.services.reviews.follow(
            self.requester(caller),
            end,
            sights,
            analyst,
            Arc::clone(&self.outbox),
        ));
        Ok(())
    }
}
