//! Quick match: who waits for what, and opening rooms for those who are paired.

mod no_shows;
mod pairing;
mod round;

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use parlor_protocol::{
    Error, ErrorCode, Message, PlayerId, RoomCode, Rules, Search, Status, TimeControl,
};

use self::no_shows::NoShows;
use crate::{
    coordinator::{Coordinator, Seek},
    lobby::Lobby,
    players::Players,
    pubsub::{Caller, ConnectionId},
    ratings::NEWCOMER,
    room::{Parent, RoomSpec},
    text::{listed, text},
    time,
};

/// In minutes, and seconds a move. They are few, so that those who wait find each other.
const CLOCKS: [(u64, u64); 3] = [(3, 2), DEFAULT_CLOCK, (10, 5)];
const DEFAULT_CLOCK: (u64, u64) = (5, 3);

pub(crate) struct Matchmaker {
    lobby: Arc<Lobby>,
    players: Arc<Players>,
    coordinator: Arc<dyn Coordinator>,
    offer_bots_after: Duration,
    /// In the order that they connected.
    seekers: Mutex<BTreeMap<ConnectionId, Seeker>>,
    no_shows: Mutex<NoShows>,
}

/// A connection here that waits for a game.
pub(crate) struct Seeker {
    caller: Arc<Caller>,
    seek: Seek,
    since: Instant,
    was_offered_bots: bool,
    /// After a no-show, when they can be paired again.
    held_until: Option<Instant>,
}

impl Seeker {
    pub fn message(&self, room: Option<RoomCode>) -> Message {
        let delay = self.held_until.map(|until| until - time::now()).filter(|it| !it.is_zero());
        let delay_ms = delay.map(|delay| delay.as_nanos().div_ceil(1_000_000) as u64);
        let search =
            Search::builder().game(self.seek.game.clone()).offer_bots(self.was_offered_bots);
        Message::Search(search.maybe_delay_ms(delay_ms).maybe_room(room).build())
    }

    fn tell(&self, room: Option<RoomCode>) {
        self.caller.outbox.send(self.message(room));
    }
}

impl Matchmaker {
    /// A first no-show waits for `first_hold`.
    pub fn new(
        lobby: Arc<Lobby>,
        players: Arc<Players>,
        coordinator: Arc<dyn Coordinator>,
        offer_bots_after: Duration,
        first_hold: Duration,
    ) -> Self {
        let no_shows = Mutex::new(NoShows::new(first_hold));
        Self { lobby, players, coordinator, offer_bots_after, seekers: Mutex::default(), no_shows }
    }

    /// Checks the request. Nobody is paired with the seeker until they are [added](Self::add).
    pub async fn seeker(
        &self,
        caller: &Arc<Caller>,
        game: &str,
        rules: &Rules,
        clock: Option<TimeControl>,
        max_rooms: usize,
    ) -> Result<Seeker, Error> {
        let clock = clock.unwrap_or(time_control(DEFAULT_CLOCK));
        if !clocks().contains(&clock) {
            return Err(ErrorCode::BadMessage.because(text!(
                "seek.no_such_clock",
                "Quick match has these clocks: {choices}.",
                choices = listed(clocks())
            )));
        }
        let spec = room_spec(game, rules, clock)?;
        spec.check_has_opponents()?;
        let rating = self.players.rating(&caller.player, game).await?;
        let seek = Seek {
            ticket: rand::random(),
            player: caller.player.clone(),
            pool: self.pool(&caller.player, game, spec.rules(), clock),
            game: game.to_owned(),
            rules: spec.rules().clone(),
            clock,
            seats: spec.game().meta.seats,
            rating: rating.map_or(NEWCOMER.rating as i32, |it| it.rating),
            max_rooms,
        };
        self.coordinator.sync().await;
        self.count_no_shows(|player| *player == caller.player).await;
        let (mut no_shows, now) = (self.no_shows.lock(), time::now());
        let since = no_shows.take_credit(&seek).unwrap_or(now);
        Ok(Seeker {
            caller: Arc::clone(caller),
            since,
            was_offered_bots: now - since >= self.offer_bots_after,
            held_until: no_shows.held_until(&seek.player),
            seek,
        })
    }

    /// Takes the place of whatever this connection was waiting for.
    pub fn add(&self, seeker: Seeker) {
        self.seekers.lock().insert(seeker.caller.connection, seeker);
    }

    pub fn remove(&self, connection: ConnectionId) {
        self.seekers.lock().remove(&connection);
    }

    /// Nobody who asks for a person is given a program.
    fn pool(&self, player: &PlayerId, game: &str, rules: &Rules, clock: TimeControl) -> String {
        serde_json::json!([game, rules, clock, self.is_bot(player)]).to_string()
    }

    fn is_bot(&self, player: &PlayerId) -> bool {
        self.players.account(player).is_some_and(|account| account.is_bot)
    }

    /// Finds out what has become of these players' last matches.
    async fn count_no_shows(&self, is_meant: impl Fn(&PlayerId) -> bool) {
        let open = self.no_shows.lock().open_matches(is_meant);
        for (player, code) in open {
            let room = self.lobby.listing_of(code).await;
            if room.as_ref().is_none_or(|room| room.status != Status::Waiting) {
                let seats = room.as_ref().map_or(&[][..], |room| &room.seats);
                self.no_shows.lock().close(&player, code, seats, time::now());
            }
        }
    }
}

pub(crate) fn clocks() -> [TimeControl; CLOCKS.len()] {
    CLOCKS.map(time_control)
}

fn time_control((minutes, seconds): (u64, u64)) -> TimeControl {
    TimeControl::builder().initial_ms(minutes * 60_000).increment_ms(seconds * 1000).build()
}

fn room_spec(game: &str, rules: &Rules, clock: TimeControl) -> Result<RoomSpec, Error> {
    Ok(RoomSpec::new(game, rules, Some(clock))?.child_of(Parent::QuickMatch))
}
