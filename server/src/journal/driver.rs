//! Keeping a state machine in step with its journal, and carrying on when a write fails.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_protocol::Error;

use super::{StateMachine, encode};
use crate::{
    metrics::Metrics,
    store::{Append, Journal, Store, StoreError},
    text::internal_error,
    time::{self, Uptime},
};

/// How long a failure pauses the machine before it looks whether it can go on.
const RETRY: Duration = Duration::from_millis(500);

/// What all drivers share.
pub(crate) struct DriverContext {
    pub store: Arc<dyn Store>,
    pub metrics: Arc<Metrics>,
    /// State machines are told no other time.
    pub uptime: Arc<Uptime>,
}

pub(crate) struct Driver<M: StateMachine> {
    /// What is journalled changes only through [`execute`](Self::execute).
    pub state: M,
    timeouts: M::Timeouts,
    pub(super) context: Arc<DriverContext>,
    /// While it is set, no clock runs, no alarm rings and no effect is carried out.
    pub(super) paused_until: Option<Instant>,
    in_doubt: bool,
    /// The journal cannot be reloaded, now or later.
    pub(super) is_damaged: bool,
}

impl<M: StateMachine> Driver<M> {
    pub fn new(state: M, timeouts: M::Timeouts, context: Arc<DriverContext>) -> Self {
        Self { state, timeouts, context, paused_until: None, in_doubt: false, is_damaged: false }
    }

    pub fn now(&self) -> Instant {
        self.context.uptime.now()
    }

    pub fn is_paused(&self) -> bool {
        self.paused_until.is_some()
    }

    /// The state may differ from its journal, and must not be shown until it is reloaded.
    pub fn is_in_doubt(&self) -> bool {
        self.in_doubt
    }

    /// `None` while it is paused.
    pub fn next_alarm(&self) -> Option<(Instant, M::Alarm)> {
        self.state.next_alarm(&self.timeouts).filter(|_| !self.is_paused())
    }

    /// Decides the command as of `at`, commits its events, and applies them. After a failed write
    /// the machine is paused, so an alarm or an effect that caused it simply comes up again.
    pub async fn execute(&mut self, at: Instant, command: &M::Command) -> Result<(), Error> {
        self.reload_if_in_doubt().await?;
        let mut events = self.state.decide(at, command)?;
        if events.is_empty() {
            return Ok(());
        }
        // The wait for the disk is nobody's thinking time.
        self.state.set_running(false, self.now());
        let ending = self.state.ending(&mut events);
        let (expected_rev, rev) = (self.state.rev(), self.state.rev() + events.len() as u64);
        let journal = Journal { room: self.state.code(), rev, events: encode(&events) };
        let asked = time::now();
        let written = self.context.store.append(Append { journal, expected_rev, ending }).await;
        self.context.metrics.observe_commit_latency(time::now() - asked);
        match written {
            Ok(()) => self.apply(events)?,
            Err(error) => {
                tracing::warn!(%error, "a commit failed");
                // A write can fail and still have happened; only the journal knows.
                self.doubt();
                let journal = self.reload().await?;
                if journal.rev != rev || !journal.events.ends_with(&encode(&events)) {
                    return Err(error.into());
                }
            }
        }
        self.state.set_running(!self.is_paused(), self.now());
        Ok(())
    }

    fn apply(&mut self, events: Vec<M::Event>) -> Result<(), Error> {
        let now = self.now();
        for event in events {
            M::observe(&event, &self.context.metrics);
            if let Err(error) = self.state.apply(event, now) {
                tracing::error!(%error, "a committed event does not apply");
                self.doubt();
                return Err(internal_error());
            }
        }
        Ok(())
    }

    pub(super) fn doubt(&mut self) {
        self.in_doubt = true;
        self.retry_later();
    }

    pub async fn reload_if_in_doubt(&mut self) -> Result<(), Error> {
        // Boxed, so that every task does not carry the space for what seldom happens.
        if self.in_doubt { Box::pin(self.reload()).await.map(drop) } else { Ok(()) }
    }

    async fn reload(&mut self) -> Result<Journal, Error> {
        let (store, code, now) = (&self.context.store, self.state.code(), self.now());
        let loaded = store.load(code).await.and_then(|journal| {
            let journal = journal.ok_or(StoreError::Conflict)?;
            Ok((M::open(&journal, store.damage(), now)?, journal))
        });
        self.is_damaged = matches!(loaded, Err(StoreError::Damaged));
        let (mut state, journal) = loaded?;
        state.inherit(&self.state);
        state.set_running(false, self.now());
        (self.state, self.in_doubt) = (state, false);
        Ok(journal)
    }

    pub fn retry_later(&mut self) {
        self.pause(RETRY);
    }

    pub fn pause(&mut self, at_least: Duration) {
        let now = self.now();
        self.paused_until = self.paused_until.max(Some(now + at_least));
        self.state.set_running(false, now);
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
        self.state.set_running(true, self.now());
    }
}
