//! Rounds of pairing, so that the nearest of those who come at about the same time find each other.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    time::Duration,
};

use async_trait::async_trait;
use futures::future::join_all;
use parlor_protocol::{PlayerId, RoomCode, SeekCount};
use rand::seq::SliceRandom;

use super::{Matchmaker, Seeker, pairing, room_spec};
use crate::{
    coordinator::{Match, Pairer, Seek, Waiting},
    room::{Codes, NoShowRule, Policy},
    time,
};

const INTERVAL: Duration = Duration::from_secs(1);

/// With the tickets that this server has put into it.
struct Round<'a>(&'a Matchmaker, HashSet<i64>);

impl Matchmaker {
    /// Never returns.
    pub async fn keep_pairing(&self) {
        loop {
            tokio::time::sleep(INTERVAL).await;
            self.count_no_shows(|_| true).await;
            let ready = self.ready_seeks();
            let round = Round(self, ready.iter().map(|(seek, _)| seek.ticket).collect());
            match self.coordinator.pair(ready, &round).await {
                Ok(matches) => self.send_to_rooms(matches),
                Err(error) => tracing::debug!(%error, "a round of quick match failed"),
            }
            self.update_seekers();
            self.count_seekers().await;
        }
    }

    /// Tells the lobby who still waits.
    async fn count_seekers(&self) {
        let mut seeks = self.coordinator.seeks_elsewhere().await.unwrap_or_default();
        seeks.extend(self.seekers.lock().values().map(|seeker| seeker.seek.clone()));
        let mut pools = BTreeMap::<_, (_, HashSet<_>)>::new();
        for seek in seeks.iter().filter(|seek| !self.is_bot(&seek.player)) {
            pools.entry(&seek.pool).or_insert((seek, HashSet::new())).1.insert(&seek.player);
        }
        let count = |(seek, players): (&Seek, HashSet<_>)| {
            let count = SeekCount::builder().game(seek.game.clone()).rules(seek.rules.clone());
            count.clock(seek.clock).waiting(players.len()).build()
        };
        let counts = pools.into_values().map(count).collect();
        self.lobby.set_seeking(seeks.into_iter().map(|seek| seek.player).collect(), counts);
    }

    fn ready_seeks(&self) -> Vec<Waiting> {
        let (mut seekers, no_shows, now) = (self.seekers.lock(), self.no_shows.lock(), time::now());
        // A guest may have become a bot's account while they waited.
        for Seeker { seek, .. } in seekers.values_mut() {
            seek.pool = self.pool(&seek.player, &seek.game, &seek.rules, seek.clock);
        }
        let is_ready = |Seeker { seek, .. }: &&Seeker| {
            no_shows.may_be_paired(seek, now)
                && self.lobby.rooms_held_by(&seek.player) < seek.max_rooms
        };
        seekers.values().filter(is_ready).map(|it| (it.seek.clone(), now - it.since)).collect()
    }

    /// All of a player's connections that wait in the same pool go to the one room.
    fn send_to_rooms(&self, matches: Vec<Match>) {
        let rooms: HashMap<_, _> =
            matches.iter().map(|(seek, room)| ((&seek.player, &seek.pool), *room)).collect();
        self.seekers.lock().retain(|_, seeker| {
            let Some(&room) = rooms.get(&(&seeker.seek.player, &seeker.seek.pool)) else {
                return true;
            };
            self.no_shows.lock().open(&seeker.seek, room, seeker.since);
            seeker.tell(Some(room));
            false
        });
    }

    /// Tells those who have now waited long enough for bots, or whose no-show has just been counted.
    fn update_seekers(&self) {
        let (mut seekers, mut no_shows, now) =
            (self.seekers.lock(), self.no_shows.lock(), time::now());
        no_shows.forget_old(now);
        for seeker in seekers.values_mut() {
            let offer_bots = now - seeker.since >= self.offer_bots_after;
            let held_until = no_shows.held_until(&seeker.seek.player).max(seeker.held_until);
            if (offer_bots, held_until) != (seeker.was_offered_bots, seeker.held_until) {
                (seeker.was_offered_bots, seeker.held_until) = (offer_bots, held_until);
                seeker.tell(None);
            }
        }
    }

    /// `None` if no room could be opened, and they all go on waiting.
    async fn open_room(&self, group: &[&Seek]) -> Option<RoomCode> {
        let Seek { game, rules, clock, seats, .. } = group[0];
        let mut players: Vec<_> =
            (0..*seats).map(|seat| Some(group.get(seat)?.player.clone())).collect();
        players.shuffle(&mut rand::rng());
        // Accounts and names are looked up only now, since either can change during a search.
        let has_account = |seek: &&Seek| self.players.account(&seek.player).is_some();
        let is_rated = group.len() == *seats && group.iter().all(has_account);
        let names = self.players.names(players.iter().flatten().cloned().collect()).await.ok()?;
        let policy = Policy { no_show: NoShowRule::Abandon, ..Policy::usual(is_rated) };
        let spec =
            room_spec(game, rules, *clock).ok()?.reserved_for(players).rated(is_rated).ok()?;
        self.lobby.open(&spec.with_policy(policy), Codes::random(), names).await.ok()
    }
}

#[async_trait]
impl Pairer for Round<'_> {
    async fn open_rooms(&self, waiting: Vec<Waiting>) -> Vec<Match> {
        let Self(matchmaker, own_tickets) = self;
        let mut groups = pairing::groups(&waiting, matchmaker.offer_bots_after);
        if groups.is_empty() {
            return Vec::new();
        }
        // So that the rooms which another server's round has opened count against their players.
        matchmaker.coordinator.sync().await;
        let still_here: HashSet<_> =
            matchmaker.seekers.lock().values().map(|it| it.seek.ticket).collect();
        let mut new_rooms: HashMap<&PlayerId, usize> = HashMap::new();
        groups.retain(|group| {
            let can_come = group.iter().all(|seek| {
                let held = matchmaker.lobby.rooms_held_by(&seek.player);
                let has_left =
                    own_tickets.contains(&seek.ticket) && !still_here.contains(&seek.ticket);
                let pool = matchmaker.pool(&seek.player, &seek.game, &seek.rules, seek.clock);
                !has_left
                    && pool == seek.pool
                    && held + new_rooms.get(&seek.player).unwrap_or(&0) < seek.max_rooms
            });
            group.iter().for_each(|seek| {
                *new_rooms.entry(&seek.player).or_default() += usize::from(can_come)
            });
            can_come
        });
        groups.truncate(matchmaker.lobby.space_for_games());
        // Together, so that they share commits.
        let rooms = join_all(groups.iter().map(|group| matchmaker.open_room(group))).await;
        let opened = groups.into_iter().zip(rooms).filter_map(|(group, room)| Some((group, room?)));
        opened
            .flat_map(|(group, room)| group.into_iter().map(move |seek| (seek.clone(), room)))
            .collect()
    }
}
