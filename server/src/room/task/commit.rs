//! Writing a room's events, and carrying on when that fails.

use std::time::Duration;

use parlor_protocol::Error;

use super::RoomTask;
use crate::{
    room::{
        Room,
        event::{self, Event},
    },
    store::{Append, Journal, StoreError},
    text::internal_fault,
    time,
};

/// How often a room that cannot write looks whether it can again.
pub(super) const RETRY: Duration = Duration::from_millis(500);

impl RoomTask {
    /// Journals the events and then applies them. On an error they have not happened.
    pub(super) async fn commit(&mut self, mut events: Vec<Event>) -> Result<(), Error> {
        if events.is_empty() {
            return Ok(());
        }
        let turn = (self.room.status(), self.room.plies.len());
        // The wait for the disk is nobody's thinking time.
        self.room.pause(self.world.uptime.now());
        let rev = self.room.rev + events.len() as u64;
        let ending = self.room.conclude(&mut events);
        let append = Append {
            journal: Journal { room: self.room.code, rev, events: event::encode(&events) },
            expected_rev: self.room.rev,
            ending,
        };
        let asked = time::now();
        let written = self.world.store.append(append).await;
        self.world.metrics.committed(time::now() - asked);
        match written {
            Ok(()) => self.apply(events)?,
            Err(error) => {
                tracing::warn!(%error, "a commit failed");
                // A write can fail and still have happened; only the journal knows.
                self.doubt();
                let journal = self.reload().await?;
                if journal.rev != rev || !journal.events.ends_with(&event::encode(&events)) {
                    return Err(error.into());
                }
            }
        }
        // An offer from the other side must not start the clock of one who is yet to reconnect.
        if self.paused_until.is_none() || turn != (self.room.status(), self.room.plies.len()) {
            self.resume();
        }
        Ok(())
    }

    /// Commits what nobody is waiting for. If that fails, its cause comes up again after the pause.
    pub(super) async fn commit_unasked(&mut self, events: Vec<Event>) {
        let _ = self.commit(events).await;
    }

    fn apply(&mut self, events: Vec<Event>) -> Result<(), Error> {
        let now = self.now();
        self.unsent.state = true;
        for event in events {
            match event {
                Event::Moved { .. } => self.world.metrics.moved(),
                _ => self.unsent.summary = true,
            }
            log(&event);
            if let Err(error) = self.room.apply(event, now) {
                tracing::error!(%error, "a committed event does not apply");
                self.doubt();
                return Err(internal_fault());
            }
        }
        Ok(())
    }

    pub(super) fn doubt(&mut self) {
        self.in_doubt = true;
        self.pause(RETRY);
    }

    pub(super) async fn settle_doubt(&mut self) -> Result<(), Error> {
        if self.in_doubt { self.reload().await.map(drop) } else { Ok(()) }
    }

    async fn reload(&mut self) -> Result<Journal, Error> {
        let journal = self.world.store.load(self.room.code).await?.ok_or(StoreError::Conflict)?;
        let mut room = Room::replay(&journal, self.now()).map_err(|error| {
            tracing::error!(%error, "the room cannot be reloaded");
            internal_fault()
        })?;
        room.presence = self.room.presence.clone();
        if room.rev == self.room.rev {
            room.turn_watch = self.room.turn_watch;
        } else {
            (self.unsent.state, self.unsent.summary) = (true, true);
        }
        room.pause(self.now());
        (self.room, self.in_doubt) = (room, false);
        Ok(journal)
    }

    pub(super) fn pause(&mut self, at_least: Duration) {
        let now = self.now();
        self.unsent.state |= self.paused_until.is_none() && self.room.clock.is_some();
        self.paused_until = self.paused_until.max(Some(now + at_least));
        self.room.pause(now);
    }

    pub(super) async fn try_to_resume(&mut self) {
        if self.paused_until.is_none() {
            return;
        }
        if *self.world.store.health().borrow() && self.settle_doubt().await.is_ok() {
            self.resume();
        } else {
            self.paused_until = Some(self.now() + RETRY);
        }
    }

    fn resume(&mut self) {
        self.unsent.state |= self.paused_until.take().is_some() && self.room.clock.is_some();
        self.room.resume(self.world.uptime.now());
    }
}

fn log(event: &Event) {
    match event {
        Event::Sat { seat, player, .. } => tracing::info!(seat, %player, "sat down"),
        Event::Started { .. } => tracing::info!("game started"),
        Event::Moved { seat, mv, .. } => tracing::debug!(seat, %mv, "moved"),
        Event::WentAway { seat, idle } => tracing::info!(seat, idle, "away"),
        Event::Finished { ranks, reason, .. } => {
            tracing::info!(?ranks, reason = %reason.read(), "game over");
        }
        _ => {}
    }
}
