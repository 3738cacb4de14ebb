//! What the engines do for people: hints, openings for matches, and reviews.

mod review;

use std::{sync::Arc, time::Duration};

use parlor_protocol::{Error, Hint, Opening, Rules, State};
use rand::{SeedableRng, rngs::StdRng};

pub(crate) use self::review::ReviewedGame;
use self::review::{Cache, Review};
use crate::{
    bots::{Observation, SearchContext, TimeBudget},
    catalog::{self, CatalogEntry},
    text::internal_error,
    workers::{Requester, Work, Workers},
};

/// The asker's clock runs meanwhile.
const HINT_TIME: Duration = Duration::from_millis(400);
/// For each position of a review. A game's bot may have to wait this long behind it.
const TIME_PER_POSITION: Duration = Duration::from_millis(150);
/// So many positions of a review take about as long as a hint, and cost the same.
pub(crate) const POSITIONS_A_HINT: usize = 3;

pub(crate) struct Analysis {
    workers: Arc<Workers>,
    bot_time: Duration,
    reviews: Cache,
}

impl Analysis {
    pub fn new(workers: Arc<Workers>, bot_time: Duration) -> Self {
        Self { workers, bot_time, reviews: Cache::default() }
    }

    /// The best move, from the state of the seat to move.
    pub async fn hint(&self, requester: Requester, state: State) -> Result<Hint, Error> {
        let hint = Hint::builder().room(state.room).ply(state.ply);
        let game = catalog::find(&state.game).ok();
        let (game, observation) = game.zip(Observation::of(state)).ok_or_else(internal_error)?;
        let budget = TimeBudget::of(self.bot_time.min(HINT_TIME));
        let best = self.workers.think(Work::Hint, requester, budget, move |context| {
            game.best_move(&observation, context)
        });
        Ok(hint.best(best.await?.ok_or_else(internal_error)?).build())
    }

    pub async fn opening(
        &self,
        requester: Requester,
        game: &'static CatalogEntry,
        rules: Rules,
        seed: u64,
    ) -> Result<Opening, Error> {
        let search = move |context: &mut SearchContext| {
            context.rng = StdRng::seed_from_u64(seed);
            game.opening(&rules, context)
        };
        // An opening takes a fixed number of nodes, and looks at no deadline.
        let budget = TimeBudget::of(Duration::ZERO);
        self.workers
            .think(Work::Opening, requester, budget, search)
            .await?
            .ok_or_else(internal_error)
    }

    pub fn review(&self, game: ReviewedGame) -> Review {
        let budget = TimeBudget::of(self.bot_time.min(TIME_PER_POSITION));
        Review::new(game, &self.reviews, Arc::clone(&self.workers), budget)
    }
}
