//! Losing on time. A flag falls only after a roll call, in which the player's connections deliver
//! every move that reached the server in time.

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
            let _ = inputs.send(Box::new(Input::RollCallDone(began))).await;
        });
    }

    pub(super) async fn end_roll_call(&mut self, began: Instant) {
        self.roll_call_is_open = false;
        self.flag_if_overdue_at(began).await;
    }

    /// Flags the seat to move if its time had run out by `then`. The caller must know that no move
    /// from before `then` is still on its way.
    pub(super) async fn flag_if_overdue_at(&mut self, then: Instant) {
        let flag =
            self.room().flag_alarm().filter(|&(at, _)| at <= then && !self.driver.is_paused());
        if let Some((_, flag)) = flag {
            self.execute_alarm(flag).await;
        }
    }
}
