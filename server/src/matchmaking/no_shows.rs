//! Who came to the matches that they were given. A no-show waits longer each time, and whoever
//! they kept waiting keeps their place.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parlor_protocol::{PlayerId, RoomCode, Seat};

use crate::coordinator::Seek;

/// The wait doubles with each no-show, this many times at most.
const MAX_DOUBLINGS: u32 = 8;
/// How long no-shows are remembered after the last wait has ended.
const KEEP_NO_SHOWS: Duration = Duration::from_hours(1);
/// How soon a player must seek again to keep their waiting time.
const KEEP_CREDIT: Duration = Duration::from_mins(1);

#[derive(Default)]
pub(super) struct NoShows {
    first_hold: Duration,
    /// Matches that are not yet known to have started or ended.
    open: HashMap<PlayerId, Vec<OpenMatch>>,
    holds: HashMap<PlayerId, Hold>,
    /// Matches that somebody else did not come to, each with when that was found out.
    credits: HashMap<PlayerId, (OpenMatch, Instant)>,
}

struct OpenMatch {
    room: RoomCode,
    pool: String,
    waiting_since: Instant,
}

struct Hold {
    count: u32,
    held_until: Instant,
}

impl NoShows {
    pub fn new(first_hold: Duration) -> Self {
        Self { first_hold, ..Self::default() }
    }

    pub fn open(&mut self, seek: &Seek, room: RoomCode, waiting_since: Instant) {
        let open = self.open.entry(seek.player.clone()).or_default();
        // Several of the player's connections may have been waiting.
        if open.iter().all(|it| it.room != room) {
            open.push(OpenMatch { room, pool: seek.pool.clone(), waiting_since });
        }
    }

    pub fn open_matches(&self, is_meant: impl Fn(&PlayerId) -> bool) -> Vec<(PlayerId, RoomCode)> {
        let players = self.open.iter().filter(|(player, _)| is_meant(player));
        players.flat_map(|(player, open)| open.iter().map(|it| (player.clone(), it.room))).collect()
    }

    /// Not during a hold, nor while the player's last match in this pool has yet to start.
    pub fn may_be_paired(&self, seek: &Seek, now: Instant) -> bool {
        self.held_until(&seek.player).is_none_or(|until| until <= now)
            && self.open.get(&seek.player).into_iter().flatten().all(|it| it.pool != seek.pool)
    }

    /// For a match that has started or been abandoned with these seats; none if it is not known.
    pub fn close(
        &mut self,
        player: &PlayerId,
        room: RoomCode,
        seats: &[Option<Seat>],
        now: Instant,
    ) {
        let Some(open) = self.open.get_mut(player) else { return };
        let Some(closed) = open.extract_if(.., |it| it.room == room).next() else { return };
        if open.is_empty() {
            self.open.remove(player);
        }
        let somebody_never_came = seats.iter().flatten().any(|seat| seat.reserved);
        let own = seats.iter().flatten().find(|seat| seat.player.as_ref() == Some(player));
        // Leaving is no fault when the game could not have started anyway.
        let is_no_show = own.map_or(!seats.is_empty() && !somebody_never_came, |own| own.reserved);
        if is_no_show {
            let count = self.holds.get(player).map_or(0, |earlier| earlier.count);
            let held_until = now + self.first_hold * (1 << count.min(MAX_DOUBLINGS));
            self.holds.insert(player.clone(), Hold { count: count + 1, held_until });
        } else if somebody_never_came || seats.contains(&None) {
            self.credits.insert(player.clone(), (closed, now));
        }
    }

    pub fn held_until(&self, player: &PlayerId) -> Option<Instant> {
        self.holds.get(player).map(|hold| hold.held_until)
    }

    /// When the player began to wait for this game, if their last match fell through.
    pub fn take_credit(&mut self, seek: &Seek) -> Option<Instant> {
        let credit = self.credits.remove(&seek.player).filter(|(it, _)| it.pool == seek.pool);
        credit.map(|(it, _)| it.waiting_since)
    }

    pub fn forget_old(&mut self, now: Instant) {
        self.holds.retain(|_, hold| now < hold.held_until + KEEP_NO_SHOWS);
        self.credits.retain(|_, (_, given)| now < *given + KEEP_CREDIT);
    }
}
