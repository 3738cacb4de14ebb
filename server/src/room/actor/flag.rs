//! When a flag may fall: only once every move that reached the server in time has been heard.

use std::time::{Duration, Instant};

use super::RoomActor;
use crate::{games::SeatId, pubsub::RollCall, room::handle::Input};

/// Longer than a cluster takes to notice that a player's server has died.
const ROLL_CALL_TIMEOUT: Duration = Duration::from_secs(8);

impl RoomActor {
    /// Asks the seat's connections for the moves that they have yet to deliver.
    pub(super) fn begin_roll_call(&mut self, seat: SeatId) {
        let Some(inputs) = self.own_inputs.upgrade() else { return };
        let ((roll_call, answered), began) = (RollCall::new(), self.driver.now());
        if let Some(person) = self.room().person(seat) {
            self.followers.roll_call(&person.id, &roll_call);
        }
        self.roll_call_is_open = true;
        // Through the inbox, so that it comes after all that the connections have sent.
        tokio::spawn(async move {
            let _ = tokio::time::timeout(ROLL_CALL_TIMEOUT, answered).await;
            let _ = inputs.send(Input::RollCalled(began)).await;
        });
    }

    pub(super) async fn end_roll_call(&mut self, began: Instant) {
        self.roll_call_is_open = false;
        self.flag_if_overdue_at(began).await;
    }

    /// The seat to move is known to have made no move until then.
    pub(super) async fn flag_if_overdue_at(&mut self, then: Instant) {
        let flag =
            self.room().flag_alarm().filter(|&(at, _)| at <= then && !self.driver.is_paused());
        if let Some((_, flag)) = flag {
            self.execute_alarm(flag).await;
        }
    }
}
