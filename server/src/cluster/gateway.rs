//! The task that stands for all of a room's followers, on the server where the room runs.

mod link;
mod state;

use std::sync::Arc;

use async_nats::Subscriber;
use futures::StreamExt;
use tokio::{sync::mpsc, task::AbortHandle, time::interval};

pub(super) use self::state::Gateway;
use super::{
    Node,
    relay::CHECK_INTERVAL,
    spawn,
    wire::{self, Up},
};
use crate::room::RoomHandle;

/// Enough for all of a large audience to come back at once. More count as lost.
const MOST_WAITING: usize = 1 << 17;

impl Node {
    pub(super) fn open_gateway(self: &Arc<Self>, room: RoomHandle, task: AbortHandle) {
        let (node, code) = (Arc::clone(self), room.code());
        let (sender, inbox) = mpsc::channel(MOST_WAITING);
        self.gateways.lock().insert(code, sender);
        let serving = async move {
            node.serve(room, inbox).await;
            task.abort();
            node.adoption.give_up(code);
        };
        spawn(&self.stopped, self.hosting.track_future(serving));
    }

    /// Passes each message from a relay to its room's gateway.
    pub(super) async fn dispatch(self: Arc<Self>, mut inbox: Subscriber) {
        while let Some(message) = inbox.next().await {
            let Some(up) = wire::decode::<Up>(&message.payload) else { continue };
            // Back from a long pause, a server's rooms may be behind what others have shown.
            let is_current = self.store.is_leased() || self.leaving.is_cancelled();
            let gateway = self.gateways.lock().get(&up.room).filter(|_| is_current).cloned();
            let refused = match gateway {
                Some(gateway) => gateway.try_send(up).err().map(|refusal| refusal.into_inner()),
                None => Some(up),
            };
            if let Some(up) = refused {
                self.bus.send_down(up.from, up.room, &up.bounce()).await;
                if up.seq == 0 && !self.leaving.is_cancelled() {
                    // The database may have the room down as ours.
                    drop(self.adoption.want(up.room));
                }
            }
        }
    }

    /// Returns when the room has ended or is no longer ours, and never in the middle of a request.
    async fn serve(&self, room: RoomHandle, mut inbox: mpsc::Receiver<Up>) {
        let Some((epoch, lost)) = self.store.tenure(room.code()) else { return };
        let (mut gateway, mut servers) =
            (Gateway::new(room.clone(), epoch, self.uptime.now()), self.servers.subscribe());
        let (posted, mut checks) = (gateway.posted(), interval(CHECK_INTERVAL));
        let mut over = Box::pin(async {
            lost.run_until_cancelled(room.ended()).await;
        });
        loop {
            tokio::select! {
                biased;
                () = &mut over => break,
                () = posted.notified() => gateway.flush(),
                Ok(()) = servers.changed() => {
                    let servers = servers.borrow().clone();
                    gateway.drop_links_but(&servers).await;
                }
                Some(up) = inbox.recv() => Box::pin(gateway.hear(up, self.uptime.now())).await,
                _ = checks.tick() => gateway.drop_silent_links(self.uptime.now()).await,
            }
            self.send_for(&mut gateway).await;
        }
        gateway.close();
        self.send_for(&mut gateway).await;
        inbox.close();
        while let Some(up) = inbox.recv().await {
            self.bus.send_down(up.from, up.room, &up.bounce()).await;
        }
    }

    async fn send_for(&self, gateway: &mut Gateway) {
        while let Some((server, down)) = gateway.poll_message(self.uptime.now()) {
            self.bus.send_down(server, gateway.code(), &down).await;
        }
    }
}
