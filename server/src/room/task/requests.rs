//! A connection's request, from its arrival to its answer.

use std::{sync::Arc, time::Instant};

use parlor_protocol::Error;
use tokio::sync::oneshot;

use super::RoomTask;
use crate::{
    room::{Caller, Command, Joining, Visit, handle::Request, presence::Role},
    time,
};

/// The end of a request, kept until everything that it changed can be shown.
pub(super) struct Answer {
    caller: Arc<Caller>,
    owed: Result<Owed, Error>,
    /// When the request came, if it is a move.
    move_received: Option<Instant>,
    reply: oneshot::Sender<Result<(), Error>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Owed {
    Nothing,
    State,
    /// The state and the recent chat, for a newcomer.
    Welcome,
}

impl RoomTask {
    pub(super) async fn serve(&mut self, request: Request) {
        let Request { caller, arrival, visit, reply } = request;
        let move_received =
            matches!(visit, Visit::Command(Command::Move { .. })).then_some(arrival.read_at);
        self.room.note_lag(&caller.player, arrival.round_trip);
        // A player who is out of time cannot move, accept a draw or claim while the flag waits.
        let sent_at = move_received.unwrap_or_else(|| self.now());
        if self.room.is_on_the_clock(&caller.player)
            && matches!(
                visit,
                Visit::Command(Command::Move { .. } | Command::Offer(_) | Command::Claim)
            )
        {
            self.flag_if_overdue_at(sent_at).await;
        }
        let owed = self.attend_to(&caller, visit, sent_at).await;
        self.unsent.answer = Some(Answer { caller, owed, move_received, reply });
    }

    async fn attend_to(
        &mut self,
        caller: &Arc<Caller>,
        visit: Visit,
        sent_at: Instant,
    ) -> Result<Owed, Error> {
        self.catch_up().await;
        self.settle_doubt().await?;
        match visit {
            Visit::Watch => Ok(self.follow(caller, Role::Watching)),
            Visit::Return if self.room.seat_of(&caller.player).is_some() => {
                self.obey(caller, &Command::Join(Joining::default()), sent_at).await
            }
            Visit::Return => Ok(self.follow(caller, Role::Playing)),
            Visit::Chat(text) => {
                self.audience.chat(&self.room, caller, &text, time::unix_ms())?;
                Ok(Owed::Nothing)
            }
            Visit::Command(command) => self.obey(caller, &command, sent_at).await,
        }
    }

    async fn obey(
        &mut self,
        caller: &Arc<Caller>,
        command: &Command,
        sent_at: Instant,
    ) -> Result<Owed, Error> {
        let is_watching = self.audience.role_of(caller.connection) == Some(Role::Watching);
        if is_watching
            && !matches!(command, Command::Join(_) | Command::Start { .. } | Command::Leave)
        {
            return Err(command.lacks_a_seat());
        }
        let events = self.room.decide(sent_at, &caller.player, command)?;
        self.commit(events).await?;
        match command {
            Command::Join(_) => {
                self.names.retain(|player, _| self.room.seat_of(player).is_some());
                self.names.insert(caller.player.clone(), caller.name.clone());
                if self.room.turn() == self.room.seat_of(&caller.player) {
                    self.try_to_resume().await;
                }
                Ok(self.follow(caller, Role::Playing))
            }
            Command::Leave => {
                self.audience.unfollow(&mut self.room, caller.connection, self.world.uptime.now());
                self.presence_changed();
                Ok(Owed::Nothing)
            }
            _ => Ok(Owed::State),
        }
    }

    fn follow(&mut self, caller: &Arc<Caller>, role: Role) -> Owed {
        let is_new = self.audience.role_of(caller.connection).is_none();
        self.audience.follow(&mut self.room, caller, role, self.world.uptime.now());
        self.presence_changed();
        if is_new { Owed::Welcome } else { Owed::State }
    }

    pub(super) fn send_answer(
        &self,
        Answer { caller, owed, move_received, reply }: Answer,
        all_were_shown: bool,
        now: Instant,
    ) {
        let was_shown = all_were_shown && self.audience.role_of(caller.connection).is_some();
        if matches!(owed, Ok(Owed::State | Owed::Welcome)) && !was_shown {
            self.audience.show(&self.room, &self.names, &caller, now);
        }
        if owed == Ok(Owed::Welcome) {
            self.audience.send_recent_chat(&self.room, &caller);
        }
        if let (Ok(_), Some(received)) = (&owed, move_received) {
            self.world.metrics.answered_move(self.now() - received);
        }
        // The connection may have closed meanwhile.
        let _ = reply.send(owed.map(drop));
    }
}
