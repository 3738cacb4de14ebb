//! Keeping a state machine in step with its journal, and carrying on when a write fails.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_protocol::Error;

use super::{StateMachine, decode, encode};
use crate::{
    metrics::Metrics,
    store::{Journal, JournalWrite, Store, StoreError},
    text::internal_error,
    time::{self, Calendar, Uptime},
};

/// How long a failure pauses the machine before it looks whether it can go on.
const RETRY: Duration = Duration::from_millis(500);

/// What all drivers share.
pub(crate) struct DriverContext {
    pub store: Arc<dyn Store>,
    pub metrics: Arc<Metrics>,
    /// State machines are told no time but this and the calendar's.
    pub uptime: Arc<Uptime>,
    pub calendar: Arc<Calendar>,
}

pub(crate) struct Driver<M: StateMachine> {
    /// What is journalled changes only through [`execute`](Self::execute).
    pub machine: M,
    timeouts: M::Timeouts,
    pub(super) context: Arc<DriverContext>,
    /// While it is set, no clock runs, no alarm rings and no effect is carried out.
    pub(super) paused_until: Option<Instant>,
    in_doubt: bool,
    /// The journal cannot be reloaded, now or later.
    pub(super) is_damaged: bool,
}

impl<M: StateMachine> Driver<M> {
    pub fn new(machine: M, timeouts: M::Timeouts, context: Arc<DriverContext>) -> Self {
        Self { machine, timeouts, context, paused_until: None, in_doubt: false, is_damaged: false }
    }

    pub(super) fn update_date(&mut self) {
        self.machine.set_date(self.context.calendar.today(), self.now());
    }

    pub fn now(&self) -> Instant {
        self.context.uptime.now()
    }

    pub fn is_paused(&self) -> bool {
        self.paused_until.is_some()
    }

    /// The machine may differ from its journal, and must not be shown until it is reloaded.
    pub fn is_in_doubt(&self) -> bool {
        self.in_doubt
    }

    /// `None` while it is paused.
    pub fn next_alarm(&self) -> Option<(Instant, M::Alarm)> {
        self.machine.next_alarm(&self.timeouts).filter(|_| !self.is_paused())
    }

    /// Decides the command as of `at`, commits its events, and applies them. After a failed write
    /// the machine is paused, so an alarm or an effect that caused it simply comes up again.
    pub async fn execute(&mut self, at: Instant, command: &M::Command) -> Result<(), Error> {
        loop {
            self.reload_if_in_doubt().await?;
            self.update_date();
            let mut events = self.machine.decide(at, command)?;
            if events.is_empty() {
                return Ok(());
            }
            // The wait for the disk is nobody's thinking time.
            self.machine.set_running(false, self.now());
            let write = self.machine.write(&mut events);
            let (rev, asked) = (self.machine.rev() + events.len() as u64, time::now());
            let written = write.commit(&*self.context.store).await;
            self.context.metrics.observe_commit_latency(time::now() - asked);
            match written {
                Ok(()) => self.apply(events)?,
                // Another server came first, so the command is decided again.
                Err(StoreError::Conflict) if self.catch_up().await => continue,
                Err(error) => {
                    tracing::warn!(%error, "a commit failed");
                    // A write can fail and still have happened; only the journal knows.
                    self.mark_for_reload();
                    let journal = self.reload().await?;
                    if journal.rev != rev || !journal.events.ends_with(&encode(&events)) {
                        return Err(error.into());
                    }
                }
            }
            self.machine.set_running(!self.is_paused(), self.now());
            return Ok(());
        }
    }

    /// Applies what other servers have added to the journal, and says whether there was any.
    pub async fn catch_up(&mut self) -> bool {
        let (store, rev) = (&*self.context.store, self.machine.rev());
        let Some(loading) = M::Write::load_added(store, self.machine.code(), rev) else {
            return false;
        };
        let (added, now) = (loading.await.ok().flatten(), self.now());
        if added.is_none_or(|it| self.machine.replay_to(it.rev, decode(&it.events), now).is_err()) {
            self.mark_for_reload();
        }
        self.machine.rev() > rev
    }

    fn apply(&mut self, events: Vec<M::Event>) -> Result<(), Error> {
        let now = self.now();
        for event in events {
            M::observe(&event, &self.context.metrics);
            if let Err(error) = self.machine.apply(event, now) {
                tracing::error!(%error, "a committed event does not apply");
                self.mark_for_reload();
                return Err(internal_error());
            }
        }
        Ok(())
    }

    pub(super) fn mark_for_reload(&mut self) {
        self.in_doubt = true;
        self.retry_later();
    }

    pub async fn reload_if_in_doubt(&mut self) -> Result<(), Error> {
        // Boxed, so that every task does not carry the space for what seldom happens.
        if self.in_doubt { Box::pin(self.reload()).await.map(drop) } else { Ok(()) }
    }

    async fn reload(&mut self) -> Result<Journal, Error> {
        let (store, code, now) = (&self.context.store, self.machine.code(), self.now());
        let loaded = M::Write::load(&**store, code).await.and_then(|journal| {
            let journal = journal.ok_or(StoreError::Conflict)?;
            Ok((M::open(&journal, store.damage(), now)?, journal))
        });
        self.is_damaged = matches!(loaded, Err(StoreError::Damaged));
        let (mut machine, journal) = loaded?;
        machine.inherit(&self.machine);
        machine.set_running(false, self.now());
        (self.machine, self.in_doubt) = (machine, false);
        Ok(journal)
    }

    pub fn retry_later(&mut self) {
        self.pause(RETRY);
    }

    pub fn pause(&mut self, at_least: Duration) {
        let now = self.now();
        self.paused_until = self.paused_until.max(Some(now + at_least));
        self.machine.set_running(false, now);
    }

    /// Ends a pause, unless the store still fails.
    pub async fn try_to_resume(&mut self) {
        if !self.is_paused() {
            return;
        }
        if *self.context.store.health().borrow() && self.reload_if_in_doubt().await.is_ok() {
            self.resume();
        } else {
            self.paused_until = Some(self.now() + RETRY);
        }
    }

    pub fn resume(&mut self) {
        self.paused_until = None;
        self.machine.set_running(true, self.now());
    }
}
