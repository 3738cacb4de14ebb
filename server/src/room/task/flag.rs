//! When a flag may fall: only once every move that reached the server in time has been heard.

use std::time::{Duration, Instant};

use super::RoomTask;
use crate::room::{Input, RollCall, alarms::Alarm};

/// Longer than a cluster takes to notice that a player's server has died.
const ROLL_CALL_TIMEOUT: Duration = Duration::from_secs(8);

impl RoomTask {
    /// The next alarm, unless it is a flag that waits for a roll call or for a bot's move.
    pub(super) fn next_alarm(&self) -> Option<(Instant, Alarm)> {
        let is_waiting = self.roll_call_is_open || self.bot_turn.is_some();
        let alarm = self.room.next_alarm(&self.world.patience);
        alarm.filter(|(_, alarm)| !(is_waiting && matches!(alarm, Alarm::Flag(_))))
    }

    /// Asks the seat's connections for the moves that they have yet to deliver.
    pub(super) fn begin_roll_call(&mut self, seat: usize) {
        let Some(inputs) = self.own_inputs.upgrade() else { return };
        let ((roll_call, answered), began) = (RollCall::new(), self.now());
        if let Some(person) = self.room.person(seat) {
            self.audience.roll_call(&person.id, &roll_call);
        }
        self.roll_call_is_open = true;
        // Through the inbox, so that it comes after all that the connections have sent.
        tokio::spawn(async move {
            let _ = tokio::time::timeout(ROLL_CALL_TIMEOUT, answered).await;
            let _ = inputs.send(Input::RollCalled(began)).await;
        });
    }

    /// The seat to move is known to have made no move until then.
    pub(super) async fn flag_if_overdue_at(&mut self, then: Instant) {
        let flag =
            self.room.flag_falls().filter(|&(at, _)| at <= then && self.paused_until.is_none());
        if let Some((_, flag)) = flag {
            self.commit_unasked(self.room.ring(flag)).await;
        }
    }
}
