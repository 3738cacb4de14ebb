//! The room without its task: simulated time, and a journal in memory.

mod clocks;
mod days;
mod invitations;
mod places;
mod secrecy;
mod simulation;
mod twins;
mod update_reader;

use std::time::{Duration, Instant};

use parlor_protocol::{Error, Move, OfferKind, PlayerId, RoomCode, Rules, Seed, State};
use rand::{rngs::StdRng, seq::IndexedRandom};

pub(crate) use self::update_reader::UpdateReader;
use super::{
    Action, GameSummary, Names, Room, RoomSpec, Timeouts, alarms::Alarm, event::Event,
    machine::Command, presence::Role,
};
use crate::{
    games::SeatId,
    journal::{self, StateMachine},
    store::Journal,
    time::Date,
};

const TIMEOUTS: Timeouts = Timeouts {
    away_after: Duration::from_secs(60),
    idle_after: Duration::from_mins(10),
    abandon_after: Duration::from_hours(24),
    close_empty_after: Duration::from_mins(15),
    unload_after: Duration::from_secs(30),
    lapse_after: Duration::from_hours(24),
};

/// Drives a room as its actor would, with simulated time.
struct Harness {
    room: Room,
    journal: Journal,
    now: Instant,
    /// When the date was 0.
    opened: Instant,
}

impl Harness {
    fn open(spec: &RoomSpec, seed: [u8; 32]) -> Self {
        let now = Instant::now();
        let journal = spec
            .journal(RoomCode::from_bits(1), &Seed::new(seed), &TIMEOUTS, Date::default(), now)
            .unwrap();
        Self::recover(journal, now)
    }

    fn recover(journal: Journal, now: Instant) -> Self {
        Self { room: Room::replay(&journal, now).unwrap(), journal, now, opened: now }
    }

    /// The room that a restart now would give.
    fn restarted(&self) -> Self {
        let mut restarted =
            Self { opened: self.opened, ..Self::recover(self.journal.clone(), self.now) };
        restarted.go_to(self.now);
        restarted
    }

    fn go_to(&mut self, now: Instant) {
        self.now = now;
        self.room.set_date(Date::default().after(now - self.opened), now);
    }

    fn execute(&mut self, command: &Command) -> Result<(), Error> {
        self.room.decide(self.now, command).map(|events| self.commit(events))
    }

    fn append(&mut self, events: Vec<Event>) {
        self.journal.events.extend(journal::encode(&events));
        self.journal.rev += events.len() as u64;
        events.into_iter().for_each(|event| self.room.apply(event, self.now).unwrap());
    }

    /// Appends, and checks what the archive would keep.
    fn commit(&mut self, mut events: Vec<Event>) {
        let ending = self.room.build_ending(&mut events);
        let index = self.room.index_after(&events).unwrap_or_else(|| self.room.index());
        self.append(events);
        assert_eq!(index, self.room.index(), "the store would not find the room as it is");
        if let Some(ending) = ending {
            let archived =
                Self::recover(Journal { events: ending.events, ..self.journal.clone() }, self.now);
            for seat in self.audiences() {
                assert_eq!(
                    archived.state(seat),
                    self.restarted().state(seat),
                    "the archive differs"
                );
            }
            assert_eq!(GameSummary::of_journal(&self.journal), Some(ending.summary));
        }
    }

    fn ask(&mut self, player: &PlayerId, action: &Action) -> Result<(), Error> {
        self.execute(&Command::Player(player.clone(), action.clone()))
    }

    fn join(&mut self, player: &PlayerId) -> Result<(), Error> {
        self.ask(player, &Action::Join(Default::default()))?;
        self.room.add_connection(player, Role::Playing);
        Ok(())
    }

    /// Seats `player(0)`, `player(1)` and so on in the seats of those numbers.
    fn fill(mut self) -> Self {
        (0..self.room.seats.len()).for_each(|seat| self.join(&player(seat)).unwrap());
        self
    }

    /// Every seat, and `None` for the spectators.
    fn audiences(&self) -> Vec<Option<SeatId>> {
        self.room.seats.seats().map(Some).chain([None]).collect()
    }

    fn state(&self, seat: Option<SeatId>) -> State {
        self.room.state(&Names::new(), seat, self.now)
    }

    fn play(&mut self, typed: &str) -> Result<(), Error> {
        let mover = self.room.person(self.room.turn().unwrap()).unwrap().id.clone();
        self.ask(
            &mover,
            &Action::Move { ply: self.room.plies.len(), rev: None, typed: typed.to_owned() },
        )
    }

    /// A random move for whoever is to move, person or bot.
    fn play_random(&mut self, rng: &mut StdRng) {
        let mv =
            self.room.position.legal().choose(rng).expect("a game under way has a move").clone();
        if self.room.bot_to_move().is_some() {
            self.execute(&Command::BotMove(mv)).unwrap();
        } else {
            self.play(&mv).unwrap();
        }
    }

    fn wait(&mut self, time: Duration) {
        let until = self.now + time;
        while self.ring_by(until) {}
        self.go_to(until);
    }

    /// Goes forward to the next alarm and rings it, if there is one by then.
    fn ring_by(&mut self, until: Instant) -> bool {
        let due = match self.room.next_alarm(&TIMEOUTS) {
            // A game of days sleeps until the store wakes it.
            Some((_, Alarm::Unload)) => {
                (self.room.index().wake_ms.filter(|_| self.room.is_correspondence()))
                    .map(|ms| (self.opened + Duration::from_millis(ms), Alarm::Deadline))
            }
            alarm => alarm,
        };
        let due = due.filter(|&(at, _)| at <= until);
        let Some((at, alarm)) = due else { return false };
        self.go_to(self.now.max(at));
        let events = self.room.decide_alarm(alarm);
        assert!(!events.is_empty(), "{alarm:?} would ring for ever");
        self.commit(events);
        true
    }
}

fn player(number: usize) -> PlayerId {
    format!("p{number}").as_str().into()
}

fn spec(game: &str, clock: Option<&str>) -> RoomSpec {
    RoomSpec::new(game, &Rules::new(), clock.map(|clock| clock.parse().unwrap())).unwrap()
}

#[test]
fn a_journal_that_is_cut_or_garbled_anywhere_is_refused_without_a_panic() {
    let mut harness = Harness::open(&spec("sevens", Some("5+3")), [1; 32]).fill();
    let mut rng = rand::SeedableRng::seed_from_u64(1);
    (0..4).for_each(|_| harness.play_random(&mut rng));
    let Harness { journal, now, .. } = harness;
    for at in 0..journal.events.len() - 1 {
        let cut = Journal { events: journal.events[..at].to_vec(), ..journal.clone() };
        assert!(Room::replay(&cut, now).is_err(), "cut at {at}");

        // A changed digit may still be a journal, and must then be safe to show.
        let mut garbled = journal.clone();
        garbled.events[at] = b'9';
        if let Ok(room) = Room::replay(&garbled, now) {
            assert_eq!(room.state(&Names::new(), room.turn(), now).rev, journal.rev);
        }
    }
}

#[test]
fn an_idle_player_who_grants_a_takeback_cannot_be_claimed_against() {
    let mut harness = Harness::open(&spec("gomoku", None), [0; 32]).fill();
    harness.play("h8").unwrap();
    harness.wait(TIMEOUTS.idle_after);
    assert!(harness.room.decide_action(harness.now, &player(0), &Action::Claim).is_ok());
    for seat in [0, 1] {
        harness.ask(&player(seat), &Action::Offer(OfferKind::Takeback)).unwrap();
    }
    let refusal = harness.ask(&player(0), &Action::Claim).unwrap_err();
    assert_eq!(refusal.text.key, "claim.nobody_away");
}

#[test]
fn a_takeback_replays_only_the_last_few_moves() {
    let mut harness = Harness::open(&spec("othello", None), [0; 32]).fill();
    let mut rng = rand::SeedableRng::seed_from_u64(1);
    let mut views = Vec::new();
    for _ in 0..50 {
        views.push(harness.state(None).view);
        harness.play_random(&mut rng);
    }
    assert_eq!(harness.room.plies.len(), views.len(), "a pass would shift the views");
    harness.room.plies[..16].iter_mut().for_each(|ply| ply.mv = Move::new("unreadable"));
    for ply in (16..50).rev() {
        harness.commit(vec![Event::TookBack { ply, spent_us: 0 }]);
        assert_eq!(harness.state(None).view, views[ply]);
    }
}

#[test]
fn a_table_waits_three_idle_periods_from_its_first_person_and_from_each_move() {
    let mut harness = Harness::open(&spec("gomoku", None).at_table("Mars"), [0; 32]);
    let nearly = 3 * TIMEOUTS.idle_after - Duration::from_secs(1);
    harness.wait(Duration::from_hours(9));
    harness.join(&player(0)).unwrap();
    harness.wait(nearly);
    harness.join(&player(1)).unwrap();
    harness.wait(nearly);
    harness.play("h8").unwrap();
    harness.wait(nearly);
    assert!(harness.room.settings.table.is_some());
    harness.wait(Duration::from_secs(1));
    assert!(harness.room.settings.table.is_none());
}
