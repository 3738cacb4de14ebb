//! The driver with a machine that is no room: a total, which owes a receipt for each addition.

use std::{
    ops::ControlFlow,
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_protocol::{Error, RoomCode};
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use super::*;
use crate::{
    store::{
        Append, Store,
        sqlite::{IN_MEMORY, SqliteStore},
    },
    text::internal_error,
    time::Uptime,
};

#[derive(Clone, Serialize, Deserialize)]
enum Event {
    Added(u64),
    Receipted,
}

struct Total {
    rev: u64,
    sum: u64,
    receipted: u64,
    changed: Instant,
}

impl StateMachine for Total {
    type Command = Event;
    type Event = Event;
    type Alarm = ();
    type Effect = u64;
    type Timeouts = Duration;
    type Write = Append;

    fn begin(_: RoomCode, first: Event, now: Instant) -> Option<Self> {
        let mut total = Self { rev: 0, sum: 0, receipted: 0, changed: now };
        total.apply(first, now).ok().map(|()| total)
    }

    fn code(&self) -> RoomCode {
        RoomCode::from_bits(1)
    }

    fn rev(&self) -> u64 {
        self.rev
    }

    fn decide(&self, _: Instant, command: &Event) -> Result<Vec<Event>, Error> {
        Ok(vec![command.clone()])
    }

    fn apply(&mut self, event: Event, now: Instant) -> Result<(), Damaged> {
        match event {
            Event::Added(amount) => self.sum += amount,
            Event::Receipted => self.receipted = self.sum,
        }
        (self.rev, self.changed) = (self.rev + 1, now);
        Ok(())
    }

    fn next_alarm(&self, idle: &Duration) -> Option<(Instant, ())> {
        (self.sum >= 10).then(|| (self.changed + *idle, ()))
    }

    fn next_effect(&self) -> Option<u64> {
        (self.receipted < self.sum).then_some(self.sum)
    }

    fn write(&self, events: &mut [Event]) -> Append {
        Append::new(self.encode_next(events), self.rev)
    }
}

struct Till {
    driver: Driver<Total>,
    amounts: mpsc::Receiver<u64>,
    log: mpsc::UnboundedSender<String>,
    printer_is_jammed: bool,
}

impl Actor for Till {
    type Machine = Total;
    type Input = u64;

    fn driver(&mut self) -> &mut Driver<Total> {
        &mut self.driver
    }

    async fn next_input(&mut self) -> Option<u64> {
        self.amounts.recv().await
    }

    async fn receive(&mut self, amount: u64) {
        if amount == 0 {
            self.driver.machine.sum = 999;
            panic!("a planted fault");
        }
        self.driver.execute(self.driver.now(), &Event::Added(amount)).await.unwrap();
    }

    async fn ring(&mut self, (): ()) -> ControlFlow<()> {
        ControlFlow::Break(())
    }

    async fn carry_out(&mut self, sum: u64) -> Result<(), Error> {
        if std::mem::take(&mut self.printer_is_jammed) {
            return Err(internal_error());
        }
        self.log.send(format!("receipt {sum}")).unwrap();
        self.driver.execute(self.driver.now(), &Event::Receipted).await
    }

    async fn publish(&mut self) -> Option<Instant> {
        if !self.driver.is_paused() {
            self.log.send(format!("shown {}", self.driver.machine.sum)).unwrap();
        }
        None
    }
}

#[tokio::test]
async fn effects_come_before_showing_and_outlive_a_crash_a_failure_and_a_panic() {
    let store = Arc::new(SqliteStore::open(IN_MEMORY.as_ref()).unwrap());
    // As a crash would leave it, with the receipt still owed.
    let journal =
        Journal { room: RoomCode::from_bits(1), rev: 1, events: encode(&[Event::Added(3)]) };
    store.append(Append::new(journal.clone(), 0)).await.unwrap();
    let uptime = Arc::new(Uptime::new());
    let total = Total::replay(&journal, uptime.now()).unwrap();
    let context = DriverContext {
        store,
        metrics: Arc::new(Metrics::new()),
        uptime: Arc::clone(&uptime),
        calendar: Arc::default(),
    };
    let driver = Driver::new(total, Duration::from_millis(1), Arc::new(context));
    let ((add, amounts), (log, mut logged)) = (mpsc::channel(1), mpsc::unbounded_channel());
    tokio::spawn(async move { uptime.keep_ticking().await });
    let task = tokio::spawn(run(Till { driver, amounts, log, printer_is_jammed: true }));

    let mut next = async || logged.recv().await.unwrap();
    assert_eq!([next().await, next().await], ["receipt 3", "shown 3"]);
    add.send(0).await.unwrap();
    assert_eq!(next().await, "shown 3");
    add.send(7).await.unwrap();
    assert_eq!([next().await, next().await], ["receipt 10", "shown 10"]);
    // The alarm ends it, though its inputs are still open.
    task.await.unwrap();
}
