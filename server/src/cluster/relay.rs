//! The relay: a task that acts as the room on each server where the room has followers.

mod reply_to;
mod state;

use std::{sync::Arc, time::Duration};

use async_nats::Subscriber;
use futures::StreamExt;
use parlor_protocol::{Error, RoomCode};
use tokio::{sync::mpsc, time::sleep_until};

pub(super) use self::state::Relay;
use super::{ClusterNode, spawn, wire};
use crate::{
    room::{Input, RoomHandle},
    store::postgres::ServerId,
};

/// How often a relay sends a heartbeat, and so the longest that a lost message goes unnoticed.
pub(super) const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(3);

impl ClusterNode {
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
        mut inputs: mpsc::Receiver<Box<Input>>,
        mut deliveries: Subscriber,
    ) {
        let (mut relay, mut servers) =
            (Relay::new(room, self.store.server(), self.uptime.now()), self.servers.subscribe());
        relay.attach(owner, self.uptime.now());
        let mut timer = Box::pin(sleep_until(self.uptime.timer_for(relay.deadline())));
        loop {
            if relay.needs_lookup(self.uptime.now()) {
                match self.locate(room).await {
                    Ok(Some(owner)) => relay.attach(owner, self.uptime.now()),
                    Ok(None) => return,
                    Err(error) => relay.refuse_all(&error, self.uptime.now()),
                }
            }
            while let Some((owner, message)) = relay.poll_message() {
                self.bus.send_to_gateway(owner, &message).await;
            }
            timer.as_mut().reset(self.uptime.timer_for(relay.deadline()));
            tokio::select! {
                // Messages come before the timer, so that a response that has arrived is never
                // late.
                biased;
                Some(message) = deliveries.next() => {
                    wire::decode(&message.payload).into_iter().for_each(|message| relay.handle_message(message, self.uptime.now()));
                }
                Ok(()) = servers.changed() => relay.check_owner(&servers.borrow()),
                () = &mut timer => {
                    relay.check_owner(&servers.borrow());
                    if !relay.handle_timeout(self.uptime.now()) {
                        return;
                    }
                }
                () = relay.roll_call_answered() => {}
                Some(input) = inputs.recv() => relay.handle_input(*input, self.uptime.now()),
            }
        }
    }
}
