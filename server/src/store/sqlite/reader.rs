//! The threads that read, each on a connection of its own, so that no commit waits for a read.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
};

use rusqlite::Connection;
use tokio::sync::{RwLock, RwLockWriteGuard, oneshot};

use super::file::{self, OpenError};

/// Each has a thread, so that a sign-in does not wait behind somebody's history.
#[derive(Clone, Copy)]
pub(super) enum Lane {
    /// A few rows by their keys.
    Short,
    Long,
}

enum ReaderJob {
    Read(Box<dyn FnOnce(&Connection) + Send>),
    Close(oneshot::Sender<()>),
}

pub(super) struct Readers {
    lanes: [mpsc::Sender<ReaderJob>; 2],
    /// Shared by each read that is queued or under way.
    reading: Arc<RwLock<()>>,
    wal: PathBuf,
}

impl Readers {
    pub fn start(path: &Path) -> Result<Self, OpenError> {
        let path = path.canonicalize()?;
        let start = || {
            let (connection, (jobs, queue)) = (file::open_reader(&path)?, mpsc::channel());
            let thread = std::thread::Builder::new().name("reader".to_owned());
            thread.spawn(move || serve(connection, &queue))?;
            Ok::<_, OpenError>(jobs)
        };
        let wal = file::with_suffix(&path, "-wal");
        Ok(Self { lanes: [start()?, start()?], reading: Arc::default(), wal })
    }

    /// Sees every write that has been answered. `None` once the store is closed.
    pub async fn read<T: Send + 'static>(
        &self,
        lane: Lane,
        work: impl FnOnce(&Connection) -> T + Send + 'static,
    ) -> Option<T> {
        let reading = Arc::clone(&self.reading).read_owned().await;
        let (reply, answer) = oneshot::channel();
        let _ = self.lanes[lane as usize].send(ReaderJob::Read(Box::new(move |connection| {
            if !reply.is_closed() {
                let _ = reply.send(work(connection));
            }
            drop(reading);
        })));
        answer.await.ok()
    }

    /// Waits for the reads that have been asked for, and holds back any more.
    pub async fn pause(&self) -> RwLockWriteGuard<'_, ()> {
        self.reading.write().await
    }

    /// SQLite restarts its WAL only when nobody is reading it, which overlapping reads prevent.
    pub fn is_wal_overgrown(&self) -> bool {
        self.wal.metadata().is_ok_and(|wal| wal.len() > file::WAL_LIMIT)
    }

    pub async fn close(&self) {
        for lane in &self.lanes {
            let (reply, closed) = oneshot::channel();
            let _ = lane.send(ReaderJob::Close(reply));
            let _ = closed.await;
        }
    }
}

fn serve(connection: Connection, jobs: &mpsc::Receiver<ReaderJob>) {
    for job in jobs {
        match job {
            ReaderJob::Read(work) => work(&connection),
            ReaderJob::Close(reply) => {
                drop(connection);
                let _ = reply.send(());
                return;
            }
        }
    }
}
