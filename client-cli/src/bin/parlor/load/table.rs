//! A full table of guests and their spectators, who play one game after another at random.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use parlor_cli::{Answer, Client, Error, Event};
use parlor_protocol::{
    Request, State, Status,
    games::plain,
    request::{Create, InRoom, Join},
};
use rand::seq::IndexedRandom;
use tokio::time::{Instant, sleep_until};

use crate::{args::load::Load, link::Link, locale::t, seating};

pub(super) struct Table {
    plan: Arc<Load>,
    /// By seat.
    players: Vec<Client>,
    spectators: Vec<Client>,
    /// The newest that any player has seen.
    state: Arc<State>,
}

#[derive(Default)]
pub(super) struct Tally {
    /// From when each move was due until it was confirmed.
    pub(super) latencies: Vec<Duration>,
    pub(super) finished: usize,
    /// The states that reached spectators.
    pub(super) deliveries: usize,
}

impl Tally {
    pub(super) fn merge(mut self, other: Self) -> Self {
        self.latencies.extend(other.latencies);
        Self {
            finished: self.finished + other.finished,
            deliveries: self.deliveries + other.deliveries,
            ..self
        }
    }
}

impl Table {
    pub(super) async fn open(link: &Link, plan: Arc<Load>) -> Result<Self> {
        let guest = || Client::connect(&link.server, link.for_strangers());
        let (mut players, mut spectators) = (vec![guest().await?], Vec::new());
        let state = create(&players[0], &plan).await?;
        for _ in 1..state.seats.len() {
            players.push(guest().await?);
        }
        for _ in 0..plan.spectators {
            spectators.push(guest().await?);
        }
        let mut table = Self { plan, players, spectators, state };
        table.gather().await?;
        Ok(table)
    }

    pub(super) async fn play(mut self, mut due: Instant, end: Instant) -> Result<(Tally, Self)> {
        let mut tally = Tally::default();
        loop {
            let now = Instant::now();
            // A move that is late because the last was slow is timed from when it was due.
            let mut began = if self.plan.flat_out { now } else { due };
            if began.max(now) >= end {
                return Ok((tally, self));
            }
            if began > now {
                sleep_until(due).await;
                began = Instant::now();
            }
            self.make_a_move().await?;
            tally.latencies.push(began.elapsed());
            due += self.plan.pace;
            tally.deliveries += self.spectators.iter().map(states_received).sum::<usize>();
            if self.state.status == Status::Finished {
                tally.finished += 1;
                self.start_over().await?;
            }
        }
    }

    /// Ends the game that is under way, so that the server need not keep its room.
    pub(super) async fn clear(self) {
        for player in &self.players {
            // Refused once the game is over.
            let _ = player
                .request(Request::Resign(InRoom::builder().room(self.state.room.as_str()).build()))
                .await;
        }
    }

    async fn make_a_move(&mut self) -> Result<()> {
        let mover = self
            .state
            .turn
            .and_then(|seat| self.players.get(seat))
            .with_context(|| t!("load.cut_short"))?;
        let seen = loop {
            match mover.next().await.ok_or(Error::Closed)? {
                Event::State(seen)
                    if seen.room == self.state.room && seen.rev >= self.state.rev =>
                {
                    break seen;
                }
                Event::Failed(error) => return Err(error.into()),
                _ => {}
            }
        };
        let chosen = seen.legal.choose(&mut rand::rng()).with_context(|| t!("load.cut_short"))?;
        if let Answer::State(state) = mover.play(&seen, chosen).await? {
            self.state = state;
        }
        Ok(())
    }

    async fn start_over(&mut self) -> Result<()> {
        for client in self.players.iter().chain(&self.spectators) {
            seating::leave(client, self.state.room).await;
        }
        self.state = create(&self.players[0], &self.plan).await?;
        self.gather().await
    }

    /// Brings all but the owner into the room.
    async fn gather(&mut self) -> Result<()> {
        let room = self.state.room;
        for player in &self.players[1..] {
            let join = Request::Join(Join::builder().room(room.as_str()).build());
            self.state = seating::state_after(player, join).await?;
        }
        for spectator in &self.spectators {
            seating::watch(spectator, room.as_str()).await?;
            states_received(spectator);
        }
        Ok(())
    }
}

async fn create(owner: &Client, plan: &Load) -> Result<Arc<State>> {
    let create = Create::builder().game(plain(&plan.game)).rules(plan.rules.chosen()).private(true);
    seating::state_after(owner, Request::Create(create.build())).await
}

/// Takes the events that wait.
fn states_received(client: &Client) -> usize {
    std::iter::from_fn(|| client.try_next())
        .filter(|event| matches!(event, Event::State(_)))
        .count()
}
