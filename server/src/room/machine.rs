//! The room as the journal's driver sees it.

use std::time::Instant;

use parlor_protocol::{Error, Move, PlayerId, RoomCode};

use super::{Action, Codes, Room, RoomSpec, Timeouts, alarms::Alarm, event::Event};
use crate::{
    journal::{Damaged, StateMachine},
    metrics::Metrics,
    store::Append,
    time::Date,
};

/// Everything that can change a room.
pub(crate) enum Command {
    Player(PlayerId, Action),
    BotMove(Move),
    Alarm(Alarm),
    /// The host ends the game.
    Close,
    /// The next room has been opened under this code.
    Rematched(RoomCode),
}

pub(crate) enum Effect {
    /// The rematch, or the series' next game.
    OpenNext(Box<RoomSpec>, Codes),
}

impl StateMachine for Room {
    type Command = Command;
    type Event = Event;
    type Alarm = Alarm;
    type Effect = Effect;
    type Timeouts = Timeouts;
    type Write = Append;

    fn begin(code: RoomCode, first: Event, now: Instant) -> Option<Self> {
        let Event::Opened(opened) = first else { return None };
        Self::opened(code, *opened, now)
    }

    fn code(&self) -> RoomCode {
        self.code
    }

    fn rev(&self) -> u64 {
        self.rev
    }

    fn decide(&self, now: Instant, command: &Command) -> Result<Vec<Event>, Error> {
        let mut events = match command {
            Command::Player(player, action) => self.decide_action(now, player, action),
            Command::BotMove(mv) => self.play_for_bot(now, mv),
            Command::Alarm(alarm) => Ok(self.decide_alarm(*alarm)),
            Command::Close => Ok(vec![Event::closed_by_host()]),
            Command::Rematched(next_room) => Ok(vec![Event::Rematched { next_room: *next_room }]),
        }?;
        events.extend(self.deadline_after(&events));
        Ok(events)
    }

    fn apply(&mut self, event: Event, now: Instant) -> Result<(), Damaged> {
        (self.rev, self.applied) = (self.rev.saturating_add(1), self.applied + 1);
        if !matches!(event, Event::Moved { .. }) {
            self.summary_rev = self.rev;
        }
        self.apply_event(event, now).ok_or(Damaged { rev: self.rev })
    }

    fn next_alarm(&self, timeouts: &Timeouts) -> Option<(Instant, Alarm)> {
        self.earliest_alarm(timeouts)
    }

    fn next_effect(&self) -> Option<Effect> {
        let next = self.next_in_series().or_else(|| self.agreed_rematch())?;
        Some(Effect::OpenNext(Box::new(next), Codes::following(self.code, &self.seed)))
    }

    fn write(&self, events: &mut [Event]) -> Append {
        let (ending, index) = (self.build_ending(events), self.index_after(events).map(Box::new));
        Append { ending, index, ..Append::new(self.encode_next(events), self.rev) }
    }

    fn set_date(&mut self, today: Date, now: Instant) {
        (self.today, self.today_at) = (today, now);
    }

    fn set_running(&mut self, is_running: bool, now: Instant) {
        if is_running { self.turn_timer.start(now) } else { self.turn_timer.stop(now) }
    }

    fn inherit(&mut self, replaced: &Self) {
        self.presence = replaced.presence.clone();
        self.ratings = replaced.ratings.clone();
        self.set_date(replaced.today, replaced.today_at);
        if self.rev == replaced.rev {
            self.turn_timer = replaced.turn_timer;
        }
    }

    fn observe(event: &Event, metrics: &Metrics) {
        match event {
            Event::Sat { seat, player, .. } => {
                tracing::info!(seat = seat.index(), %player, "sat down")
            }
            Event::Started { .. } => tracing::info!("game started"),
            Event::Moved { seat, mv, .. } => {
                metrics.count_move();
                tracing::debug!(seat = seat.index(), %mv, "moved");
            }
            Event::WentAway { seat, idle } => tracing::info!(seat = seat.index(), idle, "away"),
            Event::Finished { ranks, reason, .. } => {
                tracing::info!(?ranks, reason = %reason.read(), "game over");
            }
            _ => {}
        }
    }
}
