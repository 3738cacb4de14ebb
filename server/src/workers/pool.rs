//! A fixed number of threads that serve one fair queue.

use std::{
    io,
    net::IpAddr,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    thread,
    time::Duration,
};

use parking_lot::{Condvar, Mutex};
use parlor_protocol::PlayerId;
use tokio::sync::oneshot;

use super::{Requester, Work, fair_queue::FairQueue};
use crate::bots::SearchTables;

/// A worker with nothing to do gives its tables' memory back after this long.
const KEEP_TABLES: Duration = Duration::from_mins(1);
/// Searches recurse, and deeply in a debug build.
const STACK_BYTES: usize = 16 << 20;

pub(super) struct Pool(Arc<Shared>);

/// What a job is lent by the thread that runs it.
pub(super) struct Worker<'a> {
    pub tables: &'a mut SearchTables,
    /// The part of one thread that would be this job's, if all that wait ran at once.
    pub share: f64,
}

struct Shared {
    /// `None` once the pool is dropped.
    queue: Mutex<Option<FairQueue<Group, Job>>>,
    job_arrived: Condvar,
    threads: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Group {
    Work(Work),
    Network(Option<IpAddr>),
    Player(Option<PlayerId>),
}

type Job = Box<dyn FnOnce(Worker) + Send>;

impl Pool {
    pub fn start(name: &str, threads: usize) -> io::Result<Self> {
        let queue = Mutex::new(Some(FairQueue::new()));
        let pool = Self(Arc::new(Shared { queue, job_arrived: Condvar::new(), threads }));
        for _ in 0..threads {
            let shared = Arc::clone(&pool.0);
            let thread = thread::Builder::new().name(name.to_owned()).stack_size(STACK_BYTES);
            thread.spawn(move || shared.serve())?;
        }
        Ok(pool)
    }

    pub fn queued(&self, work: Work) -> usize {
        self.0.queue.lock().as_ref().map_or(0, |queue| queue.len_of(&Group::Work(work)))
    }

    /// The receiver fails if the job panics, and dropping it cancels a job that has not begun.
    pub fn submit<T: Send + 'static>(
        &self,
        work: Work,
        Requester { network, player }: Requester,
        job: impl FnOnce(Worker) -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (reply, done) = oneshot::channel();
        let job: Job = Box::new(move |worker| {
            if !reply.is_closed() {
                let _ = reply.send(job(worker));
            }
        });
        if let Some(queue) = &mut *self.0.queue.lock() {
            queue.push(&[Group::Work(work), Group::Network(network), Group::Player(player)], job);
        }
        self.0.job_arrived.notify_one();
        done
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let unserved = self.0.queue.lock().take();
        self.0.job_arrived.notify_all();
        drop(unserved);
    }
}

impl Shared {
    fn serve(&self) {
        let mut tables = SearchTables::default();
        while let Some((job, one_in)) = self.next_job(&mut tables) {
            let share = self.threads as f64 / (self.threads + one_in - 1) as f64;
            if catch_unwind(AssertUnwindSafe(|| job(Worker { tables: &mut tables, share })))
                .is_err()
            {
                tables = SearchTables::default();
            }
        }
    }

    fn next_job(&self, tables: &mut SearchTables) -> Option<(Job, usize)> {
        let mut queue = self.queue.lock();
        loop {
            if let Some(next) = queue.as_mut()?.pop() {
                return Some(next);
            }
            if self.job_arrived.wait_for(&mut queue, KEEP_TABLES).timed_out() {
                *tables = SearchTables::default();
            }
        }
    }
}
