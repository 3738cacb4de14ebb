//! The ratings that a room's seats show. The store has them, and not the journal.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use parlor_protocol::{PlayerId, RoomCode, Status};

use super::RoomActor;

pub(crate) type SeatRatings = BTreeMap<PlayerId, SeatRating>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct SeatRating {
    pub rating: i32,
    pub provisional: bool,
    /// What this room's game did to it.
    pub change: Option<i32>,
}

/// All that a room's ratings depend on.
#[derive(Hash)]
pub(crate) struct RatingsQuery {
    pub players: Vec<PlayerId>,
    pub game: &'static str,
    pub is_rated: bool,
    /// The room, once it is rated and over.
    pub finished: Option<RoomCode>,
}

impl RoomActor {
    /// Looks them up if they may have changed. After a failure the last ones stand.
    pub(super) async fn update_ratings(&mut self) {
        let (room, is_rated) = (self.room(), self.room().settings.rated);
        let query = RatingsQuery {
            players: room.players().cloned().collect(),
            game: room.game.meta.name,
            is_rated,
            finished: (is_rated && room.status() == Status::Finished).then_some(room.code),
        };
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&query);
        if self.ratings_query_hash == hash {
            return;
        }
        let Some(ratings) = self.lobby.ratings(&query).await else { return };
        self.ratings_query_hash = hash;
        if ratings != self.room().ratings {
            (self.driver.machine.ratings, self.sent_to_followers) = (ratings, None);
        }
    }
}
