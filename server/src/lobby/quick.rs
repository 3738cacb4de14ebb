//! Quick match: who waits for what, and opening rooms for those who are paired.

mod attendance;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_protocol::{Error, Message, PlayerId, RoomCode, Rules, Search, Status, TimeControl};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use self::attendance::Attendance;
use super::{
    Lobby,
    pairing::{self, Candidate},
};
use crate::{
    ratings::NEWCOMER,
    room::{Caller, ConnectionId, Opening, Parent},
    time,
};

const INITIAL_MS: u64 = 300_000;
const INCREMENT_MS: u64 = 3000;

#[derive(Default)]
pub(super) struct Seekers {
    /// In the order that they connected.
    waiting: BTreeMap<ConnectionId, Seeker>,
    attendance: Attendance,
}

pub(crate) struct Seeker {
    caller: Arc<Caller>,
    wish: Wish,
    since: Instant,
    was_offered_bots: bool,
    /// After a no-show, when pairing takes them up again.
    held_until: Option<Instant>,
}

/// One request for a game.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Wish {
    /// Tells it from every other.
    pub ticket: i64,
    pub player: PlayerId,
    /// The same for all who may be paired.
    pub pool: String,
    connection: ConnectionId,
    name: String,
    has_account: bool,
    game: String,
    rules: Rules,
    seats: usize,
    rating: i32,
    /// The player's limit on unfinished rooms.
    most_rooms: usize,
}

impl Seeker {
    pub fn message(&self, room: Option<RoomCode>) -> Message {
        let delay = self.held_until.map(|until| until - time::now()).filter(|it| !it.is_zero());
        let search =
            Search::builder().game(self.wish.game.clone()).offer_bots(self.was_offered_bots);
        let delay_ms = delay.map(|delay| delay.as_nanos().div_ceil(1_000_000) as u64);
        Message::Search(search.maybe_delay_ms(delay_ms).maybe_room(room).build())
    }

    fn tell(&self, room: Option<RoomCode>) {
        self.caller.outbox.send(self.message(room));
    }
}

impl Lobby {
    pub async fn seeker(
        &self,
        caller: &Arc<Caller>,
        game: &str,
        rules: &Rules,
        most_rooms: usize,
    ) -> Result<Seeker, Error> {
        let opening = opening(game, rules)?;
        opening.check_has_opponents()?;
        let ratings = self.world.store.club().ratings(caller.player.clone(), 0, false).await?;
        let rating = ratings.into_iter().find(|(rated, _)| rated == game).map(|(_, it)| it.rating);
        let account = self.players.account(&caller.player);
        // Nobody who asks for a person is given a program.
        let is_bot = account.as_ref().is_some_and(|account| account.is_bot);
        let wish = Wish {
            ticket: rand::random(),
            player: caller.player.clone(),
            pool: serde_json::json!([game, opening.rules(), is_bot]).to_string(),
            connection: caller.connection,
            name: caller.name.clone(),
            has_account: account.is_some(),
            game: game.to_owned(),
            rules: opening.rules().clone(),
            seats: opening.game().profile.seats,
            rating: rating.unwrap_or(NEWCOMER.rating as i32),
            most_rooms,
        };
        self.catch_up().await;
        self.take_attendance(|player| *player == caller.player).await;
        let (attendance, now) = (&mut self.seekers.lock().attendance, time::now());
        let since = attendance.take_credit(&wish).unwrap_or(now);
        Ok(Seeker {
            caller: Arc::clone(caller),
            since,
            was_offered_bots: now - since >= self.world.patience.offer_bots_after,
            held_until: attendance.held_until(&wish.player),
            wish,
        })
    }

    /// Takes the place of whatever this connection was waiting for.
    pub fn start_seeking(&self, seeker: Seeker) {
        self.seekers.lock().waiting.insert(seeker.caller.connection, seeker);
    }

    pub fn stop_seeking(&self, connection: ConnectionId) {
        self.seekers.lock().waiting.remove(&connection);
    }

    /// What this server's connections wait for and may be given, and how long they have waited.
    pub fn wishes(&self) -> Vec<(Wish, Duration)> {
        let (seekers, now) = (self.seekers.lock(), time::now());
        let is_ready = |seeker: &&Seeker| {
            seeker.held_until.is_none_or(|until| until <= now)
                && !seekers.attendance.is_awaited(&seeker.wish)
                && self.has_space_for(&seeker.wish)
        };
        let ready = seekers.waiting.values().filter(is_ready);
        ready.map(|seeker| (seeker.wish.clone(), now - seeker.since)).collect()
    }

    pub fn still_wishes(&self, wish: &Wish) -> bool {
        let seekers = self.seekers.lock();
        seekers.waiting.get(&wish.connection).is_some_and(|it| it.wish.ticket == wish.ticket)
    }

    fn has_space_for(&self, wish: &Wish) -> bool {
        self.rooms_held_by(&wish.player) < wish.most_rooms
    }

    /// Finds out what has become of these players' last matches.
    async fn take_attendance(&self, is_meant: impl Fn(&PlayerId) -> bool) {
        let open = self.seekers.lock().attendance.open_matches(is_meant);
        for (player, code) in open {
            let known = self.directory.lock().summary(code).cloned();
            let room = match known {
                Some(summary) => Some(summary.listing),
                None => match self.load(code).await {
                    Ok(loaded) => loaded.map(|(room, names)| room.summary(&names).listing),
                    Err(_) => None,
                },
            };
            if room.as_ref().is_none_or(|room| room.status != Status::Waiting) {
                let seats = room.as_ref().map_or(&[][..], |room| &room.seats);
                let (penalty, now) = (self.world.patience.join_within(), time::now());
                self.seekers.lock().attendance.close(&player, code, seats, penalty, now);
            }
        }
    }

    /// One round of pairing. `patience` is how long people wait before bots come into it.
    pub(super) async fn pair(self: &Arc<Self>, patience: Duration) {
        self.take_attendance(|_| true).await;
        self.update_holds();
        match &self.neighbours {
            Some(neighbours) => neighbours.pair(self, patience).await,
            None => self.pair_here(patience).await,
        }
        let (mut seekers, now) = (self.seekers.lock(), time::now());
        for seeker in seekers.waiting.values_mut().filter(|it| now - it.since >= patience) {
            if !std::mem::replace(&mut seeker.was_offered_bots, true) {
                seeker.tell(None);
            }
        }
    }

    /// Tells those who were already waiting when their no-show was counted.
    fn update_holds(&self) {
        let Seekers { waiting, attendance } = &mut *self.seekers.lock();
        attendance.forget_old(time::now());
        for seeker in waiting.values_mut() {
            let held_until = attendance.held_until(&seeker.wish.player);
            if held_until > seeker.held_until {
                seeker.held_until = held_until;
                seeker.tell(None);
            }
        }
    }

    async fn pair_here(self: &Arc<Self>, patience: Duration) {
        let waiting = self.wishes();
        for table in Wish::tables(&waiting, patience) {
            // Whoever has left since is no reason to keep a seat.
            if table.iter().all(|wish| self.still_wishes(wish))
                && let Some(room) = self.seat_together(&table).await
            {
                table.iter().for_each(|wish| self.grant(wish, room));
            }
        }
    }

    /// `None` if no room could be opened, and they all go on waiting.
    pub async fn seat_together(self: &Arc<Self>, table: &[&Wish]) -> Option<RoomCode> {
        self.check_space_for_a_game().ok()?;
        // An earlier table of this round may have taken somebody's last room.
        table.iter().all(|wish| self.has_space_for(wish)).then_some(())?;
        let Wish { game, rules, seats, .. } = table[0];
        let mut players: Vec<_> =
            (0..*seats).map(|seat| Some(table.get(seat)?.player.clone())).collect();
        players.shuffle(&mut rand::rng());
        let is_rated = table.len() == *seats && table.iter().all(|wish| wish.has_account);
        let names = table.iter().map(|wish| (wish.player.clone(), wish.name.clone())).collect();
        let opening = opening(game, rules).ok()?.kept_for(players).rated(is_rated).ok()?;
        self.open_here(&opening, names).await.ok()
    }

    /// Sends to the room all of the player's connections that wait for this.
    pub fn grant(&self, wish: &Wish, room: RoomCode) {
        let is_served =
            |_: &_, it: &mut Seeker| it.wish.player == wish.player && it.wish.pool == wish.pool;
        let Seekers { waiting, attendance } = &mut *self.seekers.lock();
        let served: Vec<_> = waiting.extract_if(.., is_served).map(|(_, seeker)| seeker).collect();
        if let Some(since) = served.iter().map(|seeker| seeker.since).min() {
            attendance.open(wish, room, since);
        }
        served.iter().for_each(|seeker| seeker.tell(Some(room)));
    }
}

impl Wish {
    /// Those who are to play together, two or more to a table.
    pub fn tables(waiting: &[(Self, Duration)], patience: Duration) -> Vec<Vec<&Self>> {
        let mut pools: HashMap<&str, Vec<_>> = HashMap::new();
        waiting.iter().for_each(|it| pools.entry(&it.0.pool).or_default().push(it));
        let mut tables = Vec::new();
        for pool in pools.into_values() {
            let candidates: Vec<_> = (pool.iter())
                .map(|(it, waited)| Candidate {
                    player: &it.player,
                    rating: it.rating,
                    waited: *waited,
                })
                .collect();
            let seats = pool[0].0.seats;
            // Two or three who have waited for a fourth get bots in the other seats.
            let least = if candidates.iter().any(|it| it.waited >= patience) { 2 } else { seats };
            let found = (least..=seats)
                .rev()
                .map(|people| pairing::tables(&candidates, people))
                .find(|found| !found.is_empty());
            for table in found.into_iter().flatten() {
                tables.push(table.into_iter().map(|at| &pool[at].0).collect());
            }
        }
        tables
    }
}

fn opening(game: &str, rules: &Rules) -> Result<Opening, Error> {
    let clock = TimeControl::builder().initial_ms(INITIAL_MS).increment_ms(INCREMENT_MS).build();
    Ok(Opening::new(game, rules, Some(clock))?.child_of(Parent::QuickMatch))
}
