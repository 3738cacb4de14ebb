//! The task that owns a live room: it takes one input at a time, commits what that leads to, and
//! only then shows it.

mod bot_turn;
mod commit;
mod flag;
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
use crate::{metrics::Metrics, store::Store, time::Uptime, workers::Workers};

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
    own_inputs: mpsc::WeakSender<Input>,
    roll_call_is_open: bool,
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
    pub fn new(mut room: Room, names: Names, world: Arc<Surroundings>) -> (Self, RoomHandle) {
        let (handle, inputs) = RoomHandle::new(room.code);
        room.restart_timers(world.uptime.now());
        let task = Self {
            room,
            names,
            audience: Audience::default(),
            world,
            inputs,
            own_inputs: handle.downgrade(),
            roll_call_is_open: false,
            timer: Box::pin(tokio::time::sleep(Duration::ZERO)),
            bot_turn: None,
            paused_until: None,
            in_doubt: false,
            unsent: Unsent::default(),
            presence_shown: None,
        };
        (task, handle)
    }

    fn now(&self) -> Instant {
        self.world.uptime.now()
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
            self.room.resume(self.world.uptime.now());
        }
    }

    /// Runs the room until it needs something done; `None` once it has no more need of memory.
    pub async fn next_effect(&mut self) -> Option<Effect> {
        if self.paused_until.is_none() {
            self.room.resume(self.world.uptime.now());
        }
        loop {
            if let Some(effect) = self.take_effect() {
                // Nobody is shown anything until it is done, so that is nobody's thinking time.
                self.room.pause(self.world.uptime.now());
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
        self.consult_bot();
        self.set_timer();
        tokio::select! {
            input = self.inputs.recv() => match input {
                Some(input) => self.receive(input).await,
                None => return Life::Ends,
            },
            choice = BotTurn::chosen(&mut self.bot_turn) => self.play_for_bot(choice).await,
            () = &mut self.timer => return self.wake().await,
        }
        Life::GoesOn
    }

    async fn receive(&mut self, input: Input) {
        match input {
            Input::Request(request) => self.serve(*request).await,
            Input::Disconnected(connection) => {
                self.audience.unfollow(&mut self.room, connection, self.world.uptime.now());
                self.presence_changed();
            }
            Input::CutOff(player) => {
                if self.room.is_on_the_clock(&player) && !self.room.presence.is_playing(&player) {
                    self.await_reconnection();
                }
            }
            Input::Delayed(player, by) => {
                if self.room.is_on_the_clock(&player) {
                    self.room.turn_watch.refund(by, self.world.uptime.now());
                    self.unsent.state = true;
                }
            }
            Input::Stalled => {
                self.unsent.state |= self.room.clock.is_some() && self.room.turn().is_some()
            }
            Input::RollCalled(began) => {
                self.roll_call_is_open = false;
                self.flag_if_overdue_at(began).await;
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
                    .send(seat.map(|seat| self.room.state(&self.names, Some(seat), self.now())));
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
        if self.paused_until.is_some_and(|until| until <= self.now()) {
            self.try_to_resume().await;
        }
        match self.due_alarm() {
            Some(Alarm::Unload) => return Life::Ends,
            Some(Alarm::Flag(seat)) => self.begin_roll_call(seat),
            Some(alarm) => self.commit_unasked(self.room.ring(alarm)).await,
            None => {}
        }
        Life::GoesOn
    }

    fn due_alarm(&self) -> Option<Alarm> {
        let (at, alarm) = self.next_alarm()?;
        (self.paused_until.is_none() && at <= self.now()).then_some(alarm)
    }

    /// Rings what is overdue, so that a request cannot slip in ahead of the timer.
    async fn catch_up(&mut self) {
        let is_immediate = |alarm: &Alarm| !matches!(alarm, Alarm::Unload | Alarm::Flag(_));
        while let Some(alarm) = self.due_alarm().filter(is_immediate) {
            self.commit_unasked(self.room.ring(alarm)).await;
        }
    }

    fn set_timer(&mut self) {
        let alarm = || self.next_alarm().map(|(at, _)| at);
        let presence = self.presence_shown.filter(|_| self.unsent.presence && !self.in_doubt);
        let wanted =
            [self.paused_until.or_else(alarm), presence.map(|shown| shown + PRESENCE_INTERVAL)];
        let at = wanted
            .into_iter()
            .flatten()
            .min()
            .unwrap_or_else(|| self.now() + Duration::from_hours(24));
        self.timer.as_mut().reset(self.world.uptime.timer_for(at));
    }

    fn presence_changed(&mut self) {
        self.unsent.presence = true;
        self.unsent.summary = true;
    }

    /// Sends the states that are owed, and then the reply that must follow them.
    fn publish(&mut self) {
        let now = self.now();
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
