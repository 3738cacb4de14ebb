//! The store as one SQLite file, served by one thread.

mod accounts;
mod expiry;
mod file;
mod history;
mod identities;
mod journals;
mod ratings;
mod sanctions;
#[cfg(test)]
mod tests;
mod writer;

use std::{path::Path, sync::mpsc};

use async_trait::async_trait;
use parlor_protocol::{PlayerId, RoomCode};
use tokio::sync::{oneshot, watch};

pub(crate) use self::file::{IN_MEMORY, OpenError, back_up, open as open_file};
use self::writer::{Database, Job, Write};
use super::{
    Append, Archived, Club, Expiry, Identity, Journal, Penalty, Sanction, Store, StoreError,
};

pub(crate) struct SqliteStore {
    /// Unbounded, but every caller waits for its answer before it asks again.
    jobs: mpsc::Sender<Job>,
    health: watch::Receiver<bool>,
}

impl SqliteStore {
    /// Opens the file, or creates it. This blocks while it indexes the live games.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let (connection, lock) = file::open(path)?;
        let (report_health, health) = watch::channel(true);
        let database = Database::new(connection, lock, report_health)?;
        let (jobs, queue) = mpsc::channel();
        std::thread::Builder::new()
            .name("journal".to_owned())
            .spawn(move || database.serve(&queue))?;
        Ok(Self { jobs, health })
    }

    async fn write(&self, write: Write) -> Result<(), StoreError> {
        self.ask(|reply| Job::Write(write, reply)).await?
    }

    /// Runs `work` between two commits.
    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let job = |reply: oneshot::Sender<_>| {
            Job::Run(Box::new(|database| drop(reply.send(work(database)))))
        };
        Ok(self.ask(job).await??)
    }

    async fn ask<T>(&self, job: impl FnOnce(oneshot::Sender<T>) -> Job) -> Result<T, StoreError> {
        let (reply, answer) = oneshot::channel();
        // If the thread has ended, the reply is dropped with the job.
        let _ = self.jobs.send(job(reply));
        answer.await.map_err(|_| StoreError::Failed("the store is closed".to_owned()))
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

#[async_trait]
impl Store for SqliteStore {
    async fn append(&self, append: Append) -> Result<(), StoreError> {
        self.write(Write::Append(append)).await
    }

    async fn load(&self, room: RoomCode) -> Result<Option<Journal>, StoreError> {
        self.run(move |database| database.journals.load(&database.connection, room)).await
    }

    async fn live(&self) -> Result<Vec<Journal>, StoreError> {
        self.run(|database| journals::live(&database.connection)).await
    }

    async fn history(
        &self,
        player: PlayerId,
        with_private: bool,
        before: Option<u64>,
        most: usize,
    ) -> Result<Vec<Archived>, StoreError> {
        self.run(move |database| {
            history::page(&database.connection, &player, with_private, before, most)
        })
        .await
    }

    async fn save_identity(&self, identity: Identity) -> Result<(), StoreError> {
        self.write(Write::Identity(identity)).await
    }

    async fn identity(&self, token_hash: [u8; 32]) -> Result<Option<Identity>, StoreError> {
        self.run(move |database| identities::by_token(&database.connection, token_hash)).await
    }

    async fn names(&self, players: Vec<PlayerId>) -> Result<Vec<(PlayerId, String)>, StoreError> {
        self.run(move |database| identities::names(&database.connection, players)).await
    }

    async fn impose(&self, sanction: Sanction) -> Result<(), StoreError> {
        self.run(move |database| sanctions::save(&database.connection, &sanction)).await
    }

    async fn lift(&self, penalty: Penalty, subject: String) -> Result<(), StoreError> {
        self.run(move |database| sanctions::delete(&database.connection, penalty, &subject)).await
    }

    async fn sanctions(&self) -> Result<Vec<Sanction>, StoreError> {
        self.run(|database| sanctions::all(&database.connection)).await
    }

    async fn expire(&self, mut expiry: Expiry) -> Result<usize, StoreError> {
        for players in std::mem::take(&mut expiry.in_use).chunks(expiry::BATCH) {
            let (players, before) = (players.to_vec(), expiry.guests_before);
            self.run(move |database| expiry::spare(&mut database.connection, &players, before))
                .await?;
        }
        let mut total = 0;
        loop {
            let expiry = expiry.clone();
            match self
                .run(move |database| expiry::delete_some(&mut database.connection, &expiry))
                .await?
            {
                0 => return Ok(total),
                deleted => total += deleted,
            }
        }
    }

    fn club(&self) -> &dyn Club {
        self
    }

    fn health(&self) -> watch::Receiver<bool> {
        self.health.clone()
    }

    async fn close(&self) {
        let _ = self.ask(Job::Close).await;
    }
}
