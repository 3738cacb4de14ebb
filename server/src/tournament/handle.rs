//! What is sent to a tournament's task, and what it shows.

use std::sync::Arc;

use parlor_protocol::{Chat, Error, Message, PlayerId};
use tokio::sync::{mpsc, oneshot};

use super::{Command, Tournament};
use crate::pubsub::{Caller, ConnectionId, Frame};

/// Unbounded, but each connection waits for its answer before it asks again.
pub(super) type Handle = mpsc::UnboundedSender<Input>;

pub(super) type Reply<T> = oneshot::Sender<Result<T, Error>>;

pub(super) enum Input {
    /// A connection that follows the tournament is shown the change before the reply.
    Command(Option<Arc<Caller>>, Command, Reply<()>),
    Show(Reply<Arc<Snapshot>>),
    /// The connection has been sent the snapshot of that version.
    Follow(Arc<Caller>, u64),
    Unfollow(ConnectionId),
    Chat(Chat),
    /// Its journal has reached this `rev`, perhaps at another server; with `None`, any.
    Stored(Option<u64>),
    /// These have other names.
    Renamed(Arc<[PlayerId]>),
    /// The player has deleted their account.
    Forget(PlayerId),
    /// It may have become this server's to run.
    Wake,
}

/// A tournament at one moment, encoded once for all who are shown it.
pub(crate) struct Snapshot {
    pub tournament: Tournament,
    /// Higher for a later one from the same task.
    pub(super) version: u64,
    public: Frame,
    for_directors: Option<Frame>,
}

impl Snapshot {
    /// Too slow for the socket threads.
    pub(super) fn of(tournament: Tournament, version: u64) -> Self {
        let mut view = Box::new(tournament.view());
        let public = Message::Tournament(view.clone()).into();
        let for_directors =
            tournament.add_seat_keys(&mut view).then(|| Message::Tournament(view).into());
        Self { tournament, version, public, for_directors }
    }

    /// The `tournament` message.
    pub fn frame_for(&self, player: Option<&PlayerId>) -> Frame {
        let directs = player.is_some_and(|player| self.tournament.directors.contains(player));
        self.for_directors.as_ref().filter(|_| directs).unwrap_or(&self.public).clone()
    }
}
