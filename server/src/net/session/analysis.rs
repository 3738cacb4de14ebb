//! Requests that set an engine thinking for a person.

use std::time::Duration;

use parlor_protocol::{Error, ErrorCode, Hint, Message, request::AskOpening};
use rand::{SeedableRng, rngs::StdRng};

use super::Session;
use crate::{
    bots::{Allowance, Sight},
    catalog,
    room::Caller,
    text::internal_fault,
    workers::Work,
};

/// The connection waits for its hint, and the asker's clock runs.
const TIME_FOR_A_HINT: Duration = Duration::from_millis(400);

impl Session {
    pub(super) async fn give_hint(
        &self,
        caller: &Caller,
        code_or_table: &str,
    ) -> Result<(), Error> {
        let room = self.find(caller, code_or_table).await?;
        let state = room.state_for_hint(&caller.player).await?;
        let bot = catalog::find(&state.game).ok().and_then(|game| game.strongest_bot());
        let (bot, sight) = bot.zip(Sight::of(state)).ok_or_else(internal_fault)?;
        self.services.limiter.analysis(self.visitor)?;
        let hint = Hint::builder().room(room.code()).ply(sight.moves.len());
        let allowance = Allowance::of(self.services.bot_time.min(TIME_FOR_A_HINT));
        let best = self
            .services
            .workers
            .think(Work::Hint, self.requester(caller), allowance, move |desk| bot(&sight, desk))
            .await?;
        self.outbox.send(Message::Hint(hint.best(best.ok_or_else(internal_fault)?).build()));
        Ok(())
    }

    pub(super) async fn suggest_opening(
        &self,
        caller: &Caller,
        ask: AskOpening,
    ) -> Result<(), Error> {
        let bad_rules = |text| ErrorCode::BadRules.because(text);
        let game = catalog::find(&ask.game).map_err(bad_rules)?;
        let rules = game.profile.complete(&ask.rules.unwrap_or_default()).map_err(bad_rules)?;
        game.analyst().map_err(bad_rules)?;
        self.services.limiter.analysis(self.visitor)?;
        // An opening takes a fixed effort, and looks at no deadline.
        let thought = self.services.workers.think(
            Work::Opening,
            self.requester(caller),
            Allowance::of(Duration::ZERO),
            move |desk| {
                desk.rng = StdRng::seed_from_u64(ask.seed);
                game.opening(&rules, desk)
            },
        );
        self.outbox.send(Message::Opening(thought.await?.ok_or_else(internal_fault)?));
        Ok(())
    }
}
