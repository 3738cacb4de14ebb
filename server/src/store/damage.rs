//! Telling the host of damage: in the log once, and in the metrics each time that it is met.

use std::{collections::HashSet, fmt::Display};

use parking_lot::Mutex;
use parlor_protocol::RoomCode;

use super::StoreError;
use crate::metrics::DamageCounts;

/// Caps the rooms logged, so that asking for random codes cannot fill the memory or the log.
const MAX_LOGGED: usize = 10_000;

/// What was being read or written. It is a metric's label.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum DataPart {
    Journal,
    Archive,
    History,
    Players,
    Ratings,
    Sanctions,
    Tournaments,
}

impl DataPart {
    const ALL: [Self; 7] = [
        Self::Journal,
        Self::Archive,
        Self::History,
        Self::Players,
        Self::Ratings,
        Self::Sanctions,
        Self::Tournaments,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Journal => "journal",
            Self::Archive => "archive",
            Self::History => "history",
            Self::Players => "players",
            Self::Ratings => "ratings",
            Self::Sanctions => "sanctions",
            Self::Tournaments => "tournaments",
        }
    }
}

pub(crate) struct DamageLog {
    counts: DamageCounts,
    logged: Mutex<HashSet<(DataPart, Option<RoomCode>)>>,
}

impl DamageLog {
    pub fn new() -> Self {
        let counts = DamageCounts::starting_at_zero(DataPart::ALL.map(DataPart::name));
        Self { counts, logged: Mutex::default() }
    }

    pub fn counts(&self) -> &DamageCounts {
        &self.counts
    }

    /// Notes a damaged room, and gives the error to refuse it with.
    pub fn report_room(&self, part: DataPart, room: RoomCode, why: impl Display) -> StoreError {
        if self.count(part, Some(room)) {
            let (room, part) = (masked(room), part.name());
            tracing::error!(%room, %part, %why, "a room is damaged, and is left as it is");
        }
        StoreError::Damaged
    }

    /// Notes damage that is not one room's.
    pub fn report_part(&self, part: DataPart, why: impl Display) -> StoreError {
        if self.count(part, None) {
            let part = part.name();
            tracing::error!(%part, %why, "stored data is damaged; run `parlor-server check`");
        }
        StoreError::Corrupt(why.to_string())
    }

    /// Counts the damage, and returns whether it should be logged.
    fn count(&self, part: DataPart, room: Option<RoomCode>) -> bool {
        self.counts.add(part.name());
        let mut logged = self.logged.lock();
        (room.is_none() || logged.len() < MAX_LOGGED) && logged.insert((part, room))
    }
}

/// Hides most of the code, since the room may be private and its code lets anybody in.
fn masked(room: RoomCode) -> String {
    format!("{room:*<8.3}")
}
