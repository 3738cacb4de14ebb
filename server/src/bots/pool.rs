//! Where bots think: on a few threads of their own, and never on those that serve sockets.

use std::{
    collections::VecDeque,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex};
use tokio::sync::oneshot;

use super::{Allowance, Desk, Tables};

/// A worker with nothing to do gives its tables' memory back after this long.
const KEEP_TABLES: Duration = Duration::from_mins(1);
/// Searches recurse, and deeply in a debug build.
const STACK_BYTES: usize = 16 << 20;

pub(crate) struct Pool(Arc<Shared>);

struct Shared {
    queues: Mutex<Queues>,
    work_arrived: Condvar,
    workers: usize,
}

#[derive(Default)]
struct Queues {
    urgent: VecDeque<Job>,
    patient: VecDeque<Job>,
    closed: bool,
}

struct Job {
    allowance: Allowance,
    work: Box<dyn FnOnce(&mut Desk) + Send>,
}

impl Pool {
    pub fn start(workers: usize) -> io::Result<Self> {
        let pool = Self(Arc::new(Shared {
            queues: Mutex::default(),
            work_arrived: Condvar::new(),
            workers,
        }));
        for _ in 0..workers {
            let shared = Arc::clone(&pool.0);
            let worker = thread::Builder::new().name("bot".to_owned()).stack_size(STACK_BYTES);
            worker.spawn(move || shared.work())?;
        }
        Ok(pool)
    }

    /// How many urgent thoughts wait for a worker.
    pub fn queued(&self) -> usize {
        self.0.queues.lock().urgent.len()
    }

    /// Work that somebody at a table waits for. `None` if it panics; dropping the future cancels it.
    pub fn think<T: Send + 'static, F: FnOnce(&mut Desk) -> T + Send + 'static>(
        &self,
        allowance: Allowance,
        work: F,
    ) -> impl Future<Output = Option<T>> + use<T, F> {
        self.enqueue(|queues| &mut queues.urgent, allowance, work)
    }

    /// Work that begins only when no game waits. Keep it short, since nothing interrupts it.
    pub fn think_when_idle<T: Send + 'static, F: FnOnce(&mut Desk) -> T + Send + 'static>(
        &self,
        allowance: Allowance,
        work: F,
    ) -> impl Future<Output = Option<T>> + use<T, F> {
        self.enqueue(|queues| &mut queues.patient, allowance, work)
    }

    fn enqueue<T: Send + 'static, F: FnOnce(&mut Desk) -> T + Send + 'static>(
        &self,
        queue: fn(&mut Queues) -> &mut VecDeque<Job>,
        allowance: Allowance,
        work: F,
    ) -> impl Future<Output = Option<T>> + use<T, F> {
        let (answer, answered) = oneshot::channel();
        let work = Box::new(move |desk: &mut Desk| {
            if !answer.is_closed() {
                let _ = answer.send(work(desk));
            }
        });
        queue(&mut self.0.queues.lock()).push_back(Job { allowance, work });
        self.0.work_arrived.notify_one();
        async { answered.await.ok() }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.0.queues.lock().closed = true;
        self.0.work_arrived.notify_all();
    }
}

impl Shared {
    fn work(&self) {
        let mut tables = Tables::default();
        while let Some((job, waiting)) = self.next_job(&mut tables) {
            let share = self.workers as f64 / (self.workers + waiting) as f64;
            let deadline = job.allowance.deadline(Instant::now(), share);
            let mut desk = Desk { rng: rand::make_rng(), deadline, tables: &mut tables };
            if catch_unwind(AssertUnwindSafe(|| (job.work)(&mut desk))).is_err() {
                tables = Tables::default();
            }
        }
    }

    /// With the number of urgent jobs behind it. `None` once the pool is gone.
    fn next_job(&self, tables: &mut Tables) -> Option<(Job, usize)> {
        let mut queues = self.queues.lock();
        while !queues.closed {
            if let Some(job) = queues.urgent.pop_front().or_else(|| queues.patient.pop_front()) {
                return Some((job, queues.urgent.len()));
            }
            if self.work_arrived.wait_for(&mut queues, KEEP_TABLES).timed_out() {
                *tables = Tables::default();
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use futures::future::join_all;

    use super::*;

    const HOUR: Allowance = Allowance::of(Duration::from_hours(1));

    /// A pool whose one worker is busy until the sender is dropped.
    fn busy_pool() -> (Pool, mpsc::Sender<()>, impl Sized) {
        let pool = Pool::start(1).unwrap();
        let ((hold, held), (begin, begun)) = (mpsc::channel(), mpsc::channel());
        let blocker = pool.think(HOUR, move |_| (begin.send(()), held.recv()));
        begun.recv().unwrap();
        (pool, hold, blocker)
    }

    /// How many times this has been called on the worker's tables.
    fn count(desk: &mut Desk) -> u32 {
        let calls = desk.tables.get::<u32>();
        *calls += 1;
        *calls
    }

    #[tokio::test]
    async fn games_go_first_and_cancelled_work_is_skipped() {
        let (pool, hold, _blocker) = busy_pool();
        let patient = pool.think_when_idle(HOUR, count);
        drop(pool.think(HOUR, count));
        let urgent = pool.think(HOUR, count);
        assert_eq!(pool.queued(), 2);
        drop(hold);
        assert_eq!((urgent.await, patient.await), (Some(1), Some(2)));
    }

    #[tokio::test]
    async fn a_queue_shares_out_the_time() {
        let (pool, hold, _blocker) = busy_pool();
        let minutes = |desk: &mut Desk| {
            ((desk.deadline - Instant::now()).as_secs_f64() / 60.0).round() as u32
        };
        let thoughts = [(); 4].map(|()| pool.think(HOUR, minutes));
        drop(hold);
        assert_eq!(join_all(thoughts).await, [15, 20, 30, 60].map(Some));
    }

    #[tokio::test]
    async fn a_panic_costs_one_thought_and_the_tables() {
        let pool = Pool::start(1).unwrap();
        assert_eq!(pool.think(HOUR, count).await, Some(1));
        assert_eq!(pool.think(HOUR, |_| -> u32 { panic!("a planted fault") }).await, None);
        assert_eq!(pool.think(HOUR, count).await, Some(1));
    }
}
