//! The thread that owns the connection. It commits at once, and whatever arrives during a sync is
//! the next batch.

use std::{
    fs::File,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use rusqlite::Connection;
use tokio::sync::{oneshot, watch};

use super::{corruption, identities, journals::Journals};
use crate::store::{Append, DamageLog, DataPart, Identity, StoreError};

const MAX_BATCH: usize = 4096;
/// Enough for all that a commit can use.
const CACHED_STATEMENTS: usize = 64;
const PROBE_INTERVAL: Duration = Duration::from_millis(500);

pub(super) enum WriterJob {
    Write(Write, Reply),
    Run(Box<dyn FnOnce(&mut Writer) + Send>),
    Close(oneshot::Sender<()>),
}

pub(super) enum Write {
    Append(Append),
    Identity(Identity),
}

type WriteResult = Result<(), StoreError>;
type Reply = oneshot::Sender<WriteResult>;

/// Why a transaction was rolled back.
struct Rollback {
    error: rusqlite::Error,
    /// The write that is to blame, if it is not the disk.
    culprit: Option<usize>,
}

pub(super) struct Writer {
    pub connection: Connection,
    pub journals: Journals,
    health: watch::Sender<bool>,
    damage: Arc<DamageLog>,
    last_commit: Option<Instant>,
    /// Declared after the connection, so that it is released after the file is closed.
    _lock: Option<File>,
}

impl Write {
    /// The part of the data in which this write is most likely to meet a corrupt page.
    fn part(&self) -> DataPart {
        match self {
            Self::Append(Append { ending: None, expected_rev: 1.., .. }) => DataPart::Journal,
            Self::Append(_) => DataPart::Archive,
            Self::Identity(_) => DataPart::Players,
        }
    }
}

impl Writer {
    pub fn new(
        mut connection: Connection,
        lock: Option<File>,
        health: watch::Sender<bool>,
        damage: Arc<DamageLog>,
    ) -> rusqlite::Result<Self> {
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        Ok(Self {
            journals: Journals::index(&mut connection, &damage)?,
            damage,
            connection,
            health,
            last_commit: None,
            _lock: lock,
        })
    }

    pub fn serve(mut self, jobs: &Receiver<WriterJob>) {
        while let Some(first) = self.next_job(jobs) {
            let (mut writes, mut others, mut closed) = (Vec::new(), Vec::new(), None);
            for job in [first].into_iter().chain(jobs.try_iter()).take(MAX_BATCH) {
                match job {
                    WriterJob::Write(write, reply) => writes.push((write, reply)),
                    WriterJob::Run(work) => others.push(work),
                    WriterJob::Close(reply) => closed = Some(reply),
                }
            }
            // Writes go first, so that a read sees every write that was asked for before it.
            self.commit(writes);
            others.into_iter().for_each(|work| work(&mut self));
            if let Some(reply) = closed {
                drop(self);
                let _ = reply.send(());
                return;
            }
        }
    }

    fn next_job(&mut self, jobs: &Receiver<WriterJob>) -> Option<WriterJob> {
        while !*self.health.borrow() {
            let since_last_try = self.last_commit.map_or(PROBE_INTERVAL, |last| last.elapsed());
            match PROBE_INTERVAL.checked_sub(since_last_try).map(|wait| jobs.recv_timeout(wait)) {
                Some(Ok(job)) => return Some(job),
                Some(Err(RecvTimeoutError::Disconnected)) => return None,
                Some(Err(RecvTimeoutError::Timeout)) | None => self.probe(),
            }
        }
        jobs.recv().ok()
    }

    fn commit(&mut self, writes: Vec<(Write, Reply)>) {
        if writes.is_empty() {
            return;
        }
        let (writes, replies): (Vec<_>, Vec<_>) = writes.into_iter().unzip();
        let mut answers = Vec::with_capacity(writes.len());
        let failure = self.write_around_damage(&writes, &mut answers).err();
        self.last_commit = Some(Instant::now());
        // Before the replies, so that whoever hears of a failure finds the store unhealthy.
        self.set_health(failure.as_ref());
        if let Some(error) = failure {
            answers.resize(replies.len(), Err(error.into()));
        }
        for (reply, answer) in replies.into_iter().zip(answers) {
            let _ = reply.send(answer);
        }
    }

    /// Answers the writes in order, until the disk fails. One that meets a corrupt page fails alone.
    /// A savepoint would not do: after such a page, SQLite lets the transaction only roll back.
    fn write_around_damage(
        &mut self,
        writes: &[Write],
        answers: &mut Vec<WriteResult>,
    ) -> rusqlite::Result<()> {
        let (mut end, mut retried) = (writes.len(), None);
        while answers.len() < writes.len() {
            let start = answers.len();
            let is_retry = retried == Some(start);
            let written = self.write_all(&writes[start..end], is_retry);
            // Some errors roll the transaction back by themselves.
            if !self.connection.is_autocommit() {
                self.connection.execute_batch("ROLLBACK")?;
            }
            match written {
                Ok(more) => answers.extend(more),
                Err(Rollback { error, culprit: None }) => return Err(error),
                Err(Rollback { culprit: Some(sound @ 1..), .. }) => {
                    end = start + sound;
                    continue;
                }
                Err(Rollback { error, .. }) => {
                    let error = corruption::report(&self.damage, writes[start].part(), error);
                    if is_retry || !matches!(error, StoreError::Corrupt(_)) {
                        answers.push(Err(error));
                    }
                    retried = Some(start);
                }
            }
            end = writes.len();
        }
        Ok(())
    }

    /// If the first write is a retry, it keeps away from the archive. After an error the transaction
    /// may be open.
    fn write_all(
        &mut self,
        writes: &[Write],
        is_retry: bool,
    ) -> Result<Vec<WriteResult>, Rollback> {
        let of_all = |error| Rollback { error, culprit: None };
        // By hand, since rusqlite's transactions parse their statements every time.
        let connection = &self.connection;
        connection
            .prepare_cached("BEGIN IMMEDIATE")
            .and_then(|mut it| it.execute([]))
            .map_err(of_all)?;
        let (mut batch, mut answers) = (self.journals.batch(&self.damage), Vec::new());
        for (index, write) in writes.iter().enumerate() {
            let answer = match write {
                Write::Append(append) => batch.append(connection, append, is_retry && index == 0),
                Write::Identity(identity) => identities::save(connection, identity).map(Ok),
            };
            answers.push(answer.map_err(|error| {
                let is_to_blame =
                    corruption::is_corrupt(&error) || corruption::is_violation(&error);
                Rollback { error, culprit: is_to_blame.then_some(index) }
            })?);
        }
        batch.commit(connection).map_err(of_all)?;
        Ok(answers)
    }

    /// Tries a write about the size of a small commit.
    fn probe(&mut self) {
        let outcome =
            self.connection.execute("REPLACE INTO probe VALUES (1, randomblob(16384))", []);
        self.last_commit = Some(Instant::now());
        self.set_health(outcome.as_ref().err());
    }

    fn set_health(&self, failure: Option<&rusqlite::Error>) {
        if *self.health.borrow() == failure.is_none() {
            return;
        }
        self.health.send_replace(failure.is_none());
        match failure {
            Some(error) => {
                if corruption::is_corrupt(error) {
                    self.damage.report_part(DataPart::Journal, error);
                }
                tracing::error!(%error, "the data file cannot be written; moves are refused until it can")
            }
            None => tracing::info!("the data file can be written again"),
        }
    }
}
