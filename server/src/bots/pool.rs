//! Where bots think: a few at a time, and never on the threads that serve sockets.

use std::{
    num::NonZero,
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_protocol::Move;
use tokio::sync::Semaphore;

use super::{Bot, Sight};

pub(crate) struct Pool {
    workers: Arc<Semaphore>,
    budget: Duration,
}

impl Pool {
    /// A pool that leaves one core for people's moves, if there is more than one.
    pub fn new(budget: Duration) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { workers: Arc::new(Semaphore::new((cores - 1).max(1))), budget }
    }

    /// The bot's move; `None` if it has none to give, or panics.
    pub fn think(&self, bot: Bot, sight: Sight) -> impl Future<Output = Option<Move>> + use<> {
        let (workers, budget) = (Arc::clone(&self.workers), self.budget);
        async move {
            let worker = workers.acquire_owned().await.ok()?;
            let thought = tokio::task::spawn_blocking(move || {
                let began = Instant::now();
                let mv = bot(&sight, &mut rand::make_rng());
                drop(worker);
                (mv, began.elapsed())
            });
            let (mv, took) = thought.await.ok()?;
            if took > budget {
                tracing::warn!(?took, ?budget, "a bot thought for longer than --bot-time");
            }
            mv
        }
    }
}
