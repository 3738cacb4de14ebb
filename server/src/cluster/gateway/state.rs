//! Doing for each relay what it asks of a room, in order and at most once.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_protocol::RoomCode;
use tokio::sync::Notify;

use super::link::Link;
use crate::{
    cluster::wire::{Answer, Down, RelayRequest, Up, Upward},
    room::{Arrival, RoomHandle},
    store::postgres::ServerId,
};

/// Several checks, and longer than any outage that leaves a room where it is.
const LONGEST_SILENCE: Duration = Duration::from_secs(12);

pub(in crate::cluster) struct Gateway {
    room: RoomHandle,
    epoch: i64,
    opened: Instant,
    links: HashMap<ServerId, Link>,
    posted: Arc<Notify>,
    outgoing: VecDeque<(ServerId, Down)>,
}

impl Gateway {
    pub fn new(room: RoomHandle, epoch: i64, now: Instant) -> Self {
        Self {
            room,
            epoch,
            opened: now,
            links: HashMap::new(),
            posted: Arc::default(),
            outgoing: VecDeque::new(),
        }
    }

    pub fn code(&self) -> RoomCode {
        self.room.code()
    }

    /// Rings when there is something to [`flush`](Self::flush).
    pub fn posted(&self) -> Arc<Notify> {
        Arc::clone(&self.posted)
    }

    pub fn poll_message(&mut self, now: Instant) -> Option<(ServerId, Down)> {
        let (server, down) = self.outgoing.pop_front()?;
        Some((server, Down { time: now - self.opened, ..down }))
    }

    pub fn flush(&mut self) {
        for (&server, link) in &mut self.links {
            self.outgoing.extend(
                [link.news(), link.roll_call()].into_iter().flatten().map(|down| (server, down)),
            );
        }
    }

    pub fn close(&mut self) {
        self.flush();
        for (&server, link) in &mut self.links {
            self.outgoing.extend(link.close().map(|down| (server, down)));
        }
    }

    pub async fn hear(&mut self, up: Up, now: Instant) {
        let (server, room) = (up.from, &self.room);
        let link =
            self.links.entry(server).or_insert_with(|| Link::new(self.epoch, &self.posted, now));
        let reply = match up.body {
            Upward::Attach { following } if link.is_older_than(up.link) => {
                link.open(up.link, now);
                link.drop_all_but(&HashSet::from_iter(following), room).await;
                None
            }
            _ if !link.is_open_as(up.link) => Some(up.bounce()),
            _ if !link.is_next(up.seq, now) => link.close(),
            Upward::Attach { .. } => None,
            Upward::Check { heard } => link.reassure(heard),
            Upward::Delayed(by) => {
                for player in link.players() {
                    room.delayed(player, by).await;
                }
                None
            }
            Upward::RollCalled => {
                link.end_roll_call();
                None
            }
            Upward::Gone(connection) => {
                link.drop_follower(connection, room).await;
                None
            }
            Upward::Ask(RelayRequest::Room {
                connection,
                player,
                name,
                round_trip,
                read_at,
                request,
            }) => {
                let read_at = read_at.and_then(|time| self.opened.checked_add(time));
                let arrival =
                    Arrival { read_at: read_at.map_or(now, |at| at.min(now)), round_trip };
                let [first, second] =
                    link.request(room, connection, (player, name), arrival, request).await;
                self.outgoing.extend(first.map(|down| (server, down)));
                second
            }
            Upward::Ask(RelayRequest::Hint(player)) => {
                link.answer(Answer::Hint(room.state_for_hint(&player).await.map(Box::new)))
            }
            Upward::Ask(RelayRequest::Close) => link.answer(Answer::Close(room.close().await)),
        };
        self.outgoing.extend(reply.map(|down| (server, down)));
    }

    pub async fn drop_links_but(&mut self, servers: &[ServerId]) {
        self.drop_links(|server, _| !servers.contains(server)).await;
    }

    pub async fn drop_silent_links(&mut self, now: Instant) {
        self.drop_links(|_, link| now - link.last_heard > LONGEST_SILENCE).await;
    }

    async fn drop_links(&mut self, is_over: impl FnMut(&ServerId, &mut Link) -> bool) {
        for (server, mut link) in self.links.extract_if(is_over).collect::<Vec<_>>() {
            self.outgoing.extend(link.close().map(|down| (server, down)));
            link.cut_off(&self.room).await;
        }
    }
}
