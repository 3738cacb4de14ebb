//! Which connections follow which tournaments.

use std::sync::Arc;

use parlor_protocol::{Chat, Error, RoomCode};

use super::Tournaments;
use crate::{
    pubsub::{Caller, ConnectionId},
    text::text,
    tournament::{
        handle::{Input, Snapshot},
        not_allowed,
    },
};

const MAX_FOLLOWED: usize = 10;

impl Tournaments {
    pub fn is_followed_by(&self, connection: ConnectionId, code: RoomCode) -> bool {
        self.directory.lock().followed.get(&connection).is_some_and(|codes| codes.contains(&code))
    }

    pub fn check_may_follow(&self, connection: ConnectionId, code: RoomCode) -> Result<(), Error> {
        match self.directory.lock().followed.get(&connection) {
            Some(codes) if codes.len() >= MAX_FOLLOWED && !codes.contains(&code) => {
                Err(not_allowed(text!(
                    "limit.tournaments_followed",
                    "This connection follows {most} tournaments. Stop following one first.",
                    most = MAX_FOLLOWED
                )))
            }
            _ => Ok(()),
        }
    }

    /// For a connection that has just been sent this snapshot.
    pub fn follow(&self, caller: &Arc<Caller>, shown: &Snapshot) {
        let (code, mut directory) = (shown.tournament.code, self.directory.lock());
        let followed = directory.followed.entry(caller.connection).or_default();
        followed.extend((!followed.contains(&code)).then_some(code));
        directory.tell(code, Input::Follow(Arc::clone(caller), shown.version));
    }

    /// That one, or with `None` all that the connection follows.
    pub fn unfollow(&self, connection: ConnectionId, only: Option<RoomCode>) {
        let mut directory = self.directory.lock();
        let followed = directory.followed.remove(&connection).into_iter().flatten();
        let (dropped, kept): (Vec<_>, Vec<_>) =
            followed.partition(|&code| only.is_none_or(|it| it == code));
        directory.followed.extend((!kept.is_empty()).then_some((connection, kept)));
        dropped.into_iter().for_each(|code| directory.tell(code, Input::Unfollow(connection)));
    }

    /// To its followers at this server.
    pub fn send_chat(&self, line: Chat) {
        self.directory.lock().tell(line.room, Input::Chat(line));
    }
}
