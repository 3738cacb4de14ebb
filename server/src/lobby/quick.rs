//! Quick match: who waits for what, and opening rooms for those who are paired.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_protocol::{Error, Message, PlayerId, RoomCode, Rules, Search, TimeControl};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::{
    Lobby,
    pairing::{self, Candidate},
};
use crate::{
    ratings::NEWCOMER,
    room::{Caller, ConnectionId, Opening},
    time,
};

const INITIAL_MS: u64 = 300_000;
const INCREMENT_MS: u64 = 3000;

/// In the order that they connected.
pub(super) type Seekers = BTreeMap<ConnectionId, Seeker>;

pub(super) struct Seeker {
    caller: Arc<Caller>,
    wish: Wish,
    since: Instant,
    was_offered_bots: bool,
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
}

impl Seeker {
    fn tell(&self, room: Option<RoomCode>) {
        let search = Search::builder().game(self.wish.game.clone());
        self.caller.outbox.send(Message::Search(
            search.offer_bots(self.was_offered_bots).maybe_room(room).build(),
        ));
    }
}

impl Lobby {
    /// Takes the place of whatever this connection was waiting for.
    pub async fn seek(&self, caller: &Arc<Caller>, game: &str, rules: &Rules) -> Result<(), Error> {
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
        };
        let seeker = Seeker {
            caller: Arc::clone(caller),
            wish,
            since: time::now(),
            was_offered_bots: false,
        };
        seeker.tell(None);
        self.seekers.lock().insert(caller.connection, seeker);
        Ok(())
    }

    pub fn stop_seeking(&self, connection: ConnectionId) {
        self.seekers.lock().remove(&connection);
    }

    /// What this server's connections wait for, and how long they have waited.
    pub fn wishes(&self) -> Vec<(Wish, Duration)> {
        let (seekers, now) = (self.seekers.lock(), time::now());
        seekers.values().map(|seeker| (seeker.wish.clone(), now - seeker.since)).collect()
    }

    pub fn still_wishes(&self, wish: &Wish) -> bool {
        self.seekers.lock().get(&wish.connection).is_some_and(|it| it.wish.ticket == wish.ticket)
    }

    /// One round of pairing. `patience` is how long people wait before bots come into it.
    pub(super) async fn pair(self: &Arc<Self>, patience: Duration) {
        match &self.neighbours {
            Some(neighbours) => neighbours.pair(self, patience).await,
            None => self.pair_here(patience).await,
        }
        let (mut seekers, now) = (self.seekers.lock(), time::now());
        for seeker in seekers.values_mut().filter(|it| now - it.since >= patience) {
            if !std::mem::replace(&mut seeker.was_offered_bots, true) {
                seeker.tell(None);
            }
        }
    }

    async fn pair_here(self: &Arc<Self>, patience: Duration) {
        let waiting = self.wishes();
        for table in Wish::tables(&waiting, patience) {
            // Whoever has left since is no reason to keep a seat. If this fails, they all go on waiting.
            if table.iter().all(|wish| self.still_wishes(wish))
                && let Ok(room) = self.seat_together(&table).await
            {
                table.iter().for_each(|wish| self.grant(wish, room));
            }
        }
    }

    pub async fn seat_together(self: &Arc<Self>, table: &[&Wish]) -> Result<RoomCode, Error> {
        self.check_space_for_a_game()?;
        let Wish { game, rules, seats, .. } = table[0];
        let mut players: Vec<_> =
            (0..*seats).map(|seat| Some(table.get(seat)?.player.clone())).collect();
        players.shuffle(&mut rand::rng());
        let is_rated = table.len() == *seats && table.iter().all(|wish| wish.has_account);
        let names = table.iter().map(|wish| (wish.player.clone(), wish.name.clone())).collect();
        self.open_here(&opening(game, rules)?.kept_for(players).rated(is_rated)?, names).await
    }

    /// Sends to the room all of the player's connections that wait for this.
    pub fn grant(&self, wish: &Wish, room: RoomCode) {
        let is_served =
            |_: &_, it: &mut Seeker| it.wish.player == wish.player && it.wish.pool == wish.pool;
        self.seekers.lock().extract_if(.., is_served).for_each(|(_, it)| it.tell(Some(room)));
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
    Opening::new(game, rules, Some(clock))
}
