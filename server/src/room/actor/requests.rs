//! A connection's request, from its arrival to its reply.

use std::{sync::Arc, time::Instant};

use parlor_protocol::{Error, Status};
use tokio::sync::oneshot;

use super::RoomActor;
use crate::{
    journal::Actor,
    pubsub::Caller,
    room::{
        Action, Joining, RoomCall, RoomRequest, alarms::Alarm, machine::Command, presence::Role,
    },
    time,
};

/// A reply that is held until everything that its request changed has been broadcast.
pub(super) struct PendingReply {
    caller: Arc<Caller>,
    content: Result<ReplyContent, Error>,
    /// When the request was read, if it is a move.
    move_read_at: Option<Instant>,
    sender: oneshot::Sender<Result<(), Error>>,
}

/// What the caller is sent before the reply.
#[derive(Clone, Copy, PartialEq)]
enum ReplyContent {
    Nothing,
    State,
    StateAndRecentChat,
}

impl RoomActor {
    pub(super) async fn serve(&mut self, call: RoomCall) {
        let RoomCall { caller, arrival, request, reply: sender } = call;
        let is_move = matches!(request, RoomRequest::Action(Action::Move { .. }));
        let at = if is_move { arrival.read_at } else { self.driver.now() };
        self.driver.machine.note_lag(&caller.player, arrival.round_trip);
        // A player who is out of time cannot move, accept a draw or claim while the flag waits.
        let is_play =
            is_move || matches!(request, RoomRequest::Action(Action::Offer(_) | Action::Claim));
        if is_play && self.room().is_on_the_clock(&caller.player) {
            self.flag_if_overdue_at(at).await;
        }
        self.ring_overdue_alarms().await;
        let content = self.handle(&caller, request, at).await;
        self.reply =
            Some(PendingReply { caller, content, move_read_at: is_move.then_some(at), sender });
    }

    /// So that a request cannot slip in ahead of the timer.
    async fn ring_overdue_alarms(&mut self) {
        while let Some((at, alarm)) = self.next_alarm()
            && at <= self.driver.now()
            && !matches!(alarm, Alarm::Unload | Alarm::Flag(_))
        {
            self.execute_alarm(alarm).await;
        }
    }

    async fn handle(
        &mut self,
        caller: &Arc<Caller>,
        request: RoomRequest,
        at: Instant,
    ) -> Result<ReplyContent, Error> {
        self.driver.reload_if_in_doubt().await?;
        let action = match request {
            RoomRequest::Action(action) => action,
            RoomRequest::Watch => return Ok(self.follow(caller, Role::Watching)),
            RoomRequest::Preview => {
                // A private room counts all who follow it.
                let role =
                    if self.room().settings.private { Role::Watching } else { Role::Previewing };
                return Ok(self.follow(caller, role));
            }
            RoomRequest::Unfollow => {
                self.remove_follower(caller.connection);
                return Ok(ReplyContent::Nothing);
            }
            RoomRequest::FollowAgain if self.room().seat_of(&caller.player).is_some() => {
                Action::Join(Joining::default())
            }
            RoomRequest::FollowAgain => return Ok(self.follow(caller, Role::Playing)),
            RoomRequest::WholeState => return Ok(ReplyContent::State),
            RoomRequest::Chat(text) => {
                let is_blocked_by = |listener: &_| self.lobby.blocks(listener, &caller.player);
                self.followers.chat(
                    &self.driver.machine,
                    caller,
                    &text,
                    time::unix_ms(),
                    is_blocked_by,
                )?;
                return Ok(ReplyContent::Nothing);
            }
            RoomRequest::SignedOut { everywhere } => {
                let stays = !everywhere && self.followers.plays_on_another_device(caller);
                if self.room().status() == Status::Waiting && !self.room().keeps_seats() && !stays {
                    self.execute(at, Command::Player(caller.player.clone(), Action::Leave)).await?;
                }
                return Ok(ReplyContent::Nothing);
            }
        };
        let (is_join, is_leave) =
            (matches!(action, Action::Join(_)), matches!(action, Action::Leave));
        let is_watching =
            self.followers.role_of(caller.connection).is_some_and(|it| it != Role::Playing);
        if action.needs_a_seat() && is_watching {
            return Err(action.not_seated());
        }
        // A screen that only watches must not give up the seat that another is playing in.
        if !(is_leave && is_watching && self.room().presence.is_playing(&caller.player)) {
            self.execute(at, Command::Player(caller.player.clone(), action)).await?;
        }
        if is_join {
            let room = &self.driver.machine;
            self.names.retain(|player, _| room.named().any(|named| named == player));
            self.names.insert(caller.player.clone(), caller.name.get());
            if room.turn() == room.seat_of(&caller.player) {
                self.driver.try_to_resume().await;
            }
            Ok(self.follow(caller, Role::Playing))
        } else if is_leave {
            self.remove_follower(caller.connection);
            Ok(ReplyContent::Nothing)
        } else {
            Ok(ReplyContent::State)
        }
    }

    fn follow(&mut self, caller: &Arc<Caller>, role: Role) -> ReplyContent {
        let (was_in_audience, now) =
            (self.followers.is_in_audience(caller.connection), self.driver.now());
        self.followers.add(&mut self.driver.machine, caller, role, now);
        if was_in_audience || role != Role::Previewing {
            self.presence_changed();
        }
        let is_new = !was_in_audience && role != Role::Previewing;
        if is_new { ReplyContent::StateAndRecentChat } else { ReplyContent::State }
    }

    pub(super) fn send_reply(&mut self, reply: PendingReply, all_were_shown: bool, now: Instant) {
        let PendingReply { caller, content, move_read_at, sender } = reply;
        let was_shown = all_were_shown && self.followers.role_of(caller.connection).is_some();
        if matches!(content, Ok(ReplyContent::State | ReplyContent::StateAndRecentChat))
            && !was_shown
        {
            self.followers.show(&self.driver.machine, &self.names, &caller, now);
        }
        if content == Ok(ReplyContent::StateAndRecentChat) {
            let blocks = |speaker: &_| self.lobby.blocks(&caller.player, speaker);
            self.followers.send_recent_chat(self.room(), &caller, blocks);
        }
        if let (Ok(_), Some(read_at)) = (&content, move_read_at) {
            self.context.driver.metrics.observe_move_latency(self.driver.now() - read_at);
        }
        // The connection may have closed meanwhile.
        let _ = sender.send(content.map(drop));
    }
}
