//! The list of who is online, and what they are doing.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use parlor_protocol::{Activity, Error, Message, OnlinePlayer, PlayerId, RoomCode, Status, Who};

use super::{Lobby, directory::MAX_LISTED};
use crate::{
    players::fold,
    pubsub::{Caller, ConnectionId, Frame, Subscribers, Topic},
    time,
    workers::{Requester, Work},
};

/// A list longer than this is made at most once in `REUSE_FOR`, however many ask.
const LONG_LIST: usize = 500;
const REUSE_FOR: Duration = Duration::from_secs(1);

pub(super) struct WhoList {
    subscribers: Subscribers,
    /// What every subscriber was last sent; `None` if they differ.
    shown: Mutex<Option<Frame>>,
    latest: Mutex<Option<(Instant, Arc<[Line]>)>>,
}

/// They are kept in the order that they are shown.
struct Line {
    folded_name: String,
    player: OnlinePlayer,
}

impl WhoList {
    pub fn new() -> Self {
        Self {
            subscribers: Subscribers::new(Topic::Who),
            shown: Mutex::default(),
            latest: Mutex::default(),
        }
    }
}

impl Lobby {
    /// The `who` message.
    pub async fn who(
        self: &Arc<Self>,
        requester: Requester,
        search: Option<String>,
    ) -> Result<Frame, Error> {
        let lobby = Arc::clone(self);
        let job = async move { Ok(Message::Who(page(&lobby.who_lines().await?, search)).into()) };
        self.context.workers.run_async(Work::Who, requester, job).await
    }

    /// For a connection that has just been sent this `answer`.
    pub fn subscribe_to_who(&self, caller: &Caller, answer: &Frame) {
        let mut shown = self.who.shown.lock();
        let all_have_it = self.who.subscribers.is_empty() || shown.as_ref() == Some(answer);
        *shown = all_have_it.then(|| answer.clone());
        self.who.subscribers.add(caller);
    }

    pub fn unsubscribe_from_who(&self, connection: ConnectionId) {
        self.who.subscribers.remove(connection);
    }

    pub(super) async fn update_who_subscribers(self: &Arc<Self>) {
        if self.who.subscribers.is_empty() {
            return;
        }
        let Ok(frame) = self.who(Requester::default(), None).await else { return };
        let mut shown = self.who.shown.lock();
        if shown.replace(frame.clone()) != *shown {
            self.who.subscribers.publish(|| frame);
        }
    }

    async fn who_lines(&self) -> Result<Arc<[Line]>, Error> {
        let (latest, now) = (self.who.latest.lock().clone(), time::now());
        if let Some((_, lines)) =
            latest.filter(|(at, lines)| lines.len() > LONG_LIST && now < *at + REUSE_FOR)
        {
            return Ok(lines);
        }
        let (online, seekers) =
            (self.players.all_online().await?, self.seeking.lock().players.clone());
        let mut lines: Vec<_> = (online.into_iter())
            .filter(|(player, _)| !self.players.is_hidden(player))
            .map(|(player, name)| self.who_line(player, name, &seekers))
            .collect();
        lines.sort_unstable_by(|a, b| {
            (a.player.activity, &a.folded_name).cmp(&(b.player.activity, &b.folded_name))
        });
        let lines = Arc::from(lines);
        *self.who.latest.lock() = Some((now, Arc::clone(&lines)));
        Ok(lines)
    }

    fn who_line(&self, player: PlayerId, name: String, seekers: &HashSet<PlayerId>) -> Line {
        let (activity, room) = self.activity_of(&player);
        let is_seeking = activity == Activity::Free && seekers.contains(&player);
        let (folded_name, account) = (fold(&name), self.players.account(&player));
        let player = OnlinePlayer::builder()
            .player(player)
            .name(name)
            .account(account.is_some())
            .bot(account.is_some_and(|account| account.is_bot))
            .activity(if is_seeking { Activity::Waiting } else { activity })
            .maybe_room(room);
        Line { folded_name, player: player.build() }
    }

    /// A game counts before a wait, and then a public room before a private one, and the latest.
    fn activity_of(&self, player: &PlayerId) -> (Activity, Option<RoomCode>) {
        let (codes, directory) = (self.players.rooms_of(player), self.directory.lock());
        let rooms = codes.into_iter().filter_map(|code| directory.summary(code));
        let busiest = (rooms.filter(|room| room.listing.days.is_none()))
            .max_by_key(|room| (room.listing.status == Status::Playing, !room.private));
        let Some(room) = busiest else { return (Activity::Free, None) };
        let is_playing = room.listing.status == Status::Playing;
        let activity = if is_playing { Activity::Playing } else { Activity::Waiting };
        (activity, (!room.private).then_some(room.listing.room))
    }
}

fn page(lines: &[Line], search: Option<String>) -> Who {
    let wanted = search.as_deref().map(fold).unwrap_or_default();
    let exact = lines.iter().filter(|line| line.folded_name == wanted);
    let others =
        lines.iter().filter(|it| it.folded_name != wanted && it.folded_name.contains(&wanted));
    let found = exact.chain(others);
    let players = found.clone().take(MAX_LISTED).map(|line| line.player.clone());
    Who::builder().players(players.collect()).total(found.count()).maybe_search(search).build()
}
