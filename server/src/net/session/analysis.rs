//! Requests that set an engine thinking outside any game.

use std::time::Duration;

use parlor_protocol::{Error, ErrorCode, Message, request::AskOpening};
use rand::{SeedableRng, rngs::StdRng};

use super::Session;
use crate::{bots::Allowance, catalog, text::internal_fault};

impl Session {
    pub(super) async fn suggest_opening(&self, ask: AskOpening) -> Result<(), Error> {
        let bad_rules = |text| ErrorCode::BadRules.because(text);
        let game = catalog::find(&ask.game).map_err(bad_rules)?;
        let rules = game.profile.complete(&ask.rules.unwrap_or_default()).map_err(bad_rules)?;
        game.analyst().map_err(bad_rules)?;
        self.services.limiter.analysis(self.visitor)?;
        // An opening takes a fixed effort, and looks at no deadline.
        let thought =
            self.services.bots.think_when_idle(Allowance::of(Duration::ZERO), move |desk| {
                desk.rng = StdRng::seed_from_u64(ask.seed);
                game.opening(&rules, desk)
            });
        self.outbox.send(Message::Opening(thought.await.flatten().ok_or_else(internal_fault)?));
        Ok(())
    }
}
