//! Quick match: who waits for what, and opening rooms for those who are paired.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_protocol::{Error, Message, Rules, Search, TimeControl};
use rand::seq::SliceRandom;

use super::{
    Lobby,
    pairing::{self, Candidate},
};
use crate::{
    ratings::NEWCOMER,
    room::{Caller, ConnectionId, Names, Opening},
    store::Account,
    time,
};

const INITIAL_MS: u64 = 300_000;
const INCREMENT_MS: u64 = 3000;

/// In the order that they connected.
pub(super) type Seekers = BTreeMap<ConnectionId, Seeker>;

#[derive(Clone)]
pub(super) struct Seeker {
    caller: Arc<Caller>,
    account: Option<Account>,
    opening: Opening,
    /// The same for all who may be paired.
    wish: String,
    rating: i32,
    since: Instant,
    was_offered_bots: bool,
}

impl Seeker {
    fn tell(&self, room: Option<parlor_protocol::RoomCode>) {
        let search = Search::builder().game(self.opening.game().profile.name.to_owned());
        self.caller.outbox.send(Message::Search(
            search.offer_bots(self.was_offered_bots).maybe_room(room).build(),
        ));
    }
}

impl Lobby {
    /// Takes the place of whatever this connection was waiting for.
    pub async fn seek(&self, caller: &Arc<Caller>, game: &str, rules: &Rules) -> Result<(), Error> {
        let clock =
            TimeControl::builder().initial_ms(INITIAL_MS).increment_ms(INCREMENT_MS).build();
        let opening = Opening::new(game, rules, Some(clock))?;
        opening.check_has_opponents()?;
        let ratings = self.world.store.club().ratings(caller.player.clone(), 0, false).await?;
        let rating = ratings.into_iter().find(|(rated, _)| rated == game).map(|(_, it)| it.rating);
        let account = self.players.account(&caller.player);
        // Nobody who asks for a person is given a program.
        let is_bot = account.as_ref().is_some_and(|account| account.is_bot);
        let seeker = Seeker {
            caller: Arc::clone(caller),
            wish: format!("{game} {:?} {is_bot}", opening.rules()),
            account,
            opening,
            rating: rating.unwrap_or(NEWCOMER.rating as i32),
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

    /// One round of pairing. `patience` is how long people wait before bots come into it.
    pub(super) async fn pair(self: &Arc<Self>, patience: Duration) {
        let tables = tables(&mut self.seekers.lock(), patience, time::now());
        for table in tables {
            // Whoever has left since is no reason to keep a seat. If this fails, they all go on waiting.
            let is_whole =
                table.iter().all(|it| self.seekers.lock().contains_key(&it.caller.connection));
            if is_whole && self.check_space_for_a_game().is_ok() {
                let _ = self.seat_together(table).await;
            }
        }
    }

    async fn seat_together(self: &Arc<Self>, table: Vec<Seeker>) -> Result<(), Error> {
        let Some(opening) = table.first().map(|first| first.opening.clone()) else { return Ok(()) };
        let seats = opening.game().profile.seats;
        let mut players: Vec<_> =
            (0..seats).map(|seat| Some(table.get(seat)?.caller.player.clone())).collect();
        players.shuffle(&mut rand::rng());
        let is_rated = table.len() == seats && table.iter().all(|seeker| seeker.account.is_some());
        let names: Names =
            table.iter().map(|it| (it.caller.player.clone(), it.caller.name.clone())).collect();
        let room =
            self.open(&opening.kept_for(players).rated(is_rated)?, names.clone()).await?.code();
        let is_served = |_: &_, seeker: &mut Seeker| {
            names.contains_key(&seeker.caller.player) && seeker.wish == table[0].wish
        };
        self.seekers
            .lock()
            .extract_if(.., is_served)
            .for_each(|(_, seeker)| seeker.tell(Some(room)));
        Ok(())
    }
}

/// Those who are to play together. Whoever else has waited long enough is offered bots.
fn tables(seekers: &mut Seekers, patience: Duration, now: Instant) -> Vec<Vec<Seeker>> {
    let mut pools: HashMap<&str, Vec<&Seeker>> = HashMap::new();
    seekers.values().for_each(|seeker| pools.entry(&seeker.wish).or_default().push(seeker));
    let mut tables: Vec<Vec<Seeker>> = Vec::new();
    for pool in pools.into_values() {
        let candidates: Vec<_> = (pool.iter())
            .map(|it| Candidate {
                player: &it.caller.player,
                rating: it.rating,
                waited: now - it.since,
            })
            .collect();
        let seats = pool[0].opening.game().profile.seats;
        // Two or three who have waited for a fourth get bots in the other seats.
        let least = if candidates.iter().any(|it| it.waited >= patience) { 2 } else { seats };
        let found = (least..=seats)
            .rev()
            .map(|people| pairing::tables(&candidates, people))
            .find(|found| !found.is_empty());
        tables.extend(
            found
                .into_iter()
                .flatten()
                .map(|table| table.iter().map(|&at| pool[at].clone()).collect()),
        );
    }
    let paired: HashSet<_> = tables.iter().flatten().map(|seeker| &seeker.caller.player).collect();
    for seeker in seekers
        .values_mut()
        .filter(|it| !it.was_offered_bots && !paired.contains(&it.caller.player))
    {
        if now - seeker.since >= patience {
            seeker.was_offered_bots = true;
            seeker.tell(None);
        }
    }
    tables
}
