//! The task that owns a live room: it takes one input at a time, commits what that leads to, and
//! only then shows it.

mod bot_turn;
mod commit;
mod requests;

use std::{
    panic::AssertUnwindSafe,
    pin::Pin,
    sync::Arc,
    time::{Duration, Instant},
};

use futures::FutureExt;
use parlor_protocol::{Error, RoomCode, Status};
use tokio::{sync::mpsc, time::Sleep};

use self::{bot_turn::BotTurn, requests::Answer};
use super::{
    Names, Opening, Patience, Room, RoomHandle, Summary, alarms::Alarm, audience::Audience,
    clock::Stopwatch, event::Event, handle::Input,
};
use crate::{
    metrics::Metrics,
    store::Store,
    time::{self, Uptime},
    workers::Workers,
};

/// Comings and goings are shown at most this often, so that a crowd's arrival is not quadratic.
const PRESENCE_INTERVAL: Duration = Duration::from_secs(1);
/// After a restart, how long a clock waits for its player to reconnect.
const RECONNECT_GRACE: Duration = Duration::from_secs(15);

/// What every room shares.
pub(crate) struct Surroundings {
    pub store: Arc<dyn Store>,
    pub workers: Arc<Workers>,
    pub metrics: Arc<Metrics>,
    /// Rooms read no other time.
    pub uptime: Arc<Uptime>,
    pub bot_delay: Duration,
    pub bot_time: Duration,
    pub patience: Patience,
}

/// Something that a room needs done outside itself. Nobody is shown the change until it is done.
pub(crate) enum Effect {
    /// The room looks like this from the lobby now.
    Changed(Summary),
    /// Open this room, and pass the outcome to [`RoomTask::lead_to`].
    Rematch(Opening, Names),
}

pub(crate) struct RoomTask {
    room: Room,
    names: Names,
    audience: Audience,
    world: Arc<Surroundings>,
    inputs: mpsc::Receiver<Input>,
    timer: Pin<Box<Sleep>>,
    bot_turn: Option<BotTurn>,
    /// While set, no clock runs, no alarm rings and no bot thinks.
    paused_until: Option<Instant>,
    /// The room may differ from its journal, and must be reloaded before it is used.
    in_doubt: bool,
    unsent: Unsent,
    presence_shown: Option<Instant>,
}

/// What has changed since the world was last told.
#[derive(Default)]
struct Unsent {
    summary: bool,
    state: bool,
    presence: bool,
    answer: Option<Answer>,
}

#[derive(PartialEq)]
enum Life {
    GoesOn,
    Ends,
}

impl RoomTask {
    pub fn new(room: Room, names: Names, world: Arc<Surroundings>) -> (Self, RoomHandle) {
        let (handle, inputs) = RoomHandle::new(room.code);
        let task = Self {
            room,
            names,
            audience: Audience::default(),
            world,
            inputs,
            timer: Box::pin(tokio::time::sleep(Duration::ZERO)),
            bot_turn: None,
            paused_until: None,
            in_doubt: false,
            unsent: Unsent::default(),
            presence_shown: None,
        };
        (task, handle)
    }

    /// Begins the turn afresh, and holds its clock until the player is back.
    pub fn await_reconnection(&mut self) {
        self.room.turn_watch = Stopwatch::default();
        if self.room.clock.is_some()
            && self.room.turn().is_some()
            && self.room.bot_to_move().is_none()
        {
            self.pause(RECONNECT_GRACE);
        } else {
            self.room.resume(time::now());
        }
    }

    /// Runs the room until it needs something done; `None` once it has no more need of memory.
    pub async fn next_effect(&mut self) -> Option<Effect> {
        if self.paused_until.is_none() {
            self.room.resume(time::now());
        }
        loop {
            if let Some(effect) = self.take_effect() {
                // Nobody is shown anything until it is done, so that is nobody's thinking time.
                self.room.pause(time::now());
                return Some(effect);
            }
            match AssertUnwindSafe(self.step()).catch_unwind().await {
                Ok(Life::GoesOn) => {}
                Ok(Life::Ends) => return None,
                Err(_) => {
                    tracing::error!("the room panicked, and is rebuilt from its journal");
                    self.unsent = Unsent::default();
                    self.doubt();
                }
            }
        }
    }

    /// Points everybody to the rematch, or if that could not be opened, asks for it again later.
    pub async fn lead_to(&mut self, rematch: Result<RoomCode, Error>) {
        match rematch {
            Ok(next_room) => self.commit_unasked(vec![Event::Rematched { next_room }]).await,
            Err(_) => self.pause(commit::RETRY),
        }
    }

    fn take_effect(&mut self) -> Option<Effect> {
        if self.in_doubt {
            return None;
        }
        if std::mem::take(&mut self.unsent.summary) {
            return Some(Effect::Changed(self.room.summary(&self.names)));
        }
        let rematch = self.room.agreed_rematch().filter(|_| self.paused_until.is_none())?;
        Some(Effect::Rematch(rematch, self.names.clone()))
    }

    async fn step(&mut self) -> Life {
        self.publish();
        self.set_timer();
        self.consult_bot();
        tokio::select! {
            input = self.inputs.recv() => match input {
                Some(input) => self.receive(input).await,
                None => return Life::Ends,
            },
            mv = BotTurn::chosen(&mut self.bot_turn) => self.play_for_bot(mv).await,
            () = &mut self.timer => return self.wake().await,
        }
        Life::GoesOn
    }

    async fn receive(&mut self, input: Input) {
        match input {
            Input::Request(request) => self.serve(*request).await,
            Input::Disconnected(connection) => {
                self.audience.unfollow(&mut self.room, connection, time::now());
                self.presence_changed();
            }
            Input::CutOff(player) => {
                if self.room.turn().is_some_and(|turn| self.room.seat_of(&player) == Some(turn))
                    && !self.room.presence.is_playing(&player)
                    && self.room.clock.is_some()
                {
                    self.await_reconnection();
                }
            }
            Input::StoreFailing if self.room.status() == Status::Playing => {
                self.pause(commit::RETRY)
            }
            Input::StoreFailing => {}
            Input::TableRemoved => self.commit_unasked(vec![Event::LeftTable]).await,
            Input::Forget(player) => {
                self.audience.forget(&player);
                if self.names.remove(&player).is_some() {
                    self.presence_changed();
                }
            }
            Input::Hint(player, reply) => {
                let seat = self.room.seat_to_advise(&player);
                let _ = reply
                    .send(seat.map(|seat| self.room.state(&self.names, Some(seat), time::now())));
            }
            Input::Close(reply) => drop(reply.send(self.close().await)),
        }
    }

    async fn close(&mut self) -> Result<bool, Error> {
        self.settle_doubt().await?;
        if self.room.status() == Status::Finished {
            return Ok(false);
        }
        self.commit(self.room.ring(Alarm::Deserted)).await?;
        tracing::info!("closed by the host");
        Ok(true)
    }

    async fn wake(&mut self) -> Life {
        if self.paused_until.is_some_and(|until| until <= time::now()) {
            self.try_to_resume().await;
        }
        match self.due_alarm() {
            Some(Alarm::Unload) => return Life::Ends,
            Some(alarm) => self.commit_unasked(self.room.ring(alarm)).await,
            None => {}
        }
        Life::GoesOn
    }

    fn due_alarm(&self) -> Option<Alarm> {
        let (at, alarm) = self.room.next_alarm(&self.world.patience)?;
        (self.paused_until.is_none() && at <= time::now()).then_some(alarm)
    }

    /// Rings what is overdue, so that a move cannot slip in between a flag's fall and the timer.
    async fn catch_up(&mut self) {
        while let Some(alarm) = self.due_alarm().filter(|&alarm| alarm != Alarm::Unload) {
            self.commit_unasked(self.room.ring(alarm)).await;
        }
    }

    fn set_timer(&mut self) {
        let alarm = || self.room.next_alarm(&self.world.patience).map(|(at, _)| at);
        let presence = self.presence_shown.filter(|_| self.unsent.presence && !self.in_doubt);
        let wanted =
            [self.paused_until.or_else(alarm), presence.map(|shown| shown + PRESENCE_INTERVAL)];
        let at = wanted
            .into_iter()
            .flatten()
            .min()
            .unwrap_or_else(|| time::now() + Duration::from_hours(24));
        self.timer.as_mut().reset(at.into());
    }

    fn presence_changed(&mut self) {
        self.unsent.presence = true;
        self.unsent.summary = true;
    }

    /// Sends the states that are owed, and then the reply that must follow them.
    fn publish(&mut self) {
        let now = time::now();
        let presence_is_due = self.unsent.presence
            && self.presence_shown.is_none_or(|shown| now >= shown + PRESENCE_INTERVAL);
        let shows_all = (self.unsent.state || presence_is_due) && !self.in_doubt;
        if shows_all {
            if !self.unsent.state {
                self.presence_shown = Some(now);
            }
            (self.unsent.state, self.unsent.presence) = (false, false);
            self.audience.show_all(&self.room, &self.names, now);
        }
        if let Some(answer) = self.unsent.answer.take() {
            self.send_answer(answer, shows_all, now);
        }
    }
}
