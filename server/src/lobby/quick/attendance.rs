//! Who came to the matches that they were given. A no-show waits longer each time, and whoever
//! they kept waiting keeps their place.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parlor_protocol::{PlayerId, RoomCode, Seat};

use super::Wish;

/// The wait doubles with each no-show, this many times at most.
const MOST_DOUBLINGS: u32 = 8;
/// How long no-shows are remembered after the last wait has ended.
const KEEP_NO_SHOWS: Duration = Duration::from_hours(1);
/// How soon a player must seek again to keep their waiting time.
const KEEP_CREDIT: Duration = Duration::from_mins(1);

#[derive(Default)]
pub(super) struct Attendance {
    /// Matches that are not yet known to have started or ended.
    open: HashMap<PlayerId, Vec<Match>>,
    no_shows: HashMap<PlayerId, NoShows>,
    /// Matches that somebody else did not come to, each with when that was found out.
    credits: HashMap<PlayerId, (Match, Instant)>,
}

struct Match {
    room: RoomCode,
    pool: String,
    waiting_since: Instant,
}

struct NoShows {
    count: u32,
    held_until: Instant,
}

impl Attendance {
    pub fn open(&mut self, wish: &Wish, room: RoomCode, waiting_since: Instant) {
        let given = Match { room, pool: wish.pool.clone(), waiting_since };
        self.open.entry(wish.player.clone()).or_default().push(given);
    }

    pub fn open_matches(&self, is_meant: impl Fn(&PlayerId) -> bool) -> Vec<(PlayerId, RoomCode)> {
        let players = self.open.iter().filter(|(player, _)| is_meant(player));
        players.flat_map(|(player, open)| open.iter().map(|it| (player.clone(), it.room))).collect()
    }

    /// Whether the player's last match in this pool has yet to start.
    pub fn is_awaited(&self, wish: &Wish) -> bool {
        self.open.get(&wish.player).is_some_and(|open| open.iter().any(|it| it.pool == wish.pool))
    }

    /// For a match that has started or been abandoned with these seats; none if it is not known.
    pub fn close(
        &mut self,
        player: &PlayerId,
        room: RoomCode,
        seats: &[Option<Seat>],
        first_penalty: Duration,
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
            let count = self.no_shows.get(player).map_or(0, |earlier| earlier.count);
            let held_until = now + first_penalty * (1 << count.min(MOST_DOUBLINGS));
            self.no_shows.insert(player.clone(), NoShows { count: count + 1, held_until });
        } else if somebody_never_came || seats.contains(&None) {
            self.credits.insert(player.clone(), (closed, now));
        }
    }

    pub fn held_until(&self, player: &PlayerId) -> Option<Instant> {
        self.no_shows.get(player).map(|no_shows| no_shows.held_until)
    }

    /// When the player began to wait for this game, if their last match fell through.
    pub fn take_credit(&mut self, wish: &Wish) -> Option<Instant> {
        let credit = self.credits.remove(&wish.player).filter(|(it, _)| it.pool == wish.pool);
        credit.map(|(it, _)| it.waiting_since)
    }

    pub fn forget_old(&mut self, now: Instant) {
        self.no_shows.retain(|_, no_shows| now < no_shows.held_until + KEEP_NO_SHOWS);
        self.credits.retain(|_, (_, given)| now < *given + KEEP_CREDIT);
    }
}
