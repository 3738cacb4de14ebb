//! The gateway's state: it passes each relay's requests to the room, in order and at most once.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_protocol::RoomCode;
use tokio::sync::Notify;

use super::link::GatewayLink;
use crate::{
    cluster::wire::{RelayRequest, RelayResponse, ToGateway, ToGatewayBody, ToRelay},
    room::{Arrival, Input, RoomHandle},
    store::postgres::ServerId,
};

/// Several heartbeats, and longer than any outage that the owner's lease survives.
const LINK_TIMEOUT: Duration = Duration::from_secs(12);

pub(in crate::cluster) struct Gateway {
    room: RoomHandle,
    epoch: i64,
    opened: Instant,
    links: HashMap<ServerId, GatewayLink>,
    has_output: Arc<Notify>,
    outgoing: VecDeque<(ServerId, ToRelay)>,
}

impl Gateway {
    pub fn new(room: RoomHandle, epoch: i64, now: Instant) -> Self {
        Self {
            room,
            epoch,
            opened: now,
            links: HashMap::new(),
            has_output: Arc::default(),
            outgoing: VecDeque::new(),
        }
    }

    pub fn code(&self) -> RoomCode {
        self.room.code()
    }

    /// Notified when there is something to [`flush`](Self::flush).
    pub fn has_output(&self) -> Arc<Notify> {
        Arc::clone(&self.has_output)
    }

    pub fn poll_message(&mut self, now: Instant) -> Option<(ServerId, ToRelay)> {
        let (server, message) = self.outgoing.pop_front()?;
        Some((server, ToRelay { time: now - self.opened, ..message }))
    }

    pub fn flush(&mut self) {
        for (&server, link) in &mut self.links {
            self.outgoing.extend(
                [link.take_delivery(), link.roll_call()]
                    .into_iter()
                    .flatten()
                    .map(|message| (server, message)),
            );
        }
    }

    pub fn close(&mut self) {
        self.flush();
        for (&server, link) in &mut self.links {
            self.outgoing.extend(link.close().map(|message| (server, message)));
        }
    }

    pub async fn handle_message(&mut self, message: ToGateway, now: Instant) {
        let (server, room) = (message.from, &self.room);
        let link = self
            .links
            .entry(server)
            .or_insert_with(|| GatewayLink::new(self.epoch, &self.has_output, now));
        let reply = match message.body {
            ToGatewayBody::Attach { following } if link.is_older_than(message.link) => {
                link.open(message.link, now);
                link.drop_all_but(&HashSet::from_iter(following), room).await;
                None
            }
            _ if !link.is_open_as(message.link) => Some(message.bounce()),
            _ if !link.accept_seq(message.seq, now) => link.close(),
            ToGatewayBody::Attach { .. } => None,
            ToGatewayBody::Heartbeat { received } => link.answer_heartbeat(received),
            ToGatewayBody::Delayed(by) => {
                for player in link.players() {
                    room.tell(Input::Delayed(player, by)).await;
                }
                None
            }
            ToGatewayBody::RollCallDone => {
                link.end_roll_call();
                None
            }
            ToGatewayBody::Disconnected(connection) => {
                link.drop_follower(connection, room).await;
                None
            }
            ToGatewayBody::Request(RelayRequest::Room { caller, round_trip, read_at, request }) => {
                let read_at = read_at.and_then(|time| self.opened.checked_add(time));
                let arrival =
                    Arrival { read_at: read_at.map_or(now, |at| at.min(now)), round_trip };
                let [first, second] = link.request(room, caller, arrival, request).await;
                self.outgoing.extend(first.map(|message| (server, message)));
                second
            }
            ToGatewayBody::Request(RelayRequest::Hint(player)) => {
                link.respond(RelayResponse::Hint(room.state_for_hint(&player).await.map(Box::new)))
            }
            ToGatewayBody::Request(RelayRequest::Close) => {
                link.respond(RelayResponse::Close(room.close().await))
            }
        };
        self.outgoing.extend(reply.map(|message| (server, message)));
    }

    pub async fn drop_links_but(&mut self, servers: &[ServerId]) {
        self.drop_links(|server, _| !servers.contains(server)).await;
    }

    pub async fn drop_silent_links(&mut self, now: Instant) {
        self.drop_links(|_, link| now - link.last_received > LINK_TIMEOUT).await;
    }

    async fn drop_links(&mut self, is_over: impl FnMut(&ServerId, &mut GatewayLink) -> bool) {
        for (server, mut link) in self.links.extract_if(is_over).collect::<Vec<_>>() {
            self.outgoing.extend(link.close().map(|message| (server, message)));
            link.cut_off(&self.room).await;
        }
    }
}
