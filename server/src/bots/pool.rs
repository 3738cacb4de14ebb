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
    /// Each thought that waits for a worker holds a clone, and lets go even if it is cancelled.
    queue: Arc<()>,
    budget: Duration,
}

impl Pool {
    /// A pool that leaves one core for people's moves, if there is more than one.
    pub fn new(budget: Duration) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            workers: Arc::new(Semaphore::new((cores - 1).max(1))),
            queue: Arc::default(),
            budget,
        }
    }

    /// How many bots wait for their turn to think.
    pub fn queued(&self) -> usize {
        Arc::strong_count(&self.queue) - 1
    }

    /// The bot's move; `None` if it has none to give, or panics.
    pub fn think(&self, bot: Bot, sight: Sight) -> impl Future<Output = Option<Move>> + use<> {
        let (workers, budget) = (Arc::clone(&self.workers), self.budget);
        let place = Arc::clone(&self.queue);
        async move {
            let worker = workers.acquire_owned().await.ok()?;
            drop(place);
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

#[cfg(test)]
mod tests {
    use parlor_protocol::{Rules, View};

    use super::*;

    #[tokio::test]
    async fn a_thought_leaves_the_queue_when_it_is_taken_up_or_cancelled() {
        let pool = Pool::new(Duration::from_secs(1));
        let sight = || Sight { rules: Rules::new(), view: View::Unknown(().into()), legal: vec![] };
        let [taken_up, cancelled] = [(); 2].map(|()| pool.think(|_, _| None, sight()));
        assert_eq!(pool.queued(), 2);
        taken_up.await;
        assert_eq!(pool.queued(), 1);
        drop(cancelled);
        assert_eq!(pool.queued(), 0);
    }
}
