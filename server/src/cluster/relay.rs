//! The task that stands for a room on a server where it is followed.

mod asker;
mod state;

use std::{sync::Arc, time::Duration};

use async_nats::Subscriber;
use futures::StreamExt;
use parlor_protocol::{Error, RoomCode};
use tokio::{sync::mpsc, time::sleep_until};

pub(super) use self::state::Relay;
use super::{Node, spawn, wire};
use crate::{
    room::{Input, RoomHandle},
    store::postgres::ServerId,
};

/// The longest that a lost message goes unnoticed.
pub(super) const CHECK_INTERVAL: Duration = Duration::from_secs(3);

impl Node {
    pub(super) async fn relay_to(
        self: &Arc<Self>,
        room: RoomCode,
    ) -> Result<Option<RoomHandle>, Error> {
        if let Some(handle) = self.relays.lock().get(&room) {
            return Ok(Some(handle.clone()));
        }
        let Some(owner) = self.locate(room).await? else { return Ok(None) };
        let mut relays = self.relays.lock();
        let handle = relays.entry(room).or_insert_with(|| {
            let (node, (handle, inputs)) = (Arc::clone(self), RoomHandle::new(room));
            spawn(&self.stopped, async move {
                if let Ok(deliveries) = node.bus.follow(room).await {
                    node.relay(room, owner, inputs, deliveries).await;
                }
                node.relays.lock().remove(&room);
            });
            handle
        });
        Ok(Some(handle.clone()))
    }

    async fn relay(
        &self,
        room: RoomCode,
        owner: ServerId,
        mut inputs: mpsc::Receiver<Input>,
        mut deliveries: Subscriber,
    ) {
        let (mut relay, mut servers) =
            (Relay::new(room, self.store.server(), self.uptime.now()), self.servers.subscribe());
        relay.attach(owner, self.uptime.now());
        let mut timer = Box::pin(sleep_until(self.uptime.timer_for(relay.deadline())));
        loop {
            if relay.wants_an_owner(self.uptime.now()) {
                match self.locate(room).await {
                    Ok(Some(owner)) => relay.attach(owner, self.uptime.now()),
                    Ok(None) => return,
                    Err(error) => relay.refuse_all(&error, self.uptime.now()),
                }
            }
            while let Some((owner, up)) = relay.poll_message() {
                self.bus.send_up(owner, &up).await;
            }
            timer.as_mut().reset(self.uptime.timer_for(relay.deadline()));
            tokio::select! {
                // What has arrived is read before silence is blamed on the owner.
                biased;
                Some(message) = deliveries.next() => {
                    wire::decode(&message.payload).into_iter().for_each(|down| relay.hear(down, self.uptime.now()));
                }
                Ok(()) = servers.changed() => relay.check_owner(&servers.borrow()),
                () = &mut timer => {
                    relay.check_owner(&servers.borrow());
                    if !relay.wake(self.uptime.now()) {
                        return;
                    }
                }
                () = relay.roll_call_answered() => {}
                Some(input) = inputs.recv() => relay.take(input, self.uptime.now()),
            }
        }
    }
}
