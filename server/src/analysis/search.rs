//! One connection's search of a position: first values at once, and then deeper ones in slices of
//! whatever time the engines have to spare.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use parlor_protocol::{self as wire, Error, Message};
use tokio_util::task::{AbortOnDropHandle, TaskTracker, task_tracker::TaskTrackerToken};

use super::judgement::{rounded_chances, rounded_discs};
use crate::{
    bots::{Analyse, Evaluation, Line, Observation, Query, Score, SearchContext, TimeBudget},
    pubsub::{Outbox, Topic},
    text::internal_error,
    workers::{Requester, Work, Workers},
};

const FIRST_VALUES: Duration = Duration::from_millis(40);
/// While searches outnumber the threads, they take turns. A turn that gets no deeper doubles the next.
const FIRST_TURN: Duration = Duration::from_millis(80);
const LONGEST_TURN: Duration = Duration::from_millis(1280);

/// What all of a server's searches share.
pub(super) struct Searches {
    pub workers: Arc<Workers>,
    /// For each, from its request.
    pub max_time: Duration,
    /// Counts them, with those that wait for their first values.
    pub running: TaskTracker,
}

/// A search that has its first values.
pub(crate) struct Search {
    shared: Arc<Searches>,
    _running: TaskTrackerToken,
    requester: Requester,
    analyse: Analyse,
    observation: Arc<Observation>,
    query: Query,
    began: Instant,
    best: Evaluation,
    iterations: usize,
    is_done: bool,
}

/// Dropping it ends the search, and nothing of it is sent afterwards.
pub(crate) struct FollowedSearch {
    _task: AbortOnDropHandle<()>,
    follower: Arc<Mutex<Follower>>,
}

struct Follower {
    outbox: Option<Arc<Outbox>>,
    /// Each search has its own, so that its messages never replace an earlier search's.
    topic: Topic,
    sent: Evaluation,
    /// How many the engine had reported by then. Depths cannot tell, since a solver's passes share one.
    iterations: usize,
}

impl Search {
    pub(super) async fn begin(
        shared: Arc<Searches>,
        requester: Requester,
        analyse: Analyse,
        observation: Observation,
        lines: usize,
    ) -> Result<Self, Error> {
        let running = shared.running.token();
        let (observation, query) = (Arc::new(observation), Query { lines, ..Query::BEST_LINE });
        let (began, seen) = (Instant::now(), Arc::clone(&observation));
        let search = move |context: &mut SearchContext| {
            let mut reported = Vec::new();
            let last = analyse(&seen, query, context, &mut |found| reported.push(found));
            Some((reported.len(), reported.pop().or(last)?, !context.is_cut_short()))
        };
        let budget = TimeBudget::of(FIRST_VALUES.min(shared.max_time));
        let found = shared.workers.think(Work::FirstValues, requester.clone(), budget, search);
        let (iterations, best, is_done) = found.await?.ok_or_else(internal_error)?;
        Ok(Self {
            shared,
            _running: running,
            requester,
            analyse,
            observation,
            query,
            began,
            best,
            iterations,
            is_done,
        })
    }

    pub fn report(&self) -> wire::Analysis {
        message(&self.best, self.is_done)
    }

    /// Sends each deeper result until it is done.
    pub fn follow(self, outbox: Arc<Outbox>) -> Option<FollowedSearch> {
        static NUMBER: AtomicU32 = AtomicU32::new(0);
        let topic = Topic::Analysis(NUMBER.fetch_add(1, Ordering::Relaxed));
        let (sent, iterations) = (self.best.clone(), self.iterations);
        let follower = Follower { outbox: Some(outbox), topic, sent, iterations };
        let follower = (!self.is_done).then(|| Arc::new(Mutex::new(follower)))?;
        let task = AbortOnDropHandle::new(tokio::spawn(self.deepen(Arc::clone(&follower))));
        Some(FollowedSearch { _task: task, follower })
    }

    async fn deepen(self, follower: Arc<Mutex<Follower>>) {
        let (mut turn, workers) = (FIRST_TURN, &self.shared.workers);
        let left = || self.shared.max_time.saturating_sub(self.began.elapsed());
        while !left().is_zero() {
            let before = follower.lock().iterations;
            let (time, time_if_crowded) = match self.best.depth {
                // An opening rule's steps take all the time that they get, and report no depths.
                0 if before == 0 => (LONGEST_TURN.min(left()), LONGEST_TURN),
                _ => (left(), turn),
            };
            let (budget, search) =
                (TimeBudget::of(time), self.slice(&follower, before, time_if_crowded));
            let slice = workers.think(Work::Deepening, self.requester.clone(), budget, search);
            // The limit counts the wait for a thread too.
            let Ok(Ok(false)) = tokio::time::timeout(left() + FIRST_TURN, slice).await else {
                break;
            };
            if follower.lock().iterations == before {
                turn = LONGEST_TURN.min(2 * turn);
            }
        }
        let mut follower = follower.lock();
        let last = follower.sent.clone();
        follower.send(last, true);
        follower.outbox = None;
    }

    /// Begins again from the first depth, which the worker's table makes quick. It says whether the
    /// search is done.
    fn slice(
        &self,
        follower: &Arc<Mutex<Follower>>,
        already_sent: usize,
        time_if_crowded: Duration,
    ) -> impl FnOnce(&mut SearchContext) -> bool + Send + use<> {
        let (analyse, query) = (self.analyse, self.query);
        let (follower, observation) = (Arc::clone(follower), Arc::clone(&self.observation));
        let (running, threads) =
            (self.shared.running.clone(), self.shared.workers.engine_threads());
        move |context| {
            // Asked only now, because a search that came while this one queued has not stopped it.
            if running.len() > threads {
                context.deadline = context.deadline.min(Instant::now() + time_if_crowded);
            }
            let mut iterations = 0;
            let mut report = |found| {
                iterations += 1;
                if iterations > already_sent {
                    let mut follower = follower.lock();
                    follower.iterations = iterations;
                    follower.send(found, false);
                }
            };
            let Some(last) = analyse(&observation, query, context, &mut report) else {
                return true;
            };
            // An opening rule's step would begin afresh each time, so one whole turn settles it.
            let is_settled_step =
                last.depth == 0 && already_sent == 0 && !context.stop.is_cancelled();
            let is_done = !context.is_cut_short() || is_settled_step;
            if is_done {
                follower.lock().sent = last;
            }
            is_done
        }
    }
}

impl Follower {
    fn send(&mut self, found: Evaluation, is_done: bool) {
        if let Some(outbox) = &self.outbox {
            outbox.send_latest(self.topic, Message::Analysis(message(&found, is_done)));
        }
        self.sent = found;
    }
}

impl Drop for FollowedSearch {
    fn drop(&mut self) {
        self.follower.lock().outbox = None;
    }
}

fn message(found: &Evaluation, is_done: bool) -> wire::Analysis {
    let lines = found.lines.iter().map(line).collect();
    wire::Analysis::builder().lines(lines).depth(found.depth).done(is_done).build()
}

fn line(Line { first, rest, chances, score }: &Line) -> wire::Line {
    let (value, is_exact, wins_in, loses_in) = match *score {
        Score::Unproven => (rounded_chances(*chances), false, None, None),
        Score::Discs(discs) => (rounded_discs(discs), false, None, None),
        Score::ExactDiscs(discs) => (discs as f32, true, None, None),
        Score::WinsIn(stones) => (1.0, true, Some(stones.div_ceil(2)), None),
        Score::LosesIn(stones) => (0.0, true, None, Some(stones.div_ceil(2))),
    };
    let line = wire::Line::builder().first(first.clone()).moves(rest.clone()).score(value);
    line.exact(is_exact).maybe_wins_in(wins_in).maybe_loses_in(loses_in).build()
}

#[cfg(test)]
mod tests {
    use std::{future::poll_fn, sync::mpsc};

    use super::*;
    use crate::analysis::PlayedLine;

    async fn begin(shared: &Arc<Searches>) -> Search {
        let line = PlayedLine::start("othello", &wire::Rules::default(), None).unwrap();
        let (analyse, seen) = (line.game.engine().unwrap().analyse, line.observation().unwrap());
        Search::begin(Arc::clone(shared), Requester::default(), analyse, seen, 1).await.unwrap()
    }

    #[tokio::test]
    async fn a_search_that_was_alone_when_it_queued_takes_turns_with_a_later_one() {
        let (workers, max_time) = (Arc::new(Workers::start(1).unwrap()), Duration::from_hours(1));
        let shared = Arc::new(Searches { workers, max_time, running: TaskTracker::new() });
        let [first_outbox, later_outbox] = [(); 2].map(|()| Arc::new(Outbox::default()));
        let first = begin(&shared).await;

        let (hold, held) = mpsc::channel::<()>();
        let _blocker = shared.workers.run(Work::BotMove, Requester::default(), move || held.recv());
        let _first = first.follow(first_outbox);
        // This runtime has one thread, so the first search now queues for its turn.
        tokio::task::yield_now().await;
        let (later, ()) = tokio::join!(biased; begin(&shared), async { drop(hold) });

        let _later = later.follow(Arc::clone(&later_outbox));
        let deeper = poll_fn(|context| later_outbox.poll_filled(context));
        tokio::time::timeout(Duration::from_secs(20), deeper).await.unwrap();
    }
}
