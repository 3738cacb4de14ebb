//! The gateway: a task on the room's owner that acts for all of the room's followers.

mod link;
mod state;

use std::sync::Arc;

use async_nats::Subscriber;
use futures::StreamExt;
use tokio::{sync::mpsc, task::AbortHandle, time::interval};

pub(super) use self::state::Gateway;
use super::{
    ClusterNode,
    relay::HEARTBEAT_INTERVAL,
    spawn,
    wire::{self, ToGateway},
};
use crate::room::RoomHandle;

/// Enough for all of a large audience to rejoin at once. Any more messages are bounced.
const INBOX_CAPACITY: usize = 1 << 17;

impl ClusterNode {
    pub(super) fn open_gateway(self: &Arc<Self>, room: RoomHandle, task: AbortHandle) {
        let (node, code) = (Arc::clone(self), room.code());
        let (sender, inbox) = mpsc::channel(INBOX_CAPACITY);
        self.gateways.lock().insert(code, sender);
        let serving = async move {
            node.serve(room, inbox).await;
            task.abort();
            node.adoption.mark_stopped(code);
        };
        spawn(&self.stopped, self.hosting.track_future(serving));
    }

    /// Passes each message from a relay to its room's gateway.
    pub(super) async fn dispatch(self: Arc<Self>, mut inbox: Subscriber) {
        while let Some(message) = inbox.next().await {
            let Some(message) = wire::decode::<ToGateway>(&message.payload) else { continue };
            // With no lease, as after a long pause, another server may have taken the room further.
            let is_current = self.store.has_lease() || self.leaving.is_cancelled();
            let gateway = self.gateways.lock().get(&message.room).filter(|_| is_current).cloned();
            let refused = match gateway {
                Some(gateway) => {
                    gateway.try_send(message).err().map(|refusal| refusal.into_inner())
                }
                None => Some(message),
            };
            if let Some(message) = refused {
                self.bus.send_to_relay(message.from, message.room, &message.bounce()).await;
                if message.seq == 0 && !self.leaving.is_cancelled() {
                    // The database may name us as the owner of a room that does not run here.
                    drop(self.adoption.look_up(message.room));
                }
            }
        }
    }

    /// Returns when the room has ended or is no longer ours, and never in the middle of a request.
    async fn serve(&self, room: RoomHandle, mut inbox: mpsc::Receiver<ToGateway>) {
        let Some((epoch, lost)) = self.store.ownership(room.code()) else { return };
        let (mut gateway, mut servers) =
            (Gateway::new(room.clone(), epoch, self.uptime.now()), self.servers.subscribe());
        let (has_output, mut ticks) = (gateway.has_output(), interval(HEARTBEAT_INTERVAL));
        let mut over = Box::pin(async {
            lost.run_until_cancelled(room.ended()).await;
        });
        loop {
            tokio::select! {
                biased;
                () = &mut over => break,
                () = has_output.notified() => gateway.flush(),
                Ok(()) = servers.changed() => {
                    let servers = servers.borrow().clone();
                    gateway.drop_links_but(&servers).await;
                }
                Some(message) = inbox.recv() => Box::pin(gateway.handle_message(message, self.uptime.now())).await,
                _ = ticks.tick() => gateway.drop_silent_links(self.uptime.now()).await,
            }
            self.send_outgoing(&mut gateway).await;
        }
        gateway.close();
        self.send_outgoing(&mut gateway).await;
        inbox.close();
        while let Some(message) = inbox.recv().await {
            self.bus.send_to_relay(message.from, message.room, &message.bounce()).await;
        }
    }

    async fn send_outgoing(&self, gateway: &mut Gateway) {
        while let Some((server, message)) = gateway.poll_message(self.uptime.now()) {
            self.bus.send_to_relay(server, gateway.code(), &message).await;
        }
    }
}
