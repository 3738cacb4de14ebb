//! A full table of guests and their spectators, who play one game after another at random.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use parlor_cli::{Answer, Client, Error, Event};
use parlor_protocol::{
    Request, State, Status,
    games::plain,
    request::{Create, Join},
};
use rand::seq::IndexedRandom;
use tokio::time::{Instant, sleep_until};

use super::Flags;
use crate::{
    profile::Login,
    room_state::is_current,
    session::{implied_rules, requests, rooms},
    text::t,
};

pub(super) struct LoadTable {
    flags: Arc<Flags>,
    /// By seat.
    players: Vec<Client>,
    spectators: Vec<Client>,
    /// The newest that any player has seen.
    state: Arc<State>,
}

#[derive(Default)]
pub(super) struct Stats {
    /// From when each move was due until it was confirmed.
    pub(super) latencies: Vec<Duration>,
    pub(super) finished: usize,
    /// The states that reached spectators.
    pub(super) deliveries: usize,
}

impl Stats {
    pub(super) fn merge(mut self, other: Self) -> Self {
        self.latencies.extend(other.latencies);
        self.finished += other.finished;
        self.deliveries += other.deliveries;
        self
    }
}

impl LoadTable {
    pub(super) async fn open(login: &Login, flags: Arc<Flags>) -> Result<Self> {
        let guest = || Client::connect(&login.server, login.guest_options());
        let (mut players, mut spectators) = (vec![guest().await?], Vec::new());
        let state = create(&players[0], &flags).await?;
        for _ in 1..state.seats.len() {
            players.push(guest().await?);
        }
        for _ in 0..flags.spectators {
            spectators.push(guest().await?);
        }
        let mut table = Self { flags, players, spectators, state };
        table.join_all().await?;
        Ok(table)
    }

    pub(super) async fn play(mut self, mut due: Instant, end: Instant) -> Result<(Stats, Self)> {
        let mut stats = Stats::default();
        loop {
            let now = Instant::now();
            // A move that is late because the last was slow is timed from when it was due.
            let mut began = if self.flags.flat_out { now } else { due };
            if began.max(now) >= end {
                return Ok((stats, self));
            }
            if began > now {
                sleep_until(due).await;
                began = Instant::now();
            }
            self.make_a_move().await?;
            stats.latencies.push(began.elapsed());
            due += self.flags.pace;
            stats.deliveries += self.spectators.iter().map(states_received).sum::<usize>();
            if self.state.status == Status::Finished {
                stats.finished += 1;
                self.next_game().await?;
            }
        }
    }

    /// Ends the game that is under way, so that the server need not keep its room.
    pub(super) async fn resign_all(self) {
        for player in &self.players {
            // Refused once the game is over.
            let _ = player.request(Request::Resign(requests::in_room(self.state.room))).await;
        }
    }

    async fn make_a_move(&mut self) -> Result<()> {
        let mover = self.state.turn.and_then(|seat| self.players.get(seat));
        let mover = mover.with_context(|| t!("load.cut_short"))?;
        let seen = loop {
            match mover.next().await.ok_or(Error::Closed)? {
                Event::State(seen) if is_current(&seen, &self.state) => break seen,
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

    async fn next_game(&mut self) -> Result<()> {
        for client in self.players.iter().chain(&self.spectators) {
            rooms::leave(client, self.state.room).await;
        }
        self.state = create(&self.players[0], &self.flags).await?;
        self.join_all().await
    }

    /// The other players join the owner's room, and the spectators watch it.
    async fn join_all(&mut self) -> Result<()> {
        let room = self.state.room;
        for player in &self.players[1..] {
            let join = Request::Join(Join::builder().room(room.as_str()).build());
            self.state = rooms::request_state(player, join).await?;
        }
        for spectator in &self.spectators {
            rooms::watch(spectator, room.as_str()).await?;
            states_received(spectator);
        }
        Ok(())
    }
}

async fn create(owner: &Client, flags: &Flags) -> Result<Arc<State>> {
    let rules = implied_rules::ask(owner, &flags.game, flags.rules.chosen()).await?;
    let create = Create::builder().game(plain(&flags.game)).rules(rules).private(true);
    rooms::request_state(owner, Request::Create(create.build())).await
}

/// Drains the waiting events, and counts the states.
fn states_received(client: &Client) -> usize {
    std::iter::from_fn(|| client.try_next())
        .filter(|event| matches!(event, Event::State(_)))
        .count()
}
